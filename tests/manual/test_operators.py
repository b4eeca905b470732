"""The operators' examples."""

import json
import stat

import pytest

from gv_stream import Client
from tests.api.helpers import hours
from tests.conftest import run_gv
from tests.feeds.made_up import write_statsbomb
from tests.manual.examples import example


@pytest.fixture(scope="module")
def keys_listed(served):
    return example("operators.md", "gv participant rotate").run(served.folder)


def test_the_first_arena_replays_and_verifies(tmp_path):
    assert "Verified 9 weeks" in example("operators.md", "gv demo").run(tmp_path)
    assert (tmp_path / "week.json").read_text() == run_gv("snapshot", "2021-W40", cwd=tmp_path).stdout


def test_the_rotated_key_is_private_and_the_only_one_in_use(served, keys_listed):
    key = served.folder / "acme.key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    with Client(served.url, key.read_text().strip()) as client:
        assert client.participant == "acme"
    assert [line.endswith("in use") for line in keys_listed.splitlines() if line.startswith("acme")] == [
        False,
        True,
    ]


def test_a_house_entrant_delivers_what_it_owes(served):
    run_gv("deadline", "m60", "--due-at", hours(24), cwd=served.folder).check_returncode()
    printed = example("operators.md", "gv house enter").run(served.folder, GV_URL=served.url)
    assert "1 on time:\n  match m60" in printed


def test_sent_football_gets_its_deadline_and_its_exception(served, keys_listed):
    example("operators.md", '"type": "fixture"').save(served.folder / "today.jsonl")
    assert '"replicates": 5000' in example("operators.md", "gv send").run(served.folder)
    with Client(served.url, (served.folder / "acme.key").read_text().strip()) as client:
        [line] = [line for line in client.status("2030/31").matches if line.match.match_id == "m2001"]
    assert (str(line.match.due_at.date()), str(line.due_at.date())) == ("2030-08-22", "2030-08-23")


def test_a_vendors_match_is_imported_shown_and_loaded(tmp_path):
    write_statsbomb(tmp_path / "open-data", [])
    printed = example("operators.md", "gv import").run(tmp_path)
    assert "Team 1 0-0 Team 2" in printed
    assert "Loaded 3 records" in printed


def test_publishing_writes_the_site_and_a_full_export(served):
    example("operators.md", "gv site").run(served.folder)
    assert "oracle" in (served.folder / "site/index.html").read_text()
    weeks = sorted((served.folder / "full-export/snapshots").iterdir())
    assert json.loads(weeks[-1].read_text())["week"] == "2021-W40"


def test_a_backup_of_a_running_arena_verifies(served):
    assert "Verified 9 weeks" in example("operators.md", "VACUUM INTO").run(served.folder)
