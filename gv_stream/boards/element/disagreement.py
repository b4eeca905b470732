"""Where two participants rank the same elements furthest apart. Only ranks leave this module."""

from collections.abc import Callable, Sequence

import numpy as np

from gv_stream.boards.element.match_cache import MatchCache
from gv_stream.boards.element.matching import Aligned, Matched, align
from gv_stream.boards.results import Disagreement, Disputed, ZoneGap
from gv_stream.football.match import Match
from gv_stream.football.outlines import elements_of
from gv_stream.jit import compiled
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.counts import ratio
from gv_stream.records.models import Entry
from gv_stream.records.settings import Settings
from gv_stream.records.vocabulary import ANY_ZONE, LABELS, PARTS

FURTHEST = 10
Shared = tuple[tuple[Entry, Entry], Match]  # two deliveries, and the match that both count for


class Mapper:
    """One pair's map. It aligns a match once, and ranks again only when the shared matches change."""

    def __init__(self, names: tuple[str, str], settings: Settings) -> None:
        self._names, self._settings = names, settings
        self._matched: MatchCache[tuple[Entry, Entry], Matched] = MatchCache(
            lambda entries, match: self._align(entries, match).summary()
        )
        self._last: tuple[list[Shared], Disagreement] | None = None

    def map(self, shared: list[Shared]) -> Disagreement:
        if self._last is None or self._last[0] != shared:
            matched = [self._matched.get(*one) for one in shared]
            self._last = (
                shared,
                _disagreement(self._names, matched, lambda index: self._align(*shared[index])),
            )
        return self._last[1]

    def _align(self, entries: tuple[Entry, Entry], match: Match) -> Aligned:
        return align(match, (elements_of(entries[0]), elements_of(entries[1])), self._settings)


def _disagreement(
    names: tuple[str, str], matches: Sequence[Matched], aligned: Callable[[int], Aligned]
) -> Disagreement:
    """`aligned` gives one of the matches in full, for the few elements that are named."""
    elements = [sum(match.elements[who] for match in matches) for who in range(2)]
    starts = np.cumsum([0, *(len(match.zones) for match in matches)])
    count = int(starts[-1])
    ranks = [
        _doubled_ranks(np.concatenate([np.empty(0, np.int64), *(match.values[who] for match in matches)]))
        for who in range(2)
    ]
    leans = ranks[0] - ranks[1]
    zones = np.concatenate([np.empty(0, np.uint8), *(match.zones for match in matches)])
    by_zone = _sum_by_zone(zones, leans).tolist()

    furthest = []
    for place in _largest(np.abs(leans)):
        index = int(np.searchsorted(starts, place, side="right")) - 1
        percentiles = [ratio(int(rank[place]), 2 * count) for rank in ranks]
        furthest.append(_disputed(aligned(index), place - int(starts[index]), percentiles))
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
def _sum_by_zone(zones: Array, leans: Array) -> Ints:
    """By zone: the elements, the sum of their gaps, and that of their signed gaps."""
    sums = np.zeros((ANY_ZONE + 1, 3), np.int64)
    for place, zone in enumerate(zones):
        sums[zone, 0] += 1
        sums[zone, 1] += abs(leans[place])
        sums[zone, 2] += leans[place]
    return sums
