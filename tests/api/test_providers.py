import csv
import io
import json
import signal
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest
from icalendar import Calendar

from gv_stream import InputError
from gv_stream.web.csv_text import to_csv
from tests.api.helpers import PLAYERS, elements_csv, football, hours, lines, ratings, serving
from tests.conftest import new_arena, run_gv


def test_status_names_each_matchs_state(server):
    provider = server.provider()
    states = {
        "upcoming": server.match(hours_ago=-5, finished=False),
        "owed": server.match(),
        "missed": server.match(hours_ago=100),
        "unfinished": server.match(hours_ago=100, finished=False),
        "annulled": server.match(),
        "no_deadline": server.match(),
    }
    annulled = football(states["annulled"], hours(-10))[0] | {"annulled": True}
    too_soon = {"type": "deadline", "match_ids": [states["no_deadline"]], "due_at": hours(-9)}
    server.operator.post_lines("records", annulled, too_soon).raise_for_status()
    assert [provider.line(match_id)["state"] for match_id in states.values()] == list(states)
    assert provider.post("ratings", ratings(states["no_deadline"])).json()["verdict"] == "no_deadline"


def test_an_open_match_of_another_season_is_owed_too(embedded):
    embedded.match(hours_ago=4)
    other = embedded.match(hours_ago=50, season="cup")
    owed = embedded.client(embedded.provider()).status().owed()
    assert other in [line.match.match_id for line in owed]
    assert [line.due_at for line in owed] == sorted(line.due_at for line in owed)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_the_client_takes_frames_and_their_order_of_rows_does_not_matter(server, frame):
    client, match_id = server.client(server.provider()), server.match()
    table = {"match_id": [match_id, match_id, "nowhere"], "player_id": PLAYERS[:3], "Score": [6.1, 7.0, 5.0]}
    first = client.submit(frame(table), columns={"rating": "Score"})
    again = client.submit(
        frame({name: cells[::-1] for name, cells in table.items()}), columns={"rating": "Score"}
    )
    assert (again.receipts, again.repeats) == (first.receipts, 1)
    assert "'nowhere' has no fixture" in first.warnings[0]
    elements = client.submit(frame(pl.read_csv(elements_csv(match_id).encode()).to_dict(as_series=False)))
    assert client.receipt(elements.receipts[0].id) == elements.receipts[0]
    assert (elements.receipts[0].type, elements.receipts[0].verdict) == ("elements", "on_time")


@pytest.mark.parametrize("rows", ["{m},h1,high\n{m},h2,20000\n", "{m},x1,6\n{m},x2,7\n"])
def test_the_client_and_the_server_refuse_a_table_in_the_same_words(embedded, tmp_path, monkeypatch, rows):
    provider = embedded.provider()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "upload").write_text(text := "match_id,player_id,rating\n" + rows.format(m=embedded.match()))
    with pytest.raises(InputError) as refused:
        embedded.client(provider).validate("upload")
    assert provider.post("ratings/file", text).json()["message"] == str(refused.value)


def test_a_newcomer_fills_in_the_template_and_submits_it(embedded, tmp_path):
    provider, match_id, table = embedded.provider(), embedded.match(home="=1+1"), tmp_path / "mine.csv"
    embedded.gv(provider, "template", "--out", table).check_returncode()
    rows = pl.read_csv(table, infer_schema=False).filter(match_id=match_id)
    assert (rows["player_id"].to_list(), rows["team"][0]) == (PLAYERS, "'=1+1")
    assert "rating is empty" in embedded.gv(provider, "validate", table).stderr
    rows.with_columns(rating=6.5).write_csv(table)
    submitted = embedded.gv(provider, "submit", table, "--receipts", tmp_path / "kept")
    assert (submitted.returncode, "1 on time" in submitted.stdout) == (0, True)
    assert json.loads((tmp_path / "kept").read_text())["match_id"] == match_id
    assert (
        "Ratings: 1 delivered\nNothing is owed now."
        in embedded.gv(provider, "status", "--season", "now").stdout
    )


def test_the_template_keeps_to_a_competition_that_was_entered_though_its_matches_are_past(embedded):
    provider, past, elsewhere = embedded.provider(), embedded.match(hours_ago=100), embedded.match()
    assert elsewhere in provider.get("me/template").text
    provider.post("ratings", ratings(past)).raise_for_status()
    assert elsewhere not in provider.get("me/template").text
    assert elsewhere in provider.get("me/template", everywhere=True).text


def test_submit_maps_ids_and_says_when_a_match_is_late(embedded, tmp_path):
    provider, match_id = embedded.provider(), embedded.match(hours_ago=100)
    (table := tmp_path / "mine.csv").write_text("game;player_id;rating\n77;h1;6,5\n")
    (ids := tmp_path / "ids.csv").write_text(f"kind,own_id,arena_id\nmatch,77,{match_id}\n")
    submitted = embedded.gv(provider, "submit", table, "--column", "match_id=game", "--ids", ids)
    assert (submitted.returncode, "1 late" in submitted.stdout) == (3, True)
    assert "after the deadline" in embedded.gv(provider, "status", "--season", "now").stdout


def test_a_table_is_validated_with_no_arena(tmp_path):
    (records := tmp_path / "r.jsonl").write_text(
        lines(*(record | {"received_at": hours(-1)} for record in football("m", hours(-9))))
    )
    (table := tmp_path / "e.csv").write_text(elements_csv("m").replace(",h,", ",x,"))
    assert "ids were not checked" in run_gv("validate", table).stderr
    assert "team 'x' is not in this row's match" in run_gv("validate", table, "--records", records).stderr


def test_the_client_and_the_shelf_load_no_compiler():
    modules = "gv_stream.cli.app, gv_stream.client.client, gv_stream.arena.snapshots"
    subprocess.check_call([sys.executable, "-c", f"import sys, {modules}; sys.exit('numba' in sys.modules)"])


def test_names_stay_text_in_the_calendar(embedded):
    match_id = embedded.match(home="A;B\r\nEND:VEVENT\r\nBEGIN:VEVENT")
    feed = embedded.http.get("/api/v1/deadlines.ics", params={"competition": match_id})
    (event,) = Calendar.from_ical(feed.content).walk("VEVENT")
    (listed,) = embedded.http.get("/api/v1/deadlines", params={"competition": match_id}).json()
    assert "A;B  END:VEVENT" in event["SUMMARY"]
    assert event["DTSTART"].dt.isoformat()[:19] == listed["due_at"][:19]


@pytest.mark.parametrize("cell", ["=1+1", " @SUM(A1)", "-2+3", "\tx"])
def test_a_formula_stays_text_in_csv_and_a_number_stays_a_number(cell):
    assert list(csv.reader(io.StringIO(to_csv(["a", "b"], [[cell, -2]]))))[1] == [f"'{cell}", "-2"]


def test_the_operator_sets_terms_and_is_told_of_a_slip(embedded):
    provider, match_id = embedded.provider(), embedded.match()

    def gv(*arguments):
        return run_gv(*arguments, **embedded.variables)

    assert "is no deadline" in gv("deadline", match_id, "--due-at", hours(-9)).stderr
    assert "now late" in gv("deadline", match_id, "--due-at", hours(-1)).stderr
    assert provider.line(match_id)["state"] == "missed"
    gv("exception", provider.name, match_id, "--until", hours(2), "--reason", "outage").check_returncode()
    assert provider.line(match_id)["state"] == "owed"
    slip = {"participant": "nobody", "match_ids": ["nowhere"], "until": hours(2), "reason": ""}
    problems = embedded.operator.post("exceptions", slip).json()["problems"]
    assert [problem["cause"] for problem in problems] == ["is not a participant", "has no fixture"]


def test_a_feed_with_one_bad_record_writes_nothing(embedded):
    before = embedded.ends()
    answer = embedded.operator.post_lines("records", *football("half", hours(0)), {"type": "fixture"})
    assert (answer.status_code, answer.json()["problems"][0]["place"]) == (422, "line 3")
    assert embedded.ends() == before


def test_a_server_stops_cleanly_with_a_page_listening(tmp_path):
    with serving(new_arena(tmp_path)) as server, server.http.stream("GET", "/api/v1/board/events") as events:
        assert next(events.iter_lines())
        assert "gv_api_log_reachable 1.0" in server.http.get("/metrics").text
        server.process.send_signal(signal.SIGINT)
        assert server.process.communicate(timeout=60)[1] == ""
