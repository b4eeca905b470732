"""Scoring files and frames, with no arena running. `gv rehearse` is this."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gv_stream.arena.cross_checks import cross_check
from gv_stream.arena.fold import Fold
from gv_stream.boards.results import Board
from gv_stream.feeds.record_files import entry_of, read_entries
from gv_stream.football.ledger import Ledger
from gv_stream.records.fields import MAX_ID_LENGTH
from gv_stream.records.models import Entry, Record, Stamped
from gv_stream.records.parse import explain, parse_record
from gv_stream.records.problems import InputError, Problem, quoted
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings
from gv_stream.records.times import LONG_AGO, Week, to_micros

FilePath = str | os.PathLike[str]
Placed = list[tuple[str, Entry]]


def rehearse(
    records: FilePath | Iterable[FilePath | Record | Mapping[str, Any]],
    *,
    ratings: Mapping[str, Any] | None = None,
    week: str | None = None,
    season: str | None = None,
    replicates: int | None = None,
    settings: Settings | Mapping[str, Any] | None = None,
    head_to_head: Iterable[tuple[str, str]] = (),
    columns: Mapping[str, str] | None = None,
    ids: Mapping[str, Any] | None = None,
    warn: Callable[[str], None] = warnings.warn,
    report: Report = quietly,
) -> Board:
    """Score one season.

    `records` are JSON Lines files, record models or dictionaries. `ratings` maps each participant to a
    file or a pandas or polars frame, which counts as delivered on time. `columns` gives the tables' own
    names for ours, and `ids` maps a participant to a table of its ids. The default week is the first to
    close after every record and deadline. Raises `InputError` with every problem found.
    """
    chosen = _settings(settings, replicates)
    asked_week = Week.parse(week) if week else None
    problems: list[Problem] = []
    placed = _read_records([records] if isinstance(records, str | os.PathLike) else records, problems, report)
    if not placed and not problems:
        problems.append(Problem("records", "there are none", "give a file of fixtures, deadlines and events"))
    named = _read_tables(ratings or {}, placed, columns or {}, ids or {}, problems, report)

    football = Ledger()
    for _, entry in placed:
        if entry.record.type in ("fixture", "events"):
            football.add(entry)
    findings = cross_check(placed + named, football)
    if problems := problems + findings.problems:
        raise InputError(problems)
    for warning in findings.warnings:
        warn(warning)

    closing = asked_week or Week.holding(max(_latest_time(entry) for _, entry in placed))
    fold = Fold(chosen, closing.as_of)
    fold.extend(entry for _, entry in placed + named)
    season = fold.choose_season(season)
    board = fold.board(season, closing, report=report)
    duels = [fold.head_to_head(season, closing, *pair) for pair in head_to_head]
    return board.model_copy(update={"head_to_head": duels})


def _settings(settings: Settings | Mapping[str, Any] | None, replicates: int | None) -> Settings:
    try:
        return Settings.model_validate(
            dict(settings or {}) | ({} if replicates is None else {"replicates": replicates})
        )
    except ValidationError as error:
        raise InputError(explain(error, "settings")) from None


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


def _read_tables(
    ratings: Mapping[str, Any],
    records: Placed,
    columns: Mapping[str, str],
    ids: Mapping[str, Any],
    problems: list[Problem],
    report: Report,
) -> Placed:
    for participant in ids.keys() - ratings.keys():
        problems.append(
            Problem("ids", f"{quoted(participant)} has no table", "use the name that its table has")
        )
    if not ratings:
        return []
    from gv_stream.feeds.rating_tables import read_ratings
    from gv_stream.feeds.tables import Dialect, read_id_map

    taken = {entry.record.participant for _, entry in records if entry.record.type == "ratings"}
    placed: Placed = []
    for done, (participant, source) in enumerate(ratings.items()):
        report(f"Reading the ratings of {participant}", done, len(ratings))
        if participant in taken or not 0 < len(participant) <= MAX_ID_LENGTH:
            cause = "has ratings in the records too" if participant in taken else "is empty or too long"
            problems.append(Problem("ratings", f"the name {quoted(participant)} {cause}", "choose another"))
            continue
        try:
            dialect = Dialect(columns, read_id_map(ids[participant]) if participant in ids else {})
            # Received before any deadline, whatever the records later make of the deadlines.
            placed += [
                (at, Entry(record, LONG_AGO)) for at, record in read_ratings(source, participant, dialect)
            ]
        except InputError as error:
            problems += error.problems
    return placed


def _latest_time(entry: Entry) -> int:
    return max(
        entry.received_at, to_micros(entry.record.due_at) if entry.record.type == "deadline" else LONG_AGO
    )
