"""Reading request bodies, within limits."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from korean_cbow.errors import InputError
from korean_cbow.server.limits import MAX_BODY_BYTES, MB
from korean_cbow.server.refusals import TooLargeError

Schema = TypeVar("Schema", bound=BaseModel)

_MOST_KEYS = 20


async def body_chunks(request: Request, limit: int, fix: str) -> AsyncIterator[bytes]:
    """Refuse a declared length before reading, and a chunked body once it passes the limit."""
    too_large = f"The request is over the limit of {limit // MB} MB. {fix}"
    if int(request.headers.get("content-length", 0)) > limit:
        raise TooLargeError(too_large)
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise TooLargeError(too_large)
        yield chunk


async def read_body(request: Request) -> bytes:
    chunks = body_chunks(request, MAX_BODY_BYTES, "Send fewer texts at a time.")
    return b"".join([chunk async for chunk in chunks])


def parse(schema: type[Schema], body: bytes) -> Schema:
    """Unlike the `json` module, which FastAPI would use, this refuses lone surrogates."""
    fix = f"Send a UTF-8 JSON object with the keys: {', '.join(schema.model_fields)}."
    try:
        value = from_json(body, allow_inf_nan=False, cache_strings=False)
    except ValueError as error:
        raise InputError(f"The body is not valid JSON: {error}. {fix}") from None
    # Listing a fault for each of a million keys would hold the GIL for seconds.
    if not isinstance(value, dict) or len(value) > _MOST_KEYS:
        raise InputError(f"The body has the wrong shape. {fix}")
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        faults = error.errors()
        if any(fault["type"].endswith("too_long") for fault in faults):
            raise TooLargeError(f"{describe(faults)} Split the request.") from None
        raise InputError(f"{describe(faults)} {fix}") from None


def describe(faults: Sequence[Mapping[str, Any]]) -> str:
    """Where each fault is and what it is, without the value."""
    places = (".".join(map(str, fault["loc"]))[:100] or "body" for fault in faults)
    return " ".join(f"{at}: {fault['msg']}." for at, fault in zip(places, faults, strict=True))


def documented_body(schema: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI entry for a body that `parse` reads."""
    content = {"application/json": {"schema": schema.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}
