"""Reading an operator's files, and checking them against the log, before any record is written."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gv_stream.arena.intake import check_batch
from gv_stream.arena.reader import football_in
from gv_stream.feeds.record_files import read_entries
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Record
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.progress import Report
from gv_stream.wiring import Arena, now


class Checked(NamedTuple):
    records: list[Record]
    warnings: list[str]
    before: Ledger  # the log's football without them


def checked_records(arena: Arena, paths: Sequence[Path], *, imported: bool, report: Report) -> Checked:
    problems: list[Problem] = []
    placed = [
        pair for path in paths for pair in read_entries(path, problems, report, None if imported else now())
    ]
    ledger = football_in(arena.log, report)
    findings = check_batch(placed, ledger, now())
    if problems := problems + findings.problems:
        raise InputError(problems)
    return Checked([entry.record for _, entry in placed], findings.warnings, ledger)
