"""The operator's commands that write to the log."""

from pathlib import Path
from typing import Annotated

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.options import (
    ActionTable,
    ColumnNames,
    ElementTables,
    IdMaps,
    RatingTables,
    RecordFiles,
    SettingChanges,
    WeekLabel,
    assignments,
    setting_values,
)
from gv_stream.cli.output import plain, progress, start_logging, warn
from gv_stream.records.problems import InputError

commands = typer.Typer()


@commands.command()
def load(
    records: Annotated[
        list[Path] | None, typer.Argument(metavar="RECORDS...", help="JSON Lines files.")
    ] = None,
    ratings: RatingTables = None,
    elements: ElementTables = None,
    actions: ActionTable = None,
    column: ColumnNames = None,
    ids: IdMaps = None,
    abandon: Annotated[bool, typer.Option("--abandon", help="Give up imports that were cut short.")] = False,
) -> None:
    """Import records that state their own times, and past tables. Nothing is written unless all are good."""
    from gv_stream.cli.loading import Tables, checked_records

    named = assignments("--ratings", ratings), assignments("--elements", elements), actions
    tables = (
        Tables(*named, assignments("--column", column), assignments("--ids", ids)) if any(named) else None
    )
    if not (records or tables or abandon):
        raise InputError.of("gv load", "no file is named", "write gv load RECORDS...")
    with open_arena(create=True) as arena:
        if abandon:
            print(f"Abandoned {arena.operator.abandon_imports()} unfinished imports.")
        if records or tables:
            with progress() as report:
                checked = checked_records(arena, records or [], imported=True, report=report, tables=tables)
                arena.operator.load(checked.records, report)
            for warning in checked.warnings:
                warn(warning)
            print(f"Loaded {len(checked.records):,} records.")


@commands.command()
def send(records: RecordFiles) -> None:
    """Add football, deadlines and exceptions as received now. A new or moved fixture gets a deadline."""
    from gv_stream.cli.loading import checked_records
    from gv_stream.records.times import Week

    with open_arena(create=True) as arena, progress() as report:
        checked = checked_records(arena, records, imported=False, report=report)
        hours = arena.operator.registry().settings_for(Week.holding(arena.clock())).deadline_hours
        stored = arena.operator.send(checked.records, checked.before, hours)
    for warning in checked.warnings:
        warn(warning)
    sent = len(checked.records)
    print(f"Sent {sent:,} records and {len(stored) - sent:,} default deadlines.")


@commands.command()
def close(label: WeekLabel) -> None:
    """Freeze every week that is not yet closed, up to this one."""
    from gv_stream.arena.closer import close_weeks
    from gv_stream.records.times import Week

    week = Week.parse(label)
    with open_arena() as arena, progress() as report:
        published = close_weeks(arena.operator, week, arena.clock(), arena.grace, report)
    for snapshot in published:
        print(snapshot.week.label, plain(snapshot.season), snapshot.hash, sep="\t")
    if not published or published[-1].week < week:
        span = "A season's weeks run from its first finished match to its last record or deadline"
        warn(f"{week.label} was closed already, or is in no season. {span}.")


@commands.command()
def settings(
    changes: SettingChanges = None,
    week: Annotated[str | None, typer.Option(metavar="LABEL", help="By default, this week.")] = None,
) -> None:
    """Print a week's settings, or change them from that week on. Closed weeks keep theirs."""
    from gv_stream.arena.snapshots import Shelf
    from gv_stream.records.live import SettingsChange
    from gv_stream.records.settings import changed_settings
    from gv_stream.records.times import Week

    named = Week.parse(week) if week else None
    with open_arena(create=bool(changes)) as arena:
        start = named or Week.holding(arena.clock())
        published = Shelf(arena.log).in_order if named else []  # the present week cannot be closed
        closed = [snapshot for snapshot in published if snapshot.week == start]
        chosen = changed_settings(
            arena.operator.registry().settings_for(start), setting_values("--set", changes)
        )
        if changes:
            arena.operator.announce(SettingsChange(from_week=start.label, settings=chosen))
            if closed:
                warn(
                    f"{start.label} is closed and keeps its settings. These are for the open weeks after it."
                )
        elif closed:
            chosen = closed[-1].board.settings
    print(chosen.model_dump_json(indent=2))


@commands.command()
def topics() -> None:
    """Make the Kafka topics, or put their settings right."""
    from gv_stream.log.topics import apply_topics, check_topics
    from gv_stream.wiring import Arena

    kafka = Arena().kafka
    done = apply_topics(kafka)
    check_topics(kafka)
    print("\n".join(done) or "Every topic is as declared.")


@commands.command()
def worker(
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65_535, help="Serve Prometheus metrics.")
    ] = None,
    metrics_host: Annotated[str, typer.Option(help="The address to serve them on.")] = "127.0.0.1",
) -> None:
    """Run one Faust worker. Any number share the work, and one of them closes each week."""
    from gv_stream.stream.worker import run_worker
    from gv_stream.wiring import Arena

    start_logging()
    run_worker(Arena(), (metrics_host, metrics_port) if metrics_port else None)
