"""The examples that need only files."""

import shutil

import pandas as pd
import polars as pl
import pytest

import gv_stream
from gv_stream.feeds.record_files import write_records
from tests.arena.helpers import small_season
from tests.conftest import run_gv
from tests.manual.examples import ROOT, example


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A season with no deliveries, and a provider's tables for it."""
    folder, records = tmp_path_factory.mktemp("provider"), small_season(actions=True)
    write_records(folder / "season.jsonl", (r for r in records if r.type not in ("ratings", "elements")))
    run_gv("house", "write", "season.jsonl", "--out", "house", cwd=folder).check_returncode()
    shutil.copy(folder / "house/actions-ratings.csv", folder / "ratings.csv")
    shutil.copy(folder / "house/situations-elements.parquet", folder / "elements.parquet")
    return folder


@pytest.fixture(scope="module")
def board(folder):
    tables = {"ratings": {"mine": folder / "ratings.csv"}, "elements": {"mine": folder / "elements.parquet"}}
    return gv_stream.rehearse(folder / "season.jsonl", **tables)


def test_the_readmes_rehearsal_gives_one_skill_from_the_shell_and_from_python(folder, board):
    skill = board.player[0].skill
    assert f"{skill:+.4f}" in example("README.md", "gv rehearse").run(folder)
    assert example("README.md", "import gv_stream").run(folder).startswith(f"{skill} ")


def test_a_providers_rehearsal_scores_both_tables(folder, board):
    audited = board.element[0].audited.skill
    printed = example("providers.md", "--elements mine=").run(folder)
    assert f"{board.player[0].skill:+.4f}" in printed
    assert f"{audited:+.4f}" in printed
    assert float(example("providers.md", "audited.skill").run(folder)) == audited


def test_own_column_names_and_ids_are_read(folder):
    first = pl.read_csv(folder / "ratings.csv").filter(match_id="m1")
    first.with_columns(match_id=pl.lit("opener")).rename({"rating": "Score"}).write_csv(folder / "scores.csv")
    example("providers.md", "kind,own_id").save(folder / "ids.csv")
    assert "too early" in example("providers.md", "--ids mine=").run(folder)


def test_a_plain_frame_gets_the_label_that_the_page_states(tmp_path):
    labelling = example("providers.md", "goal_difference")
    assert labelling.run(tmp_path).strip() == labelling.text.split("# ")[-1].strip()


def test_spadl_becomes_elements_that_the_arena_takes(provider, tmp_path):
    shots = {"team_id": ["h", "a"], "player_id": ["h9", "a9"], "start_x": [100, 5], "worth": [0.3, 0.2]}
    common = {"game_id": "m1001", "period_id": 2, "time_seconds": 132, "start_y": 30}
    pd.DataFrame(shots | common | {"type_name": "shot", "result_name": "fail"}).to_parquet(
        tmp_path / "spadl.parquet"
    )
    example("providers.md", "spadl.parquet").run(tmp_path)
    elements = pl.read_parquet(tmp_path / "elements.parquet").select("minute", "situation", "value")
    assert elements.rows() == [(47, "h3/shot/0", 0.3), (47, "h4/shot/0", 0.2)]
    assert run_gv("validate", tmp_path / "elements.parquet", **provider).returncode == 0


def test_a_calibration_study_runs():
    """The whole calibration takes too long, so this runs one study at its least size."""
    studies = example("calibration.md", "ops.calibrate")
    tiny = studies.replacing("python -m ops.calibrate  ", "#").replacing("50 --leagues 3", "2 --leagues 1")
    assert "percentile-v1" in tiny.run(ROOT)
