"""Every fast routine of the element board against its slow twin."""

from datetime import timedelta
from fractions import Fraction
from functools import cache
from statistics import median

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau

from gv_stream.pairs.draws import draw_halves, draw_weights
from gv_stream.pairs.means import EMPTY, Sparse, limb_means, limbs, rate_means
from gv_stream.pairs.orderings import net_pairs, outcome_levels
from gv_stream.records.models import Actions
from gv_stream.records.settings import Settings
from gv_stream.records.times import WEEK, to_micros
from gv_stream.records.vocabulary import ANY_ACTION, ANY_STATE, ANY_ZONE
from tests.element import twin
from tests.element.seasons import medium, of_type, row_of, with_rows

LEAST = 6


@cache
def untidy():
    """Few rows, most of them near goals, with coarse labels, wrong states, extra time and huge values."""
    random, records = np.random.default_rng(3), medium()
    goals = {r.match_id: [e for e in r.events if e.kind == "goal"] for r in of_type(records, "events")}

    def thinned(record):
        rows = record.table.copy()
        near = np.zeros(len(rows), bool)
        for goal in goals[record.match_id]:
            near |= np.abs(rows["clock"].astype(int) - goal.clock + 5) < 15
        rows["zone"], rows["action"] = rows["zone"] // 16, rows["action"] % 2
        return rows[near | (random.random(len(rows)) < 0.005)]

    def spoilt(record):
        rows = thinned(record)
        for column, value in ("zone", ANY_ZONE), ("action", ANY_ACTION), ("state", ANY_STATE), ("state", 2):
            rows[column][random.random(len(rows)) < 0.15] = value
        rows["period"][random.random(len(rows)) < 0.02] = 3
        rows["value"] = np.clip(rows["value"] * 500_000, -(10**13), 10**13)
        return with_rows(record, lambda _: rows)

    actions = [Actions(**dict(r) | {"rows": thinned(r).tobytes()}) for r in of_type(records, "actions")]
    elements = [spoilt(r) for r in of_type(records, "elements", "surveyor") if random.random() < 0.9]
    return [r for r in records if r.type not in ("actions", "elements")], goals, actions, elements


def sides(split, window=15, tolerance=5, weeks=1_000):
    """So far and to come: the matches in the order of the draws, each as (league, elements, actions)."""
    football, goals, actions, elements = untidy()
    read = [
        {r.match_id: twin.read(r, goals[r.match_id], window, tolerance) for r in rs}
        for rs in (elements, actions)
    ]
    due = {r.match_ids[0]: to_micros(r.due_at) for r in of_type(football, "deadline")}
    fixtures = sorted(of_type(football, "fixture"), key=lambda f: (f.competition, f.match_id))
    so_far = [f for f in fixtures if 0 <= to_micros(split) - due[f.match_id] < weeks * WEEK]
    to_come = [f for f in fixtures if f.kickoff >= split]
    return [
        [(f.competition, read[0].get(f.match_id), read[1][f.match_id]) for f in s] for s in (so_far, to_come)
    ]


def joined(matches, column):
    return [element for match in matches for element in match[column] or ()]


def scorers(before, after):
    """The declared and the audited counts of any two sides, on the situations that these two give."""
    labels = twin.with_enough(joined(before, 1), joined(after, 1), LEAST)
    cells = twin.with_enough(joined(before, 2), joined(after, 2), LEAST)
    own = twin.by_label(joined(before, 1))
    covered = {cell for cell in cells if len(twin.matching(own, cell)) >= LEAST}
    return (
        lambda b, a, **view: twin.declared(joined(b, 1), joined(a, 1), labels, **view),
        lambda b, a: twin.audited(joined(b, 1), joined(b, 2), joined(a, 2), cells, covered),
    )


def declared_skill(counts):
    own, record = counts.values()
    return (twin.net(own) - twin.net(record)) / (own["pairs"] - own["tied_outcome"])


def audited_skill(counted):
    own, *bars = map(twin.net, counted[0].values())
    return (own - max(bars)) / counted[1]


def our_row(replicates=0, **settings):
    football, _, actions, elements = untidy()
    chosen = Settings(min_situation_elements=LEAST, **settings)
    return row_of(football + actions + elements, settings=chosen, replicates=replicates)


@pytest.mark.parametrize(("window", "tolerance", "weeks"), [(15, 5, None), (7, 0, None), (20, 12, 4)])
def test_counts_equal_the_twins_under_any_settings(window, tolerance, weeks):
    row = our_row(outcome_seconds=window, state_tolerance_seconds=tolerance, trailing_weeks=weeks)
    both = sides(row.split, window, tolerance, weeks or 1_000)
    declared, audited = scorers(*both)
    assert row.situations > 25 and row.left_out.wrong_state and row.left_out.extra_time
    assert row.counts.model_dump() == declared(*both)
    assert row.within_state.counts.model_dump() == declared(*both, within_state=True)
    assert (row.audited.counts.model_dump(), row.audited.decided_pairs) == audited(*both)


def test_other_splits_and_windows_equal_the_twins():
    row = our_row()
    assert [figure.seconds for figure in row.by_window] == [5, 10, 15, 30, 60]
    football, mondays = untidy()[0], [row.split + timedelta(weeks=weeks) for weeks in range(-20, 20)]
    due, kickoffs = (
        [r.due_at for r in of_type(football, "deadline")],
        [f.kickoff for f in of_type(football, "fixture")],
    )
    smaller = {m: min(sum(d <= m for d in due), sum(k >= m for k in kickoffs)) for m in mondays}
    assert [figure.split for figure in row.by_split] == [monday for monday in mondays if smaller[monday]]
    assert row.split == max(mondays, key=smaller.get)
    for figure in row.by_split[2], row.by_split[-3], row.by_window[0], row.by_window[-1]:
        both = sides(figure.split, figure.seconds)
        declared, audited = scorers(*both)
        assert figure.skill == pytest.approx(declared_skill(declared(*both)), abs=1e-9)
        assert figure.audited_skill == pytest.approx(audited_skill(audited(*both)), abs=1e-9)


def test_repeatability_is_tau_b_between_the_two_sides():
    row = our_row()
    before, after = (joined(side, 1) for side in sides(row.split))
    labels, groups = twin.with_enough(before, after, LEAST), [twin.by_label(before), twin.by_label(after)]
    for column, ours in ("value", row.repeatability.participant), ("outcome", row.repeatability.record):
        means = [[twin.mean(side[label], column) for label in labels] for side in groups]
        assert ours == pytest.approx(kendalltau(*means).statistic, abs=1e-9)


def test_halves_are_the_units_with_the_least_words():
    sizes, words = [1, 4, 5], np.random.PCG64(7).random_raw((300, 10)).tolist()
    for replicate, drawn in enumerate(np.hstack(list(draw_halves(7, sizes, 300))).T):
        expected = []
        for group in range(1), range(1, 5), range(5, 10):
            expected += sorted(group, key=words[replicate].__getitem__)[: (len(group) + replicate % 2) // 2]
        assert drawn.tolist() == [unit in expected for unit in range(10)]


@pytest.mark.parametrize(
    ("method", "draw", "scale"),
    [("centred-v1", draw_weights, 1), ("halves-v1", draw_halves, 1), ("halves-v2", draw_halves, 0.95)],
)
def test_intervals_equal_the_twins_on_the_same_draws(method, draw, scale):
    row = our_row(replicates=9, element_interval_method=method)
    everything = sides(row.split)
    declared, audited = scorers(*everything)
    delivered = [[match for match in side if match[1] is not None] for side in everything]
    for ours, (before, after), skill in (
        (row, delivered, lambda *drawn: declared_skill(declared(*drawn))),
        (row.audited, everything, lambda *drawn: audited_skill(audited(*drawn))),
    ):
        sizes = [
            n for side in (before, after) for n in np.unique([m[0] for m in side], return_counts=True)[1]
        ]
        skills = []
        for copies in next(draw(1, sizes, 9)).T:
            drawn = [[match] * times for match, times in zip(before + after, copies, strict=True)]
            skills.append(
                skill(*([m for c in s for m in c] for s in (drawn[: len(before)], drawn[len(before) :])))
            )
        ends = [skill(before, after) + scale * (end(skills) - median(skills)) for end in (min, max)]
        assert ours.interval == pytest.approx(ends, abs=2e-9)


@given(st.lists(st.tuples(st.integers(-3, 3), st.sampled_from([-(10**13), -1, 0, 5, EMPTY])), max_size=40))
def test_net_pairs_equal_a_look_at_every_pair(rows):
    signal, outcome = np.array(rows, np.int64).reshape(1, -1, 2).transpose(2, 0, 1).copy()
    levels, decided = outcome_levels(outcome)
    five = twin.count(signal[outcome != EMPTY].tolist(), outcome[outcome != EMPTY].tolist())
    assert (net_pairs(signal, levels)[0], decided[0]) == (
        twin.net(five),
        five["pairs"] - five["tied_outcome"],
    )


def test_net_pairs_hold_with_as_many_rows_as_there_are_labels():
    signal, outcome = np.random.default_rng(1).integers(-(10**13), 10**13, (2, 1, 3_234))
    levels, decided = outcome_levels(outcome)
    assert net_pairs(signal, levels)[0] / decided[0] == pytest.approx(kendalltau(signal, outcome).statistic)


@given(st.lists(st.tuples(st.integers(-(10**13), 10**13), st.integers(1, 15_000)), min_size=1, max_size=9))
def test_means_are_exact_past_64_bits(matches):
    copies = 255
    totals, counts = np.array([(value * count + 1, count) for value, count in matches]).T.copy()
    keys, groups = [np.zeros(1, np.uint16)] * len(matches), np.zeros((1, 1), np.int64)
    weights = np.full((len(matches), 1), copies, np.uint8)
    high, low, count = (
        Sparse.of(1, list(range(len(matches))), keys, list(column[:, None])).sums(groups, weights)
        for column in (*limbs(totals), counts)
    )
    exact = Fraction(sum(totals.tolist()), sum(counts.tolist()))
    assert limb_means(high, low, count.astype(np.int32))[0, 0] == round(exact)


def test_a_mean_on_a_boundary_rounds_to_even_and_that_of_nothing_is_empty():
    totals, counts = np.array([[1, 3, -1, -3, 0]]), np.array([[2, 2, 2, 2, 0]], np.int32)
    assert limb_means(0 * totals, totals, counts).ravel().tolist() == [0, 2, 0, -2, EMPTY]
    rates = rate_means(totals.astype(np.int32), 512 * counts).ravel().tolist()
    assert rates == [976_562, 2_929_688, -976_562, -2_929_688, EMPTY]
