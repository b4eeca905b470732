"""The operator's routes: feeds, deadlines and exceptions."""

import asyncio
from collections.abc import Sequence

from fastapi import APIRouter, Request
from pydantic import TypeAdapter

from gv_stream.arena.book import Book
from gv_stream.arena.cross_checks import check_batch
from gv_stream.arena.terms import check_terms
from gv_stream.feeds.record_files import MAX_PROBLEMS, entry_of
from gv_stream.records.api import Sent
from gv_stream.records.models import Deadline, Entry, Excuse
from gv_stream.records.parse import MAX_RECORD_BYTES, parse_record, parse_with
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.times import Week
from gv_stream.web.access import OPERATOR_ONLY
from gv_stream.web.bodies import BODY, LINES, chunks_of, documented, lines_of, whole_body
from gv_stream.web.errors import FAILURES
from gv_stream.web.office import Office, TheOffice

router = APIRouter(prefix="/api/v1", tags=["Operator"], responses=FAILURES, dependencies=[OPERATOR_ONLY])
_DEADLINE, _EXCEPTION = TypeAdapter(Deadline), TypeAdapter(Excuse)


@router.post("/records", openapi_extra=documented(LINES))
async def send_records(request: Request, office: TheOffice) -> Sent:
    """A feed's records, as JSON Lines. Nothing is written unless all are good.

    A new or moved fixture gets the default deadline. With `application/json`, the body is one record.
    """
    limits = office.limits
    if request.headers.get("content-type", "").startswith("application/json"):
        lines = [(BODY, await whole_body(request, MAX_RECORD_BYTES, limits))]
    else:
        chunks = chunks_of(request, limits.records_bytes, limits)
        lines = [line async for some in lines_of(chunks, MAX_RECORD_BYTES, limits.lines) for line in some]
    placed = await asyncio.to_thread(_parsed, lines, office.arena.clock())
    return await office.desk.ask(lambda book: _send(office, book, placed, []))


@router.post("/deadlines", openapi_extra=documented({"application/json": Deadline}))
async def set_deadline(request: Request, office: TheOffice) -> Sent:
    """Set or move these matches' deadline, for everybody."""
    return await _set_terms(request, office, _DEADLINE)


@router.post("/exceptions", openapi_extra=documented({"application/json": Excuse}))
async def grant_exception(request: Request, office: TheOffice) -> Sent:
    """Let one participant deliver for these matches until a later time. Its row says so."""
    return await _set_terms(request, office, _EXCEPTION)


async def _set_terms(
    request: Request, office: Office, adapter: TypeAdapter[Deadline] | TypeAdapter[Excuse]
) -> Sent:
    text = await whole_body(request, MAX_RECORD_BYTES, office.limits)
    record: Deadline | Excuse = parse_with(adapter, text, BODY)  # type: ignore[misc]
    entry = entry_of(record, BODY, office.arena.clock())

    def send(book: Book) -> Sent:
        warnings = check_terms(record, book.ledger, book.gate.registry, entry.received_at)
        return _send(office, book, [(BODY, entry)], warnings)

    return await office.desk.ask(send)


def _parsed(lines: list[tuple[str, bytes]], now: int) -> list[tuple[str, Entry]]:
    placed, problems = [], list[Problem]()
    for place, line in lines:
        try:
            placed.append((place, entry_of(parse_record(line, place), place, now)))
        except InputError as error:
            problems += error.problems
            if len(problems) >= MAX_PROBLEMS:
                break
    if problems or not placed:
        raise InputError(problems or [Problem(BODY, "is empty", "give one record on each line")])
    return placed


def _send(office: Office, book: Book, placed: Sequence[tuple[str, Entry]], warnings: list[str]) -> Sent:
    now = office.arena.clock()
    findings = check_batch(placed, book.ledger, max(now, placed[0][1].received_at))
    if findings.problems:
        raise InputError(findings.problems)
    hours = book.gate.registry.settings_for(Week.holding(now)).deadline_hours
    stored = office.arena.operator.send([entry.record for _, entry in placed], book.ledger, hours)
    office.desk.clerk.catch_up(stored)  # the next request of this round must see them
    return Sent(
        records=len(placed),
        default_deadlines=len(stored) - len(placed),
        warnings=warnings + findings.warnings,
    )
