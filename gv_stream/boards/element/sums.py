"""One match's elements or actions, set against its goals and summed by label."""

from typing import NamedTuple

import numpy as np

from gv_stream.football.match import HOME, WIDEST_STATE, Match
from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.records.packed import Packed, PackedElements
from gv_stream.records.settings import Settings
from gv_stream.records.vocabulary import ANY_STATE, LABELS, SHAPE

PUBLISHED_WINDOWS = (5, 10, 15, 30, 60)
_PERIOD = 2**16  # seconds; so long that no window or tolerance reaches from one period into the next
_LABEL_COUNT = len(LABELS)
_NO_VALUES = np.zeros(_LABEL_COUNT, np.int64)  # shared by every match's actions


def windows_of(settings: Settings) -> tuple[int, ...]:
    """The window that is scored, then those published beside it."""
    return settings.outcome_seconds, *PUBLISHED_WINDOWS


class Judged(NamedTuple):
    """The rows that are left in, and what followed each."""

    rows: Array
    sides: Ints
    moments: Ints
    labels: Ints
    waits: Ints  # seconds until the next goal
    outcomes: Ints  # +1 if that goal is the row's side's, -1 if not
    left_out: tuple[int, int, int]  # for a wrong state, in extra time, of a team that is not in the match


class MatchSums(NamedTuple):
    labels: Array
    counts: Array
    values: Ints  # in billionths; at most 15,000 x 10^13
    near_goals: Array  # the few labels that a goal followed
    outcomes: Array  # by [one of those, window]
    left_out: tuple[int, int, int]


def judge_rows(record: Packed, match: Match, settings: Settings) -> Judged:
    """An action is given its true state. An element keeps its own, unless that is wrong."""
    rows, ours = record.table, [side.team_id for side in match.sides]
    sides = np.array([ours.index(team) if team in ours else -1 for team in record.teams], np.int64)
    sides, periods = sides.take(rows["team"]), rows["period"].astype(np.int64)
    moments = periods * _PERIOD + rows["clock"]
    declared = isinstance(record, PackedElements)
    states = rows["state"].astype(np.int64) if declared else np.full(len(rows), ANY_STATE, np.int64)
    goals = np.array([0, *(goal.period * _PERIOD + goal.clock for goal in match.goals), 99 * _PERIOD])
    scorers = np.array([0, *(1 if goal.side == HOME else -1 for goal in match.goals), 0])
    true_states, fits, waits, outcomes = _follow(
        sides, moments, states, goals, scorers, settings.state_tolerance_seconds
    )
    labels = (rows["zone"].astype(np.int64) * SHAPE[1] + rows["action"]) * SHAPE[2]
    labels += states if declared else true_states
    columns = rows, sides, moments, labels, waits, outcomes
    checked = (periods <= 2) & (sides >= 0)
    kept = np.flatnonzero(checked & fits)
    if len(kept) == len(rows):
        return Judged(*columns, (0, 0, 0))
    late, inside = int(np.count_nonzero(periods > 2)), int(np.count_nonzero(checked))
    left_out = inside - len(kept), late, len(rows) - inside - late
    return Judged._make([*(column.take(kept) for column in columns), left_out])


def sum_match(record: Packed, match: Match, settings: Settings) -> MatchSums:
    rows, _, _, labels, waits, outcomes, left_out = judge_rows(record, match, settings)
    declared = isinstance(record, PackedElements)
    values = rows["value"].astype(np.int64) if declared else np.zeros(len(rows), np.int64)
    sums = MatchSums(*_by_label(labels, values, waits, outcomes, np.array(windows_of(settings))), left_out)
    return sums if declared else sums._replace(values=_NO_VALUES[: len(sums.labels)])


@compiled
def _follow(
    sides: Ints, moments: Ints, states: Ints, goals: Ints, scorers: Ints, tolerance: int
) -> tuple[Ints, Array, Ints, Ints]:
    """The lead after goal g holds from the next second up to and including that of goal g + 1."""
    leads = np.cumsum(scorers)
    true_states, waits, outcomes = np.empty_like(sides), np.empty_like(sides), np.empty_like(sides)
    fits = np.empty(len(sides), np.bool_)
    for row, moment in enumerate(moments):
        view = 1 if sides[row] == HOME else -1
        fits[row] = states[row] == ANY_STATE
        for goal in range(len(goals) - 1):
            first, last = goals[goal] + 1, goals[goal + 1]
            if max(first, moment - tolerance) > min(last, moment + tolerance):
                continue
            state = max(-WIDEST_STATE, min(WIDEST_STATE, view * leads[goal])) + WIDEST_STATE
            fits[row] |= states[row] == state
            if first <= moment <= last:
                true_states[row], waits[row], outcomes[row] = state, last - moment, view * scorers[goal + 1]
    return true_states, fits, waits, outcomes


@compiled
def _by_label(
    labels: Ints, values: Ints, waits: Ints, outcomes: Ints, windows: Ints
) -> tuple[Array, Array, Ints, Array, Array]:
    counts, totals = np.zeros(_LABEL_COUNT, np.uint16), np.zeros(_LABEL_COUNT, np.int64)
    near, followed = np.zeros(_LABEL_COUNT, np.bool_), np.zeros((_LABEL_COUNT, len(windows)), np.int16)
    longest = windows.max()
    for row, label in enumerate(labels):
        counts[label] += 1
        totals[label] += values[row]
        if waits[row] <= longest:
            near[label] = True
            for window, seconds in enumerate(windows):
                followed[label, window] += outcomes[row] * (waits[row] <= seconds)
    used, near_goals = np.nonzero(counts)[0], np.nonzero(near)[0]
    return (
        used.astype(np.uint16),
        counts[used],
        totals[used],
        near_goals.astype(np.uint16),
        followed[near_goals],
    )
