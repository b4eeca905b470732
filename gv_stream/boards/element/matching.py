"""Finding the same elements in two participants' deliveries for a match."""

from typing import NamedTuple

import numpy as np

from gv_stream.boards.element.sums import Judged, judge_rows
from gv_stream.football.match import Match
from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.records.models import Elements
from gv_stream.records.settings import Settings
from gv_stream.records.vocabulary import ANY_ZONE, SHAPE

# An element is sorted as one word: side, player and action, then its moment, label and place by value.
_PLACE_BITS, _LABEL_BITS, _MOMENT_BITS = 14, 12, 18


class Matched(NamedTuple):
    """The little of an alignment that a map needs from every match."""

    elements: tuple[int, int]  # matched or not
    values: Array  # [participant, matched element]
    zones: Array


class Aligned(NamedTuple):
    """One match of two participants. Their rows `matched[0][i]` and `matched[1][i]` are one element."""

    records: tuple[Elements, Elements]
    judged: list[Judged]
    matched: Ints

    def summary(self) -> Matched:
        ours, theirs = (judged.rows.take(at) for judged, at in zip(self.judged, self.matched, strict=True))
        values = np.array([ours["value"], theirs["value"]])
        narrow = values.astype(np.int32)  # holds values up to 2.1, as most models' are, in half the memory
        return Matched(
            (len(self.judged[0].rows), len(self.judged[1].rows)),
            narrow if (narrow == values).all() else values,
            np.where(ours["zone"] == ANY_ZONE, theirs["zone"], ours["zone"]),
        )


def align(match: Match, records: tuple[Elements, Elements], settings: Settings) -> Aligned:
    names = sorted({*records[0].players, *records[1].players})
    numbers = {name: number for number, name in enumerate(names)}
    judged = [judge_rows(record, match, settings) for record in records]
    keys, orders = [], []
    for record, (rows, sides, moments, labels, *_) in zip(records, judged, strict=True):
        players = np.array([numbers[name] for name in record.players], np.int64).take(rows["player"])
        words = ((sides * len(names) + players) * SHAPE[1] + rows["action"]) << _MOMENT_BITS | moments
        # Label and value break ties, so that the order of a file's rows changes nothing.
        by_value = np.argsort(rows["value"])
        words = np.sort((words << _LABEL_BITS | labels)[by_value] << _PLACE_BITS | np.arange(len(rows)))
        keys.append(words >> _PLACE_BITS + _LABEL_BITS)
        orders.append(by_value[words & (1 << _PLACE_BITS) - 1])
    partners = _partners(keys[0], keys[1], settings.matching_seconds)
    found = np.flatnonzero(partners >= 0)
    return Aligned(records, judged, np.array([orders[0][found], orders[1][partners[found]]]))


@compiled
def _partners(first: Ints, second: Ints, tolerance: int) -> Ints:
    """For each of the first's sorted keys, its partner's place or -1: the nearest, then the earliest."""
    partners, taken = np.full(len(first), -1), np.zeros(len(second), np.bool_)
    for distance in range(tolerance + 1):
        other = 0
        for place, key in enumerate(first):
            if partners[place] >= 0:
                continue
            while other < len(second) and (taken[other] or second[other] < key - distance):
                other += 1
            if other < len(second) and second[other] <= key + distance:
                partners[place], taken[other] = other, True
    return partners
