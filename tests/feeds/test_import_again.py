import json
from datetime import timedelta

import pytest

from gv_stream.records.problems import InputError
from gv_stream.records.times import HOUR, to_micros
from tests.feeds.made_up import imported, write_wyscout, wyscout, wyscout_ends, wyscout_event, wyscout_match

GOAL = wyscout_event("1H", 60, 109, (10, 100), [101])


def lines(folder):
    return [json.loads(line) for line in (folder / "records.jsonl").read_text().splitlines()]


def append(folder, record):
    with (folder / "records.jsonl").open("a") as file:
        file.write(json.dumps({"received_at": "2020-02-03T00:00:00Z", **record}))  # with no line end


def test_the_same_files_add_nothing(tmp_path):
    wyscout(tmp_path, GOAL, score=(1, 0))
    before = lines(tmp_path)
    assert "0 new, 0 corrected, 1 unchanged" in wyscout(tmp_path, GOAL, score=(1, 0)).said
    assert lines(tmp_path) == before


def test_a_corrected_minute_adds_one_event_under_its_old_id(tmp_path):
    wyscout(tmp_path, swaps=[(60, 102, 112), (70, 103, 113)])
    before = lines(tmp_path)
    got = wyscout(tmp_path, swaps=[(62, 102, 112), (70, 103, 113)])
    *kept, added = lines(tmp_path)
    assert kept == before
    assert [event["minute"] for event in added["events"]] == [61]
    assert [swap[1] for swap in got.told("substitution")] == [61, 69]


def test_an_event_that_is_gone_is_voided_and_can_come_back_and_go_again(tmp_path):
    for _ in range(2):
        assert wyscout(tmp_path, GOAL, score=(1, 0)).told("goal") == [(1, 1, 0, "1")]
        got = wyscout(tmp_path)
        assert (got.told("goal"), got.match.score, got.actions_of(109)) == ([], (0, 0), [])


def test_a_correction_stays_in_the_week_of_what_it_corrects(tmp_path):
    wyscout(tmp_path, GOAL, score=(1, 0))
    wyscout(tmp_path)
    assert lines(tmp_path)[-1]["received_at"] == "2020-02-01T17:00:01Z"


def test_a_kick_off_moved_earlier_wins_and_moves_the_deadline(tmp_path):
    first = wyscout(tmp_path).facts.fixture.value.kickoff
    facts = wyscout(tmp_path, dateutc="2020-01-01 15:00:00").facts
    assert facts.fixture.value.kickoff == first - timedelta(days=31)
    assert facts.due_at == to_micros(facts.fixture.value.kickoff) + 96 * HOUR


def test_an_operators_own_deadline_and_events_stand(tmp_path):
    wyscout(tmp_path)
    append(tmp_path, {"type": "deadline", "match_ids": ["7"], "due_at": "2020-02-02T15:00:00Z"})
    wyscout(tmp_path, score=(1, 0))
    goal = {"id": "by-hand", "kind": "goal", "period": 1, "minute": 3, "second": 0, "team_id": "1"}
    append(tmp_path, {"type": "events", "match_id": "7", "events": [goal]})
    got = wyscout(tmp_path, score=(1, 0))
    assert (got.report.resolved, got.told("goal")) == (3, [(1, 3, 0, "1")])
    assert got.facts.due_at == to_micros(got.facts.fixture.value.kickoff) + 24 * HOUR


def test_a_match_that_has_left_the_folder_is_kept(tmp_path):
    wyscout(tmp_path)
    write_wyscout(tmp_path, wyscout_ends(8), [wyscout_match(8)])
    got = imported("wyscout", tmp_path)
    assert got.report.new == 1
    assert got.match.score == (0, 0)


def test_a_file_that_holds_no_records_is_left_as_it_is(tmp_path):
    (tmp_path / "records.jsonl").write_text("my notes\n")
    with pytest.raises(InputError, match=r"records\.jsonl:1"):
        wyscout(tmp_path)
    assert (tmp_path / "records.jsonl").read_text() == "my notes\n"
