"""Counting pairs by sorting. It is apart from `counts`, so that reading a board does not load numba."""

import numpy as np

from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.counts import CONCORDANT, DISCORDANT, PAIRS, TIED_OUTCOME, TIED_SIGNAL


def count_pairs(strata: Array, signals: Array, outcomes: Array) -> Ints:
    """Pooled counts, [signal, five], of rows with one column of `signals` for each signal."""
    order = np.argsort(strata, kind="stable")
    columns = (np.ascontiguousarray(column[order], np.int64) for column in (strata, signals, outcomes))
    return _count_sorted_strata(*columns)


@compiled
def _count_sorted_strata(strata: Ints, signals: Ints, outcomes: Ints) -> Ints:
    """Knight's method: once rows are in the signal's order, sorting by outcome swaps the discordant pairs."""
    counts = np.zeros((signals.shape[1], 5), np.int64)
    signal, outcome, spare = (
        np.empty_like(outcomes),
        np.empty_like(outcomes),
        np.empty((2, len(strata)), np.int64),
    )
    for column in range(signals.shape[1]):
        signal[:], outcome[:] = signals[:, column], outcomes
        start = 0
        for stop in range(1, len(strata) + 1):
            if stop < len(strata) and strata[stop] == strata[start]:
                continue
            if stop - start > 1:
                _merge_sort(signal, outcome, start, stop, spare)
                tied_signal = _ties(signal, signal, start, stop)
                tied_both = _ties(signal, outcome, start, stop)
                discordant = _merge_sort(outcome, signal, start, stop, spare)
                tied_outcome = _ties(outcome, outcome, start, stop)
                pairs = (stop - start) * (stop - start - 1) // 2
                counts[column, PAIRS] += pairs
                counts[column, CONCORDANT] += pairs - tied_signal - tied_outcome + tied_both - discordant
                counts[column, DISCORDANT] += discordant
                counts[column, TIED_SIGNAL] += tied_signal
                counts[column, TIED_OUTCOME] += tied_outcome
            start = stop
    return counts


@compiled
def _merge_sort(major: Ints, minor: Ints, start: int, stop: int, spare: Ints) -> int:
    """Sort a stretch of two columns in place, and return how many pairs were out of order."""
    swaps, width = 0, 1
    while width < stop - start:
        for low in range(start, stop - width, 2 * width):
            middle, high = low + width, min(low + 2 * width, stop)
            for row in range(low, middle):
                spare[0, row], spare[1, row] = major[row], minor[row]
            left, right = low, middle
            while left < middle:
                to = left + right - middle
                if right < high and (major[right], minor[right]) < (spare[0, left], spare[1, left]):
                    major[to], minor[to] = major[right], minor[right]
                    swaps += middle - left
                    right += 1
                else:
                    major[to], minor[to] = spare[0, left], spare[1, left]
                    left += 1
        width *= 2
    return swaps


@compiled
def _ties(major: Ints, minor: Ints, start: int, stop: int) -> int:
    """The pairs that are equal in both of two sorted columns."""
    ties = run = 0
    for row in range(start + 1, stop):
        run = run + 1 if major[row] == major[row - 1] and minor[row] == minor[row - 1] else 0
        ties += run
    return ties
