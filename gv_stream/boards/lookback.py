"""Looking back from a kick-off at the football that informs it, and the priors found there."""

from typing import NamedTuple

import numpy as np

from gv_stream.jit import compiled, interpreted
from gv_stream.pairs.arrays import Array, Ints, spans
from gv_stream.pairs.rounding import Formula, quotients


class Lookback(NamedTuple):
    """Question i is asked at `kickoff[i]`, and may read `rows[first[i] : stop[i]]` of some table."""

    rows: Ints
    first: Ints
    stop: Ints
    kickoff: Ints

    @property
    def depth(self) -> int:
        return int((self.stop - self.first).max(initial=0))

    def only(self, questions: Ints) -> "Lookback":
        if len(questions) == len(self.first):
            return self
        first, stop = self.first[questions], self.stop[questions]
        ends = np.cumsum(stop - first)
        return Lookback(self.rows[spans(first, stop)], ends - (stop - first), ends, self.kickoff[questions])

    def sums(self, whole_numbers: Array) -> Ints:
        running = np.concatenate([[0], np.cumsum(whole_numbers[self.rows])])
        return np.asarray(running[self.stop] - running[self.first], np.int64)


def look_back(matches: Array, slots: Ints, keys: Ints, usable: Array, asking: Ints) -> Lookback:
    """For each asking row of a table: the usable rows with its key, in matches that inform its own.

    A deadline is hours after its kick-off, so A informs B exactly when A is due by B's kick-off.
    """
    asked = np.zeros(keys.max(initial=0) + 1, bool)
    asked[keys[asking]] = True
    rows = np.flatnonzero(usable & asked[keys] & matches["in_force"][slots])
    # A key and a time fit in one number once times are replaced by their ranks among the deadlines.
    deadlines = np.unique(matches["due_at"])
    due_rank = np.searchsorted(deadlines, matches["due_at"])
    passed = np.searchsorted(deadlines, matches["kickoff"], side="right")
    width = len(deadlines) + 1
    filed = keys[rows] * width + due_rank[slots[rows]]
    order = np.argsort(filed)
    filed = filed[order]
    first = np.searchsorted(filed, np.arange(len(asked)) * width)[keys[asking]]
    stop = np.searchsorted(filed, keys[asking] * width + passed[slots[asking]])
    return Lookback(rows[order], first, stop, matches["kickoff"][slots[asking]])


def priors(
    lookback: Lookback, ratings: Formula, seconds: Array, known_from: Array, exact: bool
) -> tuple[Array, Array]:
    """Each question's mean rating, weighted by seconds played, and whether it has one.

    `ratings`, `seconds` and `known_from` go by table row. A rating is read only if it is known by kick-off.
    """
    rows = lookback.rows
    values = ratings(rows, exact)
    totals, weights = np.zeros(len(lookback.first), values.dtype), np.zeros(len(lookback.first), np.int64)
    played = seconds[rows]
    weighted = values * (played.astype(object) if exact else played)
    add_up = interpreted(_add_up) if exact else _add_up
    add_up(
        lookback.first, lookback.stop, lookback.kickoff, known_from[rows], weighted, played, totals, weights
    )
    return quotients(totals, weights, exact), weights > 0


@compiled
def _add_up(
    first: Ints,
    stop: Ints,
    kickoff: Ints,
    known_from: Ints,
    weighted: Array,
    seconds: Ints,
    totals: Array,
    weights: Ints,
) -> None:
    for question in range(len(first)):
        for row in range(first[question], stop[question]):
            if known_from[row] <= kickoff[question]:
                totals[question] += weighted[row]
                weights[question] += seconds[row]
