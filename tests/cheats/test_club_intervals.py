"""The intervals that allow for errors about clubs, and the command that measures them."""

import numpy as np
import pytest
from scipy import stats

from gv_stream.boards.segments import paired_intervals
from gv_stream.boards.wording import player_verdict
from gv_stream.pairs.counting import count_pairs
from gv_stream.pairs.counts import Counts
from gv_stream.pairs.draws import leave_out_each
from gv_stream.pairs.intervals import rescaled
from gv_stream.records.settings import Settings
from gv_stream.records.times import Week
from gv_stream.simulator.entrants import ENTRANTS
from gv_stream.simulator.season import simulate
from ops import calibrate
from ops.calibration.scoring import folded, season_of

WEEK = Week.parse("2022-W10")
CLUBS = 12


@pytest.fixture(scope="module")
def records():
    return simulate(4, leagues=1, clubs=CLUBS, entrants=ENTRANTS[::3], actions=False).records


def intervals(records, method):
    fold = folded(records, WEEK.as_of)
    fold.configure(Settings(interval_method=method))
    board, duel = fold.board("2021/22", WEEK), fold.head_to_head("2021/22", WEEK, "oracle", "dice")
    return np.array([row.interval for row in (*board.player, *board.coach, board.coach[0].recency, duel)])


@pytest.mark.parametrize("freedom", [6, 19, 99])
def test_few_clubs_widen_an_interval_as_students_distribution_does(freedom):
    assert rescaled((-1.96, 1.96), 1, freedom)[1] == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)


def test_leaving_out_a_club_drops_its_fixtures_and_no_others():
    sides = np.random.default_rng(1).integers(0, 600, (900, 2))
    assert (
        np.hstack(list(leave_out_each(sides, 600))) == (sides[:, :, None] != np.arange(600)).all(axis=1)
    ).all()


def test_the_setting_widens_every_interval_about_its_middle(records):
    plain, wide = intervals(records, "percentile-v1"), intervals(records, "clubs-v1")
    assert wide.mean(axis=1) == pytest.approx(plain.mean(axis=1), abs=1e-8)
    assert (wide[:, 0] < plain[:, 0]).all()


def test_the_order_of_arrival_changes_no_interval(records):
    assert (intervals(records, "clubs-v2") == intervals(records[::-1], "clubs-v2")).all()


def test_the_variance_is_that_of_leaving_out_each_club_less_that_of_drawing_fixtures(records):
    table = season_of(folded(records)).raters["dice"].player.table()

    def skill_without(club):
        kept = (table.clubs != club).all(axis=1)
        own, bar, _ = map(
            Counts.of, count_pairs(table.stratum[kept], table.signals[kept], table.outcome[kept])
        )
        return own.skill_over(bar)

    reach = {method: np.ptp(interval) / 2 for method, interval in paired_intervals(table, 1, 400).items()}
    by_fixture = (reach["percentile-v1"] / 1.96) ** 2
    by_club = (CLUBS - 2) * np.var([skill_without(club) for club in range(CLUBS)])
    assert by_club > 2 * by_fixture
    error = (by_club - by_fixture) ** 0.5
    assert reach["clubs-v1"] == pytest.approx(stats.t.ppf(0.975, CLUBS - 1) * error, rel=0.002)
    assert reach["clubs-v2"] == pytest.approx(stats.t.ppf(0.975, (CLUBS - 1) / 3) * error, rel=0.03)


def test_every_row_has_its_club_interval_whatever_the_setting(records):
    rows = folded(records, WEEK.as_of).board("2021/22", WEEK).player
    assert [list(row.club_interval) for row in rows] == intervals(records, "clubs-v2")[:2].tolist()


@pytest.mark.parametrize(("low", "doubted"), [(-0.01, True), (0.01, False)])
def test_a_verdict_says_when_the_club_interval_does_not_bear_it_out(records, low, doubted):
    row = folded(records, WEEK.as_of).board("2021/22", WEEK).player[0]
    words = player_verdict(row.model_copy(update={"verdict": "above", "club_interval": (low, 0.1)}))
    assert words.startswith("above")
    assert ("not by the club interval" in words) == doubted


def test_the_command_prints_a_line_for_each_entrant_and_method(capsys):
    calibrate.main(["same-squads", "--seasons", "2"])
    assert capsys.readouterr().out.count("\n| player |") == 6
