"""Gathers the commands, and turns bad input into a message and an exit code."""

import atexit
import gc
import sys
from io import TextIOWrapper

import typer

from gv_stream.cli import (
    arena,
    demo,
    feeds,
    house,
    participants,
    providers,
    receipts,
    rehearse,
    terms,
    web,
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
for module in rehearse, demo, feeds, arena, weeks, web, participants, terms, providers, receipts, house:
    app.add_typer(module.commands)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no fault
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
