"""How one participant stands with each match, as things are now."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from operator import attrgetter

from gv_stream.arena.book import REFUSALS_KEPT, Book, Logged, standing_of
from gv_stream.arena.gate import Refusal
from gv_stream.records.api import DeliveryStatus, Listing, MatchStatus, RefusalStatus, State, Status
from gv_stream.records.fields import DeliveryType
from gv_stream.records.times import NEVER, to_datetime, to_micros, to_text


class Account:
    """What the book holds on one participant. It is quick to take, and any thread may then read it."""

    def __init__(self, book: Book, participant: str, season: str | None, now: int) -> None:
        self._participant, self._now = participant, now
        self._schedule = book.listings.schedule(season, now)
        self._sent, self._refusals = list(book.by_sender[participant]), list(book.refusals[participant])
        self._exceptions = {
            match_id: until.value
            for (name, match_id), until in book.ledger.exceptions.items()
            if name == participant
        }

    def status(self, delivery_type: DeliveryType | None, turned_away: Iterable[RefusalStatus]) -> Status:
        """By default, for the types that it has ever sent. `turned_away` never reached the log."""
        ever_sent: set[DeliveryType] = {logged.slot.type for logged in self._sent} or {"ratings"}
        types = [delivery_type] if delivery_type else sorted(ever_sent, reverse=True)
        matches = self._schedule.matches()
        lines = [line for kind in types for line in self._lines(kind, matches)]
        refusals = sorted([*map(_refusal_status, self._refusals), *turned_away], key=attrgetter("at"))
        return self._status(lines, refusals[-REFUSALS_KEPT:])

    def ratings_owed(self, *, everywhere: bool) -> list[MatchStatus]:
        """As its status has them, without a line for every match that is past."""
        matches = self._schedule.matches()
        # One match of each competition is kept, to show whether the participant has entered any.
        samples = set({(match.season, match.competition): match.match_id for match in matches}.values())
        kept = [match for match in matches if self._schedule.is_open(match) or match.match_id in samples]
        return self._status(self._lines("ratings", kept), []).owed(everywhere=everywhere)

    def _status(self, lines: list[MatchStatus], refusals: list[RefusalStatus]) -> Status:
        season, now = self._schedule.season, self._schedule.now
        return Status(
            participant=self._participant, season=season, as_of=now, matches=lines, refusals=refusals
        )

    def _lines(self, kind: DeliveryType, matches: list[Listing]) -> list[MatchStatus]:
        sent: defaultdict[str, list[Logged]] = defaultdict(list)
        for logged in sorted(self._sent, key=attrgetter("received_at")):
            if logged.slot.type == kind:
                sent[logged.slot.match_id].append(logged)
        entered = {(m.season, m.competition) for m in self._schedule.every_season if m.match_id in sent}
        return [self._line(kind, m, sent[m.match_id], (m.season, m.competition) in entered) for m in matches]

    def _line(self, kind: DeliveryType, match: Listing, sent: list[Logged], entered: bool) -> MatchStatus:
        due_for_all = to_micros(match.due_at) if match.due_at else NEVER
        counted, due_at = standing_of(sent, due_for_all, self._exceptions.get(match.match_id))
        state, reason = _state(match, sent, counted, due_at, self._now)
        excused = due_at != due_for_all
        return MatchStatus(
            type=kind,
            match=match,
            entered=entered,
            due_at=to_datetime(due_at) if excused else match.due_at,
            state=state,
            reason=f"{reason} Your deadline is that of an exception." if excused else reason,
            deliveries=[_fate(logged, counted, due_at) for logged in sent],
        )


def _refusal_status(refusal: Refusal) -> RefusalStatus:
    return RefusalStatus(
        at=to_datetime(refusal.received_at),
        code=refusal.code,
        reason=refusal.reason,
        id=refusal.delivery_id or None,
        position=f"{refusal.partition}@{refusal.offset}",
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
    line = partial(DeliveryStatus, id=logged.id or None, received_at=to_datetime(logged.received_at))
    if due_at == NEVER:
        return line(fate="no_deadline")
    if logged is counted:
        return line(fate="counts")
    return line(fate="replaced" if logged.received_at <= due_at else "late")
