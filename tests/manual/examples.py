"""The manual's fenced blocks, and running them as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ops import throwaway
from tests.conftest import gv_process, required

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
_INTERPRETERS = {"sh": ["bash", "-e", "-o", "pipefail"], "python": [sys.executable]}
_TOOLS = "curl", "sqlite3"  # that examples call


class Example(NamedTuple):
    language: str
    text: str

    def replacing(self, old, new):
        assert old in self.text
        return self._replace(text=self.text.replace(old, new))

    def process(self, folder, **variables):
        environment = gv_process(**variables)["env"]
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
        environment["no_proxy"] = "127.0.0.1"
        command = [*_INTERPRETERS[self.language], "-c", self.text]
        return {"args": command, "cwd": folder, "env": environment, "text": True}

    def run(self, folder, **variables):
        """What it prints. Any command in it that fails, fails the test."""
        with required():
            tools = [throwaway.program(tool) for tool in _TOOLS if tool in self.text]
        path = os.pathsep.join([os.environ["PATH"], *(str(Path(tool).parent) for tool in tools)])
        return subprocess.check_output(**self.process(folder, PATH=path, **variables), timeout=600)

    def save(self, path):
        path.write_text(self.text)


def examples_on(page):
    fences = re.findall(r"^ *```(\w*)\n(.*?)^ *```$", PAGES[page].read_text(), re.DOTALL | re.MULTILINE)
    return [Example(*fence) for fence in fences]


def example(page, phrase):
    """Give both as literals: `test_pages` reads the calls to learn which blocks are tested."""
    found = [block for block in examples_on(page) if phrase in block.text]
    assert len(found) == 1, f"{len(found)} blocks of {page} hold {phrase!r}"
    return found[0]
