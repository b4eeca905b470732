"""Rounding to nine decimals as if the arithmetic before it had been exact.

A formula is written once, over arrays. It runs on floats, and runs again on fractions for the few
results that lie so near a rounding boundary that the floats' error could put them on the wrong side.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

import numpy as np

from gv_stream.pairs.arrays import Array, Ints

BILLION = 10**9
_EPSILON = 2.0**-53

# Given which results are wanted and whether they must be exact, gives floats or fractions.
Formula = Callable[[Ints, bool], Array]


def billionths(formula: Formula, count: int, *, size: float, steps: int) -> Ints:
    """Each result in billionths, half to even. Its error is at most `steps` roundings of `size`."""
    scaled = formula(np.arange(count), False) * BILLION
    nearest = np.rint(scaled)
    doubtful = np.flatnonzero(0.5 - np.abs(scaled - nearest) <= (steps + 2) * size * _EPSILON * BILLION)
    rounded: Ints = nearest.astype(np.int64)
    if len(doubtful):
        rounded[doubtful] = [round(value * BILLION) for value in formula(doubtful, True)]
    return rounded


def ratio_billionths(numerators: Array, denominators: Array) -> Ints:
    """Whole numbers over whole numbers, in billionths."""
    size = float(np.abs(numerators / np.maximum(denominators, 1)).max(initial=0))
    return billionths(
        lambda which, exact: quotients(numerators[which], denominators[which], exact),
        len(numerators),
        size=size,
        steps=1,
    )


def written_billionths(numbers: Array) -> Ints:
    """Numbers as a provider wrote them, read to nine decimals."""
    size = float(np.abs(numbers).max(initial=0))
    return billionths(
        lambda which, exact: as_written(numbers[which], exact), len(numbers), size=size, steps=1
    )


def quotients(numerators: Array, denominators: Array, exact: bool) -> Array:
    """Over whole denominators. Where one is 0 the numerator is too, and so is the result."""
    denominators = np.maximum(denominators, 1)
    if not exact:
        return np.asarray(numerators / denominators)
    return np.array(list(map(Fraction, numerators.tolist(), denominators.tolist())), object)


def as_written(numbers: Array, exact: bool) -> Array:
    """Exactly, 6.1 is the 61/10 that a provider wrote and not the float nearest to it."""
    return np.array([Fraction(Decimal(repr(n))) for n in numbers.tolist()], object) if exact else numbers


def printed(statistic: Fraction | float) -> float:
    return float(round(Fraction(statistic), 9))
