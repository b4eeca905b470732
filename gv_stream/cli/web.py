"""`gv serve` and `gv site`: the API and the web board, and the board as files."""

from pathlib import Path
from typing import Annotated

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.output import progress, start_logging

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Beyond loopback, put TLS in front of it.")] = "127.0.0.1",
) -> None:
    """Run the API and the web board."""
    from gv_stream.web import server

    start_logging()
    with open_arena(create=True) as arena:
        server.serve(arena, host, port)


@commands.command()
def site(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder, or an earlier export.")],
) -> None:
    """Write the web board as static files, for any file host. They hold nothing secret."""
    from gv_stream.web.site.export import export_site

    with open_arena() as arena, progress() as report:
        files = export_site(arena.log, arena.clock(), out, report)
    print(f"Wrote {files:,} files. Open {out / 'index.html'}, or copy the folder to a file host.")
