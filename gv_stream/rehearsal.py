"""Scoring files and frames, with no arena running. `gv rehearse` is this."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from gv_stream.arena.cross_checks import cross_check, unknown_players
from gv_stream.arena.fold import Fold
from gv_stream.boards.results import Board
from gv_stream.feeds.record_files import entry_of, read_entries
from gv_stream.football.ledger import Ledger
from gv_stream.football.outlines import outlined
from gv_stream.records.fields import MAX_ID_LENGTH
from gv_stream.records.models import Entry, Record, Stamped
from gv_stream.records.parse import parse_record
from gv_stream.records.problems import InputError, Problem, quoted
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings, changed_settings
from gv_stream.records.times import LONG_AGO, Week

FilePath = str | os.PathLike[str]
Placed = list[tuple[str, Entry]]
_MATCHES_SAMPLED = 20
_ELEMENTS_IN_MEMORY = 6_000_000  # the tables past this many are read back from disk when they are needed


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

    tables = _Tables(placed, football, columns or {}, ids or {}, problems, report)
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


@dataclass
class _Tables:
    """Reads the tables that a rehearsal names. With none, polars is never imported."""

    records: Placed
    football: Ledger
    columns: Mapping[str, str]
    ids: Mapping[str, Any]
    problems: list[Problem]
    report: Report
    warnings: list[str] = field(default_factory=list)
    _elements_read: int = 0

    def read(self, ratings: Mapping[str, Any], elements: Mapping[str, Any], actions: Any) -> Placed:
        for participant in sorted(self.ids.keys() - ratings.keys() - elements.keys()):
            cause = f"{quoted(participant)} has no table"
            self.problems.append(Problem("ids", cause, "use the name that its table has"))
        tables = [("ratings", *table) for table in ratings.items()]
        tables += [("elements", *table) for table in elements.items()]
        tables += [] if actions is None else [("actions", "the arena", actions)]
        placed: Placed = []
        for done, (kind, owner, source) in enumerate(tables):
            self.report(f"Reading the {kind} of {owner}", done, len(tables))
            try:
                placed += self._read(kind, owner, source)
            except InputError as error:
                self.problems += error.problems
        return placed

    def _read(self, kind: str, owner: str, source: Any) -> Placed:
        from gv_stream.feeds.element_tables import read_actions, read_elements
        from gv_stream.feeds.rating_tables import read_ratings
        from gv_stream.feeds.tables import Dialect, read_id_map

        alike = [entry.record for _, entry in self.records if entry.record.type == kind]
        teams = {fixture.match_id: (fixture.home.id, fixture.away.id) for fixture in self.football.fixtures()}
        if kind == "actions":
            actions = read_actions(source, teams, Dialect(self.columns))
            self.warnings += actions.warnings
            if twice := {record.match_id for record in alike if record.type == "actions"} & {
                *actions.match_ids
            }:
                self.warnings.append(
                    f"The records hold actions for {len(twice):,} of the table's matches, and win."
                )
            return _on_time(actions)
        taken = any(getattr(record, "participant", None) == owner for record in alike)
        if taken or not 0 < len(owner) <= MAX_ID_LENGTH:
            cause = f"has {kind} in the records too" if taken else "is empty or too long"
            raise InputError.of(kind, f"the name {quoted(owner)} {cause}", "choose another")
        dialect = Dialect(self.columns, read_id_map(self.ids[owner]) if owner in self.ids else {})
        if kind == "ratings":
            return _on_time(read_ratings(source, owner, dialect))
        elements = read_elements(source, owner, teams, dialect)
        self.warnings += elements.warnings
        if all(unknown_players(record, self.football) for _, record in islice(elements, _MATCHES_SAMPLED)):
            self.warnings.append(
                f"The player ids in the elements of {quoted(owner)} match nobody on the team sheets."
                " The score does not read them, but the disagreement map does: map them with --ids."
            )
        self._elements_read += elements.rows
        if self._elements_read <= _ELEMENTS_IN_MEMORY:
            return _on_time(elements)
        return [
            (place, outlined(Entry(record, LONG_AGO, reread=partial(elements.record, record.match_id))))
            for place, record in elements
        ]


def _on_time(records: Iterable[tuple[str, Record]]) -> Placed:
    """Received before any deadline, whatever the records later make of the deadlines."""
    return [(place, Entry(record, LONG_AGO)) for place, record in records]
