"""A participant's scored segments, and the paired intervals drawn from them."""

from collections.abc import Iterable
from math import fsum
from typing import NamedTuple

import numpy as np

from gv_stream.boards.results import HeadToHead
from gv_stream.football.clock import SEGMENTS
from gv_stream.football.match import WIDEST_STATE
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.counting import count_pairs
from gv_stream.pairs.counts import Counts
from gv_stream.pairs.draws import Weights, draw_weights, leave_out_each
from gv_stream.pairs.intervals import NORMAL_END, Interval, percentile_interval, rescaled, verdict_of
from gv_stream.pairs.replicates import replicate_pairs
from gv_stream.records.settings import IntervalMethod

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
    clubs: Ints  # [row, side]

    @property
    def fixtures(self) -> int:
        return len(np.unique(self.fixture))


def paired_intervals(table: SegmentTable, seed: int, replicates: int) -> dict[IntervalMethod, Interval]:
    """Of D(first signal) - D(second), by every method; or empty, while it is too early."""
    _, first_rows, units = np.unique(table.fixture, return_index=True, return_inverse=True)
    if len(first_rows) < MIN_FIXTURES or not replicates:
        return {}
    _, sizes = np.unique(table.competition[first_rows], return_counts=True)

    def differences(weights: Iterable[Weights]) -> tuple[Ints, Ints]:
        net, decided = replicate_pairs(units, table.stratum, table.signals[:, :2], table.outcome, weights)
        return net[0] - net[1], decided

    drawn = percentile_interval(*differences(draw_weights(seed, sizes, replicates)))
    if drawn is None:
        return {}
    clubs, sides = np.unique(table.clubs[first_rows], return_inverse=True)
    ratio = _variance_ratio(drawn, *differences(leave_out_each(sides.reshape(-1, 2), len(clubs))))
    return {
        "percentile-v1": drawn,
        "clubs-v1": rescaled(drawn, max(1, ratio), len(clubs) - 1),
        # The ratio is a difference of two variances, and about as steady as one from a third of the clubs.
        "clubs-v2": rescaled(drawn, max(1 / 3, ratio), (len(clubs) - 1) / 3),
    }


def _variance_ratio(drawn: Interval, numerators: Ints, denominators: Ints) -> float:
    """A signal's error about a club lasts all season, which drawing fixtures cannot see.

    Leaving out each club in turn sees it. That counts a fixture's own noise twice, once for each side,
    so one part is taken off. Sums are exact, because clubs are numbered as they arrived.
    """
    skills = (numerators[denominators != 0] / denominators[denominators != 0]).tolist()
    error = (drawn[1] - drawn[0]) / (2 * NORMAL_END)
    if not skills or not error:
        return 1
    mean = fsum(skills) / len(skills)
    by_club = fsum((skill - mean) * (skill - mean) for skill in skills) * (len(skills) - 2) / len(skills)
    return by_club / (error * error) - 1


def head_to_head(
    names: tuple[str, str],
    first: SegmentTable,
    second: SegmentTable,
    seed: int,
    replicates: int,
    method: IntervalMethod,
) -> HeadToHead:
    first_keys, second_keys = (table.fixture * SEGMENTS + table.segment for table in (first, second))
    _, in_first, in_second = np.intersect1d(first_keys, second_keys, return_indices=True)
    signals = np.column_stack([first.signals[in_first, PARTICIPANT], second.signals[in_second, PARTICIPANT]])
    shared = SegmentTable(*(column[in_first] for column in first))._replace(signals=signals)
    ours, theirs = map(Counts.of, count_pairs(shared.stratum, signals, shared.outcome))
    interval = paired_intervals(shared, seed, replicates).get(method)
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
