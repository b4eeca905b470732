"""Writing a log to a folder of files, for audits and backups."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from gv_stream.arena.envelope import envelope_of
from gv_stream.arena.log import (
    CONTROL,
    PROVIDERS_WRITE,
    SNAPSHOTS,
    SOURCES,
    Draft,
    Log,
    partitions_of,
)
from gv_stream.arena.reader import Reader
from gv_stream.arena.snapshots import Snapshot
from gv_stream.log.export_format import FORMAT, MANIFEST, Manifest, message_line
from gv_stream.records.problems import InputError


def write_export(log: Log, snapshots: Sequence[Snapshot], folder: Path, *, public: bool) -> None:
    """The snapshots and all that they read. A public export seals deliveries and whatever was refused."""
    if folder.exists() and any(folder.iterdir()):
        raise InputError.of(str(folder), "is not empty", "name a new folder")
    position = {p: max(s.position[p] for s in snapshots) for p in partitions_of(log, *SOURCES)}
    refusals = Reader(log).skim(position).refusals if public else []
    refused = {(refusal.partition, refusal.offset) for refusal in refusals}
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=folder.parent))  # readable by its owner alone
    try:
        for partition, end in position.items():
            with (draft / f"{partition}.jsonl").open("w", encoding="ascii", newline="\n") as file:
                for message in log.read(partition, 0, end):
                    if (partition, message.offset) in refused:
                        message = message._replace(refused=True)
                    secret = partition.topic in PROVIDERS_WRITE or message.refused
                    file.write(message_line(message, seal=public and secret))
        (draft / SNAPSHOTS).mkdir()
        for number, snapshot in enumerate(snapshots, start=1):
            (draft / SNAPSHOTS / f"{number:05}-{snapshot.week.label}.json").write_bytes(snapshot.content)
        ends = {topic: [position[p] for p in partitions_of(log, topic)] for topic in SOURCES}
        manifest = Manifest(
            format=FORMAT, kind="public" if public else "full", ends=ends, snapshots=len(snapshots)
        )
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")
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
