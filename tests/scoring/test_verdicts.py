import numpy as np
import pytest

import gv_stream
from gv_stream.boards.coach import ClubCounts, coach_row
from gv_stream.boards.ranking import ranked
from gv_stream.simulator.entrants import ENTRANTS, Entrant
from gv_stream.simulator.season import simulate


@pytest.fixture(scope="module")
def board():
    entrants = [*ENTRANTS, Entrant("constant", "", 0), Entrant("twin", "", 1)]
    records = simulate(5, leagues=2, entrants=entrants, actions=False).records
    return gv_stream.rehearse(
        records, head_to_head=[("oracle", "dice"), ("dice", "oracle"), ("oracle", "twin")]
    )


def rows(board):
    return {row.participant: row for row in board.player}


def test_an_entrant_that_knows_true_quality_is_above_and_one_that_knows_nothing_is_under_the_floor(board):
    oracle, dice = rows(board)["oracle"], rows(board)["dice"]
    assert (oracle.verdict, oracle.under_floor, dice.verdict, dice.under_floor) == (
        "above",
        False,
        "below",
        True,
    )
    assert oracle.skill > rows(board)["scout"].skill > rows(board)["pundit"].skill


def test_rating_everybody_alike_ties_every_pair(board):
    counts = rows(board)["constant"].counts.participant
    assert counts.tied_signal == counts.pairs > 0


def test_equal_skills_share_a_rank(board):
    assert [row.rank for row in board.player[:3]] == [1, 1, 3]


def test_every_segment_is_either_scored_or_explained(board):
    for row in board.player:
        assert row.segments + sum(dict(row.unscored).values()) == 3 * board.matches


def test_a_head_to_head_is_the_paired_difference_and_turns_round_exactly(board):
    ahead, behind, level = board.head_to_head
    assert ahead.difference == pytest.approx(
        rows(board)["oracle"].skill - rows(board)["dice"].skill, abs=2e-9
    )
    assert behind.interval == (-ahead.interval[1], -ahead.interval[0])
    assert (ahead.verdict, behind.verdict, level.verdict, level.interval) == (
        "above",
        "below",
        "level",
        (0, 0),
    )


def test_a_rank_range_spans_the_rows_whose_intervals_overlap(board):
    figures = [(0.5, (0.4, 0.6)), (0.2, (0.1, 0.3)), (0.15, (0.05, 0.25)), (None, None)]
    blank = {"rank": None, "rank_range": None}
    made = [board.player[0].model_copy(update=blank | {"skill": s, "interval": i}) for s, i in figures]
    assert [row.rank_range for row in ranked(made)] == [(1, 1), (2, 3), (2, 3), None]


def coach(clubs, own, line):
    counts = np.array([[100, concordant, 100 - concordant, 0, 0] for concordant in (own, 50, line)])
    by_club = {f"c{number}": ClubCounts(20, counts) for number in range(clubs)}
    return coach_row("p", by_club, 1, 200, "percentile-v1", exception=False, imported=False)


@pytest.mark.parametrize(
    ("clubs", "own", "line", "verdict"),
    [(10, 60, 55, "above"), (10, 60, 60, "level"), (10, 45, 40, "below"), (9, 60, 55, "too_early")],
)
def test_the_coach_column_is_won_only_against_both_the_bar_and_recency(clubs, own, line, verdict):
    assert coach(clubs, own, line).verdict == verdict


def test_a_simulated_season_depends_on_its_seed_alone():
    small = {"leagues": 1, "clubs": 4}
    assert simulate(1, **small).records == simulate(1, **small).records != simulate(2, **small).records
