"""Puts the routes together, and runs them."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from gv_stream.arena.live.embedded import scoring
from gv_stream.arena.live.schedule import close_on_schedule
from gv_stream.records.problems import InputError, Unavailable
from gv_stream.web import errors
from gv_stream.web.api import football, health, operating, own, ratings, uploads
from gv_stream.web.collector import keep_pauses_short
from gv_stream.web.limits import Limits
from gv_stream.web.office import Office
from gv_stream.web.site.routes import install
from gv_stream.wiring import Arena, crash

_GRACE_SECONDS = 5  # for requests that are under way at a shutdown
_ABOUT = """Deliver ratings and elements, read fixtures and deadlines, and see how you stand.

Send your key as `Authorization: Bearer gv1_...`. A refusal has a `code`, and each problem's place, cause and
mend. After a 429, a 503 or no answer at all, send the same request again: a retry is always safe."""


def create_app(arena: Arena, limits: Limits | None = None) -> FastAPI:
    view = arena.view  # a missing GV_REDIS should stop the start, and not the first reader
    office = Office(arena, limits or Limits.from_environment())

    async def score_and_close(stack: ExitStack) -> None:
        """No delivery is taken until the desk has read the log, so until then nothing competes with it."""
        with suppress(Unavailable):
            await office.desk.ask(lambda _: None)
        office.runners = stack.enter_context(scoring(arena.log, view, arena.clock, crash))
        for runner in office.runners:
            runner.give_way = office.desk.wait_for_calm
        stack.callback(close_on_schedule(arena.operator, arena.clock, arena.grace, crash).set)

    @asynccontextmanager
    async def running(_: FastAPI) -> AsyncIterator[None]:
        with ExitStack() as stack:
            office.desk.start()
            stack.callback(office.desk.stop)
            stack.callback(office.analyst.stop)
            if arena.embedded:  # on Kafka, the workers do both
                stack.callback(asyncio.create_task(score_and_close(stack)).cancel)
            yield

    app = FastAPIOffline(
        title="gv-stream",
        version=version("gv-stream"),
        description=_ABOUT,
        lifespan=running,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # requests hold trade secrets
        swagger_ui_parameters={"validatorUrl": None},  # or the page would report to swagger.io
    )
    app.state.office = office
    errors.install(app)
    # Routes are tried in order. The busiest is served bare, and its entry in the router only documents it.
    app.add_route("/api/v1/ratings", ratings.deliver_ratings, ["POST"], include_in_schema=False)
    install(app, office)
    for routes in ratings, uploads, own, football, operating, health:
        app.include_router(routes.router)
    return app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """An event stream never ends by itself, so it is hung up on. Its page will connect again."""
        for connection in list(self.server_state.connections):
            cycle = getattr(connection, "cycle", None)
            if cycle and cycle.response_started and cycle.scope["path"].endswith("/events"):
                connection.transport.close()
        await super().shutdown(sockets)


def serve(arena: Arena, host: str, port: int) -> None:
    app = create_app(arena)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = f"cannot be listened on ({error.strerror})"
        raise InputError.of(f"{host}:{port}", cause, "choose another with --port or --host") from None
    with listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"The board is at {url}/ and the API at {url}/docs", file=sys.stderr, flush=True)
        keep_pauses_short()
        # No access log: it would cost a tenth of the rate, and a key pasted into a URL would land in it.
        config = uvicorn.Config(
            app, log_config=None, access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS
        )
        _Server(config).run([listener])
