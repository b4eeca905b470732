"""Checking a set of snapshots against the log that they were made from, whole or with deliveries sealed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gv_stream.arena.log import PROVIDERS_WRITE, Log, partitions_of
from gv_stream.arena.replay import first_difference, replay, require_same
from gv_stream.arena.snapshots import Snapshot, mismatch, published
from gv_stream.boards.arithmetic import reworked
from gv_stream.records.canonical import canonical
from gv_stream.records.progress import Report, quietly

_BOARDS = "player", "coach", "element"
_NEEDS_EVERYBODY = "rank", "rank_range", "disagreement"


@dataclass
class Audit:
    weeks: int = 0
    recomputed: set[str] = field(default_factory=set)  # participants whose rows were checked in full
    arithmetic_only: set[str] = field(default_factory=set)


def audit(log: Log, snapshots: Sequence[Snapshot], report: Report = quietly) -> Audit:
    """Raises `InputError` at the first week that fails, naming the first figure that differs."""
    hidden = set(_sealed_keys(log))
    result = Audit()
    before: dict[str, Snapshot] = {}
    for stored, replayed in zip(snapshots, replay(log, snapshots), strict=True):
        report(f"Verifying {stored.week.label}", result.weeks, len(snapshots))
        _check_link(stored, before.get(stored.season))
        before[stored.season] = stored
        document = stored.document
        if hidden:
            _check_in_part(stored, document, replayed.document, hidden)
        else:
            require_same(stored, replayed)
        participants = {row["participant"] for board in _BOARDS for row in document[board]}
        result.recomputed |= participants - hidden
        result.arithmetic_only |= participants & hidden
        result.weeks += 1
    return result


def _sealed_keys(log: Log) -> Iterator[str]:
    """Anybody can send a refused message under a participant's name, so one of those hides nobody."""
    for partition, end in log.ends(partitions_of(log, *PROVIDERS_WRITE)).items():
        for message in log.read(partition, 0, end):
            if message.sealed and not message.refused:
                yield message.key.decode(errors="replace")


def _check_link(snapshot: Snapshot, before: Snapshot | None) -> None:
    if snapshot.previous != (before.hash if before else None):
        expected = (
            f"{before.hash}, the hash of {before.week.label}" if before else "null, as no week is before it"
        )
        raise mismatch(snapshot, f"previous is {snapshot.previous} and should be {expected}")
    if before and snapshot.week != before.week.next:
        raise mismatch(snapshot, f"it follows {before.week.label}, so it should be {before.week.next.label}")


def _check_in_part(
    stored: Snapshot, document: dict[str, Any], replayed: dict[str, Any], hidden: set[str]
) -> None:
    def visible(part: Any) -> Any:
        if isinstance(part, list):
            return [
                visible(row)
                for row in part
                if not (isinstance(row, dict) and row.get("participant") in hidden)
            ]
        if isinstance(part, dict):
            return {name: visible(value) for name, value in part.items() if name not in _NEEDS_EVERYBODY}
        return part

    from_counts = published(reworked(stored.board), stored.format)
    difference = first_difference(document, document | {name: from_counts[name] for name in _BOARDS})
    if difference := difference or first_difference(visible(document), visible(replayed)):
        raise mismatch(stored, difference)
    with suppress(ValueError):  # from a number that JSON cannot hold
        if canonical(document) == stored.content:
            return
    raise mismatch(stored, "it is not canonical JSON")
