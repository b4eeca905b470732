import json

import pytest

from gv_stream.feeds.vendors.timeline import timeline
from tests.conftest import run_gv
from tests.feeds import made_up


def test_import_reports_and_match_explains(tmp_path):
    goal = made_up.wyscout_event("2H", 1500, 109, (10, 100), [101])
    match = made_up.wyscout_match(score=(1, 0), swaps=[(46, 102, 112), (50, 103, 0)], reds={204: 30})
    made_up.write_wyscout(tmp_path, [goal, *made_up.wyscout_ends()], [match])
    made_up.write_json(tmp_path / "teams.json", [{"wyId": 1, "name": "[red]\x1b[2JTeam 1"}])
    out = tmp_path / "out.jsonl"

    done = run_gv("import", "wyscout", tmp_path, "--out", out, "--season", "Spring", "--deadline-hours", 24)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Segments resolved: 1 of 3" in done.stdout
    assert "7  [red]\\x1b[2JTeam 1 v 2: segment 2: 10 home players count where 11 should" in done.stdout

    shown = run_gv("match", 7, out).stdout
    assert "\x1b" not in shown
    assert "Test League Spring, kick-off 2020-02-01T15:00:00Z, due 2020-02-02T15:00:00Z" in shown
    assert shown.index("70:00  -- cut") < shown.index("70:00  GOAL")
    assert "|....................|..........|G.........|" in shown
    assert "|                    |==========|==========|  45:00  94:00  - 2 3   MF P112 (112)" in shown
    assert "0:00  29:00  1 - -   MF P204 (204), sent off" in shown


def test_the_report_can_be_json(tmp_path):
    made_up.write_statsbomb(tmp_path, [], score=(1, 0))
    report = json.loads(run_gv("import", "statsbomb", tmp_path, "--out", tmp_path / "out", "--json").stdout)
    assert (report["matches"], report["findings"][0]["kind"]) == (1, "unsound")


def test_an_unfinished_match_shows_what_is_known_of_it(tmp_path):
    facts = made_up.wyscout(tmp_path, status="Suspended", swaps=[(20, 102, 112)]).facts
    shown = "\n".join(timeline(facts))
    assert "Unfinished: period 2 has no end." in shown and "P112 (112) on for P102 (102)" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("import whoscored . --out out", "use one of wyscout, statsbomb"),
        ("import opta nowhere --out out", "there is no such folder"),
        ("import opta . --out nowhere/out", "cannot be written"),
        ("import opta . --out out --time-zone Moon", "is not a time zone"),
        ("import opta . --out out --deadline-hours 1", "greater than or equal to 3"),
        ("match 7 empty", "no record speaks of match '7'"),
    ],
)
def test_a_mistake_gets_its_cause_and_no_traceback(tmp_path, arguments, cause):
    (tmp_path / "empty").touch()
    done = run_gv(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr and "Traceback" not in done.stderr
