"""A newcomer's first steps: the README's first command, and the tutorial."""

import re
import subprocess

import pytest

from tests.manual.examples import ROOT, example


@pytest.mark.install
def test_the_demo_runs_in_a_fresh_clone(tmp_path):
    """The block's other command is the one that runs these tests."""
    subprocess.check_call(["git", "clone", "--quiet", ROOT, tmp_path])
    demo = example("README.md", "ops/run gv demo").replacing("python3 ops/run pytest", "")
    assert "above plus-minus" in demo.run(tmp_path, PYTHONPATH="")


def test_the_tutorial_leads_from_the_download_to_a_board(data, tmp_path):
    (tmp_path / "wyscout").symlink_to(data / "wyscout")
    assert "Matches read: 1,066" in example("tutorial.md", "gv import").run(tmp_path)
    assert "Chelsea 0-1" in example("tutorial.md", "gv match").run(tmp_path)
    assert "house-situations" in example("tutorial.md", "gv house write").run(tmp_path)
    example("tutorial.md", "import polars").run(tmp_path)
    printed = example("tutorial.md", "--versus").run(tmp_path)
    assert re.search(r"mine against house-actions: .* on 3,\d{3} shared", printed)
