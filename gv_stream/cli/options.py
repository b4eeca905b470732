"""Options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from gv_stream.records.problems import InputError, quoted

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
SeasonName = Annotated[
    str | None,
    typer.Option("--season", metavar="NAME", help="By default, that of the latest finished match."),
]
WeekLabel = Annotated[str, typer.Argument(metavar="LABEL", help="An ISO week, as in 2018-W20.")]
RecordFiles = Annotated[list[Path], typer.Argument(metavar="RECORDS...", help="JSON Lines files of records.")]
RatingTables = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=FILE", help="A table of match_id, player_id and rating, taken as on time."),
]
ElementTables = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=FILE", help="A table of valued elements, taken as on time."),
]
ActionTable = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A table of the arena's own actions, for the audited element score."),
]
IdMaps = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=FILE", help="A table of kind, own_id and arena_id for that participant."),
]
ColumnNames = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="OURS=YOURS", help="Your tables' name for a column, as in rating=Score."
    ),
]
SettingChanges = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="SETTING=VALUE", help="Change one of the protocol's settings."),
]


def assignments(option: str, given: list[str] | None) -> dict[str, str]:
    """Repeated NAME=VALUE options, by name."""
    values: dict[str, str] = {}
    for text in given or []:
        name, _, value = text.partition("=")
        if not name or not value:
            raise InputError.of(
                option, f"{quoted(text)} is not of the form NAME=VALUE", f"write {option} NAME=VALUE"
            )
        if name in values:
            raise InputError.of(option, f"{quoted(name)} is given twice", "give each name once")
        values[name] = value
    return values


def setting_values(option: str, given: list[str] | None) -> dict[str, Any]:
    def typed(value: str) -> Any:
        try:
            return json.loads(value)
        except ValueError:
            return value

    return {name: typed(value) for name, value in assignments(option, given).items()}
