"""Scoring files and frames, with no arena running. `gv rehearse` is this."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from gv_stream.arena.cross_checks import cross_check
from gv_stream.arena.fold import Fold
from gv_stream.boards.results import Board
from gv_stream.feeds.named_tables import NamedTables, Placed
from gv_stream.feeds.record_files import entry_of, read_entries
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Record, Stamped
from gv_stream.records.parse import parse_record
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings, changed_settings
from gv_stream.records.times import Week

FilePath = str | os.PathLike[str]


def rehearse(
    records: FilePath | Iterable[FilePath | Record | Mapping[str, Any]],
    *,
    ratings: Mapping[str, Any] | None = None,
    elements: Mapping[str, Any] | None = None,
    actions: Any = None,
    week: str | None = None,
    season: str | None = None,
    replicates: int | None = None,
    settings: Settings | Mapping[str, Any] | None = None,
    head_to_head: Iterable[tuple[str, str]] = (),
    disagreement: Iterable[tuple[str, str]] = (),
    columns: Mapping[str, str] | None = None,
    ids: Mapping[str, Any] | None = None,
    warn: Callable[[str], None] = warnings.warn,
    report: Report = quietly,
) -> Board:
    """Score one season.

    `records` are JSON Lines files, record models or dictionaries. `ratings` and `elements` map each
    participant to a table, which counts as delivered on time, and `actions` is a table of the arena's own.
    A table is a file or a pandas or polars frame. `columns` gives the tables' own names for ours, and `ids`
    maps a participant to a table of its ids. With no `week`, it scores as of the Monday after the latest
    record or deadline. Raises `InputError` with every problem found.
    """
    changes = dict(settings or {}) | ({} if replicates is None else {"replicates": replicates})
    chosen = changed_settings(Settings(), changes)
    asked_week = Week.parse(week) if week else None
    problems: list[Problem] = []
    placed = _read_records([records] if isinstance(records, str | os.PathLike) else records, problems, report)
    if not placed and not problems:
        problems.append(Problem("records", "there are none", "give a file of fixtures, deadlines and events"))
    football = Ledger()
    for _, entry in placed:
        if entry.record.type in ("fixture", "events"):
            football.add(entry)

    tables = NamedTables(placed, football, columns or {}, ids or {}, problems, report)
    named = tables.read(ratings or {}, elements or {}, actions)
    findings = cross_check(placed + named, football)
    if problems := problems + findings.problems:
        raise InputError(problems)
    for warning in tables.warnings + findings.warnings:
        warn(warning)

    closing = asked_week or Week.holding(max(entry.latest_time for _, entry in placed))
    fold = Fold(chosen, closing.as_of)
    fold.extend(entry for _, entry in placed + named)
    season = fold.choose_season(season)
    board = fold.board(season, closing, report=report)
    duels = [fold.head_to_head(season, closing, *pair) for pair in head_to_head]
    asked = [fold.disagreement(season, *pair) for pair in disagreement]
    maps = {(found.first, found.second): found for found in board.disagreement + asked}
    return board.model_copy(update={"head_to_head": duels, "disagreement": list(maps.values())})


def _read_records(
    sources: Iterable[FilePath | Record | Mapping[str, Any]], problems: list[Problem], report: Report
) -> Placed:
    placed: Placed = []
    for number, source in enumerate(sources, start=1):
        if isinstance(source, str | os.PathLike):
            placed += read_entries(Path(source), problems, report)
            continue
        place = f"record {number}"
        try:
            record = (
                source
                if isinstance(source, Stamped)
                else parse_record(json.dumps(source, default=str), place)
            )
            placed.append((place, entry_of(record, place)))
        except InputError as error:
            problems += error.problems
    return placed
