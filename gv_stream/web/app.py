"""Puts the routes together, and runs them."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

import uvicorn
from fastapi import FastAPI

from gv_stream.arena.live.embedded import scoring
from gv_stream.arena.live.schedule import close_on_schedule
from gv_stream.wiring import Arena, crash, now


def create_app(arena: Arena) -> FastAPI:
    @asynccontextmanager
    async def running(_: FastAPI) -> AsyncIterator[None]:
        with ExitStack() as stack:
            if arena.embedded:  # on Kafka, the workers do both
                stack.enter_context(scoring(arena.log, arena.view, now, crash))
                stack.callback(close_on_schedule(arena.operator, now, arena.grace, crash).set)
            yield

    return FastAPI(title="gv-stream", lifespan=running, docs_url=None, redoc_url=None)


def serve(arena: Arena, host: str, port: int) -> None:
    uvicorn.run(create_app(arena), host=host, port=port, access_log=False, timeout_graceful_shutdown=2)
