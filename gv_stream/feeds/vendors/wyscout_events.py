"""What happened in a Wyscout match, from its events and the minutes on its team sheets."""

from typing import Annotated

from msgspec import Meta, Struct, field

from gv_stream.feeds.vendors import touches
from gv_stream.feeds.vendors.draft import PERIOD_STARTS, Draft, Moment

_PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4}
_LEAVING_LINE, _SAVE = 4, 9
_GOAL, _OWN_GOAL, _INTERCEPTION, _RED, _SECOND_YELLOW = 101, 102, 1401, 1701, 1703
_DECISIVE = {_GOAL, _OWN_GOAL, _RED, _SECOND_YELLOW}
_SAME_GOAL_SECONDS = 20  # a keeper's event trails the shot; no second goal comes so soon
_LONGEST_STOPPAGE = 15 * 60
_BY_EVENT = {
    1: touches.DUEL,
    2: touches.OTHER,
    3: touches.SET_PIECE,
    4: touches.KEEPING,
    7: touches.OTHER,
    8: touches.PASS,
    9: touches.KEEPING,
    10: touches.SHOT,
}
_BY_SUB_EVENT: dict[int | str | None, int] = {
    33: touches.SHOT,
    35: touches.SHOT,
    70: touches.CARRY,
    71: touches.CLEARANCE,
    80: touches.CROSS,
    81: touches.KEEPING,
}
_TOUCH, _GOAL_KICK = 72, 34


class _Tag(Struct, gc=False):
    id: int


class _Position(Struct, gc=False):
    x: float
    y: float  # from the acting side's left


class Event(Struct, rename="camel", gc=False):
    id: int
    match_id: int
    team_id: int
    player_id: int  # 0 where nobody is named
    event_id: int
    match_period: str
    event_sec: Annotated[float, Meta(ge=-60, le=3 * 3600)]
    sub_event_id: int | str | None = None
    tags: tuple[_Tag, ...] = ()
    positions: tuple[_Position, ...] = ()


class _Line(Struct, rename="camel"):
    player_id: int
    red_cards: int | str | None = None  # the minute, as text


class _Swap(Struct, rename="camel"):
    minute: int
    player_out: int | None = None
    player_in: int | None = None


class Sheet(Struct):
    lineup: tuple[_Line, ...] = ()
    bench: tuple[_Line, ...] = ()
    substitutions: tuple[_Swap, ...] | str | None = None  # the text "null" where there were none


class Side(Struct, rename="camel"):
    side: str
    team_id: int
    score: int
    score_et: int = field(name="scoreET", default=0)
    formation: Sheet | None = None

    @property
    def sheet(self) -> Sheet:
        return self.formation or Sheet()


# A keeper's events and goal kicks carry a corner of the pitch in place of a position.
_IN_GOAL = _Position(5, 50)


def read_events(draft: Draft, sides: tuple[Side, Side], events: list[Event], played_out: bool) -> None:
    ends, decisive = _scan(draft, events)
    for period, clock in ends.items():  # there is no whistle, so the last event stands in for it
        draft.period_end(Moment(period, clock))
    if not played_out:
        draft.broken_off()
    _goals(draft, sides, decisive)
    for side in sides:
        _substitutions(draft, side, extra_time=3 in ends)
        _sendings_off(draft, side, decisive, extra_time=3 in ends)


def _scan(draft: Draft, events: list[Event]) -> tuple[dict[int, int], list[tuple[int, Event]]]:
    """The one pass over all events: it collects touches, each period's end, and goals and cards by tag."""
    ends: dict[int, int] = {}
    decisive = []
    add = draft.touches.append
    for event in events:
        period = _PERIODS.get(event.match_period)
        if period is None:
            continue
        clock = PERIOD_STARTS[period] + (int(event.event_sec) if event.event_sec > 0 else 0)
        if clock > ends.get(period, -1):
            ends[period] = clock
        kind, sub_kind = event.event_id, event.sub_event_id
        action = _BY_SUB_EVENT.get(sub_kind, _BY_EVENT.get(kind))
        for tag in event.tags:
            if tag.id in _DECISIVE:
                decisive.append((tag.id, event))
            elif sub_kind == _TOUCH and tag.id == _INTERCEPTION:
                action = touches.INTERCEPTION
        if action is not None and event.positions:
            at = _IN_GOAL if kind in (_SAVE, _LEAVING_LINE) or sub_kind == _GOAL_KICK else event.positions[0]
            add((event.team_id, event.player_id, period, clock, at.x, 100 - at.y, action))
    return ends, decisive


def _moment(event: Event) -> Moment:
    period = _PERIODS[event.match_period]
    return Moment(period, PERIOD_STARTS[period] + max(0, int(event.event_sec)))


def _goals(draft: Draft, sides: tuple[Side, Side], decisive: list[tuple[int, Event]]) -> None:
    scored, beaten = [], []
    for tag, event in decisive:
        if tag == _GOAL and event.event_id == _SAVE:
            beaten.append(event)
        elif tag in (_GOAL, _OWN_GOAL):
            scored.append(_moment(event))
            draft.goal(event.id, scored[-1], event.team_id if tag == _GOAL else draft.opponent(event.team_id))

    # Where a shot is missing, the beaten keeper's event still dates the goal, if the stated score agrees.
    lone = [e for e in beaten if not any(goal.is_within(_SAME_GOAL_SECONDS, _moment(e)) for goal in scored)]
    for side, counted in zip(sides, draft.goals_in(1, 2), strict=True):
        conceded = [event for event in lone if event.team_id != side.team_id and _moment(event).period <= 2]
        if counted + len(conceded) == side.score:
            for event in conceded:
                draft.goal(event.id, _moment(event), side.team_id)
                draft.notes.append(f"the goal at {_moment(event)} has no shot; the keeper's event dates it")

    # `score` is after regular time and `scoreET` after extra time. Where they agree, both are final.
    draft.score = sides[0].score, sides[1].score
    if all(side.score == side.score_et for side in sides):
        draft.final_score(*draft.score)


def _start_of(minute: int, extra_time: bool) -> Moment:
    """A sheet counts minutes from 1, so 46 is a change at half-time."""
    clock = 60 * max(0, minute - 1)
    period = max(n for n, start in PERIOD_STARTS.items() if start <= clock and (extra_time or n <= 2))
    return Moment(period, clock)


def _substitutions(draft: Draft, side: Side, extra_time: bool) -> None:
    swaps = side.sheet.substitutions
    for swap in swaps if isinstance(swaps, tuple) else ():
        when = _start_of(swap.minute, extra_time)
        # The sheet writes 45+2 as 47. Only a touch by the newcomer tells that from the next period.
        if swap.player_in and when.period > 1 and when.clock < PERIOD_STARTS[when.period] + _LONGEST_STOPPAGE:
            earlier = when.period - 1
            if any(touch.period == earlier for touch in draft.touched_at(swap.player_in)):
                when = Moment(earlier, when.clock)
        draft.substitution(when, side.team_id, swap.player_out, swap.player_in)


def _sendings_off(draft: Draft, side: Side, decisive: list[tuple[int, Event]], extra_time: bool) -> None:
    """The event gives the second. The sheet confirms it, and gives the cards that have no event."""
    lines = (*side.sheet.lineup, *side.sheet.bench)
    stated = {line.player_id: int(line.red_cards or 0) for line in lines if str(line.red_cards).isdecimal()}
    tagged = {
        event.player_id: _moment(event)
        for tag, event in decisive
        if tag in (_RED, _SECOND_YELLOW) and event.team_id == side.team_id and event.player_id
    }
    for player, when in tagged.items():
        if stated.get(player) or not draft.plays_after(when, player):
            draft.sending_off(when, side.team_id, player)
        else:
            draft.notes.append(
                f"player {player} plays on after a red card at {when} that is not on the sheet"
            )
    for player, minute in stated.items():
        if minute and player not in tagged:
            when = max([_start_of(minute, extra_time), *draft.touched_at(player)])
            draft.sending_off(when, side.team_id, player)
