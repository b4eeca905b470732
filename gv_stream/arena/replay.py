"""Recomputing frozen weeks from the log, and saying where a snapshot differs."""

from collections.abc import Iterable, Iterator
from typing import Any

from gv_stream.arena.fold import Fold
from gv_stream.arena.log import Log
from gv_stream.arena.reader import Reader
from gv_stream.arena.registry import Stale
from gv_stream.arena.snapshots import FORMATS, Snapshot, freeze, mismatch
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.progress import Report, quietly

_FIGURES_FIRST = ("player", "coach", "element", "counts")
_ABSENT = object()


def replay(log: Log, snapshots: Iterable[Snapshot], report: Report = quietly) -> Iterator[Snapshot]:
    """Each snapshot as the log gives it. One fold serves them all while time and position move forward."""
    reader, fold = Reader(log), Fold()
    for stored in snapshots:
        _check_readable(stored, reader)
        if stored.week.as_of < fold.as_of or any(stored.position[p] < n for p, n in reader.position.items()):
            reader, fold = Reader(log), Fold()
        try:
            fold.advance(stored.week.as_of)
            fold.extend(reader.read_to(stored.position, report))
        except Stale:
            reader, fold = Reader(log), Fold(as_of=stored.week.as_of)
            fold.extend(reader.read_to(stored.position, report))
        fold.configure(reader.gate.registry.settings_for(stored.week, FORMATS[stored.format].defaults))
        board = fold.board(stored.season, stored.week)
        yield freeze(board, stored.position, reader.digest, stored.previous, stored.format)


def require_same(stored: Snapshot, replayed: Snapshot) -> None:
    if stored.content != replayed.content:
        raise mismatch(
            stored, first_difference(stored.document, replayed.document) or "it is not canonical JSON"
        )


def first_difference(stored: Any, recomputed: Any, path: str = "") -> str | None:
    """Counts come before what is made of them, so that the first difference is nearest to its cause."""
    if isinstance(stored, dict) and isinstance(recomputed, dict):
        names = sorted(stored.keys() | recomputed.keys(), key=_precedence)
        parts = [(stored.get(n, _ABSENT), recomputed.get(n, _ABSENT), f"{path}.{n}") for n in names]
    elif isinstance(stored, list) and isinstance(recomputed, list) and len(stored) == len(recomputed):
        if all(
            isinstance(row, dict) and isinstance(row.get("participant"), str) for row in stored + recomputed
        ):
            theirs = {row["participant"]: row for row in recomputed}
            parts = [
                (r, theirs.get(r["participant"], _ABSENT), f"{path}[{quoted(r['participant'])}]")
                for r in stored
            ]
        else:
            parts = [(a, b, f"{path}[{i}]") for i, (a, b) in enumerate(zip(stored, recomputed, strict=True))]
    elif stored == recomputed:
        return None
    else:
        return (
            f"{path.lstrip('.')} is {_shown(stored)} in the snapshot and {_shown(recomputed)} when recomputed"
        )
    return next(filter(None, (first_difference(*part) for part in parts)), None)


def _precedence(name: str) -> tuple[int, str]:
    return _FIGURES_FIRST.index(name) if name in _FIGURES_FIRST else len(_FIGURES_FIRST), name


def _shown(value: Any) -> str:
    if value is _ABSENT:
        return "absent"
    return f"a list of {len(value)}" if isinstance(value, list) else quoted(value)


def _check_readable(snapshot: Snapshot, reader: Reader) -> None:
    if snapshot.format not in FORMATS:
        raise InputError.of(str(snapshot), f"has format {snapshot.format}", "upgrade gv-stream")
    ends = reader.log.ends(reader.position)
    if snapshot.position.keys() != ends.keys() or any(snapshot.position[p] > end for p, end in ends.items()):
        raise mismatch(snapshot, "its position is past the end of the log, or names other partitions")
