"""A finished match and its three closed segments."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gv_stream.football.clock import LAST_SEGMENT_STARTS, SEGMENTS, Axis, segment_of
from gv_stream.football.occupancy import Spell, replay
from gv_stream.records.events import Change, Event, Lineup, PeriodEnd
from gv_stream.records.models import Fixture

HOME, AWAY = 0, 1
FULL_SIDE = 11
WIDEST_STATE = 2


class Side(NamedTuple):
    team_id: str
    sheet: dict[str, str | None] | None  # each listed player's role; None with no lineup
    spells: dict[str, Spell]
    counts_for: dict[str, int]  # `Spell.segments` of each player who had a spell


class ScoredGoal(NamedTuple):
    period: int
    clock: int
    side: int


class Segment(NamedTuple):
    state: int  # home less away at its start, clipped
    outcome: int  # home less away during it
    unresolved: str | None  # the reason, where it does not resolve


@dataclass(frozen=True)
class Match:
    fixture: Fixture
    axis: Axis
    sides: tuple[Side, Side]
    goals: tuple[ScoredGoal, ...]  # of regular time, in order
    score: tuple[int, int]
    unsound: str | None  # the reason, where it is
    segments: tuple[Segment, ...]


def close_match(fixture: Fixture, events: Iterable[Event]) -> Match | None:
    """The match, if it is finished. `events` are those in force, the latest received last."""
    teams = {fixture.home.id: HOME, fixture.away.id: AWAY}
    lineups: dict[str, Lineup] = {}
    ends: dict[int, PeriodEnd] = {}
    changes: dict[str, list[Change]] = {}
    goals = []
    strangers = []
    for event in events:
        if event.kind == "lineup":
            lineups[event.team_id] = event
        elif event.kind == "void" or event.period > 2:
            continue
        elif event.kind == "period_end":
            ends[event.period] = event
        elif event.kind != "goal":
            changes.setdefault(event.team_id, []).append(event)
        elif event.team_id in teams:
            goals.append(ScoredGoal(event.period, event.clock, teams[event.team_id]))
        else:
            strangers.append(event.team_id)
    if fixture.annulled or len(ends) < 2:
        return None

    axis = Axis(ends[1].clock, ends[2].clock)
    home, away = (_side(team, lineups.get(team), changes.get(team, ()), axis) for team in teams)
    away_goals = sum(goal.side for goal in goals)
    counted = (len(goals) - away_goals, away_goals)
    score = ends[2].score or counted
    unsound = _why_unsound(axis, score, counted, strangers)
    segments = _segments((home, away), goals, axis, unsound)
    return Match(fixture, axis, (home, away), tuple(sorted(goals)), score, unsound, segments)


def _side(team_id: str, lineup: Lineup | None, changes: Iterable[Change], axis: Axis) -> Side:
    sheet: dict[str, str | None] | None = {p["id"]: p["role"] for p in lineup.players} if lineup else None
    spells, cuts = replay(lineup, changes, axis), axis.cuts
    segments = {spell: spell.segments(cuts) for spell in set(spells.values())}  # most players share one
    return Side(team_id, sheet, spells, {player: segments[spell] for player, spell in spells.items()})


def _why_unsound(
    axis: Axis, stated: tuple[int, int], counted: tuple[int, int], strangers: list[str]
) -> str | None:
    if strangers:
        return f"a goal is credited to team {min(strangers)}, which is not in the match"
    if stated != counted:
        return f"the stated score is {stated[0]}-{stated[1]} but its goals make {counted[0]}-{counted[1]}"
    if axis.full_time <= LAST_SEGMENT_STARTS:
        return "the second half ends at or before 70:00"
    return None


def _segments(
    sides: tuple[Side, Side], goals: list[ScoredGoal], axis: Axis, unsound: str | None
) -> tuple[Segment, ...]:
    outcomes = [0] * SEGMENTS
    for goal in goals:
        outcomes[segment_of(goal.period, goal.clock)] += 1 if goal.side == HOME else -1
    home, away = _why_not_eleven("home", sides[HOME], axis), _why_not_eleven("away", sides[AWAY], axis)
    return tuple(
        Segment(
            state=max(-WIDEST_STATE, min(WIDEST_STATE, sum(outcomes[:index]))),
            outcome=outcomes[index],
            unresolved=unsound or home[index] or away[index],
        )
        for index in range(SEGMENTS)
    )


def _why_not_eleven(name: str, side: Side, axis: Axis) -> list[str | None]:
    """For each segment, why the side does not resolve, if it does not."""
    patterns = list(side.counts_for.values())
    sent_off = [
        (spell.end, side.counts_for[player]) for player, spell in side.spells.items() if spell.sent_off
    ]
    reasons = []
    for index, end in enumerate(axis.cuts[1:]):
        counting, expected = sum([segments >> index & 1 for segments in patterns]), FULL_SIDE
        for moment, segments in sent_off:
            expected -= moment < end and not segments >> index & 1
        reasons.append(
            None if counting == expected else f"{counting} {name} players count where {expected} should"
        )
    return reasons
