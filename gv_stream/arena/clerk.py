"""Takes providers' deliveries into the log, many in one append, and answers each with its receipts."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from gv_stream.arena.book import Book, Logged, Slot
from gv_stream.arena.envelope import Envelope, address_of, envelope_of, enveloped
from gv_stream.arena.log import Draft, Log, Message
from gv_stream.arena.registry import Stale
from gv_stream.arena.validation import check_deliveries
from gv_stream.records.api import Refused
from gv_stream.records.models import Delivery
from gv_stream.records.parse import dump_record
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.receipts import Receipt
from gv_stream.records.signing import Signer, vouch_for


class Parcel(NamedTuple):
    """One delivery, as a server hands it in."""

    sender: Signer
    place: str
    record: Delivery
    id: str | None = None
    uploaded_at: int | None = None  # the last byte of its upload, which was checked as a whole


class Taken(NamedTuple):
    receipt: Receipt
    repeat: bool
    warnings: list[str]


class _Plan(NamedTuple):
    id: str
    digest: bytes
    draft: Draft | None  # None for a repeat
    warnings: list[str]


class Clerk:
    """For one thread. Any method may raise `Unavailable`, and then nothing was acknowledged."""

    def __init__(self, log: Log, signer: Signer) -> None:
        self._log, self.signer = log, signer
        self.book = Book(log)

    def catch_up(self, appended: Sequence[Message] = ()) -> None:
        while True:
            try:
                return self.book.catch_up(appended)
            except Stale:
                self.book, appended = Book(self._log), ()

    def take(self, parcels: Sequence[Parcel]) -> list[Taken | InputError]:
        """Catch up first. No two may share a slot: they could get one time, and the fold drops repeats."""
        plans = [self._plan(parcel) for parcel in parcels]
        if drafts := [plan.draft for plan in plans if isinstance(plan, _Plan) and plan.draft]:
            self.catch_up(self._log.append(drafts))
        return [
            self._answer(parcel, plan) if isinstance(plan, _Plan) else plan
            for parcel, plan in zip(parcels, plans, strict=True)
        ]

    def _plan(self, parcel: Parcel) -> _Plan | InputError:
        if not self.book.holder(parcel.sender.public_key):
            return revoked_key()
        value = dump_record(parcel.record)
        digest = hashlib.sha256(value).digest()
        if earlier := self._earlier(parcel, digest):
            return _Plan(earlier.id, digest, None, [])
        if parcel.uploaded_at:
            signer, time, warnings = self.signer, str(parcel.uploaded_at), []
        else:
            try:
                warnings = check_deliveries([(parcel.place, parcel.record)], self.book.known)
            except InputError as error:
                return error
            signer, time = parcel.sender, ""
        envelope = Envelope(parcel.id or secrets.token_hex(12), time)
        draft = enveloped(signer, Draft(*address_of(parcel.record), value), envelope)
        vouch_for(envelope.signed_content(value), envelope_of(draft.headers).signature, signer.public_key)
        return _Plan(envelope.id, digest, draft, warnings)

    def _earlier(self, parcel: Parcel, digest: bytes) -> Logged | None:
        """With no id, only the match's latest delivery can be repeated: going back to an older one is new."""
        record = parcel.record
        if parcel.id:
            return self.book.by_id.get((record.type, record.participant, parcel.id))
        if not (sent := self.book.by_slot.get(Slot.of(record))):
            return None
        last = sent[-1]
        # An upload that ended before the latest delivery came needs its own, earlier time.
        ended_before = parcel.uploaded_at is not None and parcel.uploaded_at < last.received_at
        return last if last.id and last.digest == digest and not ended_before else None

    def _answer(self, parcel: Parcel, plan: _Plan) -> Taken | InputError:
        """From what the gate made of the log, never from what was meant to go into it."""
        record = parcel.record
        logged = self.book.by_id.get((record.type, record.participant, plan.id))
        if logged is None:
            return self._refusal(parcel, plan.id)
        if logged.digest != plan.digest:
            return reused_id(parcel.place, plan.id)
        return Taken(self.book.receipt(logged, self.signer), plan.draft is None, plan.warnings)

    def _refusal(self, parcel: Parcel, delivery_id: str) -> InputError:
        for refusal in reversed(self.book.refusals[parcel.record.participant]):
            if refusal.delivery_id == delivery_id:
                return Refused.because(refusal.code, parcel.place, refusal.reason, "ask the operator")
        return revoked_key()


def id_within(upload_id: str | None, match_id: str) -> str | None:
    """The id of one match's delivery, in an upload or stream whose sender gave one id to the whole."""
    if upload_id is None:
        return None
    name = quote(match_id, safe="")
    return f"{upload_id}:{name if len(name) < 100 else hashlib.sha256(name.encode()).hexdigest()}"


def reused_id(place: str, delivery_id: str) -> Refused:
    cause = f"an earlier delivery with other content has the id {quoted(delivery_id)}, and that one counts"
    return Refused.because("reused_id", place, cause, "give a correction a new id, or none")


def revoked_key() -> Refused:
    return Refused.because("revoked_key", "the key", "has been revoked", "ask the operator for a new one")
