"""What a server knows of the log: the football, and a line for every delivery that passed the gate."""

import hashlib
from bisect import bisect_left, insort
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple, TypeVar, cast

from gv_stream.arena.cursor import Cursor
from gv_stream.arena.envelope import digest_of, envelope_of
from gv_stream.arena.gate import Gate, Refusal
from gv_stream.arena.listings import Listings
from gv_stream.arena.log import CONTROL, PROVIDERS_WRITE, SOURCES, Log, Message, Partition, partitions_of
from gv_stream.arena.registry import Holder
from gv_stream.arena.validation import Known
from gv_stream.football.deadlines import judge
from gv_stream.football.facts import MatchFacts
from gv_stream.football.ledger import Ledger
from gv_stream.records.fields import DeliveryType
from gv_stream.records.models import Delivery, Entry, Fixture
from gv_stream.records.receipts import Receipt, Timeliness
from gv_stream.records.signing import Signer
from gv_stream.records.times import NEVER, to_text

T = TypeVar("T")
History = list[tuple[int, T | None]]  # the value in force, from each time of appending on
REFUSALS_KEPT = 100  # for each participant
_TIME = attrgetter("received_at")


class Slot(NamedTuple):
    """Deliveries that share one replace each other."""

    type: DeliveryType
    participant: str
    match_id: str

    @classmethod
    def of(cls, record: Delivery) -> "Slot":
        return cls(record.type, record.participant, record.match_id)


class Logged(NamedTuple):
    slot: Slot
    id: str  # empty in an import
    partition: Partition
    offset: int
    appended_at: int
    received_at: int
    digest: bytes
    sealed: bytes
    ratings: bytes  # the record, kept as text because that is a sixth of its size; empty for elements


class Book:
    """For one thread. `catch_up` may raise `Stale`, after which a new book is needed."""

    def __init__(self, log: Log) -> None:
        self.gate, self.ledger, self.known = Gate(log.partitions), Ledger(), Known({}, {})
        self.identity = object()  # tells it from a later book, and does not keep it in memory
        self.listings = Listings(self.ledger)
        self._log, self._cursor = log, Cursor(log, partitions_of(log, *SOURCES))
        self.football: list[tuple[Partition, int, Entry]] = []  # all but deliveries, with their offsets
        self.by_sender: defaultdict[str, list[Logged]] = defaultdict(list)  # in the order of the log
        self.by_slot: dict[Slot, list[Logged]] = {}  # in the order of receiving
        self.by_id: dict[tuple[DeliveryType, str, str], Logged] = {}
        self.refusals: defaultdict[str, deque[Refusal]] = defaultdict(lambda: deque(maxlen=REFUSALS_KEPT))
        self._fixtures: defaultdict[str, History[Fixture]] = defaultdict(list)
        self._deadlines: defaultdict[str, History[int]] = defaultdict(list)
        self._exceptions: defaultdict[tuple[str, str], History[int]] = defaultdict(list)

    def catch_up(self, appended: Sequence[Message] = ()) -> None:
        """Read to the log's end. If only the caller has appended, that takes one round trip and no fetch."""
        position = self._cursor.position
        ends = self._log.ends(position)
        for message in appended:
            ends[message.partition] = max(ends[message.partition], message.offset + 1)
        if sum(max(0, ends[partition] - start) for partition, start in position.items()) > len(appended):
            ends |= self._log.ends([Partition(CONTROL, 0)])  # last, so it holds the key of all that is read
        try:
            for message in self._cursor.read_to(ends, appended):
                self._take(message)
        finally:  # also after an outage, since a recount takes `finished` to follow from `football`
            changed = self.ledger.settle().matches
            self.known.update(self.ledger, changed)
            self.listings.update(changed)

    def holder(self, public_key: str) -> Holder | None:
        """By all that the log says, so that no difference between clocks keeps a revoked key alive."""
        return self.gate.registry.holder(public_key, NEVER - 1)

    def receipt(self, logged: Logged, signer: Signer) -> Receipt:
        """Made only of what the log held when the delivery joined it, so it never changes."""
        verdict, due_at = self._verdict_then(logged)
        return Receipt.issue(
            signer,
            **logged.slot._asdict(),
            id=logged.id,
            digest=logged.digest.hex(),
            sealed=logged.sealed.hex(),
            position=f"{logged.partition}@{logged.offset}",
            received_at=to_text(logged.received_at),
            due_at=None if due_at == NEVER else to_text(due_at),
            verdict=verdict,
        )

    def _verdict_then(self, logged: Logged) -> tuple[Timeliness, int]:
        _, participant, match_id = logged.slot
        then = MatchFacts()
        then.fixture.value = _before(logged, self._fixtures[match_id])
        then.deadline.value = _before(logged, self._deadlines[match_id])
        if logged.received_at <= (due_at := then.due_at):
            return "no_deadline" if due_at == NEVER else "on_time", due_at
        earlier = [other for other in self.by_slot[logged.slot] if other.offset < logged.offset]
        _, due_at = standing_of(earlier, due_at, _before(logged, self._exceptions[participant, match_id]))
        return "by_exception" if logged.received_at <= due_at else "late", due_at

    def _take(self, message: Message) -> None:
        outcome = self.gate.admit(message)
        if isinstance(outcome, Entry):
            if outcome.record.type == "ratings" or outcome.record.type == "elements":
                self._take_delivery(Slot.of(outcome.record), outcome, message)
            else:
                self._take_football(outcome, message)
        elif isinstance(outcome, Refusal) and message.partition.topic in PROVIDERS_WRITE:
            # One with a bad key or signature goes to the participant that it claims to be from.
            with suppress(UnicodeDecodeError):
                sender = outcome.participant or message.key.decode()
                if sender in self.gate.registry.participants:
                    self.refusals[sender].append(outcome)

    def _take_delivery(self, slot: Slot, entry: Entry, message: Message) -> None:
        logged = Logged(
            slot,
            "" if entry.imported else envelope_of(message.headers).id,
            message.partition,
            message.offset,
            message.appended_at,
            entry.received_at,
            hashlib.sha256(message.value).digest(),
            digest_of(message),
            message.value if slot.type == "ratings" else b"",
        )
        if logged.id:
            self.by_id[slot.type, slot.participant, logged.id] = logged
        sent = self.by_slot.setdefault(slot, [])
        # The fold drops an exact repeat, as when an import is run twice.
        since = sent[bisect_left(sent, logged.received_at, key=_TIME) :]
        if not any(
            other.received_at == logged.received_at and other.digest == logged.digest for other in since
        ):
            insort(sent, logged, key=_TIME)
            self.by_sender[slot.participant].append(logged)

    def _take_football(self, entry: Entry, message: Message) -> None:
        record, ledger, at = entry.record, self.ledger, message.appended_at
        ledger.add(entry)
        self.football.append((message.partition, message.offset, entry))
        if record.type == "fixture":
            self._fixtures[record.match_id].append((at, ledger.fixture(record.match_id)))
        elif record.type == "deadline":
            for match_id in record.match_ids:
                self._deadlines[match_id].append((at, ledger.facts[match_id].deadline.value))
        elif record.type == "exception":
            for name in ((record.participant, match_id) for match_id in record.match_ids):
                self._exceptions[name].append((at, ledger.exceptions[name].value))


def _before(logged: Logged, history: History[T]) -> T | None:
    for at, value in reversed(history):
        if at < logged.appended_at:
            return value
    return None


def standing_of(sent: Sequence[Logged], due_at: int, until: int | None) -> tuple[Logged | None, int]:
    """The delivery that counts, and the participant's own deadline. `until` is its exception."""
    standing = judge(cast(Sequence[Entry], sent), due_at, until)  # it reads only their times
    return cast(Logged | None, standing.counted), standing.due_at
