"""Which deliveries count, when a row moves, and what the fold keeps."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from gv_stream.arena.fold import Fold
from gv_stream.feeds.record_files import entry_of
from gv_stream.records.events import Goal, Void
from gv_stream.records.models import Deadline, Events, Excuse, Fixture, Ratings, Team
from gv_stream.records.settings import Settings
from gv_stream.records.times import WEEK, Week, to_micros
from tests.element.seasons import (
    END,
    FEW,
    SEASON,
    fold_of,
    medium,
    of_type,
    replaced,
    row_of,
    set_to,
    shuffled,
    small,
    with_rows,
)

SECOND = timedelta(seconds=1)


def first_delivery():
    delivery = of_type(small(), "elements", "surveyor")[0]
    return delivery, next(
        r.due_at for r in of_type(small(), "deadline") if r.match_ids == [delivery.match_id]
    )


def at(record, received_at):
    return record.model_copy(update={"received_at": received_at})


def excuse(delivery, until):
    match_ids = [delivery.match_id]
    return Excuse(
        received_at=delivery.received_at, participant="surveyor", match_ids=match_ids, until=until, reason=""
    )


def as_json(fold, week=END):
    return fold.board(SEASON, week).model_dump_json()


def test_a_delivery_counts_at_its_deadline_and_not_a_second_later():
    delivery, due_at = first_delivery()
    assert row_of(replaced(small(), delivery, at(delivery, due_at))) == row_of(small())
    late = row_of(replaced(small(), delivery, at(delivery, due_at + SECOND)))
    assert late == row_of(replaced(small(), delivery))
    assert (late.coverage.missed, late.elements) == (1, row_of(small()).elements - len(delivery.table))


def test_the_last_delivery_on_time_replaces_the_earlier_whole():
    delivery, due_at = first_delivery()
    second = with_rows(delivery, lambda rows: rows[:100], received_at=due_at)
    too_late = with_rows(delivery, set_to("value", 10**12), received_at=due_at + SECOND)
    assert (
        row_of([too_late, second, *small()]) == row_of(replaced(small(), delivery, second)) != row_of(small())
    )


def test_an_excused_delivery_counts_and_is_so_far_only_from_its_own_deadline():
    delivery, due_at = first_delivery()
    tidy, missing = row_of(small()), row_of(replaced(small(), delivery))
    until = tidy.split + SECOND
    excused = row_of(replaced(small(), delivery, at(delivery, due_at + SECOND), excuse(delivery, until)))
    assert (excused.exception, excused.coverage.missed, excused.split) == (True, 0, tidy.split)
    for ours, on_time, absent in zip(excused.by_split, tidy.by_split, missing.by_split, strict=True):
        assert ours == (on_time if ours.split >= until else absent)
    assert excused.audited.decided_pairs == tidy.audited.decided_pairs


def test_an_exception_does_not_replace_a_delivery_on_time():
    delivery, due_at = first_delivery()
    hindsight = with_rows(delivery, set_to("value", 10**12), received_at=due_at + SECOND)
    assert row_of([*small(), hindsight, excuse(delivery, due_at + timedelta(days=30))]) == row_of(small())


def test_an_unsound_match_takes_no_part():
    delivery, due_at = first_delivery()
    goal = Goal(id="extra", period=1, minute=1, second=0, team_id=delivery.teams[0])
    row = row_of([*small(), Events(received_at=due_at, match_id=delivery.match_id, events=[goal])])
    assert row.elements == row_of(small()).elements - len(delivery.table)


def test_elements_of_a_team_that_left_the_fixture_are_left_out():
    delivery, _ = first_delivery()
    strange = with_rows(delivery, lambda rows: rows, teams=[delivery.teams[0], "elsewhere"])
    row = row_of(replaced(small(), delivery, strange))
    assert row.left_out.other_team == delivery.table["team"].sum() > 0


def test_the_order_of_arrival_changes_no_byte():
    assert len({as_json(fold_of(shuffled(medium() + medium()[::3], seed))) for seed in range(2)}) == 1


def test_a_fold_that_follows_the_season_equals_one_made_afresh():
    delivery, due_at = first_delivery()
    fixture = next(f for f in of_type(small(), "fixture") if f.match_id == delivery.match_id)
    later = [due_at + timedelta(weeks=weeks) for weeks in range(1, 6)]
    moved = Fixture(**dict(fixture) | {"received_at": later[3], "away": Team(id="other", name="")})
    trouble = [
        Deadline(received_at=later[0], match_ids=[fixture.match_id], due_at=later[1]),
        Events(received_at=later[1], match_id=fixture.match_id, events=[Void(id="end2")]),
        at(next(r for r in of_type(small(), "events") if r.match_id == fixture.match_id), later[2]),
        at(of_type(small(), "actions")[3].model_copy(update={"rows": b""}), later[2]),
        moved,
        at(fixture, later[4]),
    ]
    live, week = fold_of([*small(), *trouble], as_of=0), Week.holding(to_micros(fixture.kickoff))
    for _ in range(7):
        live.advance(week.as_of)
        assert as_json(live, week) == as_json(fold_of([*small(), *trouble], as_of=week.as_of), week)
        week = week.next


def test_the_version_moves_with_a_deadline_and_not_with_what_cannot_matter():
    delivery, due_at = first_delivery()
    now = to_micros(due_at)
    fold = fold_of(small(), as_of=now - 1)

    def version(as_of):
        return fold.season(SEASON).element_version("surveyor", as_of)

    before, row = version(now - 1), fold.season(SEASON).element_row("surveyor", now - 1, 1, 0)
    unplayed = next(f for f in of_type(small(), "fixture") if f.kickoff > due_at)
    for record in (
        Ratings(participant="surveyor", match_id=delivery.match_id, ratings={}),
        with_rows(delivery, lambda rows: rows[:5], participant="mirror"),
        Events(match_id=unplayed.match_id, events=[Void(id="x")]),
    ):
        fold.add(entry_of(at(record, due_at - SECOND), ""))
    assert version(now - 1) == before != version(now)
    assert fold.season(SEASON).element_row("surveyor", now, 1, 0).elements > row.elements
    fold.add(entry_of(with_rows(delivery, lambda rows: rows[:5], received_at=due_at - SECOND), ""))
    assert version(now - 1) != before


def test_a_delivery_that_can_be_read_again_is_read_once_and_again_when_its_goals_change():
    reads, fold = Counter(), Fold(FEW)

    def rereading(record):
        def reread():
            reads[record.participant, record.match_id] += 1
            return record

        return entry_of(record, "")._replace(reread=reread)

    fold.extend(map(rereading, small() + small()))
    for weeks_left in range(44, -1, -1)[:8]:
        fold.advance(END.as_of - weeks_left * WEEK)
        fold.board(SEASON, END, intervals=False)
    kept = [entry for sent in fold.ledger.deliveries["elements"]["surveyor"].values() for entry in sent]
    assert len(kept) == 24 and not any(entry.record.rows for entry in kept)
    assert set(reads.values()) == {1}

    events = next(r for r in of_type(small(), "events") if any(e.kind == "goal" for e in r.events))
    goal = next(e for e in events.events if e.kind == "goal")
    earlier = replace(goal, second=(goal.second + 30) % 60)
    correction = Events(received_at=events.received_at + SECOND, match_id=events.match_id, events=[earlier])
    fold.add(entry_of(correction, ""))
    fold.season(SEASON).element_row("surveyor", fold.as_of, 1, 0)
    assert [key for key, times in reads.items() if times > 1] == [("surveyor", events.match_id)]
    assert as_json(fold) == as_json(fold_of([*small(), correction], as_of=fold.as_of))


def test_a_different_record_read_back_stops_the_fold():
    delivery, _ = first_delivery()
    fold = fold_of(replaced(small(), delivery))
    fold.add(entry_of(delivery, "")._replace(reread=lambda: with_rows(delivery, set_to("value", 0))))
    with pytest.raises(RuntimeError, match="not the delivery that was folded"):
        fold.board(SEASON, END)


def test_before_any_split_a_row_has_nulls_and_the_map_is_already_there():
    _, due_at = first_delivery()
    week = Week.holding(to_micros(due_at))
    board = fold_of(small(), as_of=week.as_of).board(SEASON, week)
    row = board.element[0]
    assert (row.split, row.skill, row.audited.skill, row.rank, row.verdict) == (
        None,
        None,
        None,
        None,
        "too_early",
    )
    assert board.disagreement[0].matched > 0


def test_with_under_30_matches_on_a_side_there_is_no_interval():
    row = row_of(small(), replicates=40)
    assert row.skill is not None and (row.interval, row.audited.interval, row.verdict) == (
        None,
        None,
        "too_early",
    )


def test_with_no_actions_a_row_is_unaudited_and_unranked():
    (row,) = fold_of([r for r in medium() if r.type != "actions"]).board(SEASON, END).element
    assert (row.audited, row.rank, row.verdict) == (None, None, "unaudited")
    assert row.interval[0] < row.skill < row.interval[1]


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({}, None),
        ({"require_full_coverage": True}, "missed_matches"),
        ({"rank_elements": False}, "board_does_not_rank"),
    ],
)
def test_settings_say_who_is_ranked(setting, reason):
    records = replaced(small(), first_delivery()[0])
    board = fold_of(records, Settings(**setting)).board(SEASON, END, intervals=False)
    row = next(row for row in board.element if row.participant == "surveyor")
    assert (row.unranked, row.rank is None) == (reason, reason is not None)


def test_one_value_for_everything_ties_every_pair_even_at_the_limit():
    records = [with_rows(r, set_to("value", 10**13 - 1)) if r.type == "elements" else r for r in small()]
    counts = row_of(records).counts.participant
    assert counts.tied_signal == counts.pairs > 0
