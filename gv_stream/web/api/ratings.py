"""Ratings sent singly or as a stream. Each is signed with its sender's key and timed by the log."""

import asyncio
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter

from gv_stream.arena.clerk import Parcel, Taken, id_within
from gv_stream.arena.validation import check_chosen_id, check_sender, in_order
from gv_stream.records.api import CHOSEN_ID, ID_HEADER, Delivered, Failure, RatingsBody
from gv_stream.records.parse import parse_with
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.receipts import Acknowledgement
from gv_stream.web.access import Provider, TheSender, as_provider, identify
from gv_stream.web.answers import json_answer, long_object
from gv_stream.web.bodies import BODY, LINES, chunks_of, documented, lines_of, whole_body
from gv_stream.web.errors import FAILURES, failure_of
from gv_stream.web.office import Office, TheOffice

router = APIRouter(prefix="/api/v1", tags=["Delivering"], responses=FAILURES)
_ADAPTER = TypeAdapter(RatingsBody)
_MOST_REFUSED = 100
WITH_ID = {
    "parameters": [
        {
            "name": ID_HEADER,
            "in": "header",
            "description": "An id of your choice. Only its first appearance counts.",
            "schema": {"type": "string", "pattern": CHOSEN_ID},
        }
    ]
}


@router.post(
    "/ratings",
    status_code=201,
    response_model=Acknowledgement,
    responses={200: {"model": Acknowledgement, "description": "A retry: the first receipt."}},
    openapi_extra=documented({"application/json": RatingsBody}) | WITH_ID | {"security": [{"key": []}]},
)
async def deliver_ratings(request: Request) -> Response:
    """One match's ratings. The receipt comes only once they are durably in the log, and a retry is safe."""
    # This is the route of the rush before a deadline, and FastAPI's dependencies would halve its rate.
    office: Office = request.app.state.office
    provider = as_provider(await identify(request, office, checked_later=True))
    with office.noting_refusals(provider.name):
        text = await whole_body(request, office.limits.delivery_bytes, office.limits)
        body, chosen = parse_with(_ADAPTER, text, BODY), chosen_id(request)
        if chosen and body.id not in (None, chosen):
            raise InputError.of(BODY, f"its id differs from the {ID_HEADER}", "give only one of them")
        taken = await office.desk.deliver(_parcel(provider, BODY, body, chosen))
    office.note_taken(taken)
    return json_answer(
        Acknowledgement(**vars(taken.receipt), warnings=taken.warnings), 200 if taken.repeat else 201
    )


@router.post(
    "/ratings/stream",
    response_model=Delivered,
    responses={207: {"model": Delivered, "description": "Some lines were refused."}},
    openapi_extra=documented(LINES) | WITH_ID,
)
async def stream_ratings(request: Request, office: TheOffice, provider: TheSender) -> Response:
    """JSON Lines, each as the body of `/ratings`. A line is delivered as it arrives, whatever others hold."""
    limits, chosen = office.limits, chosen_id(request)
    taken: list[Taken] = []
    refused: list[Failure] = []

    async def deliver(place: str, line: bytes) -> Taken:
        body = parse_with(_ADAPTER, line, place)
        return await office.desk.deliver(_parcel(provider, place, body, id_within(chosen, body.match_id)))

    with office.noting_refusals(provider.name):
        office.heavy.spend(provider.name)
        chunks = chunks_of(request, limits.ratings_bytes, limits)
        async for lines in lines_of(chunks, limits.delivery_bytes, limits.lines):
            for outcome in await asyncio.gather(*(deliver(*line) for line in lines), return_exceptions=True):
                if isinstance(outcome, InputError):
                    office.note_refusal(provider.name, outcome)
                    refused.append(failure_of(outcome))
                elif isinstance(outcome, BaseException):
                    raise outcome
                else:
                    taken.append(outcome)
                if len(refused) > _MOST_REFUSED:
                    cause = f"has over {_MOST_REFUSED} refused lines, so reading stopped after {lines[-1][0]}"
                    stop = Problem(BODY, cause, "mend them and send it again; its good lines so far are in")
                    raise InputError([stop, *(problem for each in refused for problem in each.problems)])
        if not taken and not refused:
            raise InputError.of(BODY, "is empty", "give one match's ratings on each line")
    return await answer_for(office, taken, [warning for each in taken for warning in each.warnings], refused)


def chosen_id(request: Request) -> str | None:
    chosen = request.headers.get(ID_HEADER)
    return None if chosen is None else check_chosen_id(ID_HEADER, chosen)


async def answer_for(
    office: Office, taken: list[Taken], warnings: list[str], refused: Sequence[Failure] = ()
) -> Response:
    """To a stream or a file."""
    for each in taken:
        office.note_taken(each)
    receipts, repeats = [each.receipt for each in taken], sum(each.repeat for each in taken)
    delivered = Delivered(receipts=receipts, repeats=repeats, warnings=warnings, refused=list(refused))
    return json_answer(await asyncio.to_thread(long_object, delivered), 207 if refused else 200)


def _parcel(provider: Provider, place: str, body: RatingsBody, chosen: str | None) -> Parcel:
    check_sender(place, body, provider.name)
    return Parcel(
        provider.signer, place, in_order(provider.name, body.match_id, body.ratings), body.id or chosen
    )
