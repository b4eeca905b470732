"""Ratings that leave players out, or hold nothing that plus-minus lacks."""

import numpy as np
import pytest

from gv_stream.pairs.counting import count_pairs
from gv_stream.pairs.counts import Counts
from gv_stream.records.settings import Settings
from ops.calibration.cheat_rates import rows_of
from ops.calibration.cheats import COPYISTS_CHEATS, PLAYER_CHEATS, alike, attackers_only, honestly
from ops.calibration.outings import deliver
from ops.calibration.scoring import folded, season_of
from tests.cheats.helpers import CHEAT, FOOTBALL, OUTINGS, row_in, row_with, scored

EMPTY = "own result alone", "score state alone", "table alone", "attackers padded", "everybody alike"


@pytest.fixture(scope="module")
def seasons():
    cheats = {name: PLAYER_CHEATS[name] for name in EMPTY} | COPYISTS_CHEATS
    return rows_of("player", cheats, range(20), leagues=1, clubs=12)


@pytest.mark.parametrize("cheat", [*EMPTY, *COPYISTS_CHEATS])
def test_it_is_above_no_more_often_than_chance(seasons, cheat):
    verdicts = [row.verdict for row in seasons[cheat]]
    assert "too_early" not in verdicts
    assert verdicts.count("above") <= 2  # at 2.5% each, three of twenty come once in 77


def test_rating_only_attackers_scores_no_segment():
    records = deliver(CHEAT, OUTINGS, attackers_only)
    row = row_with(records)
    assert (row.segments, row.skill, row.verdict) == (0, None, "too_early")

    lax = folded(FOOTBALL + records)
    lax.configure(Settings(min_rated_players=1))
    assert row_in(season_of(lax)).segments > 0


def test_rating_everybody_alike_loses_exactly_what_plus_minus_knows():
    row = row_with(deliver(CHEAT, OUTINGS, alike))
    assert row.counts.participant.tied_signal == row.counts.participant.pairs
    assert row.skill == -row.plus_minus_d < 0


def test_the_score_state_itself_ties_every_pair_and_would_pay_without_strata():
    homes = {outing.fixture.match_id: outing for outing in OUTINGS if outing.side == 0}

    def state(fixture, segment):
        home = homes[fixture.match_id]
        starts = 0, home.play.axis.half_time, home.play.axis.at(2, 70 * 60)
        return np.clip(home.lead_before(starts[segment]), -2, 2)

    segments = scored(deliver(CHEAT, OUTINGS, honestly))
    states, strata, outcomes = np.array([(state(f, i), s, o) for f, i, s, o, _ in segments]).T
    within, across = (Counts.of(count_pairs(s, states[:, None], outcomes)[0]) for s in (strata, 0 * strata))
    assert within.tied_signal == within.pairs > 0
    assert across.net > 0
