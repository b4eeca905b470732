import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

import gv_stream
from gv_stream.arena.audit import audit
from gv_stream.arena.closer import close_weeks, week_due
from gv_stream.arena.intake import Operator
from gv_stream.arena.live.schedule import close_if_due
from gv_stream.arena.log import CONTROL, SNAPSHOTS, Draft
from gv_stream.arena.reader import football_in
from gv_stream.arena.replay import replay
from gv_stream.arena.snapshots import Shelf
from gv_stream.records.live import ImportState, SettingsChange
from gv_stream.records.models import Deadline
from gv_stream.records.settings import Settings
from gv_stream.records.signing import Signer
from gv_stream.records.times import HOUR, SECOND, Week, to_micros
from tests.arena.helpers import QUICK, Bench, figures, small_season, unstamped

GRACE = 60 * SECOND
MIDDLE, END = Week.parse("2021-W38"), Week.parse("2021-W50")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path, datetime(2023, 1, 4, tzinfo=UTC))


def close(bench, week):
    return close_weeks(bench.operator, week, bench.now, GRACE)


def rehearsed(records, week, **options):
    board = gv_stream.rehearse(records, week=week.label, settings=QUICK, **options)
    return board.model_dump(mode="json", exclude={"head_to_head"}) | {"format": 2, "protocol": 1}


def assert_all_replay(bench):
    stored = Shelf(bench.log).in_order
    assert audit(bench.log, stored).weeks == len(stored)
    for snapshot in stored[:: len(stored) // 3]:
        assert list(replay(bench.log, [snapshot])) == [snapshot]


class Meddling:
    """A log on which something else happens just before a chosen append."""

    def __init__(self, log, when, then):
        self._log, self._when, self._then = log, when, then

    def __getattr__(self, name):
        return getattr(self._log, name)

    def append(self, drafts):
        if self._then and drafts and self._when(drafts[0]):
            self._then, then = None, self._then
            then()
        return self._log.append(drafts)


def test_a_chain_runs_from_the_first_finished_match_to_the_last_deadline_and_equals_rehearsal(bench):
    records = small_season(actions=True)
    bench.operator.load(records)
    chain = close(bench, END)
    last_deadline = max(to_micros(record.due_at) for record in records if record.type == "deadline")
    assert (chain[0].week.label, chain[-1].week) == ("2021-W32", Week.holding(last_deadline))
    assert [snapshot.previous for snapshot in chain] == [None, *(snapshot.hash for snapshot in chain[:-1])]
    assert chain[-1].document["element"]
    for snapshot in chain[0], chain[5], chain[-1]:
        assert figures(snapshot.document) == rehearsed(records, snapshot.week)
        assert (
            snapshot.content == json.dumps(snapshot.document, sort_keys=True, separators=(",", ":")).encode()
        )
    assert close(bench, END) == []


def test_a_closed_week_stays_as_it_was_after_back_dated_imports_and_new_settings(bench):
    early = [record for record in small_season() if getattr(record, "participant", "") != "scout"]
    bench.operator.load(early)
    frozen = close(bench, MIDDLE)
    struck_out = early[0].model_copy(update={"annulled": True})
    bench.operator.load([*small_season(), struck_out])
    changed = Settings(replicates=30, min_rated_players=11)
    bench.operator.announce(SettingsChange(from_week="2021-W01", settings=changed))
    following = close(bench, END)[0]

    assert Shelf(bench.log).chains["2021/22"][: len(frozen)] == frozen
    assert figures(frozen[-1].document) == rehearsed(early, MIDDLE)
    assert (following.board.settings, len(following.board.player)) == (
        changed,
        len(frozen[-1].board.player) + 1,
    )
    assert_all_replay(bench)


def test_each_season_has_a_chain_of_its_own_even_if_imported_later(bench):
    older = [
        record.model_copy(
            update={"match_id": f"old-{record.match_id}"}
            if hasattr(record, "match_id")
            else {"match_ids": [f"old-{record.match_ids[0]}"]}
        )
        for record in small_season(start=datetime(2020, 8, 15, tzinfo=UTC))
    ]
    for records in small_season(), older:
        bench.operator.load(records)
        chain = close(bench, END)
        assert chain[0].previous is None
        assert figures(chain[-1].document) == rehearsed(records, chain[-1].week)
    assert Shelf(bench.log).find(Week.parse("2020-W40")).season == "2020/21"
    assert_all_replay(bench)


def test_an_audit_names_a_week_that_was_skipped_by_a_relinked_chain(bench):
    bench.operator.load(small_season(rounds=4))
    first, _, third, *_ = close(bench, END)
    with pytest.raises(gv_stream.InputError, match="it follows 2021-W32, so it should be 2021-W33"):
        audit(bench.log, [first, replace(third, previous=first.hash)])


def test_one_matchs_football_is_read_without_the_others(bench):
    bench.operator.load(small_season(rounds=4))
    whole, one = football_in(bench.log).facts["m2"], football_in(bench.log, only=["m2", "\udcff"])
    assert one.fixtures() == [whole.fixture.value]
    assert (one.facts["m2"].events(), one.facts["m2"].due_at) == (whole.events(), whole.due_at)


def test_closing_is_refused_before_the_weeks_end_and_grace_by_either_clock(bench):
    week = Week.holding(bench.now)
    with pytest.raises(gv_stream.InputError, match="cannot close before"):
        close_weeks(bench.operator, week, week.as_of + GRACE - 1, GRACE)
    with pytest.raises(gv_stream.InputError, match="by the log's clock"):
        close_weeks(bench.operator, week, week.as_of + GRACE, GRACE)


def test_closing_is_refused_during_an_import_until_it_ends_or_is_abandoned(bench):
    bench.operator.load(small_season())
    bench.operator.announce(ImportState(import_id="cut short", state="begun"))
    with pytest.raises(gv_stream.InputError, match="during an import"):
        close(bench, END)
    assert bench.operator.abandon_imports() == 1
    assert close(bench, END)


def test_a_whole_import_between_two_markers_is_noticed(bench):
    signer = bench.operator.signer()
    log = Meddling(
        bench.log, lambda draft: draft.topic == CONTROL, lambda: bench.operator.load(small_season())
    )
    with pytest.raises(gv_stream.InputError, match="during an import"):
        close_weeks(Operator(log, signer), END, bench.now, GRACE)
    assert not Shelf(bench.log).in_order


def test_a_closer_that_is_overtaken_follows_the_winner(bench):
    bench.operator.load(small_season())
    log = Meddling(bench.log, lambda draft: draft.topic == SNAPSHOTS, lambda: close(bench, MIDDLE))
    published = close_weeks(Operator(log, Signer()), END, bench.now, GRACE)
    shelf = Shelf(bench.log)
    assert published == [snapshot for snapshot in shelf.in_order if snapshot.week > MIDDLE] != []
    assert [refusal.code for refusal in shelf.refusals] == ["not_in_chain"]
    assert_all_replay(bench)


def test_garbage_among_the_snapshots_does_not_break_the_chain(bench):
    bench.operator.load(small_season())
    first = close(bench, MIDDLE)
    bench.log.append([Draft(SNAPSHOTS, b"", value) for value in (b"\x00", b"{}", first[0].content)])
    assert first + close(bench, END) == Shelf(bench.log).in_order
    assert [refusal.code for refusal in Shelf(bench.log).refusals] == [
        "malformed",
        "malformed",
        "not_in_chain",
    ]


def test_the_schedule_closes_each_week_once_and_leaves_out_what_came_in_the_grace(tmp_path):
    bench, records = Bench(tmp_path), small_season(rounds=4)
    week = Week.parse("2021-W33")
    assert week_due(bench.operator, bench.now + GRACE, GRACE) is None
    just_after = datetime(2021, 8, 23, 0, 0, 30, tzinfo=UTC)
    bench.play([record for record in records if record.received_at < just_after])
    bench.play([records[0].model_copy(update={"annulled": True, "received_at": just_after})])

    bench.now = week.as_of + GRACE
    assert (
        week_due(bench.operator, bench.now - 1, GRACE).next
        == week_due(bench.operator, bench.now, GRACE)
        == week
    )
    close_if_due(bench.operator, bench.now, GRACE)
    assert week_due(bench.operator, bench.now + HOUR, GRACE) is None
    board = Shelf(bench.log).find(week).board
    assert board.matches == 12
    assert not any(row.imported for row in board.player)


def test_a_default_deadline_replaces_the_operators_only_if_the_kick_off_moved(bench):
    fixture = unstamped(small_season()[0])
    moved = fixture.model_copy(update={"kickoff": fixture.kickoff + timedelta(days=1)})
    own = Deadline(match_ids=[fixture.match_id], due_at=fixture.kickoff + timedelta(hours=50))
    hours = []
    for records in [fixture], [own], [fixture], [moved], [fixture, own]:
        bench.wait()
        bench.operator.send(records, football_in(bench.log), 96)
        hours.append(
            (football_in(bench.log).facts[fixture.match_id].due_at - to_micros(fixture.kickoff)) // HOUR
        )
    assert hours == [96, 50, 50, 120, 50]
