"""The manual's commands and examples are real."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from gv_stream.cli.app import app
from gv_stream.feeds.record_files import write_records
from gv_stream.records.settings import Settings
from tests.arena.helpers import small_season
from tests.conftest import gv_process, new_arena, run_gv

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run_block(interpreter, code, folder, **variables):
    environment = gv_process(**variables)["env"]
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    return subprocess.check_output([*interpreter, "-c", code], cwd=folder, env=environment, text=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_that_a_page_names_exists(page):
    for line in re.findall(r"\bgv ([a-z][^`\n#|>)]*)", page.read_text().replace("\\\n", " ")):
        command, words = typer.main.get_command(app), line.split()
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {"--help", *(name for option in command.params for name in option.opts)}
        assert {word for word in words if word.startswith("--")} <= options, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_every_command_and_setting_is_in_the_manual():
    reference = (ROOT / "docs/reference.md").read_text()
    assert [name for name in typer.main.get_command(app).commands if f"`gv {name}" not in reference] == []
    assert [name for name in Settings.model_fields if f"`{name}`" not in reference] == []


def test_the_readmes_rehearsal_runs_from_the_shell_and_from_python(tmp_path):
    write_records(
        tmp_path / "season.jsonl", (record for record in small_season() if record.type != "ratings")
    )
    sent = [record for record in small_season() if getattr(record, "participant", "") == "oracle"]
    rows = [
        f"{record.match_id},{player},{rating}\n"
        for record in sent
        for player, rating in record.ratings.items()
    ]
    (tmp_path / "ratings.csv").write_text("match_id,player_id,rating\n" + "".join(rows))
    skill = float(run_block([sys.executable], blocks("README.md", "python")[0], tmp_path).split()[0])
    assert f"{skill:+.4f}" in run_block(["sh", "-e"], blocks("README.md", "sh")[1], tmp_path)


def test_the_operators_first_arena_runs(tmp_path):
    assert "Verified 9 weeks" in run_block(["sh", "-e"], blocks("docs/operators.md", "sh")[0], tmp_path)


def test_the_example_of_producing_straight_to_kafka_is_counted(kafka, tmp_path):
    variables = new_arena(tmp_path, kafka)
    key = run_gv("participant", "add", "acme", **variables).stdout.strip()
    assert (
        run_block([sys.executable], blocks("docs/log.md", "python")[0], tmp_path, GV_KEY=key, **variables)
        == "stored\n"
    )
    assert json.loads(run_gv("refusals", "--json", **variables).stdout) == {"refusals": []}
    assert (
        "Wrote 1 deliveries"
        in run_gv("export", "--participant", "acme", "--out", tmp_path / "a", **variables).stdout
    )
