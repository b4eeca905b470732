"""The readers' routes. Each sends a document that was made once for the present edition."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, FastAPI, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from gv_stream.arena.live.board import LiveBoard
from gv_stream.boards.results import Board
from gv_stream.records.api import Refused
from gv_stream.records.problems import InputError, Unavailable, quoted
from gv_stream.records.times import Week
from gv_stream.web.errors import FAILURES, try_again
from gv_stream.web.office import Office
from gv_stream.web.site.documents import Document
from gv_stream.web.site.edition import Edition, SeasonView
from gv_stream.web.site.lookups import OfficeLookups
from gv_stream.web.site.paths import BOARD, FRONT
from gv_stream.web.site.publisher import MOST_LISTENERS, Publisher

SeasonName = Annotated[str | None, Query(description="By default, that of the latest finished match.")]
_EVENT = {"type": "object", "properties": {"event": {"const": "board"}, "data": {"type": "string"}}}
_NOT_FOUND = "No such page", "This arena has no such season, week or participant."
_TRY_AGAIN = "Try again shortly", "This page needs a part of the arena that cannot be read just now."


class ClosedWeek(BaseModel):
    week: str
    hash: str
    previous: str | None


class ClosedWeeks(BaseModel):
    season: str | None
    weeks: list[ClosedWeek]


def install(app: FastAPI, office: Office) -> None:
    lookups = OfficeLookups(office)
    publisher = Publisher(office.arena, lookups)

    @asynccontextmanager
    async def running(_: FastAPI) -> AsyncIterator[None]:
        async with lookups.running(), publisher.running():
            yield

    router = APIRouter(tags=["Readers"], lifespan=running, responses=FAILURES)
    _add_api(router, publisher)
    _add_pages(router, publisher)
    app.include_router(router)


def _add_api(router: APIRouter, publisher: Publisher) -> None:
    async def send(path: str, request: Request) -> Response:
        document = await publisher.document(path)
        assert document is not None  # nothing has been awaited since the path was taken from the edition
        return document.answer(request)

    @router.get("/api/v1/board", response_model=LiveBoard)
    async def board(request: Request, season: SeasonName = None) -> Response:
        """The live board, which is provisional. `stalled` says that it may be out of date."""
        edition = (await publisher.current()).edition
        if edition.trouble and edition.latest.season is None:
            raise try_again("the live board", "cannot be read just now")
        return await send(BOARD if season is None else _season(edition, season).paths.file(BOARD), request)

    @router.get(
        "/api/v1/board/events",
        response_class=StreamingResponse,
        responses={200: {"content": {"text/event-stream": {"schema": _EVENT}}}},
    )
    async def board_events(
        limit: Annotated[int | None, Query(ge=1, description="End after this many events.")] = None,
    ) -> Response:
        """Server-sent events named `board`: one at once, and one whenever a board moves or a week closes."""
        if publisher.listeners >= MOST_LISTENERS:
            raise try_again("the arena", "has too many pages listening")
        headers = {"cache-control": "no-store", "x-accel-buffering": "no"}
        return StreamingResponse(publisher.events(limit), media_type="text/event-stream", headers=headers)

    @router.get("/api/v1/weeks")
    async def weeks(season: SeasonName = None) -> ClosedWeeks:
        """A season's frozen weeks, oldest first."""
        edition = (await publisher.current()).edition
        chosen = edition.front if season is None else _season(edition, season)
        if not (chosen and chosen.weeks):
            _require_log(edition)
        closed = [week.snapshot for week in chosen.weeks] if chosen else []
        return ClosedWeeks(
            season=chosen.name if chosen else None,
            weeks=[ClosedWeek(week=s.week.label, hash=s.hash, previous=s.previous) for s in closed],
        )

    @router.get("/api/v1/weeks/{label}", response_model=Board)
    async def week(
        request: Request,
        label: Annotated[str, Path(description="An ISO week.", examples=["2018-W20"])],
        season: Annotated[str | None, Query(description="By default, the latest that has the week.")] = None,
    ) -> Response:
        """A frozen week, exactly as it is stored. Its hash is the SHA-256 of these bytes."""
        edition = (await publisher.current()).edition
        label = Week.parse(label).label
        seasons = edition.seasons.values() if season is None else [_season(edition, season)]
        if not (having := [one for one in seasons if any(week.label == label for week in one.weeks)]):
            _require_log(edition)
            raise Refused.because("not_found", label, "is not closed", "take a week from /api/v1/weeks")
        chosen = max(having, key=lambda one: (one.weeks[0].snapshot.week, one.name))
        return await send(chosen.paths.week(label, "json"), request)


def _add_pages(router: APIRouter, publisher: Publisher) -> None:
    async def page(request: Request) -> Response:
        pages, path = await publisher.current(), request.scope["path"]
        path = path.removeprefix(request.scope.get("root_path", "")).removeprefix("/")
        if not path or path.endswith("/"):
            path += FRONT
        try:
            document = await publisher.document(path)
        except (Unavailable, InputError):  # the latter while the log and the view differ on who has a row
            document = Document(pages.notice(path, *_TRY_AGAIN), "html", 503)
        return (document or Document(pages.notice(path, *_NOT_FOUND), "html", 404)).answer(request)

    for path in "/", f"/{FRONT}", "/seasons/{path:path}", "/assets/{path:path}":
        router.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)


def _season(edition: Edition, name: str) -> SeasonView:
    if name not in edition.seasons:
        _require_log(edition)
        known = ", ".join(map(quoted, edition.seasons))
        mend = f"name one of {known}" if known else "leave the season out"
        raise Refused.because("not_found", "season", f"there is no season {quoted(name)}", mend)
    return edition.seasons[name]


def _require_log(edition: Edition) -> None:
    """In an outage, what is not in the edition may exist all the same."""
    if edition.trouble:
        raise try_again("the arena", "cannot be read in full just now")
