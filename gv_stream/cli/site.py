"""The web board: `gv site`, and the live half of `gv demo`."""

import signal
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.output import progress, start_logging

if TYPE_CHECKING:
    from gv_stream.records.models import Record

commands = typer.Typer()


@commands.command()
def site(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder, or an earlier export.")],
) -> None:
    """Write the web board as static files, for any file host. They hold nothing secret."""
    from gv_stream.web.site.export import export_site

    with open_arena() as arena, progress() as report:
        files = export_site(arena.log, arena.clock(), out, report)
    print(f"Wrote {files:,} files. Open {out / 'index.html'}, or copy the folder to a file host.")


def play_live(records: list["Record"], port: int, week_seconds: float) -> None:
    """Serve a temporary arena on loopback while the records are played into it."""
    from gv_stream.web.app import serve
    from gv_stream.web.site.playback import Playback

    start_logging()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that the folder is removed
    with tempfile.TemporaryDirectory(prefix="gv-demo-", ignore_cleanup_errors=True) as folder:
        playback, stopping = Playback(records, Path(folder)), threading.Event()
        records.clear()  # each is freed once it is in the log
        print("A simulated season is playing, until Ctrl-C. Its entrants' keys, to try signing in:")
        for name, key in playback.keys.items():
            print(f"  {name:10} {key.secret}")
        sys.stdout.flush()
        player = threading.Thread(target=playback.run, args=(week_seconds, stopping))
        with closing(playback.arena):
            player.start()
            try:
                serve(playback.arena, "127.0.0.1", port)
            finally:
                stopping.set()
                player.join()
