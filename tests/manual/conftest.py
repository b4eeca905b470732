import subprocess
import uuid
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest

from gv_stream.feeds.record_files import write_records
from gv_stream.wiring import Arena
from tests.api.helpers import football, hours, lines
from tests.arena.helpers import small_season, use_quick_settings
from tests.conftest import open_arena, run_gv
from tests.manual.examples import example


class Served(NamedTuple):
    folder: Path
    arena: Arena
    url: str

    def provider(self, name):
        """The variables of a new provider."""
        self.arena.operator.add_participant(name)
        return {"GV_URL": self.url, "GV_KEY": self.arena.operator.issue_key(name).secret}


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    """A small arena with weeks closed up to 2021-W40, in which the match m1001 has just ended."""
    folder = tmp_path_factory.mktemp("operator")
    write_records(folder / "season.jsonl", small_season(actions=True))
    (folder / "live.jsonl").write_text(lines(*football("m1001", hours(-10), season="2021/22")))
    serve = example("operators.md", "gv serve").replacing("gv serve --port 8000", "exec gv serve --port 0")
    with subprocess.Popen(**serve.process(folder), stderr=subprocess.PIPE) as server:
        try:
            url = next(word for line in server.stderr for word in line.split() if word.startswith("http://"))
            with closing(open_arena({"GV_DATA": folder / "gv-data"})) as arena:
                use_quick_settings(arena.operator)
                for command in (
                    "load season.jsonl",
                    "close 2021-W40",
                    "export --public --out public-export",
                    "send live.jsonl",
                ):
                    run_gv(*command.split(), cwd=folder).check_returncode()
                yield Served(folder, arena, url.rstrip("/"))
        finally:
            server.kill()


@pytest.fixture
def provider(served):
    return served.provider(f"p-{uuid.uuid4().hex[:8]}")
