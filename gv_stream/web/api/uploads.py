"""Files of ratings or elements. One is checked whole, and its matches all take the time that it ended."""

import asyncio
import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from fastapi import APIRouter, Request, Response

from gv_stream.arena.book import Book
from gv_stream.arena.clerk import Parcel, Taken, id_within, reused_id
from gv_stream.arena.validation import Known, check_deliveries, check_sender, in_order
from gv_stream.records.api import JSON_LINES, Delivered, Refused
from gv_stream.records.fields import DeliveryType
from gv_stream.records.models import Delivery
from gv_stream.records.parse import MAX_RECORD_BYTES, dump_record, parse_record
from gv_stream.records.problems import InputError
from gv_stream.web.access import Provider, TheSender
from gv_stream.web.api.ratings import WITH_ID, answer_for, chosen_id
from gv_stream.web.bodies import BODY, chunks_of, documented, lines_of
from gv_stream.web.errors import FAILURES
from gv_stream.web.office import Office, TheOffice
from gv_stream.web.table_process import RECORDS, UPLOAD
from gv_stream.web.table_reader import read_table

router = APIRouter(prefix="/api/v1", tags=["Delivering"], responses=FAILURES)
_FILE = documented({"application/octet-stream": None, JSON_LINES: None}) | WITH_ID
_MOST_AT_ONCE = 4  # for each participant
_BATCH = 50  # matches in an append, so that other providers wait only briefly


@router.post("/ratings/file", response_model=Delivered, openapi_extra=_FILE)
async def upload_ratings(request: Request, office: TheOffice, provider: TheSender) -> Response:
    """A table of `match_id`, `player_id` and `rating` (CSV, Parquet or xlsx), or JSON Lines of records."""
    return await _upload(request, office, provider, "ratings", office.limits.ratings_bytes)


@router.post("/elements", response_model=Delivered, openapi_extra=_FILE)
async def upload_elements(request: Request, office: TheOffice, provider: TheSender) -> Response:
    """A table of elements (CSV, Parquet or xlsx), or JSON Lines of records. The body is the file itself."""
    return await _upload(request, office, provider, "elements", office.limits.elements_bytes)


async def _upload(
    request: Request, office: Office, provider: Provider, kind: DeliveryType, most: int
) -> Response:
    media = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    with office.noting_refusals(provider.name), _turn(office, provider.name) as folder:
        if media.startswith("multipart/"):
            mend = "send the file itself, as curl --data-binary @FILE does"
            raise Refused.because("bad_encoding", BODY, "is a form", mend)
        chosen, is_table = chosen_id(request), media != JSON_LINES
        await _spool(request, office, folder / (UPLOAD if is_table else RECORDS), most)
        last_byte = office.arena.clock()
        records = partial(_records, folder / RECORDS, kind, provider.name)
        async with office.reading:
            known = await office.desk.ask(lambda book: book.known.copy())
            if is_table:
                warnings = await read_table(folder, kind, provider.name, known, most, office.limits)
            else:
                warnings = await asyncio.to_thread(check_deliveries, records(), known)
            parcels = partial(_parcels, provider, known, chosen, last_byte)
            if chosen:
                await _check_ids_unused(office, parcels(records()))
            taken = await _deliver(office, parcels(records()))
    return await answer_for(office, taken, warnings)


@contextmanager
def _turn(office: Office, participant: str) -> Iterator[Path]:
    office.heavy.spend(participant)
    if office.uploading[participant] >= _MOST_AT_ONCE:
        cause = f"are limited to {_MOST_AT_ONCE} at a time"
        raise Refused.because("too_many_requests", "uploads", cause, "wait for the others, then try again")
    office.uploading[participant] += 1
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        office.uploading[participant] -= 1


async def _spool(request: Request, office: Office, path: Path, most: int) -> None:
    chunks = chunks_of(request, most, office.limits)
    with path.open("wb") as file:
        if path.name == UPLOAD:
            async for chunk in chunks:
                file.write(chunk)
        else:
            async for lines in lines_of(chunks, MAX_RECORD_BYTES, office.limits.lines):
                file.writelines(line + b"\n" for _, line in lines)


def _records(path: Path, kind: DeliveryType, participant: str) -> Iterator[tuple[str, Delivery]]:
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            record = parse_record(line.rstrip(), place := f"record {number}")
            if (record.type != "ratings" and record.type != "elements") or record.type != kind:
                raise InputError.of(place, f"its type is {record.type}", f"send only {kind} to this route")
            check_sender(place, record, participant)
            if record.type == "ratings":
                record = in_order(participant, record.match_id, record.ratings)
            yield place, record


def _parcels(
    provider: Provider,
    known: Known,
    chosen: str | None,
    last_byte: int,
    records: Iterator[tuple[str, Delivery]],
) -> Iterator[Parcel]:
    for place, record in records:
        if record.match_id in known.teams:
            yield Parcel(provider.signer, place, record, id_within(chosen, record.match_id), last_byte)


async def _check_ids_unused(office: Office, parcels: Iterator[Parcel]) -> None:
    """Before any is written, so that a changed file under an old id is refused whole."""

    def digests() -> dict[tuple[DeliveryType, str, str], bytes]:
        return {
            (p.record.type, p.record.participant, p.id or ""): hashlib.sha256(dump_record(p.record)).digest()
            for p in parcels
        }

    def check(book: Book) -> None:
        for name, digest in sent.items():
            if name in book.by_id and book.by_id[name].digest != digest:
                raise reused_id(UPLOAD, name[2])

    sent = await asyncio.to_thread(digests)
    await office.desk.ask(check)


async def _deliver(office: Office, parcels: Iterator[Parcel]) -> list[Taken]:
    taken: list[Taken] = []
    while batch := await asyncio.to_thread(list, islice(parcels, _BATCH)):
        taken += await asyncio.gather(*map(office.desk.deliver, batch))
    return taken
