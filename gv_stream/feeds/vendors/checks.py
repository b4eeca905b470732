"""What an operator should know of a match. Nothing here changes a record."""

from collections.abc import Iterator

import numpy as np

from gv_stream.feeds.vendors import touches
from gv_stream.feeds.vendors.draft import moment_of
from gv_stream.football.clock import SECOND_HALF_STARTS
from gv_stream.football.facts import MatchFacts
from gv_stream.football.match import Match
from gv_stream.records.models import Actions

_SHEET_ERROR_SECONDS = 180  # team sheets give whole minutes, and are often one or two out
_SHORTEST_HALF = 43 * 60


def why_unfinished(facts: MatchFacts) -> str:
    if facts.fixture.value is None:
        return "it has no fixture"
    if facts.fixture.value.annulled:
        return "it is annulled"
    ended = {event.period for event in facts.events() if event.kind == "period_end"}
    return f"period {min({1, 2} - ended)} has no end"


def doubts(facts: MatchFacts, match: Match) -> Iterator[str]:
    """Signs that the feed is wrong although the match may resolve."""
    axis = match.axis
    for period, length in ((1, axis.half_time), (2, axis.full_time - SECOND_HALF_STARTS)):
        if length < _SHORTEST_HALF:
            yield f"period {period} lasts only {max(0, length) // 60} minutes"
    yield from _odd_substitutions(facts, match)
    if facts.actions.value:
        yield from _actors_off_the_pitch(facts.actions.value, match)


def _odd_substitutions(facts: MatchFacts, match: Match) -> Iterator[str]:
    spells = {side.team_id: side.spells for side in match.sides}
    for event in facts.events():
        if event.kind == "substitution" and event.period <= 2:
            at, side = match.axis.at(event.period, event.clock), spells.get(event.team_id, {})
            off, on = side.get(event.player_id), side.get(event.replacement_id)
            if off is None or off.end != at:
                yield f"player {event.player_id} goes off at {moment_of(event)} but is not on the pitch"
            if on and on.start != at:
                yield f"player {event.replacement_id} comes on at {moment_of(event)} but has been on already"


def _actors_off_the_pitch(actions: Actions, match: Match) -> Iterator[str]:
    table = actions.table
    table = table[(table["period"] <= 2) & (table["action"] != touches.OTHER)]  # a foul can be a bench's card
    if not len(table):
        return
    clock = table["clock"].astype(np.int64)
    at = np.where(table["period"] == 1, clock, match.axis.half_time + clock - SECOND_HALF_STARTS)
    spells = {(side.team_id, player): spell for side in match.sides for player, spell in side.spells.items()}
    never = (-2 * _SHEET_ERROR_SECONDS,) * 2
    bounds = [[spells.get((team, player), never)[:2] for player in actions.players] for team in actions.teams]
    start, end = np.array(bounds)[table["team"], table["player"]].T
    absent = (at < start - _SHEET_ERROR_SECONDS) | (at > end + _SHEET_ERROR_SECONDS)
    for player, count in zip(*np.unique(table["player"][absent], return_counts=True), strict=True):
        if name := actions.players[player]:
            yield f"player {name} acts {'once' if count == 1 else f'{count} times'} while off the pitch"
