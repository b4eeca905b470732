"""`gv import` and `gv match`: from a vendor's files to records, and a look at one match."""

import json
from pathlib import Path
from typing import Annotated

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.output import plain, progress
from gv_stream.records.problems import InputError, quoted

commands = typer.Typer()


@commands.command("import")
def import_(
    vendor: Annotated[
        str, typer.Argument(metavar="FORMAT", help="wyscout, statsbomb, opta, statsperform or sportec.")
    ],
    folder: Annotated[Path, typer.Argument(help="Holds the files at any depth, loose or zipped.")],
    out: Annotated[Path, typer.Option(help="The records file. If it exists, only changes are added to it.")],
    season: Annotated[str | None, typer.Option(help="File every match under this season.")] = None,
    deadline_hours: Annotated[
        int | None, typer.Option(help="Hours from kick-off to a new deadline, if not the default setting.")
    ] = None,
    time_zone: Annotated[
        str, typer.Option(help="The zone of StatsBomb's kick-offs, which state none.")
    ] = "UTC",
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Turn a vendor's files into records, and report on each match that cannot be scored whole."""
    from zoneinfo import ZoneInfo

    import msgspec
    from pydantic import ValidationError

    from gv_stream.feeds.vendors.importer import import_folder
    from gv_stream.records.parse import explain
    from gv_stream.records.settings import Settings

    try:
        settings = Settings() if deadline_hours is None else Settings(deadline_hours=deadline_hours)
        zone = ZoneInfo(time_zone)
    except ValidationError as error:
        raise InputError(explain(error, "--deadline-hours")) from None
    except (KeyError, ValueError, OSError):
        cause = f"{quoted(time_zone)} is not a time zone"
        raise InputError.of("--time-zone", cause, "write it as Europe/Berlin") from None
    with progress() as bar:
        report = import_folder(vendor, folder, out, season=season, zone=zone, settings=settings, progress=bar)
    if as_json:
        print(json.dumps(msgspec.to_builtins(report)))
    else:
        print(*map(plain, report.lines()), sep="\n")


@commands.command("match")
def match(
    match_id: Annotated[str, typer.Argument(help="The vendor's id for the match.")],
    records: Annotated[list[Path] | None, typer.Argument(help="By default, the arena's log.")] = None,
) -> None:
    """Show one match's goals, cuts and spells as a timeline."""
    from gv_stream.feeds.vendors.store import facts_of, read_football
    from gv_stream.feeds.vendors.timeline import timeline

    if records:
        entries = read_football(records, only=match_id).get(match_id)
        facts = facts_of(match_id, entries) if entries else None
    else:
        from gv_stream.arena.reader import football_in

        with open_arena() as arena:
            facts = football_in(arena.log, only=[match_id]).facts.get(match_id)
    if not facts:
        place = ", ".join(map(str, records or [])) or "the arena"
        raise InputError.of(
            place, f"no record speaks of match {quoted(match_id)}", "use an id from a fixture record"
        )
    print(*map(plain, timeline(facts)), sep="\n")
