"""On-ball actions for a simulated match, drawn so that each situation's worth is known.

The goals are already decided. An action shortly before one is drawn from a tilted mix of situations,
so Bayes' rule gives the true chance that a goal follows any situation.
"""

from functools import cache

import numpy as np

from gv_stream.football.match import WIDEST_STATE
from gv_stream.pairs.arrays import Array
from gv_stream.records.packed import ACTION_ROW
from gv_stream.records.vocabulary import ACTIONS, COLUMNS, ROWS
from gv_stream.simulator.match import Play

ACTIONS_A_MATCH = 1_600
_BUILD_UP = 15  # seconds
_BEFORE_A_GOAL = 2.7 * (_BUILD_UP + 1) / (95 * 60)  # the share of all actions
_BY_THE_SCORERS = 0.8

# For each action: its share of all, the column where it is commonest, its spread, and its threat.
_HABITS = {
    "pass": (0.46, 3.5, 2.5, 1.0),
    "cross": (0.03, 6.6, 0.8, 1.4),
    "carry": (0.14, 4.0, 2.2, 1.3),
    "shot": (0.02, 6.9, 0.6, 4.0),
    "set_piece": (0.07, 3.5, 3.0, 0.7),
    "duel": (0.15, 3.8, 2.5, 0.8),
    "interception": (0.05, 2.2, 2.0, 0.9),
    "clearance": (0.03, 0.6, 1.0, 0.4),
    "keeping": (0.02, 0.0, 0.4, 0.3),
    "other": (0.03, 3.5, 3.0, 0.6),
}


@cache
def _mixes() -> Array:
    """How common each [zone, action] is: with no goal near, before scoring, and before conceding."""
    share, home, spread, threat = np.array([_HABITS[action] for action in ACTIONS]).T
    column, row = np.divmod(np.arange(len(COLUMNS) * len(ROWS))[:, None], len(ROWS))
    wide = np.abs(row - (len(ROWS) - 1) / 2)
    spread_out = np.exp(-(((column - home) / spread) ** 2) / 2)
    ordinary = share * spread_out / spread_out.sum(axis=0)
    scoring = ordinary * threat * np.exp(0.55 * column - 0.05 * column * wide)
    conceding = ordinary * np.exp(-0.5 * column - 0.25 * wide) / threat
    return np.array([mix / mix.sum() for mix in (ordinary, scoring, conceding)])


def true_worth() -> Array:
    """By [zone, action]: the chance that its side scores in the next 15 seconds, less that it concedes."""
    shares = np.array(
        [1 - _BEFORE_A_GOAL, _BEFORE_A_GOAL * _BY_THE_SCORERS, _BEFORE_A_GOAL * (1 - _BY_THE_SCORERS)]
    )
    ordinary, scoring, conceding = shares[:, None, None] * _mixes()
    return np.asarray((scoring - conceding) / (ordinary + scoring + conceding))


def actions_of(play: Play, random: np.random.Generator) -> Array:
    """Rows of `ACTION_ROW`, whose players index `play.players`."""
    moments = np.sort(random.integers(0, play.axis.length, ACTIONS_A_MATCH))
    rows = np.zeros(len(moments), ACTION_ROW)
    rows["period"], rows["clock"] = play.clock(moments)
    rows["team"] = random.integers(0, 2, len(moments))
    kind = np.zeros(len(moments), np.int64)
    for moment, side in reversed(play.goals):
        near = (
            (moments <= moment) & (moments >= moment - _BUILD_UP) & (rows["period"] == play.clock(moment)[0])
        )
        theirs = random.random(near.sum()) > _BY_THE_SCORERS
        rows["team"][near], kind[near] = side ^ theirs, 1 + theirs
    for index, mix in enumerate(_mixes()):
        drawn = random.choice(mix.size, (kind == index).sum(), p=mix.ravel())
        rows["zone"][kind == index], rows["action"][kind == index] = np.divmod(drawn, len(ACTIONS))

    number = {player.id: index for index, player in enumerate(play.players)}
    for start, end, sides in play.stretches():
        stretch = rows[np.searchsorted(moments, start) : np.searchsorted(moments, end)]
        for side, players in enumerate(sides):
            acting, on_pitch = stretch["team"] == side, np.array([number[player.id] for player in players])
            stretch["player"][acting] = on_pitch[random.integers(0, len(on_pitch), acting.sum())]
    return rows


def states_and_outcomes(play: Play, rows: Array) -> tuple[Array, Array]:
    """For each action: its index into `STATES`, and +1, -1 or 0 for the goal that followed it."""
    views, clocks = 1 - 2 * rows["team"].astype(np.int64), rows["clock"].astype(np.int64)
    periods = rows["period"].copy()
    leads, outcomes = np.zeros((2, len(rows)), np.int64)
    for moment, side in reversed(play.goals):
        period, clock = play.clock(moment)
        waits = np.where(periods == period, clock - clocks, np.where(periods < period, _BUILD_UP + 1, -1))
        leads += (1 - 2 * side) * (waits < 0)
        outcomes[(waits >= 0) & (waits <= _BUILD_UP)] = 1 - 2 * side
    return np.clip(views * leads, -WIDEST_STATE, WIDEST_STATE) + WIDEST_STATE, views * outcomes
