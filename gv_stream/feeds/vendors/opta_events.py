"""Opta's event codes, which F24 and Stats Perform's MA3 share."""

from collections.abc import Iterable
from typing import NamedTuple

from gv_stream.feeds.vendors import touches
from gv_stream.feeds.vendors.draft import PERIOD_STARTS, Draft, Moment
from gv_stream.records.events import Role

_GOAL, _CARD, _OFF, _ON, _RETIRES, _RETURNS, _END = 16, 17, 18, 19, 20, 21, 30
_FOUL = 4
_OWN_GOAL, _SECOND_YELLOW, _RED, _RELATED, _RESCINDED = 28, 32, 33, 55, 171
_CROSS, _KEEPER_THROW, _RESTARTS = 2, 123, {5, 6, 107, 124}
_PERIOD_AFTER_BREAK = {10: 2, 11: 3, 12: 4}
_SAME_CHANGE_SECONDS = 120
# Deleted events (43, and 84 after a review) are in no table here, and so have no effect.
_ACTIONS = {
    **dict.fromkeys((1, 2), touches.PASS),
    **dict.fromkeys((13, 14, 15, 16), touches.SHOT),
    **dict.fromkeys((3, 7, 44, 45, 50, 67, 83), touches.DUEL),
    **dict.fromkeys((8, 74), touches.INTERCEPTION),
    12: touches.CLEARANCE,
    **dict.fromkeys((10, 11, 41, 52, 53, 54, 59), touches.KEEPING),
    **dict.fromkeys((4, 42, 49, 56, 61), touches.OTHER),
}
_OUTFIELD_BLOCK = 94
_NO_POSITION, _IN_GOAL = (0.0, 0.0), (5.0, 50.0)
_ROLES: dict[str, Role] = {
    "Goalkeeper": "GK",
    "Defender": "DF",
    "Back": "DF",
    "Midfielder": "MF",
    "Striker": "FW",
    "Forward": "FW",
    "Attacker": "FW",
}


class Event(NamedTuple):
    id: str
    number: int  # counted for each side; a related event is named by it
    type: int
    when: Moment  # the feed's own minute and second: its wall clock can be the time of data entry
    team: str
    player: str | None
    outcome: int | None
    x: float | None
    y: float | None
    qualifiers: dict[int, str | None]


def role_of(position: str | None) -> Role | None:
    """The last word decides, as in "Wing Back" and "Defensive Midfielder"."""
    return _ROLES.get((position or "").rpartition(" ")[2])


def read_events(draft: Draft, events: Iterable[Event]) -> None:
    latest = {(event.team, event.id): event for event in events}  # a live file can hold an event twice
    in_play = sorted(filter(None, map(_in_play, latest.values())), key=lambda event: event.when)
    away: dict[str, Event] = {}
    for event in in_play:
        _touch(draft, event)
        if event.type == _GOAL:
            own = _OWN_GOAL in event.qualifiers
            draft.goal(event.id, event.when, draft.opponent(event.team) if own else event.team)
        elif event.type == _END:
            draft.period_end(event.when)
        elif event.type == _RETIRES and event.player:
            away[event.player] = event
        elif event.type == _RETURNS and event.player:
            away.pop(event.player, None)
    for player, event in away.items():
        draft.leaves(event.when, event.team, player)
    for team in draft.teams:
        _substitutions(draft, [event for event in in_play if event.team == team])
    for event in in_play:
        if event.type == _CARD and event.qualifiers.keys() & {_RED, _SECOND_YELLOW}:
            _red_card(draft, event)


def _in_play(event: Event) -> Event | None:
    """A change or a card in a break takes effect as the next period starts."""
    if (period := _PERIOD_AFTER_BREAK.get(event.when.period)) and event.type != _END:
        return event._replace(when=Moment(period, PERIOD_STARTS[period]))
    return event if event.when.period in PERIOD_STARTS else None


def _touch(draft: Draft, event: Event) -> None:
    action = _action(event)
    if action is None or event.x is None or event.y is None:
        return
    at = event.x, event.y
    if at == _NO_POSITION:
        if action != touches.KEEPING:
            return
        at = _IN_GOAL
    draft.touches.append((event.team, event.player, *event.when, *at, action))


def _action(event: Event) -> int | None:
    action, qualifiers = _ACTIONS.get(event.type), event.qualifiers
    if action == touches.PASS:
        if qualifiers.keys() & _RESTARTS:
            return touches.SET_PIECE
        if _CROSS in qualifiers:
            return touches.CROSS
        return touches.KEEPING if _KEEPER_THROW in qualifiers else touches.PASS
    if event.type == _FOUL and event.outcome:  # the twin event of the player who was fouled
        return None
    if (event.type == _GOAL and _OWN_GOAL in qualifiers) or (
        action == touches.KEEPING and _OUTFIELD_BLOCK in qualifiers
    ):
        return touches.OTHER
    return action


def _substitutions(draft: Draft, events: list[Event]) -> None:
    """Pair one side's offs and ons by the events that they name, and only the rest by time."""
    offs = [event for event in events if event.type == _OFF and event.player]
    ons = [event for event in events if event.type == _ON]
    for belong_together in (_name_each_other, _are_close):
        for off in list(offs):
            if on := next((on for on in ons if belong_together(off, on)), None):
                offs.remove(off)
                ons.remove(on)
                draft.substitution(off.when, off.team, off.player, on.player)
    for off in offs:
        draft.substitution(off.when, off.team, off.player, None)
    for on in ons:
        draft.substitution(on.when, on.team, None, on.player)


def _name_each_other(off: Event, on: Event) -> bool:
    return off.qualifiers.get(_RELATED) == str(on.number) or on.qualifiers.get(_RELATED) == str(off.number)


def _are_close(off: Event, on: Event) -> bool:
    return off.when.is_within(_SAME_CHANGE_SECONDS, on.when)


def _red_card(draft: Draft, card: Event) -> None:
    """A card rescinded on the spot removes nobody. One rescinded on appeal had already removed its player."""
    if _RESCINDED in card.qualifiers and card.player:
        stayed = draft.plays_after(card.when, card.player)
        outcome = "he plays on" if stayed else "he is not seen again, so it stands"
        draft.notes.append(f"the red card of player {card.player} at {card.when} was rescinded; {outcome}")
        if stayed:
            return
    draft.sending_off(card.when, card.team, card.player)
