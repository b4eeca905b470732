"""An export, read as a log. It needs no service."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError

from gv_stream.arena.envelope import digest_of
from gv_stream.arena.log import (
    SNAPSHOTS,
    SOURCES,
    Draft,
    Message,
    Partition,
    Position,
)
from gv_stream.arena.snapshots import Snapshot
from gv_stream.log.export_format import FORMAT, MANIFEST, Manifest, read_lines
from gv_stream.records.problems import InputError, Unavailable


class ExportedLog:
    """Read-only. `deliveries` are files from `own_deliveries`, which take the place of what they unseal."""

    def __init__(self, folder: Path, deliveries: Iterable[Path] = ()) -> None:
        self.manifest = _manifest(folder / MANIFEST)
        self.partitions = {topic: len(ends) for topic, ends in self.manifest.ends.items()}
        self._ends = {
            Partition(t, n): end for t, ends in self.manifest.ends.items() for n, end in enumerate(ends)
        }
        self._messages = {p: list(_messages_of(p, folder)) for p in self._ends}
        self.snapshots = [_snapshot(path) for path in sorted((folder / SNAPSHOTS).glob("*.json"))]
        if len(self.snapshots) != self.manifest.snapshots:
            cause = f"holds {len(self.snapshots)} snapshots where its manifest has {self.manifest.snapshots}"
            raise InputError.of(str(folder), cause, "get the whole export again")
        for path in deliveries:
            for place, message in read_lines(path):
                self._unseal(place, message)

    def ends(self, partitions: Iterable[Partition]) -> Position:
        return {partition: self._ends[partition] for partition in partitions}

    def read(self, partition: Partition, start: int, stop: int) -> Iterator[Message]:
        return iter(self._messages[partition][self._index(partition, start) : self._index(partition, stop)])

    def append(self, drafts: Sequence[Draft]) -> list[Message]:
        raise Unavailable("An export cannot be written to.")

    def close(self) -> None:
        self._messages.clear()

    def _index(self, partition: Partition, offset: int) -> int:
        return bisect_left(self._messages[partition], offset, key=lambda message: message.offset)

    def _unseal(self, place: str, message: Message) -> None:
        partition, offset = message.partition, message.offset
        known = partition in self._ends
        if known and offset >= self._ends[partition]:
            return  # sent after the last exported week
        held = self.read(partition, offset, offset + 1) if known else ()
        if list(map(_attested, held)) != [_attested(message)]:
            cause = f"is not the delivery that the export has at {message.place}"
            raise InputError.of(place, cause, "use the file that this arena gave you, unchanged")
        self._messages[partition][self._index(partition, offset)] = message


def _messages_of(partition: Partition, folder: Path) -> Iterator[Message]:
    for place, message in read_lines(folder / f"{partition}.jsonl"):
        if message.partition != partition:
            raise InputError.of(place, f"is not a message of {partition}", "get the whole export again")
        yield message


def _attested(message: Message) -> tuple[object, ...]:
    """All that a snapshot's digest takes from a message, sealed or not."""
    return message.partition, message.offset, message.appended_at, message.key, digest_of(message)


def _manifest(path: Path) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise InputError.of(
            str(path), "is missing or damaged", "name a folder that gv export wrote"
        ) from None
    if manifest.format != FORMAT:
        raise InputError.of(str(path), f"has format {manifest.format}", "upgrade gv-stream")
    if manifest.ends.keys() != set(SOURCES) or not all(manifest.ends.values()):
        raise InputError.of(str(path), "does not list the source topics", "get the whole export again")
    return manifest


def _snapshot(path: Path) -> Snapshot:
    try:
        return Snapshot.parse(path.read_bytes())
    except ValueError:
        raise InputError.of(str(path), "is not a snapshot", "get the whole export again") from None
