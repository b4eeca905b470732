"""Results go to standard output; progress and warnings to standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gv_stream.records.progress import Report, quietly

if TYPE_CHECKING:
    from gv_stream.boards.results import Board


def plain(text: str) -> str:
    """Users' text with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def warn(message: str) -> None:
    print(f"Warning: {plain(message)}", file=sys.stderr)


def show_board(board: "Board", as_json: bool) -> None:
    if as_json:
        print(board.model_dump_json(indent=2))
    else:
        from gv_stream.cli.board_view import print_board

        print_board(board)


@contextmanager
def progress() -> Iterator[Report]:
    """A bar that shows on a terminal and vanishes when the work ends."""
    if not sys.stderr.isatty():
        yield quietly
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        # One is added so that the clock does not stop between steps.
        yield lambda doing, done, total: bar.update(
            task, description=plain(doing), completed=done, total=total + 1
        )


def start_logging() -> None:
    """For the commands that keep running."""
    logging.basicConfig(
        level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True
    )
    logging.getLogger("gv_stream").setLevel(logging.INFO)
    for client in "kafka", "aiokafka":  # they log every retry of an outage, which the arena reports once
        logging.getLogger(client).setLevel(logging.CRITICAL)
