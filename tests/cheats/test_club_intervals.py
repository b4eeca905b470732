"""The method `clubs-v1`, and the command that measures it."""

import numpy as np
import pytest
from scipy import stats

from gv_stream.boards.segments import paired_interval
from gv_stream.pairs.counts import Counts, count_pairs
from gv_stream.pairs.intervals import widened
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


@pytest.mark.parametrize("clubs", [10, 20, 100])
def test_few_clubs_widen_an_interval_as_students_distribution_does(clubs):
    assert widened((-1.96, 1.96), 1, clubs)[1] == pytest.approx(stats.t.ppf(0.975, clubs - 1), rel=0.002)


def test_the_setting_widens_every_interval_about_its_middle(records):
    plain, wide = intervals(records, "percentile-v1"), intervals(records, "clubs-v1")
    assert wide.mean(axis=1) == pytest.approx(plain.mean(axis=1), abs=1e-8)
    assert (wide[:, 0] < plain[:, 0]).all()


def test_the_order_of_arrival_changes_no_interval(records):
    assert (intervals(records, "clubs-v1") == intervals(records[::-1], "clubs-v1")).all()


def test_the_variance_is_that_of_leaving_out_each_club_less_that_of_drawing_fixtures(records):
    table = season_of(folded(records)).raters["dice"].player.table()

    def skill_without(club):
        kept = (table.clubs != club).all(axis=1)
        own, bar, _ = map(
            Counts.of, count_pairs(table.stratum[kept], table.signals[kept], table.outcome[kept])
        )
        return own.skill_over(bar)

    plain, wide = (np.ptp(paired_interval(table, 1, 400, m)) / 2 for m in ("percentile-v1", "clubs-v1"))
    by_fixture = (plain / 1.96) ** 2
    by_club = (CLUBS - 2) * np.var([skill_without(club) for club in range(CLUBS)])
    assert by_club > 2 * by_fixture
    assert wide == pytest.approx(stats.t.ppf(0.975, CLUBS - 1) * (by_club - by_fixture) ** 0.5, rel=0.002)


def test_the_command_prints_a_line_for_each_entrant_and_method(capsys):
    calibrate.main(["same-squads", "--seasons", "2"])
    assert capsys.readouterr().out.count("\n| player |") == 4
