"""Gathers the commands, and turns bad input into a message and an exit code."""

import atexit
import gc
import sys

import typer

from gv_stream.cli import (
    arena,
    feeds,
    house,
    participants,
    providers,
    receipts,
    rehearse,
    serve,
    site,
    terms,
    weeks,
)
from gv_stream.records.problems import InputError, Unavailable

# A fold keeps nearly all that it allocates, so at the default of 700 a third of its time goes on collecting.
GC_THRESHOLDS = 100_000, 50, 10

app = typer.Typer(
    help="Judge football ratings on football they had not seen.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, which hold providers' ratings
    rich_markup_mode=None,
)
app.add_typer(rehearse.commands)
app.add_typer(feeds.commands)
app.add_typer(arena.commands)
app.add_typer(weeks.commands)
app.add_typer(site.commands)
app.add_typer(participants.commands)
app.add_typer(serve.commands)
app.add_typer(terms.commands)
app.add_typer(providers.commands)
app.add_typer(receipts.commands)
app.add_typer(house.commands)


def main() -> None:
    gc.set_threshold(*GC_THRESHOLDS)
    atexit.register(gc.freeze)  # or Python spends its last moments searching a whole season for garbage
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    except Unavailable as error:
        print(error, file=sys.stderr)
        sys.exit(75)  # EX_TEMPFAIL
    except OSError as error:
        print(f"{error.filename or 'gv'}: {error.strerror or error}", file=sys.stderr)
        sys.exit(1)
