"""What a provider needs to know of the matches, and what anybody may ask about two providers."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query, Request, Response

from gv_stream.arena import listings
from gv_stream.arena.book import Book
from gv_stream.arena.listings import Schedule
from gv_stream.boards.results import HeadToHead
from gv_stream.records.api import Listing, MatchActions, Squad
from gv_stream.records.fields import MAX_ID_LENGTH
from gv_stream.records.times import Week
from gv_stream.web.access import ANYBODY, WITH_A_KEY, address_of
from gv_stream.web.answers import batched, joined_list, json_answer, long_list
from gv_stream.web.calendar import calendar_of
from gv_stream.web.errors import FAILURES
from gv_stream.web.office import Office, TheOffice

T = TypeVar("T")
router = APIRouter(prefix="/api/v1", tags=["Football"], responses=FAILURES)
Name = Annotated[str, Query(min_length=1, max_length=MAX_ID_LENGTH)]
SeasonName = Annotated[
    str | None, Query(max_length=MAX_ID_LENGTH, description="By default, that of the latest finished match.")
]
Competition = Annotated[str | None, Query(max_length=MAX_ID_LENGTH)]
_SQUADS_AT_A_TIME = 50  # so that deliveries are not kept waiting for a whole season's


@router.get("/fixtures", response_model=list[Listing], dependencies=[ANYBODY])
async def fixtures(office: TheOffice, season: SeasonName = None, competition: Competition = None) -> Response:
    """Fixtures with their deadlines. With no season, also any other season's that are still open."""
    return json_answer(await _from_schedule(office, season, lambda s: long_list(s.matches(competition))))


@router.get("/deadlines", response_model=list[Listing], dependencies=[ANYBODY])
async def deadlines(
    office: TheOffice, season: SeasonName = None, competition: Competition = None
) -> Response:
    """The fixtures whose deadlines are still to come, the soonest first."""
    return json_answer(await _from_schedule(office, season, lambda s: long_list(s.falling_due(competition))))


@router.get(
    "/deadlines.ics",
    response_class=Response,
    responses={200: {"content": {"text/calendar": {}}}},
    dependencies=[ANYBODY],
)
async def calendar(
    request: Request, office: TheOffice, season: SeasonName = None, competition: Competition = None
) -> Response:
    """The deadlines, for a calendar to subscribe to."""
    office.heavy.spend(address_of(request))
    feed = await _from_schedule(office, season, lambda s: calendar_of(s.matches(competition), s.now))
    return Response(feed, media_type="text/calendar")


@router.get("/squads", response_model=list[Squad], dependencies=[WITH_A_KEY])
async def squads(
    office: TheOffice,
    season: SeasonName = None,
    match_id: Annotated[
        list[str] | None, Query(description="Those of these that exist, not a season's.")
    ] = None,
) -> Response:
    """Each match's players, with the seconds that they played."""
    wanted = match_id or await _from_schedule(office, season, lambda s: [m.match_id for m in s.matches()])
    found = await squads_of(office, dict.fromkeys(wanted))
    return json_answer(await asyncio.to_thread(joined_list, found))


@router.get("/actions", response_model=MatchActions, dependencies=[WITH_A_KEY])
async def actions(office: TheOffice, match_id: Name) -> Response:
    """The arena's own on-ball actions of a finished match."""
    week = Week.holding(office.arena.clock())
    played, settings = await office.desk.ask(
        lambda book: (listings.played_actions(book.ledger, match_id), book.gate.registry.settings_for(week))
    )
    return json_answer(await asyncio.to_thread(listings.actions_of, *played, settings))


@router.get("/head-to-head", dependencies=[ANYBODY])
async def head_to_head(
    request: Request, office: TheOffice, first: Name, second: Name, season: SeasonName = None
) -> HeadToHead:
    """D(first) - D(second) on the segments scored for both, as the live board stands."""
    return await office.head_to_head(season, first, second, lambda: office.heavy.spend(address_of(request)))


async def squads_of(office: Office, match_ids: Iterable[str]) -> list[bytes]:
    found: list[bytes] = []
    for some in batched(match_ids, _SQUADS_AT_A_TIME):
        found += await office.desk.ask(partial(_squads, some))
    return found


async def _from_schedule(office: Office, season: str | None, read: Callable[[Schedule], T]) -> T:
    schedule = await office.desk.ask(lambda book: book.listings.schedule(season, office.arena.clock()))
    return await asyncio.to_thread(read, schedule)


def _squads(match_ids: list[str], book: Book) -> list[bytes]:
    return book.listings.squads(match_ids)
