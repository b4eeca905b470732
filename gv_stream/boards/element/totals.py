"""Many matches' sums together: as they were played, and as a resample draws them.

Both kinds are asked about groups of labels, one group in each row of an array, and answer alike.
"""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, Self

import numpy as np

from gv_stream.boards.element.sums import PUBLISHED_WINDOWS, MatchSums
from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.draws import Weights
from gv_stream.pairs.means import Sparse, limbs
from gv_stream.records.vocabulary import LABELS

COUNT, HIGH, LOW, OUTCOME = range(4)  # the outcomes at the published windows follow


class Side(Protocol):
    """The matches on one side of a split."""

    def total(self, column: int, groups: Ints) -> Array:
        """By [group, replicate]."""


class Totals:
    """A side that moves from split to split by adding and retracting whole matches."""

    def __init__(self, sums: Mapping[int, MatchSums], slots: int) -> None:
        self._sums = sums
        self._held = np.zeros(slots, bool)
        self.table = np.zeros((len(LABELS), OUTCOME + 1 + len(PUBLISHED_WINDOWS)), np.int64)

    def move_to(self, wanted: Array) -> bool:
        """Hold the wanted slots, and say whether that changed anything."""
        moved = [slot for slot in np.flatnonzero(wanted != self._held).tolist() if slot in self._sums]
        for slot in moved:
            _add(self.table, 1 if wanted[slot] else -1, *self._sums[slot][:-1])
        self._held = wanted
        return bool(moved)

    def total(self, column: int, groups: Ints) -> Array:
        totals = self.table[:, column].take(groups.T).sum(axis=0).reshape(-1, 1)
        return np.asarray(totals, _width(column))


@compiled
def _add(
    table: Ints, sign: int, labels: Array, counts: Array, values: Ints, near_goals: Array, outcomes: Array
) -> None:
    for row, label in enumerate(labels):
        high, low = limbs(values[row])
        table[label, COUNT] += sign * counts[row]
        table[label, HIGH] += sign * high
        table[label, LOW] += sign * low
    for row, label in enumerate(near_goals):
        for window in range(outcomes.shape[1]):
            table[label, OUTCOME + window] += sign * outcomes[row, window]


class Drawable(NamedTuple):
    """A side laid out for resampling, at the scored window."""

    columns: dict[int, Sparse]

    @classmethod
    def of(cls, by_unit: Mapping[int, MatchSums], *, with_values: bool) -> Self:
        units, matches = list(by_unit), list(by_unit.values())

        def laid_out(keys: list[Array], amounts: list[Array]) -> Sparse:
            return Sparse.of(len(LABELS), units, keys, amounts)

        labels = [match.labels for match in matches]
        columns = {
            COUNT: laid_out(labels, [match.counts for match in matches]),
            OUTCOME: laid_out([m.near_goals for m in matches], [m.outcomes[:, 0] for m in matches]),
        }
        for column in (HIGH, LOW) if with_values else ():
            columns[column] = laid_out(labels, [limbs(match.values)[column - HIGH] for match in matches])
        return cls(columns)


class Drawn(NamedTuple):
    side: Drawable
    weights: Weights

    def total(self, column: int, groups: Ints) -> Array:
        return self.side.columns[column].sums(groups, self.weights, _width(column))


def _width(column: int) -> type[np.integer]:
    """Counts and outcomes fit 32 bits until one situation has two thousand million elements."""
    return np.int64 if column in (HIGH, LOW) else np.int32
