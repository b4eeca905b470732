"""The operator's and the auditor's commands, on the embedded arena."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from gv_stream.feeds.record_files import write_records
from gv_stream.records.canonical import canonical
from tests.arena.helpers import small_season, unstamped
from tests.conftest import run_gv

WEEK = "2021-W42"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    write_records(folder / "season.jsonl", small_season(actions=True))
    for command in (
        "settings --set replicates=40 --week 2021-W01",
        "load season.jsonl",
        f"close {WEEK}",
        "export --out full",
        f"export {WEEK} --public --out public",
        "export --participant scout --out scout.jsonl",
    ):
        done = run_gv(*command.split(), cwd=folder)
        assert done.returncode == 0, done.stderr
    return folder


def test_a_week_replays_to_the_same_bytes_under_other_thread_counts_and_hash_seeds(folder):
    stored = run_gv("snapshot", WEEK, cwd=folder).stdout
    assert (
        json.loads(stored)["previous"]
        == hashlib.sha256(run_gv("snapshot", "2021-W41", cwd=folder).stdout.encode()).hexdigest()
    )
    for threads in 1, 7:
        names = "NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"
        replayed = run_gv("replay", WEEK, cwd=folder, **dict.fromkeys(names, threads))
        assert (replayed.returncode, replayed.stdout) == (0, stored)


def test_a_full_export_verifies_every_row_with_no_arena(folder, tmp_path):
    done = run_gv("verify", folder / "full", cwd=tmp_path)
    assert (done.returncode, "Not checked" in done.stdout) == (0, False)
    assert "Verified 11 weeks" in done.stdout


def test_a_public_export_holds_no_delivery_and_says_what_it_cannot_check(folder):
    lines = [
        json.loads(line)
        for name in ("ratings-0", "elements-0")
        for line in (folder / f"public/{name}.jsonl").open()
    ]
    assert {tuple(line) for line in lines} == {
        ("format", "topic", "number", "offset", "appended_at", "key", "sealed")
    }
    recomputed, unchecked = run_gv(
        "verify", "public", "--deliveries", "scout.jsonl", cwd=folder
    ).stdout.splitlines()[-2:]
    assert recomputed.endswith("the rows of scout.")
    assert "oracle" in unchecked
    assert "scout" not in unchecked


def altered(folder, tmp_path, export, name, change):
    shutil.copytree(folder / export, tmp_path / export)
    (path,) = (tmp_path / export).glob(name)
    before = path.read_bytes()
    path.write_bytes(change(before))
    assert path.read_bytes() != before
    return run_gv("verify", tmp_path / export, "--deliveries", folder / "scout.jsonl")


def row_change(participant, change):
    def apply(content):
        document = json.loads(content)
        change(next(row for row in document["player"] if row["participant"] == participant))
        return canonical(document)

    return apply


LAST, EARLIER = f"snapshots/*{WEEK}.json", "snapshots/*2021-W40.json"
ALTERATIONS = {
    "a count": (
        "full",
        LAST,
        row_change("dice", lambda r: r["counts"]["floor"].update(pairs=1)),
        WEEK,
        "player['dice'].counts.floor.pairs is 1",
    ),
    "a rating": ("full", "ratings-0.jsonl", lambda text: text.replace(b":6.5", b":9.5", 1), "2021-W32", ""),
    "a goal": (
        "public",
        "matches-0.jsonl",
        lambda text: text.replace(b'\\"period\\":1', b'\\"period\\":3', 1),
        "2021-W32",
        "",
    ),
    "a sealed row's skill": (
        "public",
        LAST,
        row_change("dice", lambda r: r.update(skill=0.5)),
        WEEK,
        "skill is 0.5",
    ),
    "one's own interval": (
        "public",
        LAST,
        row_change("scout", lambda r: r["coverage"].update(missed=99)),
        WEEK,
        "coverage.missed is 99",
    ),
    "an earlier week": (
        "public",
        EARLIER,
        row_change("dice", lambda r: r["coverage"].update(missed=9)),
        "2021-W41",
        "previous is",
    ),
}


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_a_failed_verify_names_the_week_and_the_first_figure_that_differs(folder, tmp_path, alteration):
    *how, week, figure = ALTERATIONS[alteration]
    done = altered(folder, tmp_path, *how)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"week {week} of '2021/22': ")
    assert figure in done.stderr


def test_replay_fails_if_the_log_was_altered_and_a_backup_restores_it(folder, tmp_path):
    with closing(sqlite3.connect(folder / "gv-data/log.sqlite")) as live:
        for copy in "altered", "restored":
            (tmp_path / copy).mkdir()
            live.execute("VACUUM INTO ?", [str(tmp_path / copy / "log.sqlite")])
    with closing(sqlite3.connect(tmp_path / "altered/log.sqlite")) as database, database:
        database.execute("UPDATE messages SET value = x'00' WHERE topic = 'ratings' AND offset < 20")
    assert "player[" in run_gv("replay", WEEK, GV_DATA=tmp_path / "altered").stderr
    assert run_gv("verify", GV_DATA=tmp_path / "restored").returncode == 0


def test_a_real_seasons_tables_are_loaded_as_on_time_and_frozen_as_rehearsal_scores_them(data, tmp_path):
    tables = [f"--ratings=xt={data}/xt-ratings.csv", f"--elements=xt={data}/xt-elements.parquet"]
    tables.append(f"--actions={data}/actions.parquet")
    assert run_gv("load", data / "season.jsonl", cwd=tmp_path).returncode == 0
    assert run_gv("load", *tables, cwd=tmp_path).returncode == 0
    assert run_gv("close", "2017-W38", cwd=tmp_path).returncode == 0
    frozen = json.loads(run_gv("snapshot", "2017-W38", cwd=tmp_path).stdout)
    rehearsed = json.loads(
        run_gv("rehearse", data / "season.jsonl", *tables, "--week=2017-W38", "--json").stdout
    )
    assert frozen["element"][0]["audited"]["situations"] > 0
    assert all(frozen[board] == rehearsed[board] for board in ("player", "coach", "element"))


def test_an_import_with_any_bad_record_writes_nothing(tmp_path):
    write_records(tmp_path / "bad.jsonl", [*small_season(), unstamped(small_season()[0])])
    assert "received_at is missing" in run_gv("load", "bad.jsonl", cwd=tmp_path).stderr
    assert json.loads(run_gv("board", "--json", cwd=tmp_path).stdout)["season"] is None


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("close 2199-W01", "cannot close before"),
        ("snapshot 2021-W50", "from 2021-W32 to 2021-W42"),
        ("export --out full", "is not empty"),
        ("verify season.jsonl", "name a folder that gv export wrote"),
        ("send season.jsonl", "the arena sets it"),
        ("settings --set replicates=many", "replicates is 'many'"),
        ("participant rotate ghost", "is not a participant"),
        ("worker", "GV_KAFKA: is not set"),
    ],
)
def test_a_command_that_cannot_go_on_says_why(folder, command, cause):
    done = run_gv(*command.split(), cwd=folder)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert cause in done.stderr


def test_a_mistyped_folder_is_not_taken_for_an_empty_arena(tmp_path):
    assert "holds no arena" in run_gv("close", WEEK, GV_DATA=tmp_path / "typo").stderr
    assert not list(tmp_path.iterdir())


def test_keys_are_rotated_and_never_stored(tmp_path):
    secrets = [
        run_gv("participant", verb, "alpha", cwd=tmp_path).stdout.strip() for verb in ("add", "rotate")
    ]
    states = [
        line.split("\t")[2][:7] for line in run_gv("participant", "list", cwd=tmp_path).stdout.splitlines()
    ]
    stored = b"".join(path.read_bytes() for path in (tmp_path / "gv-data").iterdir())
    assert states == ["revoked", "in use"]
    assert all(secret.startswith("gv1_") and secret[4:].encode() not in stored for secret in secrets)


def test_a_closed_week_keeps_its_settings_and_the_operator_is_told(folder, tmp_path):
    arena = {"GV_DATA": shutil.copytree(folder / "gv-data", tmp_path / "arena")}
    assert f"{WEEK} is closed" in run_gv("settings", "--set", "replicates=9", "--week", WEEK, **arena).stderr
    shown = [json.loads(run_gv("settings", "--week", week, **arena).stdout) for week in (WEEK, "2021-W43")]
    assert [settings["replicates"] for settings in shown] == [40, 9]


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    fixture, *rest = (record for record in small_season() if getattr(record, "match_id", "") == "m1")
    home = fixture.home.model_copy(update={"name": "Leganés"})
    write_records(tmp_path / "season.jsonl", [fixture.model_copy(update={"home": home}), *rest])
    assert r"Legan\xe9s" in run_gv("match", "m1", tmp_path / "season.jsonl", PYTHONIOENCODING="ascii").stdout
