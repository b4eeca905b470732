from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau, somersd

from gv_stream.pairs.counting import count_pairs
from gv_stream.pairs.counts import Counts
from gv_stream.pairs.draws import draw_weights
from gv_stream.pairs.intervals import percentile_interval, verdict_of
from gv_stream.pairs.replicates import replicate_pairs
from gv_stream.pairs.rounding import as_written, billionths, ratio_billionths
from gv_stream.pairs.tally import ABSENT, Tally
from tests.scoring.twin import every_pair

signal = st.integers(-3, 3) | st.integers(-(10**13), 10**13)
row = st.tuples(st.integers(0, 2), signal, st.integers(-4, 4))


def columns(rows):
    strata, signals, outcomes = np.array(rows, np.int64).reshape(-1, 3).T
    return strata, signals[:, None], outcomes


@given(st.lists(row, max_size=70))
def test_fast_counts_equal_a_look_at_every_pair(rows):
    assert Counts.of(count_pairs(*columns(rows))[0]).model_dump() == every_pair(rows)


@given(st.lists(st.dictionaries(st.integers(0, 45), st.none() | row, max_size=45), max_size=6))
def test_a_tally_equals_a_look_at_every_pair_after_any_adding_and_retracting(batches):
    tally, held = Tally(strata=3, signals=1), {}
    for batch in batches:
        tally.put(
            np.array(list(batch), np.int64), *columns([new or (ABSENT, 0, 0) for new in batch.values()])
        )
        held |= batch
        for stratum in range(3):
            rows = [kept for kept in held.values() if kept and kept[0] == stratum]
            assert Counts.of(tally.counts[stratum, 0]).model_dump() == every_pair(rows)


@given(st.lists(st.tuples(st.integers(0, 7), row), min_size=1, max_size=30), st.integers(0, 2**32 - 1))
def test_a_weighted_replicate_equals_really_copying_the_fixtures(rows, seed):
    (weights,) = draw_weights(seed, [3, 5], 9)
    units = np.array([unit for unit, _ in rows])
    net, decided = replicate_pairs(units, *columns([values for _, values in rows]), [weights])
    for replicate in range(9):
        copied = Counts(
            **every_pair([values for unit, values in rows for _ in range(weights[unit, replicate])])
        )
        assert (net[0, replicate], decided[replicate]) == (copied.net, copied.decided)


def test_draws_follow_the_documented_procedure():
    sizes, replicates = [4, 1, 6], 300
    generator, expected = np.random.PCG64(658167733), np.zeros((11, replicates), int)
    for replicate in range(replicates):
        numbers = iter(
            [half for word in generator.random_raw(6).tolist() for half in (word % 2**32, word >> 32)]
        )
        for first, size in zip([0, 4, 5], sizes, strict=True):
            for _ in range(size):
                expected[first + (next(numbers) * size >> 32), replicate] += 1
    assert (np.hstack(list(draw_weights(658167733, sizes, replicates))) == expected).all()


def test_the_statistics_are_scipys():
    signals, outcomes = np.random.default_rng(1).integers(0, 6, (2, 200))
    counts = Counts.of(count_pairs(np.zeros(200, int), (signals + outcomes)[:, None], outcomes)[0])
    assert counts.somers_d == pytest.approx(somersd(outcomes, signals + outcomes).statistic, abs=1e-9)
    assert counts.tau_b == pytest.approx(kendalltau(outcomes, signals + outcomes).statistic, abs=1e-9)


def test_a_statistic_with_a_denominator_of_zero_is_null():
    level = Counts(pairs=3, concordant=0, discordant=0, tied_signal=0, tied_outcome=3)
    vague = Counts(pairs=3, concordant=0, discordant=0, tied_signal=3, tied_outcome=0)
    assert (level.somers_d, level.tau_b, level.skill_over(level)) == (None, None, None)
    assert (vague.somers_d, vague.tau_b) == (0, None)


def test_the_interval_runs_from_the_50th_least_to_the_50th_greatest_of_2000():
    assert percentile_interval(np.arange(1, 2001)[::-1], np.ones(2000, int)) == (50, 1951)


def test_a_replicate_with_no_decided_pair_is_dropped():
    assert percentile_interval(np.array([0, 1, 3]), np.array([0, 4, 4])) == (0.25, 0.75)
    assert percentile_interval(np.array([0]), np.array([0])) is None


@pytest.mark.parametrize(
    ("interval", "verdict"),
    [
        ((1e-9, 1), "above"),
        ((0, 1), "level"),
        ((-1, 0), "level"),
        ((-1, -1e-9), "below"),
        (None, "too_early"),
    ],
)
def test_a_verdict_needs_an_interval_that_excludes_zero(interval, verdict):
    assert verdict_of(interval) == verdict


@given(st.integers(-(10**13), 10**13))
def test_a_decimal_exactly_between_two_billionths_goes_to_the_even_one(nanos):
    number = np.array([float(Fraction(10 * nanos + 5, 10**10))])
    result = billionths(lambda which, exact: as_written(number[which], exact), 1, size=10_000, steps=1)
    assert result[0] == nanos + nanos % 2


def test_a_ratio_is_rounded_half_to_even():
    assert ratio_billionths(np.array([1, 3, 0]), np.array([1024, 1024, 0])).tolist() == [
        976_562,
        2_929_688,
        0,
    ]
