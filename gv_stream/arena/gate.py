"""Decides what each message on the log is: a record that counts, a notice, or a refusal with its reason."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from gv_stream.arena.envelope import STATED, Envelope, address_of, envelope_of
from gv_stream.arena.log import CONTROL, PROVIDERS_WRITE, Message, Partition, partition_for
from gv_stream.arena.registry import Holder, Registry
from gv_stream.records.live import Marker, Notice
from gv_stream.records.models import Entry, Record, Stamped
from gv_stream.records.parse import MAX_RECORD_BYTES, parse_with
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.times import LONG_AGO, to_micros

Code = Literal[
    "too_large", "malformed", "wrong_topic", "wrong_partition", "unsigned", "unknown_key", "revoked_key",
    "bad_signature", "not_yours", "bad_id", "stated_time", "reused_id", "not_in_chain",
]  # fmt: skip
_ID_LENGTH, _KEY_LENGTH, _REASON_LENGTH = 200, 43, 1_000
_DELIVERY_ID = re.compile(rf"[!-~]{{1,{_ID_LENGTH}}}")


class Refusal(NamedTuple):
    """The message stays in the log and counts for nothing."""

    partition: Partition
    offset: int
    received_at: int
    code: Code
    reason: str
    participant: str | None = None  # only where its signature proves it
    delivery_id: str = ""

    @classmethod
    def of(cls, message: Message, code: Code, reason: str) -> "Refusal":
        return cls(message.partition, message.offset, message.appended_at, code, reason[:_REASON_LENGTH])


class _Refused(Exception):
    def __init__(self, code: Code, reason: str) -> None:
        self.code, self.reason = code, reason


@cache
def live_adapter() -> TypeAdapter[Record | Notice | Marker]:
    return TypeAdapter(Annotated[Record | Notice | Marker, Field(discriminator="type")])


class Gate:
    """Takes each partition's messages in order. May raise `Stale` if control is read behind the others."""

    def __init__(self, partitions: Mapping[str, int]) -> None:
        self.registry = Registry()
        self._partitions = partitions
        self._adapter = live_adapter()
        self._clocks: dict[Partition, int] = {}
        self._first_seen: dict[tuple[str, bytes, str], int] = {}  # a hash of each delivery, by its id

    def admit(self, message: Message) -> Entry | Marker | Refusal | None:
        """`None` for a notice, which goes to the registry, for a retry, and for a sealed message."""
        now = self._clocks.get(message.partition, LONG_AGO)
        if message.appended_at > now:
            now = self._clocks[message.partition] = message.appended_at
        if message.sealed:
            return None
        envelope, signer = envelope_of(message.headers), None
        try:
            if len(message.value) > MAX_RECORD_BYTES:
                raise _Refused("too_large", f"it is over the limit of {MAX_RECORD_BYTES:,} bytes")
            if message.partition.topic in PROVIDERS_WRITE:
                signer = self._signer(message.value, envelope, now).participant
            return self._judge(message, envelope, signer, now)
        except InputError as error:
            reason = " ".join(f"{problem.cause}: {problem.mend}." for problem in error.problems)
            refusal = Refusal.of(message, "malformed", reason)
        except _Refused as refused:
            refusal = Refusal.of(message, refused.code, refused.reason)
        return refusal._replace(received_at=now, participant=signer, delivery_id=envelope.id[:_ID_LENGTH])

    def _signer(self, value: bytes, envelope: Envelope, now: int) -> Holder:
        if not envelope.signature or len(envelope.key) != _KEY_LENGTH:
            raise _Refused("unsigned", "a delivery needs the headers gv-id, gv-key and gv-signature")
        holder = self.registry.judge(envelope.key, now)
        if holder is None:
            if self.registry.revoked_at.get(envelope.key, now + 1) <= now:
                raise _Refused("revoked_key", "its key had been revoked")
            raise _Refused("unknown_key", "its key was not in the log at the time")
        if not envelope.signs(value):
            raise _Refused("bad_signature", "its signature is not that key's over its id and value")
        return holder

    def _judge(
        self, message: Message, envelope: Envelope, signer: str | None, now: int
    ) -> Entry | Marker | None:
        """`signer` is the participant who signed, or `None` where the operator speaks."""
        record = parse_with(self._adapter, message.value, "")
        if signer is not None and getattr(record, "participant", None) != signer:
            raise _Refused("not_yours", f"the key of {quoted(signer)} signs only its own deliveries")
        if record.type == "marker":
            return record
        topic, key = address_of(record)
        if topic != message.partition.topic:
            raise _Refused("wrong_topic", f"a record of type {record.type} belongs on {topic}")
        if topic != CONTROL:
            home = partition_for(key, self._partitions[topic])
            if key != message.key or home != message.partition.number:
                raise _Refused(
                    "wrong_partition", f"it needs the key {quoted(key.decode())} and partition {home}"
                )
        if not isinstance(record, Stamped):
            self.registry.apply(record, now, message.offset)
            return None
        received_at = _received_at(record, envelope, signer, now)
        imported = envelope.time == STATED
        if topic in PROVIDERS_WRITE and not imported and self._is_retry(message, envelope.id):
            return None
        return Entry(record, received_at, imported)

    def _is_retry(self, message: Message, delivery_id: str) -> bool:
        if not _DELIVERY_ID.fullmatch(delivery_id):
            raise _Refused("bad_id", "gv-id must be 1 to 200 printable ASCII characters, with no spaces")
        name, content = (message.partition.topic, message.key, delivery_id), hash(message.value)
        if name not in self._first_seen:
            self._first_seen[name] = content
            return False
        if self._first_seen[name] != content:
            raise _Refused(
                "reused_id", "an earlier delivery with other content has this id, and that one counts"
            )
        return True


def _received_at(record: Record, envelope: Envelope, signer: str | None, now: int) -> int:
    if not envelope.time and record.received_at is None:
        return now
    if signer is not None or not envelope.time:
        raise _Refused("stated_time", "the arena sets received_at; only an operator's import may state it")
    if envelope.time == STATED and record.received_at:
        if (stated := to_micros(record.received_at)) <= now:
            return stated
    elif re.fullmatch(r"[0-9]{1,18}", envelope.time) and record.received_at is None:
        return min(int(envelope.time), now)
    raise _Refused("stated_time", "an imported record must state a received_at that is past")
