"""`gv rehearse`: scoring files, with no arena."""

from typing import Annotated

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
from gv_stream.cli.output import progress, show_board, warn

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
    show_board(board, as_json)


def _pairs(option: str, given: list[str] | None) -> list[tuple[str, str]]:
    return [pair for text in given or [] for pair in assignments(option, [text]).items()]
