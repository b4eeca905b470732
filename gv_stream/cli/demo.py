"""`gv demo`: a simulated season, scored at once or played live."""

import signal
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gv_stream.cli.options import AsJson
from gv_stream.cli.output import progress, show_board, start_logging

if TYPE_CHECKING:
    from gv_stream.records.models import Record

commands = typer.Typer()


@commands.command()
def demo(
    seed: Annotated[int, typer.Option(min=0, help="Another seed is another season.")] = 1,
    leagues: Annotated[int, typer.Option(min=1, max=100)] = 3,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the season's records.")] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Play it live on the web board instead.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="With --serve. 0 picks a free one.")] = 8000,
    week_seconds: Annotated[
        float, typer.Option(min=0, max=604_800, help="With --serve: the least that a week takes.")
    ] = 6,
    as_json: AsJson = False,
) -> None:
    """Score a simulated season whose entrants' worth is known."""
    with progress() as report:
        from gv_stream import rehearsal
        from gv_stream.feeds.record_files import write_records
        from gv_stream.simulator.entrants import ENTRANTS
        from gv_stream.simulator.season import simulate
        from gv_stream.simulator.valuers import ELEMENT_ENTRANTS

        records = simulate(seed, leagues=leagues, leagues_with_actions=1, report=report).records
        if out:
            write_records(out, records)
    if serve:
        _play_live(records, port, week_seconds)
        return
    with progress() as report:
        board = rehearsal.rehearse(records, head_to_head=[("oracle", "scout")], report=report)
    show_board(board, as_json)
    if not as_json:
        print("\nThe season is simulated, so what each entrant knows is known:")
        for entrant in (*ENTRANTS, *ELEMENT_ENTRANTS):
            print(f"  {entrant.name} {entrant.knows}.")


def _play_live(records: list["Record"], port: int, week_seconds: float) -> None:
    """Serve a temporary arena on loopback while the records are played into it."""
    from gv_stream.web.server import serve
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
