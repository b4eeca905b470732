"""What a provider may read about itself, and about nobody else."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from gv_stream.arena import listings
from gv_stream.arena.book import Book
from gv_stream.arena.recount import Recount
from gv_stream.arena.status import status_of
from gv_stream.log.export import own_deliveries
from gv_stream.records.api import JSON_LINES, ArenaKeys, Refused, Segment, Segments, Status
from gv_stream.records.problems import quoted
from gv_stream.records.receipts import DeliveryType, Receipt
from gv_stream.records.times import Week
from gv_stream.web.access import ANYBODY, TheProvider
from gv_stream.web.api.football import SeasonName
from gv_stream.web.csv_text import to_csv
from gv_stream.web.errors import FAILURES, json_of
from gv_stream.web.office import TheOffice

router = APIRouter(prefix="/api/v1", tags=["Your own"], responses=FAILURES)
OfType = Annotated[DeliveryType | None, Query(alias="type")]
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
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
    name, turned_away = provider.name, list(office.turned_away[provider.name])
    found = await office.desk.ask(
        lambda book: status_of(book, name, season, delivery_type, office.arena.clock(), turned_away)
    )
    return json_of(found, headers=_PRIVATE)


@router.get("/me/template", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def template(
    office: TheOffice,
    provider: TheProvider,
    everywhere: Annotated[
        bool, Query(description="Also the competitions that you have not entered.")
    ] = False,
) -> Response:
    """A row for each player of each match that you owe ratings for. Only `rating` is left to fill in."""

    def rows(book: Book) -> Iterator[tuple[object, ...]]:
        for line in status_of(book, provider.name, None, "ratings", office.arena.clock()).owed(
            everywhere=everywhere
        ):
            match, due_at = line.match, line.due_at and line.due_at.isoformat()
            teams = {team.id: team.name for team in (match.home, match.away)}
            for player in listings.squad_of(
                book.ledger, listings.fixture_named(book.ledger, match.match_id)
            ).players:
                if player.seconds != 0:
                    yield (
                        match.match_id,
                        player.id,
                        None,
                        player.name,
                        teams.get(player.team_id),
                        player.seconds,
                        due_at,
                    )

    return _csv(to_csv(_TEMPLATE, await office.desk.ask(lambda book: list(rows(book)))), "template.csv")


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
        recount = await office.desk.ask(lambda book: Recount.closed(book, names, snapshot))
    else:
        recount = await office.desk.ask(lambda book: Recount.live(book, names, season, office.arena.clock()))
    table = await office.analyst.result(recount, Recount.segments, lambda: office.heavy.spend(provider.name))
    if form == "json":
        return json_of(table, headers=_PRIVATE)
    rows = [list(vars(segment).values()) for segment in table.segments]
    return _csv(to_csv(list(Segment.model_fields), rows), f"segments-{table.week}.csv")


@router.get("/me/deliveries", response_class=Response, responses={200: {"content": {JSON_LINES: {}}}})
async def deliveries(office: TheOffice, provider: TheProvider) -> Response:
    """Your own part of the log, which `gv verify --deliveries` adds to a public export."""
    office.heavy.spend(provider.name)
    return StreamingResponse(own_deliveries(office.arena.log, provider.name), 200, _PRIVATE, JSON_LINES)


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

    return json_of(await office.desk.ask(find), headers=_PRIVATE)


@router.get("/arena-keys", dependencies=[ANYBODY])
async def arena_keys(office: TheOffice) -> ArenaKeys:
    """The public keys that receipts are checked against. Keep them with your receipts."""

    def in_use(book: Book) -> list[str]:
        return [key for key in book.gate.registry.keys if (h := book.holder(key)) and h.participant is None]

    return ArenaKeys(signing=office.desk.clerk.signer.public_key, operator=await office.desk.ask(in_use))


def _csv(text: str, name: str) -> Response:
    return Response(
        text, 200, _PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}, "text/csv"
    )
