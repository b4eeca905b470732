"""The declared score and the audited score at one split. Their numbers go by [replicate, situation]."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from gv_stream.boards.element.totals import COUNT, HIGH, LOW, OUTCOME, Side, Totals
from gv_stream.boards.results import AuditedCounts, DeclaredCounts
from gv_stream.pairs.arrays import Ints
from gv_stream.pairs.counting import count_pairs
from gv_stream.pairs.counts import Counts, ratio
from gv_stream.pairs.means import EMPTY, limb_means, rate_means
from gv_stream.pairs.orderings import net_pairs, outcome_levels
from gv_stream.records.vocabulary import ANY_STATE, LABELS, SHAPE


class Means:
    """A side's mean value and mean outcome in groups of labels."""

    def __init__(self, side: Side, groups: Ints) -> None:
        self._side, self._groups = side, groups
        self._counts = side.total(COUNT, groups)

    def value(self) -> Ints:
        high, low = (self._side.total(limb, self._groups) for limb in (HIGH, LOW))
        return limb_means(high, low, self._counts)

    def outcome(self, window: int) -> Ints:
        return rate_means(self._side.total(OUTCOME + window, self._groups), self._counts)


class Score(ABC):
    _sides: Sequence[Totals]

    @abstractmethod
    def skills(self, sides: Sequence[Side], window: int = 0) -> tuple[Ints, Ints]:
        """Each replicate's skill, as a numerator and a denominator."""

    def skill(self, window: int = 0) -> float | None:
        numerators, denominators = self.skills(self._sides, window)
        return ratio(int(numerators[0]), int(denominators[0]))


class DeclaredScore(Score):
    """From a participant's own elements, so far and to come."""

    def __init__(self, so_far: Totals, to_come: Totals, least: int) -> None:
        self._sides = so_far, to_come
        self.labels = _with_enough(so_far, to_come, least)

    def counts(self, *, within_state: bool = False) -> DeclaredCounts:
        *signals, followed = self._numbers(self._sides, 0)
        own, record = _count(signals, followed, self.labels % SHAPE[2] if within_state else None)
        return DeclaredCounts(participant=own, record=record)

    def repeatability(self) -> float | None:
        before, after = (Means(side, self.labels[:, None]).value() for side in self._sides)
        return _count([before], after)[0].tau_b

    def skills(self, sides: Sequence[Side], window: int = 0) -> tuple[Ints, Ints]:
        fitted, record, followed = self._numbers(sides, window)
        followed[record == EMPTY] = EMPTY
        levels, decided = outcome_levels(followed)
        return net_pairs(fitted, levels) - net_pairs(record, levels), decided

    def _numbers(self, sides: Sequence[Side], window: int) -> tuple[Ints, Ints, Ints]:
        before, after = (Means(side, self.labels[:, None]) for side in sides)
        return before.value(), before.outcome(window), after.outcome(window)


class AuditedScore(Score):
    """From a participant's elements so far, and the arena's actions so far and to come."""

    def __init__(self, elements: Totals, so_far: Totals, to_come: Totals, least: int) -> None:
        self._sides = elements, so_far, to_come
        self.cells = _with_enough(so_far, to_come, least)
        matching = _matching_labels()[self.cells]
        self.covered = np.flatnonzero(elements.total(COUNT, matching) >= least)
        self._matching = matching[self.covered]
        pools, self._pool_of = np.unique(self.cells[self.covered] // SHAPE[2], return_inverse=True)
        self._pools = pools[:, None] * SHAPE[2] + np.arange(ANY_STATE)

    def counts(self) -> tuple[AuditedCounts, int]:
        """The counts among covered cells, and the decided pairs of all cells."""
        signals, followed = self._numbers(self._sides, 0)
        own, record, pooled = _count(signals, followed[:, self.covered])
        decided = int(outcome_levels(followed)[1][0])
        return AuditedCounts(participant=own, record=record, pooled_record=pooled), decided

    def skills(self, sides: Sequence[Side], window: int = 0) -> tuple[Ints, Ints]:
        signals, followed = self._numbers(sides, window)
        levels, decided = outcome_levels(followed)
        levels = levels.take(self.covered, axis=1)
        levels[signals[0] == EMPTY] = EMPTY
        own, record, pooled = (net_pairs(signal, levels) for signal in signals)
        return own - np.maximum(record, pooled), decided

    def _numbers(self, sides: Sequence[Side], window: int) -> tuple[list[Ints], Ints]:
        """The three signals of the covered cells, and what followed in every cell."""
        elements, so_far, to_come = sides
        fitted = Means(elements, self._matching).value()
        record, followed = (Means(side, self.cells[:, None]).outcome(window) for side in (so_far, to_come))
        pooled = Means(so_far, self._pools).outcome(window)
        followed[record == EMPTY] = EMPTY
        return [fitted, record.take(self.covered, axis=1), pooled.take(self._pool_of, axis=1)], followed


def _with_enough(so_far: Totals, to_come: Totals, least: int) -> Ints:
    return np.flatnonzero(np.minimum(so_far.table[:, COUNT], to_come.table[:, COUNT]) >= least)


def _count(signals: Sequence[Ints], followed: Ints, strata: Ints | None = None) -> list[Counts]:
    strata = np.zeros(followed.size, np.int64) if strata is None else strata
    return list(map(Counts.of, count_pairs(strata, np.vstack(signals).T, followed[0])))


@cache
def _matching_labels() -> Ints:
    """For each full label, the eight that match it: each part is its own or `*`."""
    parts = np.unravel_index(np.arange(len(LABELS)), SHAPE)
    choices = [(part, np.full_like(part, size - 1)) for part, size in zip(parts, SHAPE, strict=True)]
    return np.column_stack([np.ravel_multi_index(choice, SHAPE) for choice in product(*choices)])
