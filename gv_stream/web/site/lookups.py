"""What a page needs and a board does not hold: head-to-heads, exceptions, and names for ids."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from datetime import datetime
from typing import NamedTuple, Protocol, TypeVar

from anyio.from_thread import BlockingPortal

from gv_stream.arena.fold import Fold
from gv_stream.boards.results import Disputed, HeadToHead
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Fixture
from gv_stream.records.times import Week, to_datetime
from gv_stream.web.office import Office

T = TypeVar("T")


class Lookups(Protocol):
    """For the threads that make pages. Either method may raise `Unavailable`."""

    def ask(self, question: Callable[[Ledger], T]) -> T: ...

    def head_to_head(self, season: str, first: str, second: str) -> HeadToHead: ...


class FoldLookups:
    """An export's, from the fold that its boards were made of."""

    def __init__(self, fold: Fold) -> None:
        self._fold = fold

    def ask(self, question: Callable[[Ledger], T]) -> T:
        return question(self._fold.ledger)

    def head_to_head(self, season: str, first: str, second: str) -> HeadToHead:
        return self._fold.head_to_head(season, Week.holding(self._fold.as_of), first, second)


class OfficeLookups:
    """A server's, from the book and the analyst that answer the API."""

    def __init__(self, office: Office) -> None:
        self._office = office

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with BlockingPortal() as self._portal:
            yield
            await self._portal.stop(cancel_remaining=True)

    def ask(self, question: Callable[[Ledger], T]) -> T:
        async def asking() -> T:
            return await self._office.desk.ask(lambda book: question(book.ledger))

        return self._portal.call(asking)

    def head_to_head(self, season: str, first: str, second: str) -> HeadToHead:
        return self._portal.call(self._office.head_to_head, season, first, second)


class Excused(NamedTuple):
    match: str
    until: datetime


class Described(NamedTuple):
    element: Disputed
    match: str
    player: str


def exceptions_of(participant: str, season: str, ledger: Ledger) -> list[Excused]:
    """Those granted, whether or not a delivery has needed them."""
    return [
        Excused(_title(fixture), to_datetime(until.value))
        for (name, match_id), until in ledger.exceptions.items()
        if name == participant and until.value is not None
        if (fixture := ledger.fixture(match_id)) and fixture.season == season
    ]


def described(elements: Iterable[Disputed], ledger: Ledger) -> list[Described]:
    return [_described(ledger, element) for element in elements]


def _described(ledger: Ledger, element: Disputed) -> Described:
    if (fixture := ledger.fixture(element.match_id)) is None:
        return Described(element, element.match_id, element.player_id)
    sheets = (event.players for event in ledger.facts[element.match_id].events() if event.kind == "lineup")
    names = {player["id"]: player["name"] for sheet in sheets for player in sheet}
    return Described(element, _title(fixture), names.get(element.player_id) or element.player_id)


def _title(fixture: Fixture) -> str:
    home, away = (team.name or team.id for team in (fixture.home, fixture.away))
    return f"{home} v {away}, {fixture.kickoff:%Y-%m-%d}"
