"""From replicates to a 95% interval, and from an interval to a verdict."""

from math import sqrt
from typing import Literal

import numpy as np

from gv_stream.pairs.arrays import Array
from gv_stream.pairs.rounding import printed

Interval = tuple[float, float]
Verdict = Literal["above", "level", "below", "too_early"]
NORMAL_END = 1.96  # of a 95% interval, in standard errors


def percentile_interval(numerators: Array, denominators: Array) -> Interval | None:
    """Of the n replicates whose denominator is not 0: the k-th least and k-th greatest, k = ceil(n / 40)."""
    ordered = _in_order(numerators, denominators)
    return _ends(ordered) if len(ordered) else None


def centred_interval(
    estimate: float, numerators: Array, denominators: Array, scale: float
) -> Interval | None:
    """The same ends, moved so that the replicates' median falls on the estimate, and scaled about it."""
    ordered = _in_order(numerators, denominators)
    if not len(ordered):
        return None
    median = (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    return _ends(estimate + (ordered - median) * scale)


def rescaled(interval: Interval, variance_ratio: float, freedom: float) -> Interval:
    """About its middle: for another variance, and from the normal's ends to Student's."""
    student = 1 + 1.21 / freedom + 1.44 / (freedom * freedom)  # within 1% from six degrees of freedom on
    low, high = interval
    middle, reach = (low + high) / 2, (high - low) / 2 * sqrt(variance_ratio) * student
    return printed(middle - reach), printed(middle + reach)


def verdict_of(interval: Interval | None) -> Verdict:
    if interval is None:
        return "too_early"
    return "above" if interval[0] > 0 else "below" if interval[1] < 0 else "level"


def _in_order(numerators: Array, denominators: Array) -> Array:
    kept = denominators != 0
    return np.sort(numerators[kept] / denominators[kept])


def _ends(ordered: Array) -> Interval:
    rank = -(-len(ordered) // 40)
    return printed(float(ordered[rank - 1])), printed(float(ordered[-rank]))
