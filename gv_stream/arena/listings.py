"""The football as providers read it: fixtures with their deadlines, squads and actions."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from gv_stream.boards.element.sums import judge_rows
from gv_stream.football.ledger import Ledger
from gv_stream.football.match import Match
from gv_stream.records.api import Listing, MatchActions, Refused, Squad
from gv_stream.records.events import SheetPlayer
from gv_stream.records.models import Actions, Fixture
from gv_stream.records.problems import quoted
from gv_stream.records.settings import Settings
from gv_stream.records.times import NEVER, to_datetime
from gv_stream.records.vocabulary import ACTIONS, SHAPE, STATES, ZONES


class Schedule(NamedTuple):
    """The fixtures at one moment. It is quick to take, and any thread may then read it."""

    season: str | None
    by_default: bool  # nobody named the season
    every_season: list[Listing]
    excused: set[str]  # matches with an exception that has not run out
    now: datetime

    def matches(self, competition: str | None = None) -> list[Listing]:
        """In kick-off order. The default season comes with any other's matches that are still open."""
        chosen = (
            match
            for match in self.every_season
            if match.season == self.season or (self.by_default and self.is_open(match))
            if competition in (None, match.competition)
        )
        return sorted(chosen, key=attrgetter("kickoff", "match_id"))

    def falling_due(self, competition: str | None) -> list[Listing]:
        """Those whose deadlines are still to come, the soonest first."""
        coming = (
            m for m in self.matches(competition) if m.due_at and m.due_at >= self.now and not m.annulled
        )
        return sorted(coming, key=attrgetter("due_at"))

    def is_open(self, match: Listing) -> bool:
        """Whether somebody can still deliver for it."""
        return (match.due_at is not None and self.now <= match.due_at) or match.match_id in self.excused


class Listings:
    """A ledger's fixtures and squads. Each is made once, and kept until its match changes."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self.choose_season = ledger, cache(ledger.choose_season)
        self._listings: dict[str, Listing] = {}
        self._squads: dict[str, bytes] = {}

    def update(self, match_ids: Iterable[str]) -> None:
        for match_id in match_ids:
            if fixture := self._ledger.fixture(match_id):
                self._listings[match_id] = listing_of(self._ledger, fixture)
                self._squads.pop(match_id, None)
                self.choose_season.cache_clear()

    def schedule(self, season: str | None, now: int) -> Schedule:
        exceptions = self._ledger.exceptions.items()
        excused = {match_id for (_, match_id), until in exceptions if (until.value or 0) >= now}
        every_season = list(self._listings.values())
        return Schedule(self.choose_season(season), season is None, every_season, excused, to_datetime(now))

    def squads(self, match_ids: Iterable[str]) -> list[bytes]:
        """As JSON, which is a tenth of their size. An id with no fixture is passed over."""
        return [self._squad(fixture) for fixture in map(self._ledger.fixture, match_ids) if fixture]

    def _squad(self, fixture: Fixture) -> bytes:
        if fixture.match_id not in self._squads:
            self._squads[fixture.match_id] = squad_of(self._ledger, fixture).model_dump_json().encode()
        return self._squads[fixture.match_id]


def listing_of(ledger: Ledger, fixture: Fixture) -> Listing:
    facts = ledger.facts[fixture.match_id]
    return Listing(
        match_id=fixture.match_id,
        season=fixture.season,
        competition=fixture.competition,
        kickoff=fixture.kickoff,
        home=fixture.home,
        away=fixture.away,
        due_at=None if (due_at := facts.due_at) == NEVER else to_datetime(due_at),
        finished=fixture.match_id in ledger.finished,
        annulled=fixture.annulled,
        has_actions=facts.actions.value is not None,
    )


def squad_of(ledger: Ledger, fixture: Fixture) -> Squad:
    listed: dict[str, tuple[str, SheetPlayer]] = {}
    for event in ledger.facts[fixture.match_id].events():
        if event.kind == "lineup":
            listed |= {player["id"]: (event.team_id, player) for player in event.players}
        elif event.kind == "substitution":
            unlisted = SheetPlayer(id=event.replacement_id, name="", starting=False, role=None)
            listed.setdefault(event.replacement_id, (event.team_id, unlisted))
    match = ledger.finished.get(fixture.match_id)
    spells = match.sides[0].spells | match.sides[1].spells if match else {}
    seconds = {player: spell.end - spell.start for player, spell in spells.items()}
    players = [
        {**player, "team_id": team_id, "seconds": seconds.get(player["id"], 0) if match else None}
        for team_id, player in listed.values()
    ]
    # In one call, which is quicker than making each player's model.
    return Squad.model_validate(
        {"match_id": fixture.match_id, "teams": (fixture.home.id, fixture.away.id), "players": players}
    )


def played_actions(ledger: Ledger, match_id: str) -> tuple[Actions, Match]:
    if not ledger.fixture(match_id):
        raise Refused.because("not_found", "match_id", f"{quoted(match_id)} has no fixture", "check the id")
    actions = ledger.facts[match_id].actions.value
    if actions is None or match_id not in ledger.finished:
        cause = f"{quoted(match_id)} is not finished, or the arena has no actions for it"
        raise Refused.because(
            "not_found", "match_id", cause, "ask when its fixture says finished and has_actions"
        )
    return actions, ledger.finished[match_id]


def actions_of(actions: Actions, match: Match, settings: Settings) -> MatchActions:
    """With the true state and the outcome, as the audited score sees them."""
    judged = judge_rows(actions, match, settings)
    rows = judged.rows

    def named(names: tuple[str, ...] | list[str], indexes: np.typing.ArrayLike) -> list[str]:
        return list(np.array(names, object)[np.asarray(indexes)])

    return MatchActions(
        match_id=actions.match_id,
        team_id=named(actions.teams, rows["team"]),
        player_id=named(actions.players, rows["player"]),
        period=rows["period"].tolist(),
        minute=(rows["clock"] // 60).tolist(),
        second=(rows["clock"] % 60).tolist(),
        zone=named(ZONES, rows["zone"]),
        action=named(ACTIONS, rows["action"]),
        state=named(STATES, judged.labels % SHAPE[2]),
        outcome=(judged.outcomes * (judged.waits <= settings.outcome_seconds)).tolist(),
    )
