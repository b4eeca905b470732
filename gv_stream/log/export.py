"""A log as a folder of files, for audits and backups. Reading one needs no service."""

import json
import shutil
import tempfile
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, PositiveInt, ValidationError

from gv_stream.arena.envelope import digest_of, envelope_of
from gv_stream.arena.log import (
    CONTROL,
    PROVIDERS_WRITE,
    SNAPSHOTS,
    SOURCES,
    Draft,
    Log,
    Message,
    Partition,
    Position,
    partitions_of,
)
from gv_stream.arena.reader import Reader
from gv_stream.arena.snapshots import Snapshot
from gv_stream.log.text import header_pairs, headers_of, to_bytes, to_text
from gv_stream.records.problems import InputError, Unavailable
from gv_stream.records.times import NEVER

FORMAT = 1


class Manifest(BaseModel):
    format: int
    kind: Literal["full", "public"]
    ends: dict[str, list[int]]
    snapshots: PositiveInt


def write_export(log: Log, snapshots: Sequence[Snapshot], folder: Path, *, public: bool) -> None:
    """The snapshots and all that they read. A public export seals deliveries and whatever was refused."""
    if folder.exists() and any(folder.iterdir()):
        raise InputError.of(str(folder), "is not empty", "name a new folder")
    position = {p: max(s.position[p] for s in snapshots) for p in partitions_of(log, *SOURCES)}
    refused = {refusal[:2] for refusal in Reader(log).skim(position).refusals} if public else set()
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=folder.parent))  # readable by its owner alone
    try:
        for partition, end in position.items():
            with (draft / f"{partition}.jsonl").open("w", encoding="ascii", newline="\n") as file:
                for message in log.read(partition, 0, end):
                    message = message._replace(refused=True) if message[:2] in refused else message
                    secret = partition.topic in PROVIDERS_WRITE or message.refused
                    file.write(message_line(message, seal=public and secret))
        (draft / SNAPSHOTS).mkdir()
        for number, snapshot in enumerate(snapshots, start=1):
            (draft / SNAPSHOTS / f"{number:05}-{snapshot.week.label}.json").write_bytes(snapshot.content)
        ends = {topic: [position[p] for p in partitions_of(log, topic)] for topic in SOURCES}
        manifest = {
            "format": FORMAT,
            "kind": "public" if public else "full",
            "ends": ends,
            "snapshots": len(snapshots),
        }
        (draft / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")
        if public:
            draft.chmod(0o755)
        draft.replace(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def own_deliveries(log: Log, participant: str) -> Iterator[str]:
    """The lines that unseal one participant's part of a public export."""
    keys = Reader(log, (CONTROL,)).skim().gate.registry.keys
    for topic in PROVIDERS_WRITE:
        partition = Draft(topic, participant.encode(), b"").destination(log.partitions)
        for message in log.read(partition, 0, log.ends([partition])[partition]):
            # Another provider's delivery may be filed under this name by mistake, and is still its secret.
            signer = keys.get(envelope_of(message.headers).key)
            if message.key == participant.encode() and signer and signer.participant in (participant, None):
                yield message_line(message, seal=False)


def message_line(message: Message, *, seal: bool) -> str:
    line: dict[str, Any] = {"format": FORMAT, **message.partition._asdict(), "offset": message.offset}
    line |= {"appended_at": message.appended_at, "key": to_text(message.key)}
    if seal:
        line |= {"sealed": digest_of(message).hex()} | ({"refused": True} if message.refused else {})
    else:
        line |= {"headers": header_pairs(message.headers), "value": to_text(message.value)}
    return json.dumps(line, separators=(",", ":")) + "\n"


class ExportedLog:
    """Read-only. `deliveries` are files from `own_deliveries`, which take the place of what they unseal."""

    def __init__(self, folder: Path, deliveries: Iterable[Path] = ()) -> None:
        self.manifest = _manifest(folder / "manifest.json")
        self.partitions = {topic: len(self.manifest.ends[topic]) for topic in self.manifest.ends}
        self._ends = {
            Partition(t, n): end for t, ends in self.manifest.ends.items() for n, end in enumerate(ends)
        }
        self._messages = {p: [m for _, m in _read_lines(folder / f"{p}.jsonl")] for p in self._ends}
        self.snapshots = [_snapshot(path) for path in sorted((folder / SNAPSHOTS).glob("*.json"))]
        if len(self.snapshots) != self.manifest.snapshots:
            cause = f"holds {len(self.snapshots)} snapshots where its manifest has {self.manifest.snapshots}"
            raise InputError.of(str(folder), cause, "get the whole export again")
        for path in deliveries:
            for place, message in _read_lines(path):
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
        if message.offset >= self._ends.get(message.partition, message.offset + 1):
            return  # sent after the last exported week
        held = (
            list(self.read(message.partition, message.offset, message.offset + 1))
            if message.partition in self._ends
            else []
        )
        if [(m[:4], digest_of(m)) for m in held] != [(message[:4], digest_of(message))]:
            cause = f"is not the delivery that the export has at {message.place}"
            raise InputError.of(place, cause, "use the file that this arena gave you, unchanged")
        self._messages[message.partition][self._index(message.partition, message.offset)] = message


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


def _whole(number: object) -> int:
    if not isinstance(number, int) or abs(number) >= NEVER:
        raise ValueError
    return number


def _read_lines(path: Path) -> Iterator[tuple[str, Message]]:
    if not path.exists():
        raise InputError.of(str(path), "is missing", "check the path, or get the whole export again")
    with path.open("rb") as file:
        for number, text in enumerate(file, start=1):
            try:
                line = json.loads(text)
                where = (
                    Partition(str(line["topic"]), _whole(line["number"])),
                    _whole(line["offset"]),
                    _whole(line["appended_at"]),
                )
                sealed = bytes.fromhex(line.get("sealed", "")) or None
                content = (b"", ()) if sealed else (to_bytes(line["value"]), headers_of(line["headers"]))
                message = Message(
                    *where, to_bytes(line["key"]), *content, sealed, line.get("refused") is True
                )
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                raise InputError.of(
                    f"{path}:{number}", "is not an exported message", "get the file again"
                ) from None
            yield f"{path}:{number}", message
