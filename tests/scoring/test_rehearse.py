import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import gv_stream
from gv_stream.records.schemas import published
from gv_stream.simulator.entrants import ENTRANTS
from gv_stream.simulator.season import simulate
from tests.conftest import run_gv
from tests.trouble import as_dictionary

SIMULATED = [
    as_dictionary(r) for r in simulate(7, leagues=1, clubs=10, entrants=ENTRANTS[:1], actions=False).records
]
FOOTBALL = [record for record in SIMULATED if record["type"] != "ratings"]
RATINGS = pl.DataFrame(
    [
        (r["match_id"], *rating)
        for r in SIMULATED
        if r["type"] == "ratings"
        for rating in r["ratings"].items()
    ],
    ["match_id", "player_id", "rating"],
    orient="row",
)


def write(path, records):
    path.write_text("".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in records))
    return path


def first(kind):
    return next(record for record in SIMULATED if record["type"] == kind)


def test_ratings_give_the_same_board_as_records_as_files_and_as_frames(tmp_path):
    RATINGS.write_csv(tmp_path / "r.csv")
    RATINGS.write_parquet(tmp_path / "r.parquet")
    expected = gv_stream.rehearse(write(tmp_path / "all.jsonl", SIMULATED))
    assert expected.player[0].interval is not None
    for table in (
        tmp_path / "r.csv",
        str(tmp_path / "r.parquet"),
        RATINGS,
        pd.DataFrame(RATINGS.to_dict(as_series=False)),
    ):
        assert gv_stream.rehearse(FOOTBALL, ratings={"oracle": table}) == expected


def test_every_problem_is_reported_at_once_with_its_line_cause_and_mend(tmp_path):
    events = first("events")
    stranger = {"id": "g", "kind": "goal", "period": 1, "minute": 1, "second": 0, "team_id": "nobody"}
    bad = [
        '{"type": "fixture", ',
        {name: value for name, value in first("fixture").items() if name != "kickoff"},
        first("ratings") | {"participant": "other", "ratings": {"p1-1": float("nan")}},
        first("deadline") | {"due_at": "2021-08-18T12:00:00"},
        events | {"events": [stranger]},
    ]
    write(tmp_path / "season.jsonl", bad + FOOTBALL)
    RATINGS.with_columns(player_id="x" + pl.col("player_id")).write_csv(tmp_path / "strangers.csv")
    (tmp_path / "gaps.csv").write_text("match_id,player_id,rating\nm1,p1-1,6\n\nm1,p1-2,NaN\nm1,,7\n")
    done = run_gv(
        "rehearse", "season.jsonl", "--ratings", "a=strangers.csv", "--ratings", "b=gaps.csv", cwd=tmp_path
    )

    said = dict(line.split(": ", 1) for line in done.stderr.splitlines())
    causes = {
        "season.jsonl:1": "broken JSON",
        "season.jsonl:2": "kickoff is missing",
        "season.jsonl:3": "NaN",
        "season.jsonl:4": "no offset",
        "season.jsonl:5": "'nobody', which is not in match",
        "strangers.csv:2": "match nobody",
        "gaps.csv:4": "'NaN' is not a number",
        "gaps.csv:5": "player_id is empty",
    }
    assert (done.returncode, done.stdout, said.keys()) == (1, "", causes.keys())
    assert all(cause in said[place] and "Mend: " in said[place] for place, cause in causes.items())


@pytest.mark.parametrize(
    ("records", "options", "cause"),
    [
        ([], {}, "there are none"),
        (["no-such-file.jsonl"], {}, "cannot be read"),
        (FOOTBALL, {"week": "2021-W60"}, "not an ISO week"),
        (FOOTBALL, {"season": "1999"}, "no fixture so far is in '1999'"),
        (FOOTBALL, {"replicates": 0}, "replicates is 0"),
        (FOOTBALL, {"settings": {"replicas": 5}}, "not a known field"),
        (SIMULATED, {"head_to_head": [("oracle", "ghost")]}, "'ghost' has no row"),
        (SIMULATED, {"ratings": {"oracle": RATINGS}}, "in the records too"),
        (
            FOOTBALL,
            {"ratings": {"p": RATINGS.with_columns(match_id="x" + pl.col("match_id"))}},
            "has a fixture",
        ),
        ([first("deadline") | {"received_at": None}], {}, "received_at is missing"),
        ([first("deadline") | {"due_at": "20210818"}], {}, "RFC 3339"),
        ([first("ratings") | {"ratings": {"p": 10_001}}], {}, "10000"),
        ([first("fixture") | {"anulled": True}], {}, "anulled is not a known field"),
    ],
)
def test_bad_input_is_refused_with_its_cause(records, options, cause):
    with pytest.raises(gv_stream.InputError, match=cause):
        gv_stream.rehearse(records, **options)


@pytest.mark.parametrize(
    ("line", "cause"), [("[" * 100_000, "recursion limit"), ('"' + "x" * 10**6, "over the limit")]
)
def test_a_line_past_the_limits_of_nesting_or_size_is_refused(tmp_path, line, cause):
    with pytest.raises(gv_stream.InputError, match=cause):
        gv_stream.rehearse(write(tmp_path / "big.jsonl", [line]))


def test_a_clock_written_with_decimal_points_is_the_same_clock():
    def as_floats(record):
        events = [
            e | {n: float(e[n]) for n in ("period", "minute") if n in e} for e in record.get("events", [])
        ]
        return record | {"events": events} if events else record

    assert gv_stream.rehearse(list(map(as_floats, SIMULATED))) == gv_stream.rehearse(SIMULATED)


def test_a_wrong_team_that_a_later_record_voids_is_no_fault():
    wrong = {"id": "g", "kind": "goal", "period": 1, "minute": 1, "second": 0, "team_id": "nobody"}
    corrected = [first("events") | {"events": [event]} for event in (wrong, {"id": "g", "kind": "void"})]
    assert gv_stream.rehearse(SIMULATED + corrected) == gv_stream.rehearse(SIMULATED)


def test_a_warning_says_how_many_rows_name_no_known_match():
    extra = RATINGS.head(3).with_columns(match_id=pl.lit("friendly"))
    with pytest.warns(UserWarning, match="'friendly' has no fixture. In all, 3 such"):
        board = gv_stream.rehearse(FOOTBALL, ratings={"oracle": pl.concat([RATINGS, extra])})
    assert board == gv_stream.rehearse(SIMULATED)


@pytest.mark.parametrize(
    ("week", "words"),
    [
        ("2021-W10", "no season to score"),
        ("2021-W31", "no match has finished"),
        ("2021-W34", "too young to score"),
    ],
)
def test_a_season_too_young_to_score_says_so(tmp_path, week, words):
    done = run_gv("rehearse", write(tmp_path / "all.jsonl", SIMULATED), "--week", week)
    assert done.returncode == 0
    assert words in done.stdout


def test_the_terminal_board_draws_the_interval_and_keeps_names_as_text(tmp_path):
    RATINGS.write_csv(tmp_path / "r.csv")
    name = "[bold]x\x1b[2J"
    shown = run_gv(
        "rehearse", write(tmp_path / "f.jsonl", FOOTBALL), "--ratings", f"{name}={tmp_path}/r.csv"
    ).stdout
    assert "[bold]x\\x1b[2J" in shown
    assert "\x1b" not in shown
    assert all(words in shown for words in ("─●─", "plus-minus", "floor", "100%", "too few players rated"))


def test_the_demo_needs_no_service_and_no_data(tmp_path):
    board = json.loads(run_gv("demo", "--leagues", "1", "--json", cwd=tmp_path).stdout)
    assert [board["player"][place]["participant"] for place in (0, -1)] == ["oracle", "dice"]
    assert not list(tmp_path.iterdir())


def test_the_command_line_starts_without_heavy_libraries():
    script = (
        "import sys, gv_stream.cli.app; print({'numpy', 'numba', 'polars', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_published_schemas_are_those_of_the_models():
    folder = Path(__file__).parents[2] / "schemas"
    assert {path.name: path.read_text() for path in folder.iterdir()} == published()
