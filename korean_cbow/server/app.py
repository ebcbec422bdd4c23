"""The web application: its routes, and the threads that do their work."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, cast

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse

from korean_cbow.errors import InputError
from korean_cbow.model import explain as explaining
from korean_cbow.model.file import fingerprint
from korean_cbow.model.model import Model, as_records
from korean_cbow.model.restricted import Only, restricted, whole_of
from korean_cbow.report.colours import label_colours
from korean_cbow.server import schemas, uploads
from korean_cbow.server.base import LOOPBACK_NAMES, add_module, base_app, to_json
from korean_cbow.server.limits import MAX_EXPLAINED_CHARACTERS, MAX_RANKED, TooLargeError
from korean_cbow.server.schemas import describe, documented_body, parse, read_body

_THREADS = 4  # Enough that short requests pass a long one; more only queue for the GIL.


class Classifier(Protocol):
    def classify(self, texts: Sequence[str], min_probability: float) -> dict[str, list[Any]]: ...


def create_app(
    model: Classifier, hosts: Sequence[str] | None = LOOPBACK_NAMES, only: Only = None
) -> FastAPI:
    """An app round a `Model`, a fitted `CBoWClassifier`, or anything with `Model.classify`.

    The first two have /explain and `top`, and take `only`. It answers to the names in `hosts`;
    with None, to any.
    """
    model = restricted(cast(Model, getattr(model, "model_", model)), only)
    app = base_app(hosts, "index.html", "/openapi.json")
    app.add_exception_handler(RequestValidationError, _refuse_query)
    app.state.model, app.state.threads = model, ThreadPoolExecutor(_THREADS)
    app.state.fingerprint = fingerprint(model) if isinstance(model, Model) else None
    app.state.upload_turn = asyncio.Lock()
    app.include_router(_api(model))
    every = getattr(whole_of(model), "labels", [])
    colours = label_colours(every)
    facts = {
        "labels": [str(label) for label in getattr(model, "labels", [])],
        # Counts name a label as Python prints it, and answers as JavaScript does: True, true.
        "colours": [
            (name, colours[str(it)]) for it in every for name in dict.fromkeys([str(it), it])
        ],
        "isBundled": getattr(whole_of(model), "is_bundled", False),
    }
    add_module(app, "model.js", facts)
    return app


def _api(model: Classifier) -> APIRouter:
    api = APIRouter(responses={status: {"model": schemas.Problem} for status in (413, 422)})
    is_multi_label = getattr(model, "multi_label", False)
    api.post(
        "/predict",
        response_model=list[schemas.MultiLabelPrediction if is_multi_label else schemas.Prediction],  # type: ignore[misc]
        openapi_extra=documented_body(schemas.PredictRequest),
    )(predict)
    if isinstance(model, Model):
        api.post(
            "/explain",
            response_model=list[explaining.Explanation],
            openapi_extra=documented_body(schemas.ExplainRequest),
        )(explain)
    api.post("/label", response_class=FileResponse, **uploads.DOCUMENTATION)(uploads.label)
    api.get("/health")(health)
    return api


async def predict(request: Request) -> Response:
    """Label each text."""
    return await _answer(request, _predictions)


async def explain(request: Request) -> Response:
    """Show what pushed each text toward its label. Positions count code points."""
    return await _answer(request, _explanations)


async def health(request: Request) -> schemas.Health:
    """Say that the server is up, which model it has, and which labels it gives."""
    model, known_as = request.app.state.model, request.app.state.fingerprint
    labels, multi_label = getattr(model, "labels", []), getattr(model, "multi_label", False)
    return schemas.Health(status="ok", labels=labels, multi_label=multi_label, fingerprint=known_as)


def _predictions(model: Classifier, body: bytes) -> list[dict[str, Any]]:
    asked = parse(schemas.PredictRequest, body)
    ranks = schemas.ranks_asked(model, asked.top, MAX_RANKED // max(len(asked.texts), 1))
    return as_records(asked.texts, model.classify(asked.texts, asked.min_probability, **ranks))


def _explanations(model: Model, body: bytes) -> list[explaining.Explanation]:
    asked = parse(schemas.ExplainRequest, body)
    if sum(map(len, asked.texts)) > (most := MAX_EXPLAINED_CHARACTERS):
        raise TooLargeError("At most {n:,} characters are explained at a time. Send less.", n=most)
    return [explaining.explain(model, text, asked.label) for text in asked.texts]


async def _answer(request: Request, work: Callable[[Any, bytes], object]) -> Response:
    """Parse, work and encode on a thread, so that the event loop stays free for /health."""
    state, body = request.app.state, await read_body(request)
    encoded = state.threads.submit(lambda: to_json(work(state.model, body)))
    return Response(await asyncio.wrap_future(encoded), media_type="application/json")


async def _refuse_query(request: Request, error: Any) -> Response:
    fault = error.errors()[0]
    raise InputError(describe(fault, fault["loc"][1]))  # The first step is "query".
