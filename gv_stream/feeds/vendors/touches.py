"""On-ball actions, from what a vendor's reader collects to the packed record."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gv_stream.records import vocabulary
from gv_stream.records.events import MAX_MINUTE
from gv_stream.records.models import Actions, Fixture
from gv_stream.records.packed import ACTION_ROW
from gv_stream.records.zones import zone_indexes

PASS, CROSS, CARRY, SHOT, SET_PIECE, DUEL, INTERCEPTION, CLEARANCE, KEEPING, OTHER = map(
    vocabulary.ACTIONS.index,
    ("pass", "cross", "carry", "shot", "set_piece", "duel", "interception", "clearance", "keeping", "other"),
)

Key = int | str  # an id as the vendor writes it
# Team, player, period, clock, distance from the own goal line, distance from the right touchline, action.
# A plain tuple, because a season has two million of them.
Touch = tuple[Key, Key | None, int, int, float, float, int]


def pack(fixture: Fixture, touches: Sequence[Touch], pitch: tuple[float, float]) -> Actions:
    """In the order of play. Touches by neither side, or at a time that no clock shows, are left out."""
    teams = [fixture.home.id, fixture.away.id]
    if not touches:
        return Actions(match_id=fixture.match_id, teams=teams, players=[], rows=b"")
    team, player, period, clock, along, across, action = zip(*touches, strict=True)
    sides = {key: teams.index(str(key)) if str(key) in teams else -1 for key in set(team)}
    players = sorted(set(player), key=_name)
    places = {key: place for place, key in enumerate(players)}
    columns: dict[str, NDArray[Any]] = {
        "team": np.fromiter(map(sides.__getitem__, team), np.int64),
        "player": np.fromiter(map(places.__getitem__, player), np.int64),
        "period": np.fromiter(period, np.int64),
        "clock": np.fromiter(clock, np.int64),
        "zone": zone_indexes(np.fromiter(along, np.float64), np.fromiter(across, np.float64), *pitch),
        "action": np.fromiter(action, np.int64),
    }
    possible = (columns["team"] >= 0) & (columns["clock"] >= 0) & (columns["clock"] < 60 * MAX_MINUTE)
    order = np.lexsort((columns["clock"], columns["period"]))
    order = order[possible[order]]
    rows = np.empty(len(order), ACTION_ROW)
    for name, column in columns.items():
        rows[name] = column[order]
    names = [_name(key) for key in players]
    return Actions(match_id=fixture.match_id, teams=teams, players=names, rows=rows.tobytes())


def _name(player: Key | None) -> str:
    return str(player or "")
