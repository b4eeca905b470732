"""A participant's scored segments, and the paired intervals drawn from them."""

from typing import NamedTuple

import numpy as np

from gv_stream.boards.results import HeadToHead
from gv_stream.football.clock import SEGMENTS
from gv_stream.football.match import WIDEST_STATE
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.counts import Counts, count_pairs
from gv_stream.pairs.draws import draw_weights
from gv_stream.pairs.intervals import Interval, percentile_interval, verdict_of
from gv_stream.pairs.replicates import replicate_pairs

MIN_FIXTURES = 30
PARTICIPANT, PLUS_MINUS, FLOOR = range(3)
_STATES = range(-WIDEST_STATE, WIDEST_STATE + 1)
STRATA = [(1, 0)] + [(segment, state) for segment in (2, 3) for state in _STATES]


def strata_of(states: Array) -> Ints:
    """Indexes into `STRATA`, for the score states of matches' three segments."""
    level = [STRATA.index((segment + 1, 0)) for segment in range(SEGMENTS)]
    return np.asarray(states + level, np.int64)


class SegmentTable(NamedTuple):
    """Rows in the order of competition, match id and segment."""

    competition: Ints  # numbered in that order
    fixture: Ints  # the match's place in that order, among all the season's finished matches
    segment: Ints  # from 0
    stratum: Ints
    outcome: Ints
    signals: Ints  # [row, signal], in billionths

    @property
    def fixtures(self) -> int:
        return len(np.unique(self.fixture))


def paired_interval(table: SegmentTable, seed: int, replicates: int) -> Interval | None:
    """Of D(first signal) - D(second), drawing fixtures within each competition."""
    _, first_rows, units = np.unique(table.fixture, return_index=True, return_inverse=True)
    if len(first_rows) < MIN_FIXTURES:
        return None
    _, sizes = np.unique(table.competition[first_rows], return_counts=True)
    weights = draw_weights(seed, sizes, replicates)
    net, decided = replicate_pairs(units, table.stratum, table.signals[:, :2], table.outcome, weights)
    return percentile_interval(net[0] - net[1], decided)


def head_to_head(
    names: tuple[str, str], first: SegmentTable, second: SegmentTable, seed: int, replicates: int
) -> HeadToHead:
    first_keys, second_keys = (table.fixture * SEGMENTS + table.segment for table in (first, second))
    _, in_first, in_second = np.intersect1d(first_keys, second_keys, return_indices=True)
    signals = np.column_stack([first.signals[in_first, PARTICIPANT], second.signals[in_second, PARTICIPANT]])
    shared = SegmentTable(*(column[in_first] for column in first))._replace(signals=signals)
    ours, theirs = map(Counts.of, count_pairs(shared.stratum, signals, shared.outcome))
    interval = paired_interval(shared, seed, replicates)
    return HeadToHead(
        first=names[0],
        second=names[1],
        segments=len(signals),
        fixtures=shared.fixtures,
        counts=(ours, theirs),
        difference=ours.skill_over(theirs),
        interval=interval,
        verdict=verdict_of(interval),
    )
