import json
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import gv_stream
from gv_stream.arena.log import MATCHES, Partition
from gv_stream.feeds.record_files import write_records
from gv_stream.log.sqlite import SqliteLog
from gv_stream.wiring import now
from tests.arena.helpers import figures, small_season
from tests.conftest import gv_process, run_gv

WRITER = """
import sys
from pathlib import Path
from gv_stream.arena.log import Draft
from gv_stream.log.sqlite import SqliteLog

log = SqliteLog(Path(sys.argv[1]), lambda: 0)
for batch in range(int(sys.argv[3])):
    name = f"{sys.argv[2]}-{batch}"
    log.append([Draft("matches", name.encode(), bytes(20_000))] * 20)
    print(name, flush=True)
"""


def writer(path, name, batches):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, path, name, str(batches)], stdout=subprocess.PIPE, text=True
    )


def batches_in(path):
    log, partition = SqliteLog(path, now), Partition(MATCHES, 0)
    messages = list(log.read(partition, 0, log.ends([partition])[partition]))
    assert [message.offset for message in messages] == list(range(len(messages)))
    names = [message.key.decode() for message in messages]
    assert names == [name for name in names[::20] for _ in range(20)], "a batch is in part, or interleaved"
    assert len(set(names)) == len(names) // 20, "a batch is there twice"
    return set(names)


def test_kill_9_during_a_write_loses_nothing_acknowledged_and_leaves_no_half_batch(tmp_path):
    acknowledged = set()
    for life in range(4):
        with writer(tmp_path / "log.sqlite", f"life{life}", 1_000) as process:
            lines = [process.stdout.readline() for _ in range(2 + life)]
            process.kill()
            acknowledged |= {line.strip() for line in lines + process.stdout.readlines()}
        assert acknowledged <= batches_in(tmp_path / "log.sqlite")


def test_two_processes_at_once_each_keep_all_that_they_wrote(tmp_path):
    processes = [writer(tmp_path / "log.sqlite", name, 30) for name in ("one", "two")]
    acknowledged = {name for process in processes for name in process.communicate()[0].split()}
    assert batches_in(tmp_path / "log.sqlite") == acknowledged
    assert len(acknowledged) == 60


def test_on_a_full_disk_an_import_fails_plainly_blocks_closing_and_can_be_run_again(tmp_path):
    write_records(tmp_path / "season.jsonl", small_season())
    arena = {"GV_DATA": tmp_path / "arena"}

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    load = gv_process("load", tmp_path / "season.jsonl", **arena)
    failed = subprocess.run(**load, preexec_fn=no_room, capture_output=True, text=True)
    assert (failed.returncode, failed.stdout) == (75, "")
    assert "disk has room" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert "during an import" in run_gv("close", "2021-W42", **arena).stderr

    assert run_gv("load", tmp_path / "season.jsonl", **arena).returncode == 0
    assert run_gv("close", "2021-W42", **arena).returncode == 0
    expected = gv_stream.rehearse(small_season(), week="2021-W42").model_dump(
        mode="json", exclude={"head_to_head"}
    )
    assert figures(json.loads(run_gv("snapshot", "2021-W42", **arena).stdout)).items() >= expected.items()


def test_a_log_of_a_later_format_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(gv_stream.InputError, match="format 2"):
        SqliteLog(tmp_path / "log.sqlite", now)


def test_only_their_owner_can_read_the_log_and_the_key(tmp_path):
    run_gv("participant", "add", "p", GV_DATA=tmp_path / "arena")
    modes = {path.name: path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")}
    assert modes.keys() >= {"arena", "arena.key", "log.sqlite"}
    assert not any(modes.values())
