import json

import numpy as np
import polars as pl
import pytest

from gv_stream.feeds.vendors.importer import import_folder
from gv_stream.feeds.vendors.store import facts_of, read_football
from gv_stream.records.vocabulary import ACTIONS, ZONES
from tests.conftest import run_gv
from tests.feeds.made_up import Imported, read_back


def import_feed(data, vendor, folder):
    report = import_folder(vendor, data / "feeds" / vendor, folder / "out.jsonl")
    assert report.not_read == []
    expected = json.loads((data / "feeds" / f"{vendor}-expected.json").read_text())
    stored = read_football([folder / "out.jsonl"])
    return {key: Imported(report, facts_of(key, entries)) for key, entries in stored.items()}, expected


def assert_events(got, expected):
    fixture = got.facts.fixture.value
    for kind, key, people in (
        ("goal", "goals", ()),
        ("substitution", "substitutions", ("off", "on")),
        ("sending_off", "sendings_off", ("player",)),
        ("withdrawal", "withdrawals", ("player",)),
    ):
        assert got.told(kind) == sorted(
            (
                e["period"],
                e["minute"],
                e["second"],
                getattr(fixture, e["side"]).id,
                *(str(e[p]) for p in people),
            )
            for e in expected.get(key, ())
        )
    assert got.match.unsound is None
    assert len(got.facts.actions.value.table) > 1_000


@pytest.mark.parametrize("vendor", ["opta", "statsperform", "sportec"])
def test_a_real_match_is_what_really_happened(data, tmp_path, vendor):
    matches, expected = import_feed(data, vendor, tmp_path)
    [got] = matches.values()
    fixture = got.facts.fixture.value
    assert_events(got, expected)
    assert got.told("period_end") == [tuple(end.values()) for end in expected["period_ends"]]
    assert (str(fixture.kickoff.date()), fixture.competition) == (expected["date"], expected["competition"])
    assert (list(got.match.score), got.report.findings) == (expected["stated_score"], [])
    for side in ("home", "away"):
        sheet = got.sheet(getattr(fixture, side).id)
        assert getattr(fixture, side).name == expected[side]
        assert sheet.keys() == {*expected["starting_xi"][side], *expected["bench"][side]}
        assert {key for key in sheet if sheet[key]["starting"] and sheet[key]["role"]} == {
            *expected["starting_xi"][side]
        }


def test_statsbombs_matches_are_what_really_happened(data, tmp_path):
    matches, expected = import_feed(data, "statsbomb", tmp_path)
    assert matches.keys() == expected.keys()
    for key, got in matches.items():
        assert_events(got, expected[key])
        assert got.told("period_end") == [(int(n), *end) for n, end in expected[key]["period_ends"].items()]
        assert list(got.match.score) == expected[key]["score"]


@pytest.fixture(scope="module")
def season(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("wyscout") / "season.jsonl"
    return import_folder("wyscout", data / "wyscout", out), out


def test_the_wyscout_season_resolves_with_its_names_and_its_shotless_goal(season):
    report, out = season
    assert (report.matches, report.not_read) == (1_066, [])
    assert report.resolved >= 0.99 * 3 * report.matches
    assert '"Leganés"' in out.read_text(encoding="utf-8")
    assert [segment.outcome for segment in read_back(report, out, "2499781").match.segments] == [0, -1, 0]


def test_the_wyscout_seasons_actions_fall_in_the_reference_cells(data, season):
    stored = read_football([season[1]])
    rows = np.concatenate([facts_of(key, entries).actions.value.table for key, entries in stored.items()])
    cells = np.zeros((len(ZONES), len(ACTIONS)), int)
    np.add.at(cells, (rows["zone"], rows["action"]), 1)
    ours = {(ZONES[zone], ACTIONS[action], n) for (zone, action), n in np.ndenumerate(cells) if n}
    assert ours == set(pl.read_parquet(data / "actions.parquet").group_by("zone", "action").len().rows())


def test_vaep_scores_on_the_imported_season_as_on_the_reference(data, season):
    week = json.loads((data / "season-expected.json").read_text())[-1]
    options = "--ratings", f"vaep={data / 'vaep-ratings.csv'}", "--week", week["week"], "--replicates", 10
    [row] = json.loads(run_gv("rehearse", season[1], *options, "--json").stdout)["player"]
    assert row["skill"] == pytest.approx(week["player"][0]["skill"], abs=0.005)
