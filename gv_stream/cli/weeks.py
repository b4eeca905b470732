"""Reading an arena: its live board, its frozen weeks, and what it refused."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from gv_stream.cli.opening import open_arena
from gv_stream.cli.options import AsJson, SeasonName, WeekLabel
from gv_stream.cli.output import plain, progress, show_board, warn
from gv_stream.records.problems import InputError, quoted

commands = typer.Typer()


@commands.command()
def board(
    week: Annotated[str | None, typer.Option(metavar="LABEL", help="A closed week, in its place.")] = None,
    season: SeasonName = None,
    as_json: AsJson = False,
) -> None:
    """Print the live board."""
    from gv_stream.arena.live.board import LiveBoards
    from gv_stream.arena.present import live_board, present_fold
    from gv_stream.arena.snapshots import Shelf
    from gv_stream.records.times import Week

    with open_arena() as arena:
        if week:
            show_board(Shelf(arena.log).find(Week.parse(week), season).board, as_json)
            return
        if arena.embedded:
            with progress() as report:
                live = live_board(present_fold(arena.log, arena.clock(), report), season, report)
        else:
            live = LiveBoards(arena.view, arena.log.partitions).board(season, arena.clock())
    if live.stalled:
        warn("Some rows have no worker at the moment, so they may be missing or out of date.")
    show_board(live, as_json)


@commands.command()
def snapshot(label: WeekLabel, season: SeasonName = None) -> None:
    """Print a closed week as it is stored. Its hash is the SHA-256 of exactly these bytes."""
    from gv_stream.arena.snapshots import Shelf
    from gv_stream.records.times import Week

    with open_arena() as arena:
        sys.stdout.buffer.write(Shelf(arena.log).find(Week.parse(label), season).content)


@commands.command()
def replay(label: WeekLabel, season: SeasonName = None) -> None:
    """Recompute a closed week from the log and print it. Fails if it differs from the snapshot."""
    from gv_stream.arena import replay
    from gv_stream.arena.snapshots import Shelf
    from gv_stream.records.times import Week

    with open_arena() as arena, progress() as report:
        stored = Shelf(arena.log).find(Week.parse(label), season)
        (replayed,) = replay.replay(arena.log, [stored], report)
    sys.stdout.buffer.write(replayed.content)
    replay.require_same(stored, replayed)


@commands.command()
def export(
    out: Annotated[Path, typer.Option(metavar="PATH", help="A new folder; with --participant, a file.")],
    label: Annotated[
        str | None, typer.Argument(metavar="[LABEL]", help="By default, the last closed.")
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Seal the deliveries, so that anyone may have it.")
    ] = False,
    participant: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only its deliveries, for it to add to a public export."),
    ] = None,
    season: SeasonName = None,
) -> None:
    """Write a season's snapshots up to a week, and the log that they read. Secret, unless --public."""
    from gv_stream.arena.snapshots import Shelf
    from gv_stream.log.export import own_deliveries, write_export
    from gv_stream.records.times import Week

    with open_arena() as arena, progress():
        if participant:
            if not (lines := list(own_deliveries(arena.log, participant))):
                raise InputError.of(quoted(participant), "has delivered nothing", "check the name")
            out.touch(mode=0o600, exist_ok=False)
            out.write_text("".join(lines), encoding="ascii")
            done = f"Wrote {len(lines):,} deliveries to {out}. Give the file to nobody but that participant."
        else:
            chain = Shelf(arena.log).chain_to(Week.parse(label) if label else None, season)
            write_export(arena.log, chain, out, public=public)
            done = f"Wrote {len(chain)} weeks, up to {chain[-1]}, to {out}."
            done += "" if public else " It holds providers' ratings and values: keep it secret."
    print(done)


@commands.command()
def verify(
    folder: Annotated[Path | None, typer.Argument(help="An export. By default, the arena's own log.")] = None,
    deliveries: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Your own deliveries, to add to a public export."),
    ] = None,
) -> None:
    """Check every snapshot against the log. An export needs no service."""
    from gv_stream.arena.audit import audit
    from gv_stream.arena.snapshots import Shelf
    from gv_stream.log.exported import ExportedLog

    with progress() as report:
        if folder:
            exported = ExportedLog(folder, deliveries or ())
            snapshots = exported.snapshots
            result = audit(exported, snapshots, report)
        else:
            with open_arena() as arena:
                if not (snapshots := Shelf(arena.log).in_order):
                    raise InputError.of("gv verify", "no week is closed", "run gv close, or name an export")
                result = audit(arena.log, snapshots, report)
    print(
        f"Verified {result.weeks} weeks: the chain, the digest of the log, the football and the arithmetic."
    )
    for last in {snapshot.season: snapshot for snapshot in snapshots}.values():
        print(f"The chain ends with {last}, whose hash is {last.hash}.")
    if result.recomputed:
        print(f"Recomputed from the deliveries: the rows of {plain(', '.join(sorted(result.recomputed)))}.")
    if result.arithmetic_only:
        print(
            "Not checked, because the deliveries are sealed: the pair counts, intervals and coverage of"
            f" {plain(', '.join(sorted(result.arithmetic_only)))}; and the disagreement maps."
        )


@commands.command()
def refusals(as_json: AsJson = False) -> None:
    """List the records that reached the log and count for nothing, each with its reason."""
    from gv_stream.arena.reader import Reader
    from gv_stream.arena.snapshots import Shelf
    from gv_stream.records.times import to_text

    with open_arena() as arena, progress() as report:
        refused = Reader(arena.log).skim(report=report).refusals + Shelf(arena.log).refusals
    rows = [
        r._asdict() | {"partition": str(r.partition), "received_at": to_text(r.received_at)} for r in refused
    ]
    if as_json:
        print(json.dumps({"refusals": rows}, indent=2))
    else:
        lines = ["{received_at} {partition}@{offset} {code}: {reason}".format(**row) for row in rows]
        print("\n".join(map(plain, lines)) or "Nothing was refused.")
