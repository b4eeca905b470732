"""The provider's commands. They talk to the arena at GV_URL, with the key in GV_KEY."""

from pathlib import Path
from typing import Annotated

import typer

from gv_stream.cli.connecting import KeyFile, OfType, Patience, Url, connect, report_delivery
from gv_stream.cli.options import AsJson, ColumnNames, SeasonName, assignments
from gv_stream.cli.output import progress, warn
from gv_stream.records.problems import InputError

commands = typer.Typer()
TableFile = Annotated[Path, typer.Argument(metavar="FILE", help="Ratings or elements: CSV, Parquet or xlsx.")]
Ids = Annotated[Path | None, typer.Option(metavar="FILE", help="A table of kind, own_id and arena_id.")]
Everywhere = Annotated[
    bool, typer.Option("--everywhere", help="Also competitions that you have not entered.")
]


@commands.command()
def validate(
    file: TableFile,
    records: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Check ids against these records, with no arena."),
    ] = None,
    kind: OfType = None,
    column: ColumnNames = None,
    ids: Ids = None,
    url: Url = None,
    key_file: KeyFile = None,
) -> None:
    """Check a table as the arena would, and send nothing."""
    from gv_stream.arena.validation import Known
    from gv_stream.feeds import delivery_tables
    from gv_stream.feeds.record_files import read_ledger

    columns = assignments("--column", column)
    if records:
        known, ledger = Known({}, {}), read_ledger(records)
        known.update(ledger, ledger.facts)
        dialect = delivery_tables.dialect_of(columns, ids)
        checked = delivery_tables.validate(file, kind, "your table", known, dialect)
    else:
        with connect(url, key_file, needs_key=False) as client:
            if not client.has_key:
                delivery_tables.validate_cells(file, kind, delivery_tables.dialect_of(columns, ids))
                warn("Its ids were not checked. For that, set GV_KEY or give --records.")
                print("Every cell is good.")
                return
            checked = client.validate(file, type=kind, columns=columns, ids=ids)
    for warning in checked.warnings:
        warn(warning)
    print(f"Good: {checked.rows:,} {checked.type} for {checked.matches:,} matches.")


@commands.command()
def submit(
    file: TableFile,
    kind: OfType = None,
    column: ColumnNames = None,
    ids: Ids = None,
    receipts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the receipts to this file.")
    ] = None,
    delivery_id: Annotated[
        str | None, typer.Option("--id", help="An id of your choice. Only its first appearance counts.")
    ] = None,
    patience: Patience = 60,
    url: Url = None,
    key_file: KeyFile = None,
    as_json: AsJson = False,
) -> None:
    """Check a table and deliver it. Running it again is safe. Exits with 3 if any match is not in time."""
    columns = assignments("--column", column)
    if receipts:
        receipts.touch()  # a bad path is better found before delivering
    with connect(url, key_file, patience) as client, progress():
        delivered = client.submit(file, type=kind, columns=columns, ids=ids, id=delivery_id)
    if receipts:
        with receipts.open("a", encoding="utf-8") as kept:
            kept.writelines(receipt.model_dump_json() + "\n" for receipt in delivered.receipts)
    report_delivery(delivered, as_json)


@commands.command()
def status(
    every_match: Annotated[bool, typer.Option("--all", help="List every match.")] = False,
    everywhere: Everywhere = False,
    kind: OfType = None,
    season: SeasonName = None,
    url: Url = None,
    key_file: KeyFile = None,
    as_json: AsJson = False,
) -> None:
    """What you still owe and by when, what counted, and what was late or refused and why."""
    from gv_stream.cli.provider_view import print_status

    with connect(url, key_file) as client:
        found = client.status(season, kind)
    if as_json:
        print(found.model_dump_json(indent=2))
    else:
        print_status(found, everywhere=everywhere, every_match=every_match)


@commands.command()
def template(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. By default, it is printed.")
    ] = None,
    everywhere: Everywhere = False,
    url: Url = None,
    key_file: KeyFile = None,
) -> None:
    """A table of the players in the matches that you owe, with only their ratings left to fill in."""
    if out and out.exists():
        raise InputError.of(str(out), "exists, and may hold your ratings", "name a new file")
    with connect(url, key_file) as client:
        text = client.template(everywhere=everywhere)
    if len(text.splitlines()) == 1:
        warn("It has no rows: no match that you owe has a team sheet. See gv status.")
    if out:
        out.write_text(text, encoding="utf-8-sig", newline="")  # without the mark, Excel misreads accents
    else:
        print(text, end="")
