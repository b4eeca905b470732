"""`gv serve`: the API and the web board."""

from typing import Annotated

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.output import start_logging

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Beyond loopback, put TLS in front of it.")] = "127.0.0.1",
) -> None:
    """Run the API and the web board."""
    from gv_stream.web import app

    start_logging()
    with open_arena(create=True) as arena:
        app.serve(arena, host, port)
