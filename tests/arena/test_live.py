"""The scorers and the views, stepped by hand."""

import json
import uuid
from datetime import UTC, datetime

import pytest
from prometheus_client import CollectorRegistry

import gv_stream
from gv_stream.arena.closer import close_weeks
from gv_stream.arena.live.barrier import PATIENCE
from gv_stream.arena.live.board import LiveBoards
from gv_stream.arena.live.elements import ElementsScorer
from gv_stream.arena.live.metrics import StageMetrics
from gv_stream.arena.live.ratings import RatingsScorer
from gv_stream.arena.live.scorer import Surroundings
from gv_stream.arena.live.view import Fenced, Table
from gv_stream.arena.log import MATCHES, Draft, partitions_of
from gv_stream.records.live import Marker
from gv_stream.records.parse import dump_record
from gv_stream.records.times import DAY, Week, to_micros
from gv_stream.views.memory import MemoryView
from gv_stream.views.redis import RedisView
from tests.arena.helpers import QUICK, Bench, small_season

SATURDAY_NIGHT = datetime(2021, 10, 16, 23, tzinfo=UTC)


@pytest.fixture(params=["memory", "redis"])
def view(request):
    if request.param == "memory":
        return MemoryView()
    return RedisView(request.getfixturevalue("redis").address, uuid.uuid4().hex)


class Live:
    def __init__(self, bench, view):
        around = Surroundings(bench.log, view, lambda: bench.now, 0)
        self.bench, self.boards = bench, LiveBoards(view, bench.log.partitions)
        self.ratings, self.elements = (
            k(around, partitions_of(bench.log, k.TOPIC)) for k in (RatingsScorer, ElementsScorer)
        )

    def settled(self):
        for scorer in self.ratings, self.elements:
            scorer.step(0)
            while scorer.unfinished:
                scorer.step(0)
        return self.boards.board(None, self.bench.now)


def until(moment, records):
    return [record for record in records if record.received_at <= moment]


def test_a_writer_that_was_replaced_cannot_overwrite_its_successor(view):
    old, new = Table(view, "t"), Table(view, "t")
    old.put("only the old", b"1")
    old.flush(1)
    new.put("row", b"new")
    new.flush(2)
    old.put("row", b"old")
    with pytest.raises(Fenced):
        old.flush(1)
    assert view.read("t") == {"row": b"new"}


def test_a_tables_token_changes_only_with_its_content(view):
    table, tokens = Table(view, "t"), []
    for cell in b"1", b"1", None:
        table.put("row", cell)
        table.flush(1)
        tokens += view.tokens(["t"])
    assert tokens[0] == tokens[1] != tokens[2]
    assert view.read_fields("t", ["row"]) == [None]


def test_the_live_board_equals_a_count_from_scratch_as_the_season_goes(tmp_path, view):
    bench, records = Bench(tmp_path), small_season(actions=True)
    live, played = Live(bench, view), 0
    for label in "2021-W33", "2021-W40", "2021-W44":
        week = Week.parse(label)
        due = [record for record in records if to_micros(record.received_at) < week.as_of]
        for start in range(played, len(due), 150):
            bench.play(due[start : start + 150])
            live.ratings.step(0)
        played, bench.now = len(due), week.as_of - 1
        board, expected = live.settled(), gv_stream.rehearse(records, week=label, settings=QUICK)
        for part in "player", "coach", "element":
            assert [row.model_copy(update={"imported": True}) for row in getattr(board, part)] == getattr(
                expected, part
            )
        assert (board.disagreement, board.matches) == (expected.disagreement, expected.matches)
        assert (board.updating, board.stalled) == ([], False)


def test_a_deadline_that_passes_with_no_new_record_turns_pending_into_counted_or_missed(tmp_path):
    bench, records = Bench(tmp_path), until(SATURDAY_NIGHT, small_season())
    bench.play(records)
    bench.now = to_micros(SATURDAY_NIGHT)
    live = Live(bench, MemoryView())
    before = next(row for row in live.settled().player if row.participant == "oracle")
    bench.now += 5 * DAY
    after = next(row for row in live.settled().player if row.participant == "oracle")
    assert before.coverage.pending > 0 == after.coverage.pending
    assert after.coverage.counted + after.coverage.missed == before.coverage.counted + before.coverage.pending
    assert after.coverage.missed > 0
    assert after.counts == before.counts


def test_counts_move_at_once_and_say_that_their_intervals_are_behind(tmp_path):
    bench, records = Bench(tmp_path), small_season()
    whistle = max(i for i, record in enumerate(records) if record.type == "events")
    bench.play(records[:whistle])
    live = Live(bench, MemoryView())
    before = {row.participant: row for row in live.settled().player}
    bench.play(records[whistle : whistle + 1])
    live.ratings.step(0)
    board = live.boards.board(None, bench.now)
    assert len(board.updating) == len(before) - 1  # a step draws one participant's intervals
    for row in (row for row in board.player if row.participant in board.updating):
        assert (row.segments, row.interval) == (
            before[row.participant].segments + 3,
            before[row.participant].interval,
        )
    assert live.settled().updating == []


def test_the_coach_column_is_counted_from_the_windows_in_the_view(tmp_path):
    class Emptying(MemoryView):
        def read_fields(self, name, fields):
            return [b"" for _ in fields]

    bench = Bench(tmp_path)
    bench.play(small_season())
    rows = [Live(bench, view).settled().coach[0].rows for view in (MemoryView(), Emptying())]
    assert rows[0] > 0 == rows[1]


@pytest.mark.parametrize("sound", [True, False])
def test_live_counts_that_differ_from_the_closers_raise_an_alarm(tmp_path, sound):
    bench, view = Bench(tmp_path), MemoryView()
    bench.play(until(SATURDAY_NIGHT, small_season()))
    live = Live(bench, view)
    live.settled()
    live.ratings.fold.season("2021/22").raters["dice"].player._tally.counts[0, 0, 1] += not sound
    close_weeks(bench.operator, Week.parse("2021-W34"), bench.now, 0)
    bench.log.append([Draft(MATCHES, b"", b"garbage")])
    struck_out = small_season()[0].model_copy(update={"annulled": True})
    bench.operator.load([struck_out])  # behind the markers, so in neither count
    live.settled()

    (report,) = map(json.loads, view.read("reports:ratings-0").values())
    assert report["differing"] == ([] if sound else ["dice"])
    metrics = CollectorRegistry()
    metrics.register(StageMetrics(lambda: [live.ratings, live.elements], lambda: bench.now + 7_000_000))
    assert metrics.get_sample_value("gv_count_alarms_total") == (not sound)
    assert metrics.get_sample_value("gv_refusals_total", {"topic": "matches", "code": "malformed"}) == 1
    assert metrics.get_sample_value("gv_lag_records", {"topic": "matches", "partition": "0"}) == 0
    assert metrics.get_sample_value("gv_seconds_since_last_close") == 7


def test_a_closer_that_died_between_markers_holds_the_board_up_only_briefly(tmp_path):
    bench = Bench(tmp_path)
    bench.play(small_season())
    live = Live(bench, MemoryView())
    matches = live.settled().matches
    bench.log.append([Draft(MATCHES, b"", dump_record(Marker(close_id="dead", week="2021-W40")))])
    bench.operator.load([small_season()[0].model_copy(update={"annulled": True})])
    assert live.settled().matches == matches
    bench.now += PATIENCE
    assert live.settled().matches == matches - 1
