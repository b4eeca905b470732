"""How one participant stands with each match, as things are now."""

from collections.abc import Iterable

from gv_stream.arena.book import REFUSALS_KEPT, Book, Logged, Slot
from gv_stream.arena.listings import listings_of
from gv_stream.records.api import DeliveryStatus, Listing, MatchStatus, RefusalStatus, State, Status
from gv_stream.records.receipts import DeliveryType
from gv_stream.records.times import NEVER, to_datetime, to_micros, to_text


def status_of(
    book: Book,
    participant: str,
    season: str | None,
    delivery_type: DeliveryType | None,
    now: int,
    turned_away: Iterable[RefusalStatus] = (),
) -> Status:
    """By default, for the types that it has ever sent. `turned_away` never reached the log."""
    slots = {logged.slot for logged in book.by_sender[participant]}
    types: set[DeliveryType] = {delivery_type} if delivery_type else {s.type for s in slots} or {"ratings"}
    entered = {(s.type, f.season, f.competition) for s in slots if (f := book.ledger.fixture(s.match_id))}
    listings = listings_of(book.ledger, season, now)
    refusals = [
        RefusalStatus(
            at=to_datetime(refusal.received_at),
            code=refusal.code,
            reason=refusal.reason,
            id=refusal.delivery_id or None,
            position=f"{refusal.partition}@{refusal.offset}",
        )
        for refusal in book.refusals[participant]
    ]
    return Status(
        participant=participant,
        season=book.ledger.choose_season(season),
        as_of=to_datetime(now),
        matches=[
            _line(
                book, Slot(kind, participant, m.match_id), m, (kind, m.season, m.competition) in entered, now
            )
            for kind in sorted(types, reverse=True)
            for m in listings
        ],
        refusals=sorted([*refusals, *turned_away], key=lambda refusal: refusal.at)[-REFUSALS_KEPT:],
    )


def _line(book: Book, slot: Slot, match: Listing, entered: bool, now: int) -> MatchStatus:
    sent, (counted, due_at) = book.by_slot.get(slot, []), book.standing(slot)
    state, reason = _state(match, sent, counted, due_at, now)
    if match.due_at and due_at != to_micros(match.due_at):
        reason += " Your deadline is that of an exception."
    return MatchStatus(
        type=slot.type,
        match=match,
        entered=entered,
        due_at=None if due_at == NEVER else to_datetime(due_at),
        state=state,
        reason=reason,
        deliveries=[_fate(logged, counted, due_at) for logged in sent],
    )


def _state(
    match: Listing, sent: list[Logged], counted: Logged | None, due_at: int, now: int
) -> tuple[State, str]:
    if match.annulled:
        return "annulled", "The match was struck out, so nothing for it counts."
    if due_at == NEVER:
        return "no_deadline", "The match has no deadline, and nothing counts until the operator sets one."
    if counted and now < due_at:
        return "delivered", "It will count, unless you replace it by the deadline."
    if counted and not match.finished:
        return "delivered", "It will count once the match is finished."
    if counted:
        return "counted", "It was your last delivery by the deadline."
    if now < due_at:
        if match.finished or to_micros(match.kickoff) <= now:
            return "owed", "Nothing has been received."
        return "upcoming", "The match has not kicked off."
    if sent:
        return "late", f"The first delivery came at {to_text(sent[0].received_at)}, after the deadline."
    if match.finished:
        return "missed", "Nothing was received."
    return "unfinished", "The deadline has passed, but the arena has no end for the match."


def _fate(logged: Logged, counted: Logged | None, due_at: int) -> DeliveryStatus:
    fate = "counts" if logged is counted else "replaced" if logged.received_at <= due_at else "late"
    return DeliveryStatus.model_validate(
        {
            "id": logged.id or None,
            "received_at": to_datetime(logged.received_at),
            "fate": "no_deadline" if due_at == NEVER else fate,
        }
    )
