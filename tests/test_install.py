"""Installed outside the checkout, with the newest dependencies that it allows, everything runs."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from ops.throwaway import free_port
from tests.conftest import eventually, gv_process
from tests.stored.test_stored import unpack

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]
OLDEST_NUMPY = "numpy==2.0.*"


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
        (source,) = folder.glob("*.whl")
    uv("venv", "--python", sys.executable, folder / "env")
    uv("pip", "install", "--compile-bytecode", "--python", folder / "env/bin/python", source)
    yield folder
    shutil.rmtree(folder / "env")


def gv(folder, *arguments, **variables):
    command = gv_process(**variables) | {"args": [folder / "env/bin/gv", *map(str, arguments)]}
    return command | {"cwd": folder, "text": True}


@contextmanager
def running(command):
    with subprocess.Popen(**command) as process:
        try:
            yield
        finally:
            process.kill()


def test_the_demo_a_kafka_worker_and_the_web_board_run(installed, kafka, redis):
    demo = subprocess.check_output(**gv(installed, "demo", "--leagues", 1, "--out", "season.jsonl", "--json"))
    counts = json.loads(demo)["player"][0]["counts"]
    arena = {"GV_KAFKA": kafka.address, "GV_REDIS": redis.address, "GV_PREFIX": installed.name}
    subprocess.check_call(**gv(installed, "topics", **arena))
    subprocess.check_call(**gv(installed, "load", "season.jsonl", **arena))
    port = free_port()
    with (
        running(gv(installed, "worker", **arena)),
        running(gv(installed, "serve", "--port", port, **arena)),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as site,
    ):

        def shows_the_demos_counts():
            with suppress(httpx.TransportError):
                return counts in [row["counts"] for row in site.get("/api/v1/board").json().get("player", [])]
            return False

        eventually(shows_the_demos_counts, 180)
        assert "oracle" in site.get("/").text
        assert site.get("/docs").status_code == 200


def test_the_stored_arena_replays_under_the_newest_and_the_oldest_numpy(installed):
    if installed.name.startswith("git"):
        uv("pip", "install", "--python", installed / "env/bin/python", OLDEST_NUMPY)
    assert "Verified" in subprocess.check_output(
        **gv(installed, "verify", unpack(installed / "stored") / "export")
    )
