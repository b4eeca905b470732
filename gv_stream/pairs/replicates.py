"""Pair counts under many resamples at once. A unit drawn k times is k copies of each of its rows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.draws import Weights


class Replicates(NamedTuple):
    net: Ints  # [signal, replicate]: concordant less discordant
    decided: Ints  # [replicate]: pairs not tied on the outcome


def replicate_pairs(
    units: Array, strata: Array, signals: Array, outcomes: Array, blocks: Iterable[Weights]
) -> Replicates:
    """Sorts once for each signal, then sweeps each block. Meant for outcomes with few distinct values."""
    sweeps = []
    for stratum in np.unique(strata):
        rows = np.flatnonzero(strata == stratum)
        distinct, levels = np.unique(outcomes[rows], return_inverse=True)
        for column, signal in enumerate(signals[rows].T):
            order = np.argsort(signal)
            sweeps.append((column, (units[rows[order]], signal[order], levels[order], len(distinct))))

    nets, decided = [], []
    for weights in blocks:
        totals = np.zeros((signals.shape[1], 2, weights.shape[1]), np.int64)
        for column, rows_in_order in sweeps:
            _sweep(weights, totals[column, 0], totals[column, 1], *rows_in_order)
        nets.append(totals[:, 0])
        decided.append(totals[0, 1])
    return Replicates(np.concatenate(nets, axis=1), np.concatenate(decided))


@compiled
def _sweep(
    weights: Weights, net: Ints, decided: Ints, units: Ints, signal: Ints, levels: Ints, level_count: int
) -> None:
    """One stratum in the signal's order. The inner loops run over replicates, and so in vector lanes."""
    lanes = weights.shape[1]
    # below[k] is the weight of the rows passed so far whose outcome is under level k.
    below = np.zeros((level_count + 1, lanes), np.int32)
    passed = below[level_count]
    start = 0
    for row in range(len(units)):
        weight, lower, not_higher = weights[units[row]], below[levels[row]], below[levels[row] + 1]
        for lane in range(lanes):
            net[lane] += np.int32(weight[lane] * np.int32(lower[lane] + not_higher[lane] - passed[lane]))
        if row + 1 < len(units) and signal[row + 1] == signal[row]:
            continue  # rows tied on the signal are passed together, so that they never meet
        for tied in range(start, row + 1):
            weight = weights[units[tied]]
            for level in range(levels[tied] + 1, level_count + 1):
                total = below[level]
                for lane in range(lanes):
                    total[lane] += weight[lane]
        start = row + 1
    for level in range(level_count):
        for lane in range(lanes):
            decided[lane] += np.int64(below[level, lane]) * (below[level + 1, lane] - below[level, lane])
