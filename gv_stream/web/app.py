"""Puts the routes together, and starts and stops the threads behind them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from gv_stream.arena.live.embedded import scoring
from gv_stream.arena.live.schedule import close_on_schedule
from gv_stream.records.problems import Unavailable
from gv_stream.web import errors
from gv_stream.web.api import football, health, operating, own, ratings, uploads
from gv_stream.web.limits import Limits
from gv_stream.web.office import Office
from gv_stream.web.site import routes as site
from gv_stream.wiring import Arena, crash

_ABOUT = """Deliver ratings and elements, read fixtures and deadlines, and see how you stand.

Send your key as `Authorization: Bearer gv1_...`. A refusal has a `code`, and each problem's place, cause and
mend. After a 429, a 503 or no answer at all, send the same request again: a retry is always safe."""


def create_app(arena: Arena) -> FastAPI:
    view = arena.view  # a missing GV_REDIS should stop the start, and not the first reader
    office = Office(arena, Limits.from_environment())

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
    site.install(app, office)
    for routes in ratings, uploads, own, football, operating, health:
        app.include_router(routes.router)
    return app
