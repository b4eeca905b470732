"""What a provider may read about itself, and about nobody else."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from gv_stream.arena.book import Book
from gv_stream.arena.recount import Extract, Recounter
from gv_stream.arena.status import Account
from gv_stream.log.export import own_deliveries
from gv_stream.records.api import (
    JSON_LINES,
    ArenaKeys,
    MatchStatus,
    Refused,
    Segment,
    Segments,
    Squad,
    Status,
)
from gv_stream.records.fields import DeliveryType
from gv_stream.records.problems import quoted
from gv_stream.records.receipts import Receipt
from gv_stream.records.times import Week
from gv_stream.web.access import ANYBODY, TheProvider
from gv_stream.web.answers import json_answer, long_object
from gv_stream.web.api.football import SeasonName, squads_of
from gv_stream.web.csv_text import to_csv
from gv_stream.web.errors import FAILURES
from gv_stream.web.office import TheOffice

router = APIRouter(prefix="/api/v1", tags=["Your own"], responses=FAILURES)
OfType = Annotated[DeliveryType | None, Query(alias="type")]
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_CHUNK_BYTES = 2**17
_TEMPLATE = "match_id", "player_id", "rating", "player", "team", "seconds_played", "due_at"


@router.get("/me")
async def who(provider: TheProvider) -> dict[str, str]:
    """Whose key this is."""
    return {"participant": provider.name, "public_key": provider.signer.public_key}


@router.get("/me/status", response_model=Status)
async def status(
    office: TheOffice, provider: TheProvider, season: SeasonName = None, delivery_type: OfType = None
) -> Response:
    """What is owed and by when, what counted, and what was late or refused and why."""
    turned_away = list(office.turned_away[provider.name])
    account = await office.desk.ask(lambda book: Account(book, provider.name, season, office.arena.clock()))
    found = await asyncio.to_thread(lambda: long_object(account.status(delivery_type, turned_away)))
    return json_answer(found, headers=_PRIVATE)


@router.get("/me/template", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def template(
    office: TheOffice,
    provider: TheProvider,
    everywhere: Annotated[
        bool, Query(description="Also the competitions that you have not entered.")
    ] = False,
) -> Response:
    """A row for each player of each match that you owe ratings for. Only `rating` is left to fill in."""
    account = await office.desk.ask(lambda book: Account(book, provider.name, None, office.arena.clock()))
    owed = await asyncio.to_thread(account.ratings_owed, everywhere=everywhere)
    squads = await squads_of(office, [line.match.match_id for line in owed])
    return _csv(await asyncio.to_thread(to_csv, _TEMPLATE, _template_rows(owed, squads)), "template.csv")


@router.get("/me/segments", response_model=Segments, responses={200: {"content": {"text/csv": {}}}})
async def segments(
    office: TheOffice,
    provider: TheProvider,
    season: SeasonName = None,
    week: Annotated[str | None, Query(max_length=10, description="A closed week. By default, now.")] = None,
    form: Annotated[Literal["json", "csv"], Query(alias="format")] = "json",
) -> Response:
    """Your scored segments with their three signals, from which your row can be recomputed elsewhere."""
    names = (provider.name,)
    if week:
        snapshot = await office.analyst.snapshot(Week.parse(week), season)
        extract = await office.desk.ask(lambda book: Extract.closed(book, names, snapshot))
    else:
        extract = await office.desk.ask(lambda book: Extract.live(book, names, season, office.arena.clock()))
    charge = partial(office.heavy.spend, provider.name)
    if form == "json":
        return json_answer(await office.analyst.result(_segments_json, extract, charge), headers=_PRIVATE)
    table = await office.analyst.result(_segments_csv, extract, charge)
    return _csv(table, f"segments-{extract.week.label}.csv")


@router.get("/me/deliveries", response_class=Response, responses={200: {"content": {JSON_LINES: {}}}})
async def deliveries(office: TheOffice, provider: TheProvider) -> Response:
    """Your own part of the log, which `gv verify --deliveries` adds to a public export."""
    office.heavy.spend(provider.name)
    lines = own_deliveries(office.arena.log, provider.name)
    return StreamingResponse(_in_chunks(lines), 200, _PRIVATE, JSON_LINES)


@router.get("/receipts/{id:path}", response_model=Receipt)
async def receipt(
    office: TheOffice, provider: TheProvider, id: str, delivery_type: OfType = None
) -> Response:
    """The receipt of any delivery of yours, also of one produced straight to Kafka."""

    def find(book: Book) -> Receipt:
        for kind in ("ratings", "elements"):
            if delivery_type in (None, kind) and (logged := book.by_id.get((kind, provider.name, id))):
                return book.receipt(logged, office.desk.clerk.signer)
        refused = [f"was refused: {r.reason}" for r in book.refusals[provider.name] if r.delivery_id == id]
        cause = refused[-1] if refused else "is not the id of a delivery of yours in the log"
        raise Refused.because(
            "not_found", quoted(id), cause, "see your status, and send it again if it is owed"
        )

    return json_answer(await office.desk.ask(find), headers=_PRIVATE)


@router.get("/arena-keys", dependencies=[ANYBODY])
async def arena_keys(office: TheOffice) -> ArenaKeys:
    """The public keys that receipts are checked against. Keep them with your receipts."""

    def in_use(book: Book) -> list[str]:
        return [key for key in book.gate.registry.keys if (h := book.holder(key)) and h.participant is None]

    return ArenaKeys(signing=office.desk.clerk.signer.public_key, operator=await office.desk.ask(in_use))


def _template_rows(owed: list[MatchStatus], squads: list[bytes]) -> Iterator[tuple[object, ...]]:
    for line, squad in zip(owed, squads, strict=True):
        match, due_at = line.match, line.due_at and line.due_at.isoformat()
        teams = {team.id: team.name for team in (match.home, match.away)}
        for player in Squad.model_validate_json(squad).players:
            if player.seconds != 0:
                team = teams.get(player.team_id)
                yield match.match_id, player.id, None, player.name, team, player.seconds, due_at


def _segments_json(recounter: Recounter, extract: Extract) -> bytes:
    heading, rows = recounter.segments(extract)
    return long_object(heading, segments=rows)


def _segments_csv(recounter: Recounter, extract: Extract) -> str:
    _, rows = recounter.segments(extract)
    return to_csv(list(Segment.model_fields), (vars(row).values() for row in rows))


def _in_chunks(lines: Iterator[str]) -> Iterator[str]:
    """Each piece of a stream costs a trip to a thread, which is longer than a line takes."""
    chunk = ""
    for line in lines:
        chunk += line
        if len(chunk) >= _CHUNK_BYTES:
            yield chunk
            chunk = ""
    yield chunk


def _csv(text: str, name: str) -> Response:
    return Response(
        text, 200, _PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}, "text/csv"
    )
