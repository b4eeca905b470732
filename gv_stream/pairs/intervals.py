"""From replicates to a 95% interval, and from an interval to a verdict."""

from typing import Literal

import numpy as np

from gv_stream.pairs.arrays import Array
from gv_stream.pairs.rounding import printed

Interval = tuple[float, float]
Verdict = Literal["above", "level", "below", "too_early"]


def percentile_interval(numerators: Array, denominators: Array) -> Interval | None:
    """Of the n replicates whose denominator is not 0: the k-th least and k-th greatest, k = ceil(n / 40)."""
    kept = denominators != 0
    ordered = np.sort(numerators[kept] / denominators[kept])
    if not len(ordered):
        return None
    rank = -(-len(ordered) // 40)
    return printed(float(ordered[rank - 1])), printed(float(ordered[-rank]))


def verdict_of(interval: Interval | None) -> Verdict:
    if interval is None:
        return "too_early"
    return "above" if interval[0] > 0 else "below" if interval[1] < 0 else "level"
