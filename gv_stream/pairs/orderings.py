"""Pair counts for many replicates of the same few thousand rows, whose numbers differ in each.

Arrays go by [replicate, row]. A row whose number is `EMPTY` is out of that replicate.
"""

import numpy as np

from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Ints
from gv_stream.pairs.means import EMPTY

# A number and a tag share one word, because NumPy sorts bare words several times faster than it argsorts.
_TAG_BITS = 12
_TAG = (1 << _TAG_BITS) - 1
_OUT = EMPTY << _TAG_BITS

# Four counters share one word, so that one addition moves them all. They start high, and so never borrow.
_FIELD_BITS, _FIELD, _FIELD_ZERO = 16, 0xFFFF, 0x4000
_UNITS = 1 << _FIELD_BITS * np.arange(4)
_EMPTY_NODE = int(_UNITS.sum()) * _FIELD_ZERO
_TAKING = np.sign(np.arange(4) - np.arange(4)[:, None]) @ _UNITS  # what a row adds, by the branch it takes


def outcome_levels(outcomes: Ints) -> tuple[Ints, Ints]:
    """Each row's dense rank, or `EMPTY`; and each replicate's pairs that are not tied on the outcome."""
    if outcomes.shape[1] > _TAG + 1:
        raise ValueError(f"at most {_TAG + 1} rows can be ordered")
    words = outcomes << _TAG_BITS
    words |= np.arange(outcomes.shape[1])
    words.sort()
    return _levels(words)


def net_pairs(signal: Ints, levels: Ints) -> Ints:
    """Each replicate's concordant less discordant pairs."""
    words = _words(signal, levels)
    words.sort()
    return _net(words)


@compiled
def _levels(words: Ints) -> tuple[Ints, Ints]:
    levels, decided = np.full(words.shape, EMPTY), np.zeros(len(words), np.int64)
    for replicate, ordered in enumerate(words):
        level = lower = pairs = 0
        for place, word in enumerate(ordered):
            if word >= _OUT:
                break
            rises = word >> _TAG_BITS != ordered[lower] >> _TAG_BITS
            level, lower = level + rises, place if rises else lower
            levels[replicate, word & _TAG] = level
            pairs += lower
        decided[replicate] = pairs
    return levels, decided


@compiled
def _words(signal: Ints, levels: Ints) -> Ints:
    words = np.empty(signal.shape, np.int64)
    for replicate in range(signal.shape[0]):
        for row in range(signal.shape[1]):
            level = levels[replicate, row]
            words[replicate, row] = _OUT if level == EMPTY else signal[replicate, row] << _TAG_BITS | level
    return words


@compiled
def _net(words: Ints) -> Ints:
    """In the signal's order, each row meets the rows before it in a four-way tree of their levels.

    A node has a field for each branch: the rows that took a lower branch, less those that took a higher.
    """
    nets = np.zeros(len(words), np.int64)
    nodes = np.empty(1 << _TAG_BITS - 1, np.int64)
    for replicate, ordered in enumerate(words):
        nodes[:] = _EMPTY_NODE
        net = same_signal = same_word = 0
        before = _OUT
        for word in ordered:
            if word >= _OUT:
                break
            leaf = word & _TAG | 1 << _TAG_BITS
            for height in range(0, _TAG_BITS, 2):
                node, branch = np.uint64(leaf >> height + 2), leaf >> height & 3
                net += (nodes[node] >> _FIELD_BITS * branch & _FIELD) - _FIELD_ZERO
                nodes[node] += _TAKING[branch]
            same_signal = same_signal + 1 if word >> _TAG_BITS == before >> _TAG_BITS else 0
            same_word = same_word + 1 if word == before else 0
            net -= same_signal - same_word  # tied on the signal, so not concordant after all
            before = word
        nets[replicate] = net
    return nets
