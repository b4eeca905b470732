"""The records file that an import adds to."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gv_stream.feeds.record_files import all_entries, ledger_of
from gv_stream.football.facts import MatchFacts
from gv_stream.records.models import Entry, Record
from gv_stream.records.problems import InputError


def _matches_named(record: Record) -> list[str]:
    """The matches whose football a record speaks of."""
    if record.type == "deadline":
        return record.match_ids
    return [record.match_id] if record.type in ("fixture", "events", "actions") else []


def read_football(paths: list[Path], only: str | None = None) -> dict[str, list[Entry]]:
    """The football in records files, by match."""
    by_match: dict[str, list[Entry]] = {}
    for entry in all_entries(paths):
        for match_id in _matches_named(entry.record):
            if only in (None, match_id):
                by_match.setdefault(match_id, []).append(entry)
    return by_match


def facts_of(match_id: str, entries: list[Entry]) -> MatchFacts:
    return ledger_of(entries).facts[match_id]


@contextmanager
def adding_to(path: Path) -> Iterator[BinaryIO]:
    """Add to a copy, which takes the file's place at the end, so that a failed import changes nothing."""
    target = path.resolve()
    copy = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if target.exists():
            shutil.copy(target, copy)
        with copy.open("a+b") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":
                    file.write(b"\n")
            before = file.tell()
            yield file
            grew = file.tell() > before
            file.flush()
            os.fsync(file.fileno())
        if grew:
            copy.replace(target)
    except OSError as error:
        raise InputError.of(str(path), f"cannot be written ({error.strerror})", "check the path") from None
    finally:
        copy.unlink(missing_ok=True)
