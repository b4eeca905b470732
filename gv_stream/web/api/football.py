"""What a provider needs to know of the matches, and what anybody may ask about two providers."""

import asyncio
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import TypeAdapter

from gv_stream.arena import listings
from gv_stream.arena.book import Book
from gv_stream.arena.recount import Recount
from gv_stream.boards.results import HeadToHead
from gv_stream.records.api import Listing, MatchActions, Squad
from gv_stream.records.fields import MAX_ID_LENGTH
from gv_stream.records.models import Fixture
from gv_stream.records.times import Week, to_datetime
from gv_stream.web.access import ANYBODY, WITH_A_KEY, address_of
from gv_stream.web.calendar import calendar_of
from gv_stream.web.errors import FAILURES, json_of
from gv_stream.web.office import Office, TheOffice

router = APIRouter(prefix="/api/v1", tags=["Football"], responses=FAILURES)
Name = Annotated[str, Query(min_length=1, max_length=MAX_ID_LENGTH)]
SeasonName = Annotated[
    str | None, Query(max_length=MAX_ID_LENGTH, description="By default, that of the latest finished match.")
]
Competition = Annotated[str | None, Query(max_length=MAX_ID_LENGTH)]
_LISTINGS, _SQUADS = TypeAdapter(list[Listing]), TypeAdapter(list[Squad])
_SQUADS_AT_A_TIME = 50  # so that deliveries are not kept waiting for a whole season's


@router.get("/fixtures", response_model=list[Listing], dependencies=[ANYBODY])
async def fixtures(office: TheOffice, season: SeasonName = None, competition: Competition = None) -> Response:
    """Fixtures with their deadlines. With no season, also any other season's that are still open."""
    return Response(
        _LISTINGS.dump_json(await _listed(office, season, competition)), media_type="application/json"
    )


@router.get("/deadlines", response_model=list[Listing], dependencies=[ANYBODY])
async def deadlines(
    office: TheOffice, season: SeasonName = None, competition: Competition = None
) -> Response:
    """The fixtures whose deadlines are still to come, the soonest first."""
    now, listed = to_datetime(office.arena.clock()), await _listed(office, season, competition)
    coming = [match for match in listed if match.due_at and match.due_at >= now and not match.annulled]
    coming.sort(key=lambda match: match.due_at or now)
    return Response(_LISTINGS.dump_json(coming), media_type="application/json")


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
    listed, now = await _listed(office, season, competition), to_datetime(office.arena.clock())
    return Response(await asyncio.to_thread(calendar_of, listed, now), media_type="text/calendar")


@router.get("/squads", response_model=list[Squad], dependencies=[WITH_A_KEY])
async def squads(
    office: TheOffice,
    season: SeasonName = None,
    match_id: Annotated[
        list[str] | None, Query(description="Those of these that exist, not a season's.")
    ] = None,
) -> Response:
    """Each match's players, with the seconds that they played."""

    def chosen(book: Book) -> list[Fixture]:
        if match_id:
            return list(filter(None, map(book.ledger.fixture, dict.fromkeys(match_id))))
        return listings.fixtures_of(book.ledger, season, office.arena.clock())

    fixtures, found = await office.desk.ask(chosen), []
    for start in range(0, len(fixtures), _SQUADS_AT_A_TIME):
        found += await office.desk.ask(partial(_squads, fixtures[start : start + _SQUADS_AT_A_TIME]))
    return Response(_SQUADS.dump_json(found), media_type="application/json")


@router.get("/actions", response_model=MatchActions, dependencies=[WITH_A_KEY])
async def actions(office: TheOffice, match_id: Name) -> Response:
    """The arena's own on-ball actions of a finished match."""
    week = Week.holding(office.arena.clock())
    played, settings = await office.desk.ask(
        lambda book: (listings.played_actions(book.ledger, match_id), book.gate.registry.settings_for(week))
    )
    return json_of(await asyncio.to_thread(listings.actions_of, *played, settings))


@router.get("/head-to-head", dependencies=[ANYBODY])
async def head_to_head(
    request: Request, office: TheOffice, first: Name, second: Name, season: SeasonName = None
) -> HeadToHead:
    """D(first) - D(second) on the segments scored for both, as the live board stands."""
    recount = await office.desk.ask(
        lambda book: Recount.live(book, (first, second), season, office.arena.clock())
    )
    return await office.analyst.result(
        recount, Recount.head_to_head, lambda: office.heavy.spend(address_of(request))
    )


async def _listed(office: Office, season: str | None, competition: str | None) -> list[Listing]:
    listed = await office.desk.ask(
        lambda book: listings.listings_of(book.ledger, season, office.arena.clock())
    )
    return [match for match in listed if competition in (None, match.competition)]


def _squads(fixtures: list[Fixture], book: Book) -> list[Squad]:
    return [listings.squad_of(book.ledger, fixture) for fixture in fixtures]
