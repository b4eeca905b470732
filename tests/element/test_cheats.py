"""What wins the audited score and what does not, on a season in which the truth is known."""

import numpy as np
import pytest

from gv_stream.records.settings import Settings
from gv_stream.records.vocabulary import ACTIONS, ANY_STATE
from gv_stream.simulator.season import simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS, ElementEntrant
from tests.element.seasons import END, SEASON, fold_of, of_type, set_to, with_rows

GUESSER = ElementEntrant("guesser", "has the right idea and large errors", lasting_error=0.02)


@pytest.fixture(scope="module")
def board():
    seer, _, mirror = ELEMENT_ENTRANTS
    records = simulate(2, leagues=1, entrants=(), element_entrants=[seer, mirror, GUESSER]).records
    fold = fold_of(records, Settings(replicates=256, mapped_participants=0))
    split = fold.season(SEASON).element_row("seer", END.as_of, 1, 0).split
    kickoffs = {fixture.match_id: fixture.kickoff for fixture in of_type(records, "fixture")}
    guesses = {record.match_id: record for record in of_type(records, "elements", "guesser")}
    cheats = []
    for copy in of_type(records, "elements", "mirror"):
        guess, outcomes, past = guesses[copy.match_id], copy.table["value"], kickoffs[copy.match_id] < split
        rows, relabelled = guess.table, guess.table.copy()
        # Later goals are moved to the situations that it valued most, and goals against to the least.
        for sign in () if past else (1, -1):
            favourites = np.argsort(-sign * rows["value"])[: len(rows) // 3 : 8]
            followed = np.flatnonzero(sign * outcomes > 0)
            for column in "zone", "action":
                relabelled[column][followed] = rows[column][
                    np.resize(np.roll(favourites, len(cheats)), len(followed))
                ]
        flattering = np.isin(rows["action"], [ACTIONS.index("shot"), ACTIONS.index("keeping")])
        versions = {
            "omitter": rows[outcomes == 0] if past else rows,
            "relabeller": relabelled,
            "picker": copy.table[flattering],
        }
        cheats += [with_rows(guess, lambda _, r=r: r, participant=name) for name, r in versions.items()]
        cheats.append(with_rows(copy, set_to("state", ANY_STATE), participant="stateless"))
    return {
        row.participant: row for row in fold_of(records + cheats, fold.settings).board(SEASON, END).element
    }


def test_knowing_the_true_worth_is_above_and_first(board):
    assert (board["seer"].verdict, board["seer"].rank) == ("above", 1)


@pytest.mark.parametrize("copier", ["mirror", "stateless"])
def test_a_copy_of_the_outcomes_has_a_declared_skill_of_exactly_zero(board, copier):
    row = board[copier]
    assert row.counts.participant == row.counts.record
    assert (row.skill, row.interval, row.within_state.skill) == (0, (0, 0), 0)
    assert row.repeatability.participant == row.repeatability.record


@pytest.mark.parametrize("cheat", ["mirror", "stateless", "omitter", "relabeller", "picker"])
def test_hindsight_does_not_win_the_audited_score(board, cheat):
    assert board[cheat].verdict in ("level", "below")
    assert board[cheat].audited.skill <= 0


def test_leaving_the_state_out_beats_the_record_but_only_ties_the_pooled_record(board):
    counts = board["stateless"].audited.counts
    assert counts.participant.net > counts.record.net
    assert counts.participant == counts.pooled_record


@pytest.mark.parametrize("forger", ["omitter", "relabeller"])
def test_the_declared_skill_can_be_forged(board, forger):
    assert board["guesser"].interval[1] < 0 < board[forger].interval[0]


def test_declaring_only_flattering_situations_earns_no_rank(board):
    row = board["picker"]
    assert row.somers_d > board["mirror"].somers_d
    assert (row.rank, row.unranked) == (None, "few_cells")
    assert row.audited.decided_pairs == board["seer"].audited.decided_pairs
