"""What a released version stored opens, whole, in this one. The archive's keys guard nothing real."""

import json
import shutil
from pathlib import Path

import pytest

from gv_stream.arena.snapshots import FORMAT, FORMATS, Shelf
from gv_stream.records.signing import Signer
from tests.conftest import open_arena, run_gv


def unpack(folder, format=1):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{format}.tar.xz"), folder, filter="data")
    return folder


@pytest.fixture(params=FORMATS, ids="format-{}".format)
def stored(tmp_path, request):
    return unpack(tmp_path, request.param)


def test_every_week_replays_to_the_same_bytes_and_the_chain_goes_on(stored):
    arena = {"GV_DATA": stored / "arena"}
    kept = [path.read_bytes() for path in sorted(stored.glob("export/snapshots/*"))]
    last = json.loads(kept[-1])
    assert all(row["interval"] for board in ("player", "coach", "element") for row in last[board][:1])
    assert run_gv("close", "2021-W47", **arena).returncode == 0
    chain = Shelf(open_arena(arena).log).chains["2021/22"]
    assert [snapshot.content for snapshot in chain[:-1]] == kept
    assert chain[-1].format == FORMAT
    assert run_gv("verify", **arena).returncode == 0


@pytest.mark.parametrize("export", ["export", "public --deliveries sharp.jsonl"])
def test_its_exports_verify(stored, export):
    done = run_gv("verify", *export.split(), cwd=stored)
    assert (done.returncode, "Verified 15 weeks" in done.stdout) == (0, True)


def test_its_receipts_keys_and_refusals_are_as_they_were(stored):
    arena = open_arena({"GV_DATA": stored / "arena"})
    registry = arena.operator.registry()
    public_key = Signer.from_secret((stored / "live.key").read_text()).public_key
    assert (registry.keys[public_key].participant, public_key in registry.revoked_at) == ("live", True)
    assert arena.operator.signer().public_key in (stored / "arena.keys").read_text()
    assert run_gv("receipt", "check", "receipts.jsonl", "--keys", "arena.keys", cwd=stored).returncode == 0
    assert "unsigned" in run_gv("refusals", GV_DATA=stored / "arena").stdout
