"""Reading the source topics from their start, through the gate, with a digest of all that was read."""

import hashlib
from collections.abc import Iterable, Iterator
from struct import Struct

from gv_stream.arena.cursor import Cursor
from gv_stream.arena.envelope import digest_of
from gv_stream.arena.gate import Gate, Refusal
from gv_stream.arena.log import CONTROL, MATCHES, SOURCES, Log, Message, Position, partitions_of
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Entry
from gv_stream.records.progress import Report, quietly

_FRAME = Struct(">qqi")  # offset, time of appending, length of the key
_WORTH_REPORTING = 2_000  # messages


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
        done, total = 0, sum(position.values()) - sum(self.position.values())
        # One step at a time for a whole batch, which keeps that step's code in the processor's cache.
        for batch in self._cursor.batches_to(position):
            self._digests[batch[0].partition].update(b"".join(map(_framed, batch)))
            outcomes = list(map(self.gate.admit, batch))
            self.refusals += [outcome for outcome in outcomes if isinstance(outcome, Refusal)]
            yield from [outcome for outcome in outcomes if isinstance(outcome, Entry)]
            done += len(batch)
            if total >= _WORTH_REPORTING:
                report("Reading the log", done, total)

    def skim(self, position: Position | None = None, report: Report = quietly) -> "Reader":
        """Read for the registry and the refusals alone."""
        for _ in self.read_to(position, report):
            pass
        return self

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(digest.digest() for digest in self._digests.values())).hexdigest()


def _framed(message: Message) -> bytes:
    return (
        _FRAME.pack(message.offset, message.appended_at, len(message.key)) + message.key + digest_of(message)
    )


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
