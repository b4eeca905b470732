"""What a page needs and a board does not hold: head-to-heads, exceptions, and names for ids."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import NamedTuple

from gv_stream.arena.fold import Fold
from gv_stream.arena.log import CONTROL, MATCHES, RATINGS
from gv_stream.arena.reader import Reader
from gv_stream.arena.registry import Stale
from gv_stream.boards.results import Disputed, HeadToHead
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Fixture
from gv_stream.records.times import Week, to_datetime
from gv_stream.wiring import Arena


class Excused(NamedTuple):
    match: str
    until: datetime


class Described(NamedTuple):
    element: Disputed
    match: str
    player: str


class FollowingFold:
    """The football and the ratings, read when a page first needs them and kept in step from then on."""

    def __init__(self, arena: Arena) -> None:
        self._arena, self._lock = arena, threading.Lock()
        self._state: tuple[Reader, Fold] | None = None

    @contextmanager
    def caught_up(self) -> Iterator[Fold]:
        with self._lock:
            try:
                fold = self._catch_up()
            except Stale:
                self._state = None
                fold = self._catch_up()
            yield fold

    def _catch_up(self) -> Fold:
        reader, fold = self._state = self._state or (
            Reader(self._arena.log, (CONTROL, MATCHES, RATINGS)),
            Fold(),
        )
        fold.advance(self._arena.clock())
        fold.extend(entry for entry in reader.read_to() if entry.record.type != "actions")
        fold.configure(reader.gate.registry.settings_for(Week.holding(fold.as_of)))
        return fold


class Lookups:
    """Any method may raise `Unavailable`."""

    def __init__(self, fold: Callable[[], AbstractContextManager[Fold]]) -> None:
        self._fold = fold

    def head_to_head(self, season: str, first: str, second: str) -> HeadToHead:
        with self._fold() as fold:
            return fold.head_to_head(season, Week.holding(fold.as_of), first, second)

    def exceptions(self, season: str, participant: str) -> list[Excused]:
        """Those granted, whether or not a delivery has needed them."""
        with self._fold() as fold:
            ledger = fold.ledger
            return [
                Excused(_title(fixture), to_datetime(until.value))
                for (name, match_id), until in ledger.exceptions.items()
                if name == participant and until.value is not None
                if (fixture := ledger.fixture(match_id)) and fixture.season == season
            ]

    def describe(self, elements: Iterable[Disputed]) -> list[Described]:
        with self._fold() as fold:
            return [_described(fold.ledger, element) for element in elements]


def _described(ledger: Ledger, element: Disputed) -> Described:
    if (fixture := ledger.fixture(element.match_id)) is None:
        return Described(element, element.match_id, element.player_id)
    sheets = (event.players for event in ledger.facts[element.match_id].events() if event.kind == "lineup")
    names = {player["id"]: player["name"] for sheet in sheets for player in sheet}
    return Described(element, _title(fixture), names.get(element.player_id) or element.player_id)


def _title(fixture: Fixture) -> str:
    home, away = (team.name or team.id for team in (fixture.home, fixture.away))
    return f"{home} v {away}, {fixture.kickoff:%Y-%m-%d}"
