"""One match as a vendor tells it. The rules that hold for every vendor are here."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from gv_stream.feeds.vendors.touches import Key, Touch
from gv_stream.football.clock import SECOND_HALF_STARTS
from gv_stream.records.events import (
    Change,
    Event,
    Goal,
    Lineup,
    PeriodEnd,
    SendingOff,
    SheetPlayer,
    Substitution,
    Withdrawal,
)
from gv_stream.records.models import Fixture, Team

# The periods of play. A shoot-out is none: its kicks are neither goals nor minutes.
PERIOD_STARTS = {1: 0, 2: SECOND_HALF_STARTS, 3: 90 * 60, 4: 105 * 60}
EVENT_ID_PREFIX = "feed:"  # tells the importers' events from those that an operator wrote
Score = tuple[int, int]


class Moment(NamedTuple):
    """Sorts by period first, because the clocks of two periods overlap."""

    period: int
    clock: int

    def is_within(self, seconds: int, other: "Moment") -> bool:
        return self.period == other.period and abs(self.clock - other.clock) <= seconds

    def __str__(self) -> str:
        return f"{clock_text(self.clock)} of period {self.period}"


class Draft:
    """Event ids say what happened to whom and never when, so that a corrected time replaces its event."""

    def __init__(
        self,
        match_id: Key,
        season: str,
        competition: str,
        kickoff: datetime,
        home: tuple[Key, str],
        away: tuple[Key, str],
        annulled: bool = False,
    ) -> None:
        self.fixture = Fixture(
            match_id=str(match_id),
            season=re.sub(r"^(?:Season )?(\d{4})[/-]\d\d(\d\d)$", r"\1/\2", season),
            competition=competition,
            kickoff=kickoff.astimezone(UTC),
            home=Team(id=str(home[0]), name=home[1]),
            away=Team(id=str(away[0]), name=away[1]),
            annulled=annulled,
        )
        self.teams = (self.fixture.home.id, self.fixture.away.id)
        self.score: Score | None = None  # as stated, after regular time
        self.touches: list[Touch] = []
        self.pitch = (100.0, 100.0)  # length and width, in the unit of the touches
        self.notes: list[str] = []
        self._lineups: dict[str, Lineup] = {}
        self._goals: dict[str, Goal] = {}
        self._changes: dict[str, Change] = {}
        self._ends: dict[int, int] = {}

    def opponent(self, team: Key) -> str:
        """A team that is not in the match stays as it is, so that its goal makes the match unsound."""
        home, away = self.teams
        return {home: away, away: home}.get(str(team), str(team))

    def lineup(self, team: Key, players: Iterable[SheetPlayer]) -> None:
        # Of a player who is listed twice, the line on which he starts is kept.
        sheet = {player["id"]: player for player in sorted(players, key=lambda p: (p["starting"], p["id"]))}
        listed = sorted(sheet.values(), key=lambda player: not player["starting"])
        if listed:
            self._lineups[str(team)] = Lineup(id=_id("lineup", team), team_id=str(team), players=listed)

    def goal(self, key: Key, when: Moment, credited: Key) -> None:
        goal = Goal(id=_id("goal", key), team_id=str(credited), **_clock(when))
        self._goals[goal.id] = goal

    def substitution(self, when: Moment, team: Key, off: Key | None, on: Key | None) -> None:
        if not off:
            self.notes.append(f"player {on} comes on at {when}, and the feed does not say for whom")
        elif not on:
            self.notes.append(f"player {off} is substituted at {when}, and the feed does not say by whom")
            self.leaves(when, team, off)
        else:
            fields = _who(when, team, off)
            self._change(Substitution(id=_id("substitution", off, on), replacement_id=str(on), **fields))

    def sending_off(self, when: Moment, team: Key, player: Key | None) -> None:
        if player:  # a coach's card names no player
            self._change(SendingOff(id=_id("sending_off", player), **_who(when, team, player)))

    def leaves(self, when: Moment, team: Key, player: Key) -> None:
        """A withdrawal, unless the player is seen again: then he was only away for a while."""
        self._change(Withdrawal(id=_id("withdrawal", player), **_who(when, team, player)))

    def period_end(self, when: Moment) -> None:
        """Feeds give one end for each side, and at times repeat them."""
        self._ends[when.period] = max(when.clock, self._ends.get(when.period, 0))

    def broken_off(self) -> None:
        """Play stopped for good in the latest period that has an end, so that end is none."""
        self._ends.pop(max(self._ends, default=0), None)

    def goals_in(self, *periods: int) -> Score:
        credited = [goal.team_id for goal in self._goals.values() if goal.period in periods]
        return credited.count(self.teams[0]), credited.count(self.teams[1])

    def final_score(self, home: int | None, away: int | None) -> None:
        """Take a stated score that includes any extra time."""
        if home is not None and away is not None:
            late_home, late_away = self.goals_in(3, 4)
            self.score = max(0, home - late_home), max(0, away - late_away)

    def touched_at(self, player: Key) -> Iterator[Moment]:
        name = str(player)
        return (Moment(*touch[2:4]) for touch in self.touches if str(touch[1]) == name)

    def plays_after(self, when: Moment, player: Key) -> bool:
        """Whether he touches the ball or is substituted later. Touches and changes must be in by now."""
        return any(touch > when for touch in self.touched_at(player)) or any(
            change.kind == "substitution" and change.player_id == str(player) and moment_of(change) >= when
            for change in self._changes.values()
        )

    def events(self) -> list[Event]:
        ends = [
            PeriodEnd(id=_id("period_end", n), score=self.score if n == 2 else None, **_clock(Moment(n, end)))
            for n, end in self._ends.items()
        ]
        changes = [change for change in self._changes.values() if not self._is_only_an_absence(change)]
        clocked: list[Change | Goal | PeriodEnd] = [*self._goals.values(), *changes, *ends]
        return [*self._lineups.values(), *sorted(clocked, key=moment_of)]

    def _is_only_an_absence(self, change: Change) -> bool:
        return change.kind == "withdrawal" and (
            _id("sending_off", change.player_id) in self._changes
            or self.plays_after(moment_of(change), change.player_id)
        )

    def _change(self, change: Change) -> None:
        known = self._changes.setdefault(change.id, change)
        if known != change:
            first, second = sorted((known, change), key=moment_of)
            self._changes[change.id] = first
            what = f"the {change.kind.replace('_', '-')} of player {change.player_id}"
            self.notes.append(f"{what} is repeated at {moment_of(second)}; the first stands")


def clock_text(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def moment_of(event: Change | Goal | PeriodEnd) -> Moment:
    return Moment(event.period, event.clock)


def _id(*parts: Key) -> str:
    return EVENT_ID_PREFIX + ":".join(map(str, parts))


def _clock(when: Moment) -> dict[str, Any]:
    return {"period": when.period, "minute": when.clock // 60, "second": when.clock % 60}


def _who(when: Moment, team: Key, player: Key) -> dict[str, Any]:
    return {"team_id": str(team), "player_id": str(player), **_clock(when)}
