"""The disagreement map: what is matched, how it is ranked, and what it keeps to itself."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from gv_stream.boards.element.matching import align
from gv_stream.feeds.record_files import entry_of
from gv_stream.records.problems import InputError
from gv_stream.records.vocabulary import ANY_STATE, ZONES
from tests.element.seasons import END, FEW, SEASON, fold_of, of_type, small, with_rows

FOOTBALL = [record for record in small() if record.type != "elements"]
DELIVERIES = of_type(small(), "elements", "surveyor")


def delivery(name, clocks, **columns):
    """One player's elements in the first match."""
    rows = np.zeros(len(clocks), DELIVERIES[0].ROW)
    for column, values in ({"clock": clocks, "period": 1, "state": ANY_STATE} | columns).items():
        rows[column] = values
    return with_rows(DELIVERIES[0], lambda _: rows, participant=name)


def map_of(*deliveries):
    return fold_of([*FOOTBALL, *deliveries]).disagreement(SEASON, "a", "b")


def test_an_element_in_both_files_is_matched_and_one_in_a_single_file_is_not():
    found = map_of(delivery("a", [10, 50, 90]), delivery("b", [12, 50]))
    assert (found.matched, found.elements, found.unmatched_share) == (2, (3, 2), 0.2)
    assert found.unmatched_shares == (0.333333333, 0)


@pytest.mark.parametrize("differs", [{"clock": 13}, {"player": 1}, {"team": 1}, {"action": 1}, {"period": 2}])
def test_elements_that_differ_in_who_what_or_when_are_not_matched(differs):
    found = map_of(delivery("a", [10]), delivery("b", [10], **differs))
    assert (found.matched, found.unmatched_share, found.mean_gap, found.furthest) == (0, 1, None, [])


def test_players_and_teams_are_matched_by_id_and_not_by_their_place_in_a_record():
    ours = delivery("a", [10])
    theirs = delivery("b", [10], player=len(ours.players) - 1, team=1, zone=7)
    theirs = theirs.model_copy(update={"players": ours.players[::-1], "teams": ours.teams[::-1]})
    assert map_of(ours, theirs).matched == 1


@given(*[st.lists(st.integers(0, 15), max_size=10)] * 2)
def test_matching_is_one_to_one_and_takes_the_nearest_first(ours, theirs):
    expected, free = [], sorted(theirs)
    waiting = sorted(ours)
    for distance in range(3):
        for clock in list(waiting):
            if (other := next((o for o in free if abs(o - clock) == distance), None)) is not None:
                expected.append((clock, other))
                waiting.remove(clock)
                free.remove(other)
    aligned = align(_MATCH, (delivery("a", ours), delivery("b", theirs)), FEW)
    assert sorted((ours[i], theirs[j]) for i, j in aligned.matched.T) == sorted(expected)


def _first_match():
    fold = fold_of(FOOTBALL)
    fold.settle()
    return fold.ledger.finished[DELIVERIES[0].match_id]


_MATCH = _first_match()


def test_gaps_are_between_percentile_ranks():
    random = np.random.default_rng(4)
    clocks, zones, values = np.arange(200) * 9, random.integers(0, 3, 200), random.integers(0, 40, (2, 200))
    found = map_of(
        *(delivery(name, clocks, zone=zones, value=v) for name, v in zip("ab", values, strict=True))
    )
    percentiles = (rankdata(values, axis=1) - 0.5) / 200
    leans = percentiles[0] - percentiles[1]
    assert found.mean_gap == pytest.approx(np.abs(leans).mean(), abs=1e-9)
    for number, zone in enumerate(found.zones):
        here = leans[zones == number]
        assert (zone.zone, zone.elements) == (ZONES[number], len(here))
        assert (zone.mean_gap, zone.lean) == pytest.approx((np.abs(here).mean(), here.mean()), abs=1e-9)
    gaps = [abs(element.percentiles[0] - element.percentiles[1]) for element in found.furthest]
    assert gaps == pytest.approx(np.sort(np.abs(leans))[:-11:-1])
    for element in found.furthest:
        assert element.percentiles == pytest.approx(
            percentiles[:, (60 * element.minute + element.second) // 9]
        )


def test_the_board_is_the_same_for_values_on_another_scale_and_rows_in_another_order():
    def disguised(rows):
        rows["value"] = rows["value"] * 4 + 7 * 10**9
        return rows[::-1]

    others = [with_rows(r, disguised) if r.type == "elements" else r for r in small()]
    assert fold_of(others).board(SEASON, END).disagreement == fold_of(small()).board(SEASON, END).disagreement


def test_a_map_reads_only_what_has_changed():
    fold, reads = fold_of(FOOTBALL), []

    def deliver(records):
        for record, name in product(records, "ab"):
            sent = record.model_copy(update={"participant": name})
            fold.add(
                entry_of(sent, "")._replace(reread=lambda sent=sent: reads.append(sent.match_id) or sent)
            )
        return fold.season(SEASON).disagreements(END.as_of)[0]

    assert deliver(DELIVERIES[:-1]).matches == len(DELIVERIES) - 1
    reads.clear()
    assert deliver(DELIVERIES[-1:]).matches == len(DELIVERIES)
    assert reads == [DELIVERIES[-1].match_id] * 2


def test_a_board_maps_those_with_most_matches_and_any_other_pair_on_request():
    sent = [
        record.model_copy(update={"participant": name})
        for name, matches in {"a": 1, "b": 2, "c": 3, "d": 2, "e": 2}.items()
        for record in DELIVERIES[:matches]
    ]
    fold = fold_of(FOOTBALL + sent)
    assert [m.first + m.second for m in fold.board(SEASON, END).disagreement] == ["bc", "bd", "cd"]
    assert fold.board(SEASON, END, intervals=False).disagreement == []
    asked = fold.disagreement(SEASON, "e", "a")
    assert (asked.first, asked.matches, asked.unmatched_share, asked.mean_gap) == ("a", 1, 0, 0)
    with pytest.raises(InputError, match="'z' has no row on the element board"):
        fold.disagreement(SEASON, "a", "z")
