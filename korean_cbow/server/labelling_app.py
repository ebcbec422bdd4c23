"""The labelling page's routes. Each runs on a thread, and holds no logic."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

from fastapi import FastAPI, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from korean_cbow.errors import ConflictError, InputError
from korean_cbow.labelling.background import Refitter
from korean_cbow.labelling.choosing import suggest_labels
from korean_cbow.labelling.files import LabellingFile
from korean_cbow.labelling.session import Question
from korean_cbow.model.file import save_model
from korean_cbow.report.colours import label_colours
from korean_cbow.server.base import LOOPBACK_NAMES, base_app, to_json
from korean_cbow.server.schemas import JsonRequest, Name, parse, read_body

_PAGE_ROWS = 50


class _Asked(JsonRequest):
    """The fields of every route."""

    row: int = 0
    mark: int = 0  # Of the row's text, which a tab from before a restart may have elsewhere.
    labels: list[Name] | None = Field(None, max_length=1_000)
    previous: list[Name] | None = Field(None, max_length=1_000)
    name: Name = ""
    new_name: Name = ""
    keywords: list[Name] = Field([], max_length=1_000)
    start: int = Field(0, ge=0)


def create_app(
    file: LabellingFile, refitter: Refitter, hosts: Sequence[str] | None = LOOPBACK_NAMES
) -> FastAPI:
    app, routes = base_app(hosts, "label.html", None), _Routes(file, refitter)
    for name in vars(_Routes):
        if not name.startswith("_"):
            app.post(f"/{name}", include_in_schema=False)(_endpoint(getattr(routes, name)))
    return app


def _endpoint(work: Callable[[_Asked], Any]) -> Callable[[Request], Any]:
    async def endpoint(request: Request) -> Response:
        done = await run_in_threadpool(work, parse(_Asked, await read_body(request)))
        if isinstance(done, bytes):
            return Response(done, media_type="application/octet-stream")
        return Response(to_json(done), media_type="application/json")

    return endpoint


class _Routes:
    def __init__(self, file: LabellingFile, refitter: Refitter) -> None:
        self._file, self._labelling, self._refitter = file, file.labelling, refitter

    def state(self, asked: _Asked) -> dict[str, Any]:
        labelling, found = self._labelling, self._labelling.assessment
        colours, question = label_colours(labelling.labels), labelling.next()
        return {
            "output": self._file.output.name,
            "rows": len(labelling.texts),
            "answered": len(labelling.answers()),
            "multiLabel": labelling.multi_label,
            "labels": [[name, count, colours[name]] for name, count in labelling.counts().items()],
            "question": question and self._question(question),
            "assessment": {k: v for k, v in vars(found).items() if k != "second_opinions"},
            "isBusy": self._refitter.is_busy,
        }

    def answer(self, asked: _Asked) -> dict[str, Any]:
        self._labelling.answer(self._row(asked), asked.labels, asked.previous)
        return self._changed(asked, reassess=asked.previous is not None)

    def undo(self, asked: _Asked) -> dict[str, Any]:
        self._labelling.undo(self._row(asked), asked.previous)
        return self._changed(asked)

    def add(self, asked: _Asked) -> dict[str, Any]:
        self._labelling.add_label(asked.name, asked.keywords)
        return self._changed(asked)

    def rename(self, asked: _Asked) -> dict[str, Any]:
        self._labelling.rename(asked.name, asked.new_name)
        return self._changed(asked, reassess=True)

    def themes(self, asked: _Asked) -> list[dict[str, Any]]:
        return list(map(asdict, suggest_labels(self._labelling.texts)))

    def search(self, asked: _Asked) -> list[dict[str, Any]]:
        return list(map(self._text, self._labelling.search(asked.name)))

    def answers(self, asked: _Asked) -> dict[str, Any]:
        rows = self._labelling.slips_first()
        page = rows[asked.start : asked.start + _PAGE_ROWS]
        listed = [self._text(row) | {"other": other} for row, other in page]
        return {"rows": listed, "hasMore": asked.start + _PAGE_ROWS < len(rows)}

    def model(self, asked: _Asked) -> bytes:
        with TemporaryDirectory() as folder:
            save_model(self._labelling.final_model(), path := Path(folder, "model.kcbow"))
            return path.read_bytes()

    def table(self, asked: _Asked) -> bytes:
        try:
            self._file.write()
        except OSError as error:
            raise InputError("The system reported a failure: {error}", error=error) from error
        return self._file.output.read_bytes()

    def _changed(self, asked: _Asked, reassess: bool = False) -> dict[str, Any]:
        state = self.state(asked)  # Before the refit starts to compete with it.
        self._refitter.wake(reassess)
        return state | {"isBusy": True}

    def _text(self, row: int) -> dict[str, Any]:
        text = self._labelling.texts[row]
        return {
            "row": row,
            "text": text,
            "mark": crc32(text.encode()),
            "labels": self._labelling.labels_of(row),
        }

    def _question(self, question: Question) -> dict[str, Any]:
        more = {
            "isCheck": question.is_check,
            "suggested": question.suggested,
            "evidence": question.evidence,
        }
        return self._text(question.row) | more

    def _row(self, asked: _Asked) -> int:
        if not (
            0 <= asked.row < len(self._labelling.texts)
            and self._text(asked.row)["mark"] == asked.mark
        ):
            raise ConflictError(
                "The file has changed since this text was shown, so nothing was saved."
            )
        return asked.row
