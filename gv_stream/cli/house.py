"""`gv house`: the house entrants."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from gv_stream.cli.connecting import KeyFile, Patience, Url, connect, report_delivery
from gv_stream.cli.options import RecordFiles
from gv_stream.cli.output import progress
from gv_stream.records.problems import InputError

commands = typer.Typer(name="house", help="Run the house entrants.", no_args_is_help=True)


@commands.command()
def enter(
    entrant: Literal["actions", "situations", "random"],
    patience: Patience = 60,
    url: Url = None,
    key_file: KeyFile = None,
) -> None:
    """Deliver what one of them owes, with its own key, as any provider would. Run it daily."""
    from gv_stream.house import entering

    with connect(url, key_file, patience) as client, progress() as report:
        deliveries = list(entering.enter(client, entrant, report))
    for delivered in deliveries:
        report_delivery(delivered)
    if not deliveries:
        print("Nothing is owed that can be valued yet.")


@commands.command()
def write(
    records: RecordFiles, out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the tables go.")]
) -> None:
    """Write their tables for past seasons, and print the command that scores them."""
    from gv_stream.feeds.record_files import read_ledger
    from gv_stream.house.entering import past_tables

    options = []
    with progress() as report:
        for model, table in past_tables(read_ledger(records), report):
            out.mkdir(parents=True, exist_ok=True)
            path = out / f"{model.name}-{model.type}.{'csv' if model.type == 'ratings' else 'parquet'}"
            (table.write_csv if model.type == "ratings" else table.write_parquet)(path)
            options += [f"--{model.type}", f"house-{model.name}={path}"]
    if not options:
        raise InputError.of(
            "the records", "hold no finished match with a deadline", "give a file from gv import"
        )
    print(shlex.join(["gv", "rehearse", *map(str, records), *options]))
