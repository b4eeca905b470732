"""A delivery of elements is large, so one that can be read again is kept only in outline."""

import hashlib

from gv_stream.records.models import Elements, Entry


class Outline(Elements):
    """Stands in for a delivery. It has none of the rows, which `elements_of` fetches."""

    digest: bytes


def outlined(entry: Entry) -> Entry:
    record = entry.record
    if not entry.reread or record.type != "elements" or isinstance(record, Outline):
        return entry
    outline = Outline(
        received_at=record.received_at,
        participant=record.participant,
        match_id=record.match_id,
        teams=record.teams,
        players=[],
        element_types=[],
        rows=b"",
        digest=_digest(record),
    )
    return entry._replace(record=outline)


def elements_of(entry: Entry) -> Elements:
    """The whole delivery."""
    kept = entry.record
    record = entry.reread() if entry.reread and isinstance(kept, Outline) else kept
    if record.type != "elements" or (isinstance(kept, Outline) and _digest(record) != kept.digest):
        raise RuntimeError("the record that was read back is not the delivery that was folded")
    return record


def is_repeat(entry: Entry, earlier: Entry) -> bool:
    if entry.received_at != earlier.received_at:
        return False
    if entry.record.type == "elements" and earlier.record.type == "elements":
        return _digest(entry.record) == _digest(earlier.record)
    return entry.record == earlier.record


def _digest(record: Elements) -> bytes:
    if isinstance(record, Outline):
        return record.digest
    names = record.model_dump_json(exclude={"rows", "received_at"})
    return hashlib.sha256(names.encode() + record.rows).digest()
