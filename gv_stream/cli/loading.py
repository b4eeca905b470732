"""Reading an operator's files, and checking them against the log, before any record is written."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gv_stream.arena.cross_checks import check_batch
from gv_stream.arena.reader import football_in
from gv_stream.feeds.named_tables import NamedTables
from gv_stream.feeds.record_files import read_entries
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Entry, Record, matches_of
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.progress import Report
from gv_stream.records.times import LONG_AGO, to_datetime
from gv_stream.wiring import Arena


class Checked(NamedTuple):
    records: list[Record]
    warnings: list[str]
    before: Ledger  # the log's football of their matches, without them


class Tables(NamedTuple):
    """As `gv rehearse` takes them."""

    ratings: Mapping[str, str]
    elements: Mapping[str, str]
    actions: Path | None
    columns: Mapping[str, str]
    ids: Mapping[str, str]


def checked_records(
    arena: Arena, paths: Sequence[Path], *, imported: bool, report: Report, tables: Tables | None = None
) -> Checked:
    problems: list[Problem] = []
    received_at = None if imported else arena.clock()
    placed = [pair for path in paths for pair in read_entries(path, problems, report, received_at)]
    if tables:
        ledger = football_in(arena.log, report)
        fixtures = _fixtures_after(ledger, placed)
        named = NamedTables(placed, fixtures, tables.columns, tables.ids, problems, report)
        placed = placed + named.read(tables.ratings, tables.elements, tables.actions)
        warnings = named.warnings
    else:
        spoken_of = {match_id for _, entry in placed for match_id in matches_of(entry.record)}
        ledger, fixtures, warnings = football_in(arena.log, report, only=spoken_of), Ledger(), []
    findings = check_batch(placed, ledger, now := arena.clock())
    if problems := problems + findings.problems:
        raise InputError(problems)
    records = [record for _, entry in placed for record in _dated(entry, fixtures, now)]
    return Checked(records, warnings + findings.warnings, ledger)


def _fixtures_after(ledger: Ledger, placed: list[tuple[str, Entry]]) -> Ledger:
    """The log's fixtures, with the fixtures and events that are about to be added."""
    fixtures = Ledger()
    for fixture in ledger.fixtures():
        fixtures.add(Entry(fixture, ledger.facts[fixture.match_id].fixture.received_at))
    for _, entry in placed:
        if entry.record.type in ("fixture", "events"):
            fixtures.add(entry)
    return fixtures


def _dated(entry: Entry, fixtures: Ledger, now: int) -> Iterator[Record]:
    """A table states no time. Its match's kick-off is before any deadline that the match can have."""
    if entry.received_at != LONG_AGO:
        yield entry.record
    elif fixture := fixtures.fixture(matches_of(entry.record)[0]):
        record = entry.reread() if entry.reread else entry.record
        yield record.model_copy(update={"received_at": min(fixture.kickoff, to_datetime(now))})
