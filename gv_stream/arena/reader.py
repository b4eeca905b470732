"""Reading the source topics from their start, through the gate, with a digest of all that was read."""

import hashlib
from collections.abc import Iterable, Iterator
from struct import Struct

from gv_stream.arena.cursor import Cursor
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
        self.refusals: list[Refusal] = []
        self._cursor = Cursor(log, partitions_of(log, *topics))
        self._digests = {partition: hashlib.sha256() for partition in self.position}

    @property
    def position(self) -> Position:
        return self._cursor.position

    def read_to(self, position: Position | None = None, report: Report = quietly) -> Iterator[Entry]:
        """The records that count, from where reading stopped to this position, by default the end."""
        if position is None:
            position = self._cursor.ends()
        total = sum(position.values()) - sum(self.position.values())
        for done, message in enumerate(self._cursor.read_to(position), start=1):
            frame = _FRAME.pack(message.offset, message.appended_at, len(message.key))
            self._digests[message.partition].update(frame + message.key + digest_of(message))
            outcome = self.gate.admit(message)
            if isinstance(outcome, Entry):
                yield outcome
            elif isinstance(outcome, Refusal):
                self.refusals.append(outcome)
            if done % 2_000 == 0:
                report("Reading the log", done, total)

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
