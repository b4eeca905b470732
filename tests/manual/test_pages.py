"""What the pages name is real, and every example on them has a test."""

import ast
import re
from pathlib import Path

import pytest
import typer.main

from gv_stream.cli.app import app
from gv_stream.records.settings import Settings
from tests.manual.examples import PAGES, example, examples_on

PROSE = "", "text"  # formulas and diagrams
CANNOT_RUN = {("operators.md", "docker compose up"): "CI has no Docker engine."}


def phrases_in_tests():
    for path in Path(__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(ast.Name("example"), [ast.Constant(page), ast.Constant(phrase)]):
                    yield page, phrase


@pytest.mark.parametrize("page", PAGES)
def test_every_example_has_a_test_or_a_reason_why_not(page):
    known = [example(page, phrase) for name, phrase in (*phrases_in_tests(), *CANNOT_RUN) if name == page]
    assert [
        block.text for block in examples_on(page) if block.language not in PROSE and block not in known
    ] == []


@pytest.mark.parametrize("page", PAGES)
def test_no_command_hides_in_a_block_of_prose(page):
    prose = "".join(block.text for block in examples_on(page) if block.language in PROSE)
    assert re.findall(r"^ *(?:gv|python3?|curl|ops/\w+|import) .*", prose, re.MULTILINE) == []


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_every_command_and_option_that_a_page_names_exists(page):
    for line in re.findall(r"\bgv ([a-z][^`\n#|>)]*)", page.read_text().replace("\\\n", " ")):
        command, words = typer.main.get_command(app), line.split()
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {"--help", *(name for option in command.params for name in option.opts)}
        assert {word for word in words if word.startswith("--")} <= options, line


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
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
    reference = PAGES["reference.md"].read_text()
    assert [name for name in typer.main.get_command(app).commands if f"`gv {name}" not in reference] == []
    assert [name for name in Settings.model_fields if f"`{name}`" not in reference] == []
