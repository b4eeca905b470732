"""Scoring one or two participants on request, from what a server's book holds."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

from gv_stream.arena.book import Book, Logged
from gv_stream.arena.fold import Fold
from gv_stream.arena.log import Partition, Position
from gv_stream.arena.snapshots import Snapshot
from gv_stream.boards.results import HeadToHead
from gv_stream.boards.season import Season
from gv_stream.boards.segments import STRATA
from gv_stream.football.match import Match
from gv_stream.pairs.rounding import BILLION
from gv_stream.records.api import Refused, Segment, Segments
from gv_stream.records.models import Entry
from gv_stream.records.parse import parse_record
from gv_stream.records.problems import quoted
from gv_stream.records.settings import Settings
from gv_stream.records.times import NEVER, Week


class Extract(NamedTuple):
    """What a recount needs of the book. It is quick to take, and any thread may then read it."""

    season: str | None
    week: Week
    settings: Settings
    position: Position | None  # that of a closed week
    book: object  # stands for the book, whose lists only grow
    football: list[tuple[Partition, int, Entry]]
    finished: dict[str, Match]
    participants: tuple[str, ...]
    sent: dict[str, list[Logged]]

    @classmethod
    def live(cls, book: Book, participants: tuple[str, ...], season: str | None, now: int) -> "Extract":
        week = Week.holding(now)
        terms = book.listings.choose_season(season), week, book.gate.registry.settings_for(week), None
        return cls(*terms, *_records(book), participants, _sent_by(book, participants))

    @classmethod
    def closed(cls, book: Book, participants: tuple[str, ...], snapshot: Snapshot) -> "Extract":
        terms = snapshot.season, snapshot.week, snapshot.board.settings, snapshot.position
        return cls(*terms, *_records(book), participants, _sent_by(book, participants))

    @property
    def version(self) -> Hashable:
        """Equal only where the results are."""
        progress = None if self.position else (self.book, len(self.football), *map(len, self.sent.values()))
        return self.participants, self.season, self.week, self.settings, progress


class Recounter:
    """For one thread. Its live fold takes only what is new, and only of those who have been asked about."""

    def __init__(self) -> None:
        self._begin(None)

    def head_to_head(self, extract: Extract) -> HeadToHead:
        return self._fold_of(extract).head_to_head(extract.season, extract.week, *extract.participants)

    def segments(self, extract: Extract) -> tuple[Segments, Iterator[Segment]]:
        """The table with no rows, and its rows, which are too many to hold at once."""
        (participant,) = extract.participants
        season = self._fold_of(extract).season(extract.season) if extract.season else None
        if season is None or participant not in season.raters:
            raise _no_row(participant)
        heading = Segments(
            participant=participant,
            season=season.name,
            week=extract.week.label,
            provisional=extract.position is None,
            seed=extract.week.seed,
            replicates=extract.settings.replicates,
            interval_method=extract.settings.interval_method,
            segments=[],
        )
        return heading, _segments_of(season, participant)

    def _begin(self, book: object) -> None:
        self._book, self._live = book, Fold(as_of=NEVER)
        self._football_taken, self._deliveries_taken = 0, Counter[str]()

    def _fold_of(self, extract: Extract) -> Fold:
        if extract.position:
            return _closed_fold(extract, extract.position)
        if extract.book is not self._book:
            self._begin(extract.book)
        self._live.configure(extract.settings)
        football = [entry for _, _, entry in extract.football[self._football_taken :]]
        _add_football(self._live, football, extract.finished)
        self._football_taken += len(football)
        for participant, sent in extract.sent.items():
            new = sent[self._deliveries_taken[participant] :]
            _add_ratings(self._live, new)
            self._deliveries_taken[participant] += len(new)
        return self._live


def _closed_fold(extract: Extract, position: Position) -> Fold:
    fold = Fold(extract.settings, extract.week.as_of)
    football, changed_since = [], set()
    for partition, offset, entry in extract.football:
        if offset < position[partition] and entry.received_at <= fold.as_of:
            football.append(entry)
        elif entry.record.type == "fixture" or entry.record.type == "events":
            changed_since.add(entry.record.match_id)
    _add_football(fold, football, extract.finished, changed_since)
    for sent in extract.sent.values():
        _add_ratings(
            fold, (s for s in sent if s.offset < position[s.partition] and s.received_at <= fold.as_of)
        )
    return fold


def _add_football(
    fold: Fold, entries: list[Entry], finished: dict[str, Match], close_afresh: Collection[str] = ()
) -> None:
    """Closing matches is most of a fold's work, so they are taken as the book has closed them."""
    adopted = set()
    for entry in entries:
        record = entry.record
        if (record.type == "fixture" or record.type == "events") and record.match_id not in close_afresh:
            adopted.add(record.match_id)
        if record.type != "actions" and (record.type != "events" or record.match_id in close_afresh):
            fold.add(entry)
    fold.settle()
    for fixture in filter(None, map(fold.ledger.fixture, adopted)):
        fold.ledger.adopt(fixture, finished.get(fixture.match_id), None)


def _add_ratings(fold: Fold, sent: Iterable[Logged]) -> None:
    fold.extend(
        Entry(parse_record(logged.ratings, ""), logged.received_at) for logged in sent if logged.ratings
    )


def _segments_of(season: Season, participant: str) -> Iterator[Segment]:
    table, played = season.raters[participant].player.table(), season.played
    columns = played.in_order()[table.fixture], table.stratum, table.outcome, *(table.signals.T / BILLION)
    for slot, stratum, outcome, own, plus_minus, floor in zip(*(c.tolist() for c in columns), strict=True):
        fixture, (segment, state) = played.by_slot[slot].fixture, STRATA[stratum]
        yield Segment(
            competition=fixture.competition,
            match_id=fixture.match_id,
            home_id=fixture.home.id,
            away_id=fixture.away.id,
            segment=segment,
            state=state,
            outcome=outcome,
            participant=own,
            plus_minus=plus_minus,
            floor=floor,
        )


def _records(book: Book) -> tuple[object, list[tuple[Partition, int, Entry]], dict[str, Match]]:
    return book.identity, list(book.football), dict(book.ledger.finished)


def _sent_by(book: Book, participants: tuple[str, ...]) -> dict[str, list[Logged]]:
    sent = {participant: list(book.by_sender.get(participant, ())) for participant in participants}
    for participant, own in sent.items():
        if not any(logged.ratings for logged in own):
            raise _no_row(participant)
    return sent


def _no_row(participant: str) -> Refused:
    cause = f"{quoted(participant)} has no row on the player board"
    return Refused.because("not_found", "participant", cause, "check the name and the season")
