"""Results go to standard output; progress and warnings to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Report = Callable[[str, int, int], None]  # what is being done, how much of it is done, how much there is


def plain(text: str) -> str:
    """Users' text with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def warn(message: str) -> None:
    print(f"Warning: {plain(message)}", file=sys.stderr)


@contextmanager
def progress() -> Iterator[Report]:
    """A bar that shows on a terminal and vanishes when the work ends."""
    if not sys.stderr.isatty():
        yield lambda _doing, _done, _total: None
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
