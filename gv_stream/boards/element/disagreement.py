"""Where two participants rank the same elements furthest apart. Only ranks leave this module."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gv_stream.boards.element.sums import Judged, judge_rows
from gv_stream.boards.results import Disagreement, Disputed, ZoneGap
from gv_stream.football.match import Match
from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.counts import ratio
from gv_stream.records.models import Elements
from gv_stream.records.settings import Settings
from gv_stream.records.vocabulary import ANY_ZONE, LABELS, PARTS, SHAPE

FURTHEST = 10
# An element is sorted as one word: side, player and action, then its moment, label and place by value.
_PLACE_BITS, _LABEL_BITS, _MOMENT_BITS = 14, 12, 18
Fetch = Callable[[Match], tuple[Elements, Elements]]


class Aligned(NamedTuple):
    """One match of two participants. Their rows `matched[0][i]` and `matched[1][i]` are one element."""

    records: tuple[Elements, Elements]
    judged: list[Judged]
    matched: Ints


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


def disagreement(
    names: tuple[str, str], matches: Sequence[Match], fetch: Fetch, settings: Settings
) -> Disagreement:
    """`fetch` gives a match's two deliveries. Only their matched values and zones are held."""
    elements = [0, 0]
    values: list[list[Ints]] = [[np.empty(0, np.int64)], [np.empty(0, np.int64)]]
    zones = [np.empty(0, np.uint8)]
    for match in matches:
        _, judged, matched = align(match, fetch(match), settings)
        for who in range(2):
            elements[who] += len(judged[who].rows)
            values[who].append(judged[who].rows["value"][matched[who]])
        ours, theirs = (judged[who].rows["zone"][matched[who]] for who in range(2))
        zones.append(np.where(ours == ANY_ZONE, theirs, ours))
    stops = np.cumsum(list(map(len, zones)))
    count = int(stops[-1])
    ranks = [_doubled_ranks(np.concatenate(values.pop(0))) for _ in range(2)]
    leans = ranks[0] - ranks[1]
    by_zone = _sum_by_zone(np.concatenate(zones), leans).tolist()

    furthest = []
    for place in _largest(np.abs(leans)):
        index = int(np.searchsorted(stops, place, side="right")) - 1
        aligned = align(matches[index], fetch(matches[index]), settings)
        percentiles = [ratio(int(rank[place]), 2 * count) for rank in ranks]
        furthest.append(_disputed(aligned, place - int(stops[index]), percentiles))
    return Disagreement(
        first=names[0],
        second=names[1],
        matches=len(matches),
        elements=(elements[0], elements[1]),
        matched=count,
        unmatched_share=ratio(sum(elements) - 2 * count, sum(elements)),
        unmatched_shares=(ratio(elements[0] - count, elements[0]), ratio(elements[1] - count, elements[1])),
        mean_gap=ratio(sum(gaps for _, gaps, _ in by_zone), 2 * count * count),
        zones=[
            ZoneGap(zone=zone, elements=size, mean_gap=ratio(gaps, scale) or 0, lean=ratio(lean, scale) or 0)
            for zone, (size, gaps, lean) in zip(PARTS[0], by_zone, strict=True)
            if (scale := 2 * count * size)
        ],
        furthest=furthest,
    )


def _disputed(aligned: Aligned, place: int, percentiles: Sequence[float | None]) -> Disputed:
    record, rows = aligned.records[0], aligned.matched[:, place]
    row = aligned.judged[0].rows[rows[0]]
    ours, theirs = (LABELS[judged.labels[at]] for judged, at in zip(aligned.judged, rows, strict=True))
    minute, second = divmod(int(row["clock"]), 60)
    return Disputed(
        match_id=record.match_id,
        team_id=record.teams[row["team"]],
        player_id=record.players[row["player"]],
        period=int(row["period"]),
        minute=minute,
        second=second,
        situations=(ours, theirs),
        percentiles=(percentiles[0] or 0, percentiles[1] or 0),
    )


def _largest(gaps: Array) -> list[int]:
    """The places of the widest gaps, the earlier first among equals. A gap of 0 is no disagreement."""
    least = np.partition(gaps, -FURTHEST)[-FURTHEST] if len(gaps) > FURTHEST else 0
    places = np.flatnonzero(gaps >= max(least, 1))
    return list(places[np.argsort(-gaps[places], kind="stable")[:FURTHEST]].tolist())


def _doubled_ranks(values: Ints) -> Array:
    """Twice the number of lesser values, plus the number of equal ones: 2n times the percentile rank."""
    return _rank_in_order(values, np.argsort(values))


@compiled
def _rank_in_order(values: Ints, order: Ints) -> Array:
    ranks = np.empty(len(values), np.int32)
    start = 0
    for stop in range(1, len(order) + 1):
        if stop == len(order) or values[order[stop]] != values[order[start]]:
            for place in range(start, stop):
                ranks[order[place]] = start + stop
            start = stop
    return ranks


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


@compiled
def _sum_by_zone(zones: Array, leans: Array) -> Ints:
    """By zone: the elements, the sum of their gaps, and that of their signed gaps."""
    sums = np.zeros((ANY_ZONE + 1, 3), np.int64)
    for place, zone in enumerate(zones):
        sums[zone, 0] += 1
        sums[zone, 1] += abs(leans[place])
        sums[zone, 2] += leans[place]
    return sums
