"""The routes, and the limits on what they take."""

import asyncio
import json
import logging
import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, Any, NamedTuple

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fairseq_coref import __version__
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.inputs import Input
from fairseq_coref.resolving.follow_ups import standalone
from fairseq_coref.resolving.language_watch import LanguageWatch
from fairseq_coref.resolving.pipeline import Pipeline, Resolved
from fairseq_coref.serving.jobs.writers import Writer
from fairseq_coref.serving.server import schemas
from fairseq_coref.serving.server.batcher import Batcher, Task
from fairseq_coref.serving.server.schemas import Answer, Failure, Health, Options
from fairseq_coref.serving.server.uploads import Uploads, busy
from fairseq_coref.text.chats import chat_in
from fairseq_coref.text.language import code_or_auto
from fairseq_coref.writing.views import html

logger = logging.getLogger(__name__)

MAX_ROWS = 1000
# Short, middling and long bodies each have a thread, so that none waits for a far longer one.
_LANE_BYTES = 16_000, 160_000
_JSON = "application/json"
_OWN_CONTENT_ONLY = {
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"description": cause, "content": {_JSON: {"schema": Failure.model_json_schema()}}}
    for status, cause in {
        400: "The body is not JSON",
        408: "The body came too slowly",
        413: "The body is too large, or has too many rows",
        422: "The row or an option is wrong",
        503: "Too many requests are waiting, or uploading",
    }.items()
}


@dataclass(frozen=True)
class Limits:
    body_bytes: int
    requests: int  # that wait for the model, or are with it


def make_app(pipeline: Pipeline, limits: Limits) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from elsewhere.
    app = FastAPI(title="fairseq-coref", version=__version__, docs_url=None, redoc_url=None)
    service = app.state.service = _Service(pipeline, limits)
    page = files(__package__).joinpath("page.html").read_text(encoding="utf-8")

    @app.post(
        "/resolve",
        response_model=Answer | list[Answer | Failure],
        responses=_REFUSALS,
        openapi_extra=schemas.request_body(may_be_list=True),
    )
    async def resolve(request: Request, options: Annotated[Options, Query()]) -> Response:
        """Resolve a row, or a list of rows. In a list, one that fails has `error` in its place."""
        body = await service.read(request)
        if not isinstance(body.content, list):
            return _json(await service.one(body, options, service.as_row))
        if (rows := len(body.content)) > MAX_ROWS:
            raise HTTPException(413, f"a list may have {MAX_ROWS:,} rows, not {rows:,}.")
        return _json(f"[{','.join(await service.each(body, options))}]")

    @app.post(
        "/view",
        response_class=HTMLResponse,
        responses=_REFUSALS,
        openapi_extra=schemas.request_body(may_be_list=False),
    )
    async def view(request: Request, options: Annotated[Options, Query()]) -> Response:
        """Resolve a row, and answer with the HTML view."""
        shown = await service.one(await service.read(request), options, service.as_page)
        return HTMLResponse(shown, headers=_OWN_CONTENT_ONLY)

    @app.get("/health")
    async def health() -> Health:
        return Health(waiting=service.waiting, uploading=service.uploads.under_way)

    @app.get("/", response_class=HTMLResponse)
    async def home() -> Response:
        return HTMLResponse(page, headers=_OWN_CONTENT_ONLY)

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return _json(_failure(error.detail), error.status_code, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def gone(_: Request, __: ClientDisconnect) -> Response:
        return _json(_failure("the client closed the connection."), 400)

    @app.exception_handler(RequestValidationError)
    async def bad_query(_: Request, error: RequestValidationError) -> Response:
        return _json(_failure(schemas.causes(error.errors())), 422)

    return app


class _Body(NamedTuple):
    request: Request
    content: Any
    size: int  # bytes


class _Service:
    def __init__(self, pipeline: Pipeline, limits: Limits) -> None:
        # What a model sets up on first use must be ready before threads share it.
        pipeline([Input("text", "Ana lost her keys.")])
        self._lanes = [Batcher(pipeline) for _ in range(len(_LANE_BYTES) + 1)]
        self._limits, self._model = limits, pipeline.model
        self._language = pipeline.model.language
        self._replaced_fields: set[str] = set()  # so that the log tells of each once
        self.uploads = Uploads(limits.body_bytes)
        self.waiting = 0

    async def read(self, request: Request) -> _Body:
        self._check_room()
        body = await self.uploads.read(request)
        try:
            content = json.loads(body, parse_constant=_finite, parse_float=_finite)
        except (ValueError, RecursionError) as error:
            raise HTTPException(400, f"the body is not valid JSON in UTF-8 ({error}).") from None
        return _Body(request, content, len(body))

    async def one(
        self, body: _Body, options: Options, write: Callable[[Resolved, Options], str]
    ) -> str:
        (result,) = await self._results(body, [Task("text", body.content, options, write)])
        if isinstance(result, BaseException):
            raise HTTPException(422 if isinstance(result, InputError) else 500, _cause(result))
        return result

    async def each(self, body: _Body, options: Options) -> list[str]:
        rows = enumerate(body.content, 1)
        tasks = [Task(f"row {n}", row, options, self.as_row) for n, row in rows]
        results = await self._results(body, tasks)
        return [own if isinstance(own, str) else _failure(_cause(own)) for own in results]

    async def _results(self, body: _Body, tasks: Sequence[Task]) -> list[str | BaseException]:
        self._check_room()
        lane = self._lanes[bisect(_LANE_BYTES, body.size)]
        lane.submit(tasks)
        pending = (asyncio.wrap_future(task.answer) for task in tasks)
        answers = asyncio.gather(*pending, return_exceptions=True)
        gone = asyncio.ensure_future(body.request.receive())  # after the body, only that can come
        self.waiting += 1
        try:
            either: list[asyncio.Future[Any]] = [answers, gone]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not answers.done():
                lane.drop(tasks)
                raise ClientDisconnect
            return answers.result()
        finally:
            self.waiting -= 1
            gone.cancel()

    def _check_room(self) -> None:
        if self.waiting >= self._limits.requests:
            raise busy(f"the queue is full, with {self.waiting} request(s)")

    def as_row(self, resolved: Resolved, options: Options) -> str:
        wording = options.model_dump(include={"min_confidence", "first_person", "annotate"})
        writer = Writer(
            "jsonl",
            language=code_or_auto(options.language or self._language),
            with_resolved_text=options.resolved_text,
            rewriting=wording | {"descriptions": options.descriptions},
            replaced_fields=self._replaced_fields,
        )
        row = writer.row(resolved)
        if options.chunk_words:
            wording["names"] = options.chunk_names
            chunks = writer.result(resolved).chunks(options.chunk_words, **wording)
            row["chunks"] = [chunk.to_dict() for chunk in chunks]
        if options.standalone:
            last_turn = chat_in("text", resolved.fields, options.text_field).last_turn
            row["standalone"] = standalone(resolved.document, last_turn, writer.language)
        return json.dumps(row, ensure_ascii=False)

    def as_page(self, resolved: Resolved, _: Options) -> str:
        writer = Writer("html", language=self._language)
        # The log tells of another language once, but each reader of a page must hear of it.
        warning = html.warning(LanguageWatch(self._model).warning(resolved.document))
        return writer.start() + warning + writer.write(resolved, True, 0) + writer.end()


def _finite(number: str) -> float:
    """Python reads NaN and 1e999, but no JSON could carry them back."""
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number[:20]} is no finite number")
    return value


def _cause(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    logger.error("a text failed: %r", error)
    return "the server failed on this text. Its log says why."


def _failure(cause: str) -> str:
    return json.dumps({"error": cause})


def _json(body: str, status: int = 200, headers: Any = None) -> Response:
    return Response(body.encode(errors="backslashreplace"), status, headers, _JSON)
