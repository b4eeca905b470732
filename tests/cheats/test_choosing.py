"""How far a participant can choose what it is scored on, and what its signal can see of the match."""

from ops.calibration import cheats
from ops.calibration.cheats import head_count, honestly
from ops.calibration.outings import deliver
from tests.cheats.helpers import CHEAT, OUTINGS, honest_row, row_with, signals


def test_a_match_is_scored_whether_or_not_it_is_delivered():
    withheld = OUTINGS[0].season[-4].fixture
    records = deliver(CHEAT, (outing for outing in OUTINGS if outing.fixture is not withheld), honestly)
    assert (withheld.match_id, 0) in signals(records)
    assert row_with(records).coverage.missed == 1


def test_a_prior_cannot_be_taken_back_after_its_deadline():
    emptied = deliver(CHEAT, OUTINGS, lambda *_: None, cheats.after_the_season(OUTINGS))
    assert row_with(deliver(CHEAT, OUTINGS, honestly) + emptied).counts == honest_row().counts


def test_leaving_clubs_out_shows_in_the_unscored_segments_though_not_in_coverage():
    left_out = {outing.club for outing in OUTINGS[:4]}
    row = row_with(
        deliver(CHEAT, OUTINGS, lambda o, player: None if o.club in left_out else o.honest[player])
    )
    assert row.coverage.share == 1
    assert (
        row.unscored.too_few_rated - honest_row().unscored.too_few_rated
        == honest_row().segments - row.segments
        > 0
    )


def test_a_signal_can_see_a_red_card_of_the_match_that_it_is_scored_on():
    seen = signals(deliver(CHEAT, OUTINGS, head_count))
    early_cards = [
        (outing.fixture.match_id, outing.side)
        for outing in OUTINGS
        for moment, side, _, replacement in outing.play.moves
        if side == outing.side
        and not replacement
        and moment < outing.play.axis.half_time
        and outing.number > 5
    ]
    assert early_cards
    assert all(seen[match_id, 2] * (1 if side else -1) > 0 for match_id, side in early_cards)
