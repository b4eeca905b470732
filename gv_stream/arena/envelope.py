"""How a record travels on the log: its topic, its key, and the headers that name, time and sign it."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

from gv_stream.arena.log import CONTROL, ELEMENTS, MATCHES, PROVIDERS_WRITE, RATINGS, Draft, Headers, Message
from gv_stream.records.live import Notice
from gv_stream.records.models import Record
from gv_stream.records.parse import dump_record
from gv_stream.records.signing import Signer, is_signed

STATED = "stated"
_TOPICS = {
    "fixture": MATCHES,
    "events": MATCHES,
    "actions": MATCHES,
    "ratings": RATINGS,
    "elements": ELEMENTS,
}


class Envelope(NamedTuple):
    """Each field is the header `gv-FIELD`, and is empty where that is absent."""

    id: str = ""  # chosen by the sender of a delivery
    time: str = ""  # the operator's only: `STATED` in an import, or when an upload's last byte arrived
    key: str = ""
    signature: str = ""

    def headers(self) -> Headers:
        return tuple([(name, text.encode()) for name, text in zip(_HEADER_NAMES, self, strict=True) if text])

    def signed_content(self, value: bytes) -> bytes:
        return f"gv1\n{self.id}\n{self.time}\n".encode() + value

    def signs(self, value: bytes) -> bool:
        return is_signed(self.signed_content(value), self.signature, self.key)


_HEADER_NAMES = [f"gv-{field}" for field in Envelope._fields]


@lru_cache(maxsize=1024)  # each reader of a message asks several times, and most football has the same
def envelope_of(headers: Headers) -> Envelope:
    given = dict(headers)
    return Envelope._make([(given.get(name) or b"").decode(errors="replace") for name in _HEADER_NAMES])


def address_of(record: Record | Notice) -> tuple[str, bytes]:
    """The topic and the key. Records that can replace each other get the same."""
    topic = _TOPICS.get(record.type, CONTROL)
    field = "match_id" if topic == MATCHES else "participant"
    return topic, b"" if topic == CONTROL else getattr(record, field).encode()


def draft_of(record: Record | Notice, signer: Signer, *, delivery_id: str = "", time: str = "") -> Draft:
    return enveloped(signer, Draft(*address_of(record), dump_record(record)), Envelope(delivery_id, time))


def enveloped(signer: Signer, draft: Draft, envelope: Envelope) -> Draft:
    """Signed where providers can write too. The operator's own topics rely on ACLs."""
    if draft.topic in PROVIDERS_WRITE:
        signature = signer.sign(envelope.signed_content(draft.value))
        envelope = Envelope(envelope.id, envelope.time, signer.public_key, signature)
    return draft._replace(headers=envelope.headers())


def digest_of(message: Message) -> bytes:
    """A delivery's signature salts it, so publishing the digest gives no way to test guessed ratings."""
    return message.sealed or hashlib.sha256(_preamble(message.headers) + message.value).digest()


@lru_cache(maxsize=64)
def _preamble(headers: Headers) -> bytes:
    return b"".join([b"%d:%b" % (len(field), field) for field in map(str.encode, envelope_of(headers))])
