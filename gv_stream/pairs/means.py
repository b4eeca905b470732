"""Exact sums and means of whole numbers, under many resamples at once.

A sum of billionths can pass 64 bits, so such an amount is kept as two limbs: high x 2^31 + low.
"""

from typing import NamedTuple, Self, TypeVar

import numpy as np

from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.draws import Weights
from gv_stream.pairs.rounding import BILLION

EMPTY = 2**50  # the mean of nothing; greater than any real one
_LIMB = 31
Whole = TypeVar("Whole", int, Ints)


@compiled
def limbs(amount: Whole) -> tuple[Whole, Whole]:
    """The low limb is signed, so that the high one is 0 for a small amount of either sign."""
    high = (amount + (1 << _LIMB - 1)) >> _LIMB
    return high, amount - (high << _LIMB)


class Sparse(NamedTuple):
    """What each unit adds to each key. Key k has the entries from `starts[k]` to `starts[k + 1]`."""

    starts: Ints
    units: Array
    amounts: Array

    @classmethod
    def of(cls, key_count: int, units: list[int], keys: list[Array], amounts: list[Array]) -> Self:
        """From each unit's keys and amounts. An amount must fit 32 bits, and one that is 0 is dropped."""
        owners = np.repeat(np.array(units, np.uint32), list(map(len, keys)))
        all_keys = np.concatenate([np.empty(0, np.uint16), *keys])
        all_amounts = np.concatenate([np.empty(0, np.int32), *amounts], dtype=np.int32)
        return cls(*_sorted_by_key(key_count, all_keys, owners, all_amounts))

    def sums(self, groups: Ints, weights: Weights, dtype: type[np.integer] = np.int64) -> Array:
        """By [group, replicate], the weighted sum over a group's keys. 32 bits are twice as quick."""
        totals = np.zeros((len(groups), weights.shape[1]), dtype)
        _add_weighted(*self, np.ascontiguousarray(groups), weights, totals)
        return totals


@compiled
def _sorted_by_key(key_count: int, keys: Array, units: Array, amounts: Array) -> tuple[Ints, Array, Array]:
    sizes = np.zeros(key_count + 1, np.int64)
    for entry, key in enumerate(keys):
        sizes[key + 1] += amounts[entry] != 0
    starts = np.cumsum(sizes)
    free = starts.copy()
    sorted_units, sorted_amounts = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.int32)
    for entry, key in enumerate(keys):
        if amounts[entry]:
            sorted_units[free[key]], sorted_amounts[free[key]] = units[entry], amounts[entry]
            free[key] += 1
    return starts, sorted_units, sorted_amounts


@compiled
def _add_weighted(
    starts: Ints, units: Array, amounts: Array, groups: Ints, weights: Weights, totals: Array
) -> None:
    """The inner loops run in vector lanes. Four entries share one load and store of the total."""
    lanes = weights.shape[1]
    for group in range(len(groups)):
        total = totals[group]
        for key in groups[group]:
            start, stop = starts[key], starts[key + 1]
            rest = stop - (stop - start) % 4
            for at in range(start, rest, 4):
                a, b, c, d = amounts[at], amounts[at + 1], amounts[at + 2], amounts[at + 3]
                p, q, r, s = units[at], units[at + 1], units[at + 2], units[at + 3]
                for lane in range(lanes):
                    pair = a * weights[p, lane] + b * weights[q, lane]
                    total[lane] += pair + c * weights[r, lane] + d * weights[s, lane]
            for at in range(rest, stop):
                a, p = amounts[at], units[at]
                for lane in range(lanes):
                    total[lane] += a * weights[p, lane]


@compiled
def limb_means(high: Ints, low: Ints, counts: Array) -> Ints:
    """Sums by [group, replicate] give means by [replicate, group], rounded half to even."""
    means = np.empty(counts.shape[::-1], np.int64)
    for group in range(counts.shape[0]):
        for lane in range(counts.shape[1]):
            means[lane, group] = _mean(high[group, lane], low[group, lane], counts[group, lane])
    return means


@compiled
def rate_means(totals: Array, counts: Array) -> Ints:
    """The same for sums of whole numbers, whose means are given in billionths."""
    means = np.empty(counts.shape[::-1], np.int64)
    for group in range(counts.shape[0]):
        for lane in range(counts.shape[1]):
            means[lane, group] = _mean(0, totals[group, lane] * BILLION, counts[group, lane])
    return means


@compiled
def _mean(high: int, low: int, count: int) -> int:
    if count == 0:
        return EMPTY
    upper, carried = divmod(high, count) if high else (0, 0)
    lower, left = divmod((carried << _LIMB) + low, count)
    return (upper << _LIMB) + lower + (2 * left + (lower & 1) > count)
