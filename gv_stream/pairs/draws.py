"""Resamples as weights: how many times each unit is drawn in each replicate.

NumPy promises a stable stream only for a bit generator's raw output, so the draws are made from that.
A replicate takes the next ceil(units / 2) words of PCG64(seed) and reads each as two 32-bit numbers,
the low half first. Going through the groups in order, number u draws unit (u x n) >> 32 of a group of n.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array

Weights = NDArray[np.uint8]  # [unit, replicate]; the odds against 256 draws of one unit are 256! to 1
_BLOCK = 256  # replicates at a time, so that a block's working set stays in the processor's cache


def draw_weights(seed: int, group_sizes: Sequence[int] | Array, replicates: int) -> Iterator[Weights]:
    """Blocks of replicates. Units are numbered group by group, and each group draws as many as it has."""
    sizes = np.asarray(group_sizes, np.int64)
    units = int(sizes.sum())
    generator = np.random.PCG64(seed)
    for done in range(0, replicates, _BLOCK):
        words = generator.random_raw((min(_BLOCK, replicates - done), (units + 1) // 2))
        weights = np.zeros((units, len(words)), np.uint8)
        _draw(words.astype("<u8", copy=False).view("<u4"), sizes, weights)
        yield weights


def draw_halves(seed: int, group_sizes: Sequence[int] | Array, replicates: int) -> Iterator[Weights]:
    """Half of each group, with no unit twice. A replicate takes one word of PCG64(seed) for each unit.

    The units with the least words are drawn. Half an odd group is rounded down and up by turns.
    """
    generator = np.random.PCG64(seed)
    for done in range(0, replicates, _BLOCK):
        words = generator.random_raw((min(_BLOCK, replicates - done), sum(group_sizes)))
        turns, halves = np.arange(len(words))[:, None] % 2, []
        for group in np.split(words, np.cumsum(group_sizes)[:-1], axis=1):
            drawn = (group.shape[1] + turns) // 2
            greatest = np.take_along_axis(np.sort(group), drawn - 1, axis=1)
            halves.append((group <= greatest) & (drawn > 0))
        yield np.ascontiguousarray(np.hstack(halves).T, np.uint8)


def leave_out_each(members: Array, count: int) -> Iterator[Weights]:
    """A unit has a row of `members`, numbered below `count`. Replicate k has every unit but those with k."""
    for done in range(0, count, _BLOCK):
        weights = np.ones((len(members), min(_BLOCK, count - done)), np.uint8)
        units, places = np.nonzero((done <= members) & (members < done + _BLOCK))
        weights[units, members[units, places] - done] = 0
        yield weights


@compiled
def _draw(numbers: Array, sizes: Array, weights: Weights) -> None:
    first = 0
    for size in sizes:
        group = weights[first : first + size]
        for replicate in range(len(numbers)):
            for number in numbers[replicate, first : first + size]:
                group[(np.uint64(number) * np.uint64(size)) >> np.uint64(32), replicate] += 1
        first += size
