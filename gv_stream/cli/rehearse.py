"""Scoring with no arena: `gv rehearse` and `gv demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gv_stream.cli.options import (
    ActionTable,
    AsJson,
    ColumnNames,
    ElementTables,
    IdMaps,
    RatingTables,
    RecordFiles,
    SeasonName,
    SettingChanges,
    assignments,
    setting_values,
)
from gv_stream.cli.output import progress, warn
from gv_stream.cli.site import play_live

if TYPE_CHECKING:
    from gv_stream.boards.results import Board

commands = typer.Typer()


@commands.command()
def rehearse(
    records: RecordFiles,
    ratings: RatingTables = None,
    elements: ElementTables = None,
    actions: ActionTable = None,
    week: Annotated[
        str | None,
        typer.Option(
            metavar="LABEL", help="As in 2018-W20. By default, the first to close after everything."
        ),
    ] = None,
    season: SeasonName = None,
    replicates: Annotated[
        int | None, typer.Option(metavar="N", help="Resamples behind each interval.")
    ] = None,
    versus: Annotated[
        list[str] | None, typer.Option(metavar="NAME=NAME", help="Add the head-to-head of two participants.")
    ] = None,
    disagreement: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=NAME", help="Add the disagreement map of two participants."),
    ] = None,
    column: ColumnNames = None,
    ids: IdMaps = None,
    changes: SettingChanges = None,
    as_json: AsJson = False,
) -> None:
    """Score a season from files."""
    with progress() as report:
        from gv_stream import rehearsal

        warnings: list[str] = []
        board = rehearsal.rehearse(
            records,
            ratings=assignments("--ratings", ratings),
            elements=assignments("--elements", elements),
            actions=actions,
            week=week,
            season=season,
            replicates=replicates,
            settings=setting_values("--set", changes),
            head_to_head=_pairs("--versus", versus),
            disagreement=_pairs("--disagreement", disagreement),
            columns=assignments("--column", column),
            ids=assignments("--ids", ids),
            warn=warnings.append,
            report=report,
        )
    for warning in warnings:
        warn(warning)
    show(board, as_json)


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
        return play_live(records, port, week_seconds)
    with progress() as report:
        board = rehearsal.rehearse(records, head_to_head=[("oracle", "scout")], report=report)
    show(board, as_json)
    if not as_json:
        print("\nThe season is simulated, so what each entrant knows is known:")
        for entrant in (*ENTRANTS, *ELEMENT_ENTRANTS):
            print(f"  {entrant.name} {entrant.knows}.")
    return None


def show(board: "Board", as_json: bool) -> None:
    if as_json:
        print(board.model_dump_json(indent=2))
    else:
        from gv_stream.cli.board_view import print_board

        print_board(board)


def _pairs(option: str, given: list[str] | None) -> list[tuple[str, str]]:
    return [pair for text in given or [] for pair in assignments(option, [text]).items()]
