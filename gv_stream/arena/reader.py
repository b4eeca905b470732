"""Reading the source topics from their start, through the gate, with a digest of all that was read."""

import hashlib
from collections.abc import Iterable, Iterator
from struct import Struct

from gv_stream.arena.envelope import digest_of
from gv_stream.arena.gate import Gate, Refusal
from gv_stream.arena.log import CONTROL, MATCHES, SOURCES, Log, Position, partitions_of
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Entry
from gv_stream.records.progress import Report, quietly

_FRAME = Struct(">qqi")  # offset, time of appending, length of the key


class Reader:
    def __init__(self, log: Log, topics: tuple[str, ...] = SOURCES) -> None:
        self.log, self.gate = log, Gate(log.partitions)
        self.position: Position = dict.fromkeys(partitions_of(log, *topics), 0)
        self.refusals: list[Refusal] = []
        self._digests = {partition: hashlib.sha256() for partition in self.position}

    def read_to(self, position: Position | None = None, report: Report = quietly) -> Iterator[Entry]:
        """The records that count, from where reading stopped to this position, by default the end."""
        if position is None:
            # Control's end is taken last, so that it holds the key of every delivery that is read.
            first, *others = self.position
            position = self.log.ends(others) | self.log.ends([first])
        admit, total, done = self.gate.admit, sum(position.values()) - sum(self.position.values()), 0
        for partition, start in self.position.items():
            digest = self._digests[partition].update
            for message in self.log.read(partition, start, position[partition]):
                self.position[partition] = message.offset + 1  # a read that fails goes on from here
                digest(
                    _FRAME.pack(message.offset, message.appended_at, len(message.key))
                    + message.key
                    + digest_of(message)
                )
                outcome = admit(message)
                if isinstance(outcome, Entry):
                    yield outcome
                elif isinstance(outcome, Refusal):
                    self.refusals.append(outcome)
                if (done := done + 1) % 2_000 == 0:
                    report("Reading the log", done, total)
            self.position[partition] = position[partition]

    def skim(self, position: Position | None = None, report: Report = quietly) -> "Reader":
        """Read for the registry and the refusals alone."""
        for _ in self.read_to(position, report):
            pass
        return self

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(digest.digest() for digest in self._digests.values())).hexdigest()


def football_in(log: Log, report: Report = quietly, only: Iterable[str] | None = None) -> Ledger:
    """All that the log says now, deliveries aside. With `only`, other matches' records are left unparsed."""
    ledger, reader = Ledger(), Reader(log, (CONTROL, MATCHES) if only is None else (CONTROL,))
    for entry in reader.read_to(report=report):
        ledger.add(entry)
    if keys := {match_id.encode(errors="surrogatepass") for match_id in only or ()}:
        for partition, end in log.ends(partitions_of(log, MATCHES)).items():
            for message in log.read(partition, 0, end):
                if message.key in keys and isinstance(outcome := reader.gate.admit(message), Entry):
                    ledger.add(outcome)
    return ledger
