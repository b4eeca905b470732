"""`ops/benchmarks/scale.py` leaves nothing out."""

import re

import typer.main

from gv_stream.cli.app import app
from ops.benchmarks import scale
from tests.site.helpers import crawl, settled_board

READS = [path for paths in scale.READS.values() for path in paths]


def commands_of(group):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from (f"{name} {inner}" for inner in commands_of(command))
        else:
            yield name


def kind_of(path):
    """With a star for each parameter, slug, week or asset."""
    varying = r"\{\w+\}|[a-z0-9-]+-[0-9a-f]{10}|\d{4}-W\d\d|(?<=/assets/).*"
    return re.sub(varying, "*", path.partition("?")[0])


def test_every_command_is_timed_or_set_aside():
    listed = [*scale.OFFLINE, *scale.ONLINE, "serve", *scale.SET_ASIDE]
    commands = commands_of(typer.main.get_command(app))
    assert [name for name in commands if not any(f"{line} ".startswith(f"{name} ") for line in listed)] == []


def test_every_route_is_timed(site):
    paths = site.get("openapi.json").json()["paths"]
    routes = {(method, kind_of(path)) for path, methods in paths.items() for method in methods}
    assert routes - {("get", kind_of(path)) for path in READS} == {("post", path) for path in scale.WRITES}


def test_every_kind_of_page_is_timed(site):
    settled_board(site)
    pages = {kind_of(response.url.path) for response in crawl(site).values()}
    assert pages - set(map(kind_of, READS)) == set()
