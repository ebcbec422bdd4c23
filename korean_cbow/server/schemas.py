"""What requests and answers hold, and reading a request within limits.

/openapi.json is made from these classes.
"""

from collections.abc import AsyncIterator, Mapping
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.messages import Message, Option
from korean_cbow.model.model import Model
from korean_cbow.server import limits
from korean_cbow.server.limits import MAX_BODY_BYTES, MAX_EXPLAINED_TEXTS, MB, TooLargeError
from korean_cbow.tables.write import OUTPUT_ENDINGS

Label = str | bool | int | float
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]
Name = Annotated[str, Field(max_length=1_000)]
MinProbability = Annotated[float, Field(ge=0, le=1, description="Give no label below this.")]
Top = Annotated[int | None, Field(ge=1, description="Also list this many likeliest labels.")]
Reason = Annotated[str | None, Field(description="Why there is no label.")]
FORMATS = tuple(ending[1:] for ending in OUTPUT_ENDINGS)
Format: TypeAlias = Literal[FORMATS]  # type: ignore[valid-type]
Schema = TypeVar("Schema", bound=BaseModel)

_MOST_KEYS = 20


class JsonRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class PredictRequest(JsonRequest):
    texts: list[Text] = Field(max_length=limits.MAX_TEXTS, fail_fast=True, examples=[["꿀잼"]])
    min_probability: MinProbability = 0.0
    top: Top = None


class ExplainRequest(JsonRequest):
    texts: list[Text] = Field(max_length=MAX_EXPLAINED_TEXTS, fail_fast=True, examples=[["꿀잼"]])
    label: Name | bool | int | float | None = Field(
        None, description="Explain this label instead of the likeliest."
    )


class UploadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name = Field("upload", description="The file's name, with its ending.")
    format: Format | None = Field(None, description="By default that of the upload, else csv.")
    text_column: list[Name] = Field([], description="A name or a number from 1. It can repeat.")
    sheet: Name | None = Field(None, description="A name or a number from 1.")
    header: bool | None = Field(None, description="Whether the first row names the columns.")
    encoding: str | None = Field(
        None, pattern=r"^[\w -]{1,40}$", description="If it is an unusual one."
    )
    min_probability: MinProbability = 0.0
    top: Top = None


class Ranked(BaseModel):
    label: Label
    probability: float


Ranking = Annotated[list[Ranked], Field(description="Likeliest first; only if `top` was sent.")]


class Prediction(BaseModel):
    text: str
    label: Label | None
    probability: float | None
    reason: Reason
    top: Ranking = []


class MultiLabelPrediction(BaseModel):
    text: str
    labels: list[Label] = Field(description="Likeliest first.")
    probabilities: list[float]
    reason: Reason
    top: Ranking = []


class Health(BaseModel):
    status: Literal["ok"]
    labels: list[Label]
    multi_label: bool
    fingerprint: str | None = Field(description="As `korean-cbow info` gives it.")


class ColumnChoice(BaseModel):
    text_column: str = Field(description="What to send to choose this column.")
    title: str = Field(description="Its name, or else its first value.")


class Choice(BaseModel):
    value: str = Field(description="What to send as the option.")
    title: str


class Problem(BaseModel):
    detail: str = Field(description="The cause and the fix.")
    columns: list[ColumnChoice] = Field([], description="If an upload's text column is unclear.")
    option: str | None = Field(None, description="The option that would settle an upload.")
    choices: list[Choice] = []


async def body_chunks(request: Request, limit: int, too_large: Exception) -> AsyncIterator[bytes]:
    """Refuse a declared length before reading, and a chunked body once it passes the limit."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise too_large
        yield chunk


async def read_body(request: Request) -> bytes:
    limit = MAX_BODY_BYTES // MB
    refusal = TooLargeError("The request is over {n} MB. Send fewer texts at a time.", n=limit)
    return b"".join([chunk async for chunk in body_chunks(request, MAX_BODY_BYTES, refusal)])


def parse(schema: type[Schema], body: bytes) -> Schema:
    """Unlike the `json` module, which FastAPI would use, this refuses lone surrogates."""
    fix = Message("Send a UTF-8 JSON object with the keys: {x}.", x=", ".join(schema.model_fields))
    try:
        value = from_json(body, allow_inf_nan=False, cache_strings=False)
    except ValueError as error:
        raise InputError("The body is not valid JSON: {why}. {fix}", why=error, fix=fix) from None
    # Listing a fault for each of a million keys would hold the GIL for seconds.
    if not isinstance(value, dict) or len(value) > _MOST_KEYS:
        raise InputError("The body has the wrong shape. {fix}", fix=fix)
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        why = describe(fault, ".".join(map(str, fault["loc"])))
        if fault["type"].endswith("too_long"):
            raise TooLargeError("{why} Split the request.", why=why) from None
        raise InputError("{why} {fix}", why=why, fix=fix) from None


def ranks_asked(model: object, top: int | None, most: int) -> dict[str, int]:
    """`top` as a keyword for `classify`, if it was sent. Only a `Model` must take it."""
    if top is None:
        return {}
    if not isinstance(model, Model):
        raise InputError("{name} is not a known key.", name=Option("top"))
    if min(top, len(model.labels)) > most:
        raise TooLargeError("For this request, {option.top} can be at most {n:,}.", n=most)
    return {"top": top}


def describe(fault: Mapping[str, Any], name: str) -> Message:
    """One of pydantic's faults, from its facts and without the value. Its own words are English."""
    facts = {"name": Option(name[:100]), **fault.get("ctx", {})}
    if name == "min_probability" and fault["type"] != "extra_forbidden":
        return Message("{name} must be a number from 0 to 1.", **facts)
    if name == "top" and fault["type"] != "extra_forbidden":
        return Message("{name} must be a whole number from 1.", **facts)
    by_type = {
        "missing": Message("{name} is missing.", **facts),
        "extra_forbidden": Message("{name} is not a known key.", **facts),
        "too_long": Message("{name} may hold at most {max_length} items.", **facts),
        "string_too_long": Message("{name} may have at most {max_length} characters.", **facts),
        "list_type": Message("{name} must be a list.", **facts),
        "string_type": Message("{name} must be a string.", **facts),
        "literal_error": Message("{name} must be one of {x}.", x=", ".join(FORMATS), **facts),
    }
    return by_type.get(fault["type"], Message("{name} has a value that is not valid.", **facts))


def documented_body(schema: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI entry for a body that `parse` reads."""
    content = {"application/json": {"schema": schema.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}
