"""Records as JSON Lines."""

import codecs
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Entry, Record
from gv_stream.records.parse import MAX_RECORD_BYTES, dump_record, parse_record
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.progress import Report, quietly
from gv_stream.records.times import to_micros

MAX_PROBLEMS = 1_000
_OPENS_AN_ARRAY = re.compile(rb"\s*\[\s*(\{|$)")


def read_entries(
    path: Path, problems: list[Problem], report: Report = quietly, now: int | None = None
) -> Iterator[tuple[str, Entry]]:
    """Each good record with its place. What is wrong with the others is added to `problems`."""
    limit = len(problems) + MAX_PROBLEMS
    for place, line in _lines(path, problems, report):
        if _OPENS_AN_ARRAY.match(line):
            mend = "write one record on each line, with no brackets around them and no commas between"
            problems.append(Problem(place, "this is a JSON array, not JSON Lines", mend))
            return
        try:
            yield place, entry_of(parse_record(line, place), place, now)
        except InputError as error:
            problems += error.problems
        if len(line) > MAX_RECORD_BYTES or len(problems) >= limit:
            problems.append(Problem(place, "reading stopped here", "see to the above, then try again"))
            return


def all_entries(paths: Iterable[Path]) -> Iterator[Entry]:
    """If any record is bad, it ends by raising `InputError` with the problems of every file."""
    problems: list[Problem] = []
    for path in paths:
        yield from (entry for _, entry in read_entries(path, problems))
    if problems:
        raise InputError(problems)


def read_ledger(paths: Iterable[Path]) -> Ledger:
    return ledger_of(all_entries(paths))


def ledger_of(entries: Iterable[Entry]) -> Ledger:
    ledger = Ledger()
    for entry in entries:
        ledger.add(entry)
    return ledger


def entry_of(record: Record, place: str, now: int | None = None) -> Entry:
    """A record states when it was received, unless it is being received `now`."""
    if now is not None:
        if record.received_at:
            mend = "leave it out, or import the record with gv load"
            raise InputError.of(place, "received_at is stated, but the arena sets it", mend)
        return Entry(record, now, imported=False)
    if record.received_at is None:
        raise InputError.of(place, f"{record.type}.received_at is missing", "add the field")
    return Entry(record, to_micros(record.received_at))


def write_records(path: Path, records: Iterable[Record]) -> None:
    with path.open("wb") as file:
        file.writelines(dump_record(record) + b"\n" for record in records)


def _lines(path: Path, problems: list[Problem], report: Report) -> Iterator[tuple[str, bytes]]:
    try:
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_BYTES + 1), b""), start=1):
                if number % 1_000 == 0 and file.seekable():
                    report(f"Reading {path}", file.tell(), path.stat().st_size)
                if line.strip():
                    yield f"{path}:{number}", line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
    except OSError as error:
        problems.append(Problem(str(path), f"cannot be read ({error.strerror})", "check the path"))
