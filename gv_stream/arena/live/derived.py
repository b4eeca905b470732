"""What the derived topic holds. Every scorer reads all of it, so nothing there may be able to stop one."""

from functools import cache
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter, model_validator

from gv_stream.arena.gate import Refusal
from gv_stream.arena.log import Message
from gv_stream.boards.played import ROLES
from gv_stream.football.clock import SEGMENTS
from gv_stream.football.match import AWAY, HOME, WIDEST_STATE, Match, Side
from gv_stream.records.events import MAX_MINUTE
from gv_stream.records.live import Marker
from gv_stream.records.models import Actions, Fixture
from gv_stream.records.parse import parse_with
from gv_stream.records.problems import InputError

_CLOCK = range(60 * (MAX_MINUTE + 1))
_MOST_GOALS = 2**31


class ClosedMatch(BaseModel):
    """A function of the match's records up to `offset`, so a late or repeated one can do no harm."""

    type: Literal["closed_match"] = "closed_match"
    offset: int
    fixture: Fixture
    match: Match | None  # None unless it is finished
    actions: Actions | None

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if self.match and not (self.match.fixture == self.fixture and _is_possible(self.match)):
            raise ValueError("no records close a match so")
        return self


@cache
def _adapter() -> TypeAdapter[ClosedMatch | Marker]:
    return TypeAdapter(Annotated[ClosedMatch | Marker, Field(discriminator="type")])


def read_derived(message: Message) -> ClosedMatch | Marker | Refusal:
    try:
        return parse_with(_adapter(), message.value, "")
    except InputError:
        return Refusal.of(message, "malformed", "only workers write to this topic")


def _is_possible(match: Match) -> bool:
    teams = [match.fixture.home.id, match.fixture.away.id]
    return (
        all(clock in _CLOCK for clock in match.axis)
        and [side.team_id for side in match.sides] == teams
        and all(_is_possible_side(side, match.axis.length) for side in match.sides)
        and all(g.period in (1, 2) and g.clock in _CLOCK and g.side in (HOME, AWAY) for g in match.goals)
        and all(0 <= goals < _MOST_GOALS for goals in match.score)
        and len(match.segments) == SEGMENTS
        and match.segments[0].state == 0
        and all(abs(s.state) <= WIDEST_STATE and abs(s.outcome) <= len(match.goals) for s in match.segments)
    )


def _is_possible_side(side: Side, length: int) -> bool:
    return (
        ROLES.keys() >= set((side.sheet or {}).values())
        and side.counts_for.keys() == side.spells.keys()
        and all(0 <= start <= end <= length for start, end, _ in side.spells.values())
        and all(0 <= segments < 2**SEGMENTS for segments in side.counts_for.values())
    )
