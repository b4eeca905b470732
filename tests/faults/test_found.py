"""Faults that the simulator, the fuzzer or a close reading found, each in its smallest form."""

import json
from datetime import UTC, datetime

import pytest

from gv_stream.arena.audit import audit
from gv_stream.arena.closer import week_due
from gv_stream.arena.envelope import draft_of
from gv_stream.arena.intake import default_deadlines
from gv_stream.arena.live.board import LiveBoards
from gv_stream.arena.live.derived import read_derived
from gv_stream.arena.live.occupancy import Occupancy
from gv_stream.arena.live.ratings import RatingsScorer
from gv_stream.arena.live.scorer import Surroundings
from gv_stream.arena.live.view import Table
from gv_stream.arena.log import MATCHES, RATINGS, SEGMENTS, Draft, partitions_of
from gv_stream.arena.snapshots import Snapshot
from gv_stream.football.ledger import Ledger
from gv_stream.log.export import own_deliveries, write_export
from gv_stream.log.exported import ExportedLog
from gv_stream.records.live import Checkpoint, SettingsChange
from gv_stream.records.problems import InputError, Unavailable
from gv_stream.records.settings import Settings
from gv_stream.records.times import SECOND, Week
from gv_stream.views.memory import MemoryView
from tests.arena.helpers import small_season, unstamped
from tests.fuzz.logs import Arena

SEASON = small_season()
FIXTURES = [record for record in SEASON if record.type == "fixture"]


def occupancy(arena):
    return Occupancy(arena.log, partitions_of(arena.log, MATCHES), 0, arena.world.now)


def scorer(arena, view):
    around = Surroundings(arena.log, view, lambda: arena.world.now, 0)
    return RatingsScorer(around, partitions_of(arena.log, RATINGS))


def settle(*stages):
    for stage in stages:
        stage.step(0)
        while getattr(stage, "unfinished", None):
            stage.step(0)


def restate(arena, fixtures, **changes):
    arena.world.now += SECOND
    arena.log.append([draft_of(unstamped(f).model_copy(update=changes), None) for f in fixtures])


def change_settings(arena, **settings):
    week = Week.holding(arena.world.now).label
    arena.operator.announce(SettingsChange(from_week=week, settings=Settings(replicates=3, **settings)))


def test_a_version_that_only_a_replaced_worker_saw_does_not_stand():
    arena = Arena(SEASON)
    replaced, successor = occupancy(arena), occupancy(arena)
    restate(arena, FIXTURES[:1])
    settle(successor)
    restate(arena, FIXTURES[:1], annulled=True)
    settle(replaced)
    restate(arena, FIXTURES[:1])
    settle(successor)
    versions = [read_derived(m) for p in partitions_of(arena.log, SEGMENTS) for m in arena.log.messages[p]]
    ours = [closed for closed in versions if closed.fixture.match_id == FIXTURES[0].match_id]
    assert [closed.match is not None for closed in ours] == [True, False, True]


@pytest.mark.parametrize("restarted", [False, True])
def test_settings_that_begin_with_the_new_week_raise_no_alarm(restarted):
    arena, view = Arena(SEASON), MemoryView()
    change_settings(arena, min_rated_players=11, minutes_bands=2)
    stages = occupancy(arena), scorer(arena, view)
    if not restarted:
        settle(*stages)
    arena.close()
    settle(*stages, *stages)  # a report is flushed in the step after it is made
    assert [json.loads(report)["differing"] for report in view.read("reports:ratings-0").values()] == [[]]


def test_a_club_struck_out_as_the_settings_change_leaves_the_coach_column():
    arena, view = Arena(SEASON), MemoryView()
    settle(*(stages := (occupancy(arena), scorer(arena, view))))
    restate(arena, [fixture for fixture in FIXTURES if fixture.competition == "League 1"], annulled=True)
    change_settings(arena, minutes_bands=2)
    settle(*stages)
    assert LiveBoards(view, arena.log.partitions).board(None, arena.world.now).coach == arena.score().coach


def test_windows_that_a_replaced_worker_put_in_an_emptied_view_are_not_counted():
    table, replaced = Table(MemoryView(), "windows"), Table(MemoryView(), "windows")
    for writer, cell, generation in (table, b"new", 2), (replaced, b"old", 1):
        writer.put("club", cell)
        writer.flush(generation)
    assert table.read_back(["club"]) == [b"new"]
    table.view = replaced.view
    with pytest.raises(Unavailable):
        table.read_back(["club"])


def test_a_checkpoint_of_a_week_to_come_does_not_stop_the_schedule():
    arena = Arena(SEASON[:200])
    week = week_due(arena.operator, arena.world.now, 0)
    arena.operator.announce(Checkpoint(close_id="slip", week="2199-W01", counts={}))
    arena.world.now = week.next.as_of
    assert week_due(arena.operator, arena.world.now, 0) == week.next


def test_a_repeated_fixture_does_not_hide_the_season_that_its_match_has_moved_to():
    arena = Arena(SEASON[:400])
    arena.operator.load([FIXTURES[0].model_copy(update={"season": "moved"}), FIXTURES[0]])
    assert "moved" in {snapshot.season for snapshot in arena.close()}


def test_a_kick_off_at_the_end_of_the_calendar_is_refused_by_name():
    fixture = FIXTURES[0].model_copy(update={"kickoff": datetime(2199, 12, 31, tzinfo=UTC)})
    with pytest.raises(InputError, match="too far ahead to have a deadline"):
        list(default_deadlines([fixture], Ledger(), 96))


def test_a_stray_record_under_a_providers_name_does_not_stop_it_verifying_its_rows(tmp_path):
    arena = Arena(SEASON[:400])
    arena.log.append([Draft(RATINGS, b"dice", b"stray", (), number) for number in (0, 1)])
    write_export(arena.log, arena.close(), tmp_path / "public", public=True)
    (own := tmp_path / "own.jsonl").write_text("".join(own_deliveries(arena.log, "dice")))
    exported = ExportedLog(tmp_path / "public", [own])
    assert audit(exported, exported.snapshots).recomputed == {"dice"}


@pytest.mark.parametrize(
    "damage",
    [
        {"number": 1},
        {"offset": 2**63},
        {"appended_at": float("inf")},
        {"headers": [[{}, ""]], "value": ""},
        None,
    ],
)
def test_a_damaged_export_is_refused(tmp_path, damage):
    arena = Arena(SEASON[:400])
    write_export(arena.log, arena.close(), tmp_path, public=False)
    first, *others = (path := tmp_path / "control-0.jsonl").read_text().splitlines()
    path.unlink()
    if damage:
        path.write_text("\n".join([json.dumps(json.loads(first) | damage), *others]))
    with pytest.raises(InputError):
        exported = ExportedLog(tmp_path)
        audit(exported, exported.snapshots)


def test_a_damaged_snapshot_names_the_field():
    snapshot = Arena(SEASON[:400]).close()[0]
    with pytest.raises(InputError, match="matches is missing or malformed"):
        _ = Snapshot.parse(json.dumps(snapshot.document | {"matches": None}).encode()).board
