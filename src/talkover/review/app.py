"""The desk over HTTP, and the server that carries it."""

import socket
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import uvicorn
from pydantic import Field, ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from talkover.config import explain
from talkover.errors import TalkoverError
from talkover.records import Record
from talkover.review.catalogue import Filters
from talkover.review.decisions import Choice, Reviewer
from talkover.review.desk import Desk
from talkover.review.guard import Guard
from talkover.review.view import stereo

MAX_BODY_BYTES = 16 << 10


class Visit(Record):
    reviewer: Reviewer
    filters: Filters = Field(default_factory=Filters)
    content: str | None = None


def build_app(desk: Desk) -> Starlette:
    def audio(request: Request) -> Response:
        wave = stereo(desk.sample(request.path_params["content"]), desk.run.blobs)
        return Response(wave, media_type="audio/wav", headers={"Cache-Control": "no-store"})

    return Starlette(
        routes=[
            _post("/api/queue", Visit, lambda visit: desk.queue(visit.reviewer, visit.filters)),
            _post("/api/open", Visit, lambda visit: desk.open(visit.reviewer, visit.filters, visit.content)),
            _post("/api/decide", Choice, desk.decide),
            _post("/api/undo", Visit, lambda visit: desk.undo(visit.reviewer)),
            Route("/api/agreement", lambda request: _json(desk.agreement())),
            Route("/api/audio/{content}", audio),
            Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
        ],
        exception_handlers={TalkoverError: _refusal(422), OSError: _refusal(503)},
        max_body_size=MAX_BODY_BYTES,
    )


def _post[Body: Record](path: str, kind: type[Body], act: Callable[[Body], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            body = kind.model_validate_json(await request.body())
        except ValidationError as error:
            raise explain(error, path) from None
        return _json(await run_in_threadpool(act, body))

    return Route(path, endpoint, methods=["POST"])


def _json(value: object) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), media_type="application/json")


def _refusal(status: int) -> Callable[[Request, Exception], Response]:
    return lambda request, error: PlainTextResponse(str(error), status)


class Server:
    """Listens from the moment it is made, and answers once it is run."""

    def __init__(self, desk: Desk, guard: Guard, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self.socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise TalkoverError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{name}:{self.socket.getsockname()[1]}/"
        self.link = f"{self.url}?token={quote(guard.token, safe='')}" if guard.token else self.url
        app = guard.around(build_app(desk))
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
        self.uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        self.uvicorn.run([self.socket])
