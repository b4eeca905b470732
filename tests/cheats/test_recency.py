from ops.calibration.cheat_rates import rows_of
from ops.calibration.cheats import COACH_CHEATS


def test_the_recency_line_beats_the_bar_and_still_does_not_win_the_coach_column():
    cheats = {"recency line": COACH_CHEATS["recency line"]}
    for row in rows_of("coach", cheats, range(2), leagues=3, drift=0.7)["recency line"]:
        assert row.counts.participant == row.recency.counts
        assert row.interval[0] > 0
        assert (row.recency.interval, row.verdict) == ((0, 0), "level")
