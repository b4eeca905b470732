"""Scoring one or two participants on request, from what a server's book holds."""

from collections.abc import Hashable
from typing import NamedTuple

from gv_stream.arena.book import Book, Logged
from gv_stream.arena.fold import Fold
from gv_stream.arena.log import Partition, Position
from gv_stream.arena.snapshots import Snapshot
from gv_stream.boards.results import HeadToHead
from gv_stream.boards.segments import STRATA
from gv_stream.pairs.rounding import BILLION
from gv_stream.records.api import Refused, Segment, Segments
from gv_stream.records.models import Entry
from gv_stream.records.parse import parse_record
from gv_stream.records.problems import quoted
from gv_stream.records.settings import Settings
from gv_stream.records.times import NEVER, Week


class Recount(NamedTuple):
    """A copy of what is needed, so that the work can be done away from the book's thread."""

    participants: tuple[str, ...]
    season: str | None
    week: Week
    settings: Settings
    position: Position | None  # that of a closed week
    football: list[tuple[Partition, int, Entry]]
    ratings: list[Logged]

    @classmethod
    def live(cls, book: Book, participants: tuple[str, ...], season: str | None, now: int) -> "Recount":
        week = Week.holding(now)
        season, settings = book.ledger.choose_season(season), book.gate.registry.settings_for(week)
        return cls(participants, season, week, settings, None, *_records(book, participants))

    @classmethod
    def closed(cls, book: Book, participants: tuple[str, ...], snapshot: Snapshot) -> "Recount":
        frozen = snapshot.season, snapshot.week, snapshot.board.settings, snapshot.position
        return cls(participants, *frozen, *_records(book, participants))

    @property
    def version(self) -> Hashable:
        """Equal only where the results are."""
        progress = None if self.position else (len(self.football), len(self.ratings))
        return self.participants, self.season, self.week, self.settings, progress

    def head_to_head(self) -> HeadToHead:
        return self._fold().head_to_head(self.season, self.week, *self.participants)

    def segments(self) -> Segments:
        (participant,) = self.participants
        season = self._fold().season(self.season) if self.season else None
        if season is None or participant not in season.raters:
            raise no_row(participant)
        table, played = season.raters[participant].player.table(), season.played
        fixtures = [played.by_slot[slot].fixture for slot in played.in_order()[table.fixture].tolist()]
        columns = table.stratum.tolist(), table.outcome.tolist(), (table.signals / BILLION).tolist()
        return Segments(
            participant=participant,
            season=season.name,
            week=self.week.label,
            provisional=self.position is None,
            seed=self.week.seed,
            replicates=self.settings.replicates,
            interval_method=self.settings.interval_method,
            segments=[
                Segment(
                    competition=fixture.competition,
                    match_id=fixture.match_id,
                    home_id=fixture.home.id,
                    away_id=fixture.away.id,
                    segment=STRATA[stratum][0],
                    state=STRATA[stratum][1],
                    outcome=outcome,
                    participant=own,
                    plus_minus=plus_minus,
                    floor=floor,
                )
                for fixture, stratum, outcome, (own, plus_minus, floor) in zip(
                    fixtures, *columns, strict=True
                )
            ],
        )

    def _fold(self) -> Fold:
        fold = Fold(self.settings, self.week.as_of if self.position else NEVER)
        fold.extend(entry for partition, offset, entry in self.football if self._reads(partition, offset))
        fold.extend(
            Entry(parse_record(logged.ratings, ""), logged.received_at)
            for logged in self.ratings
            if self._reads(logged.partition, logged.offset)
        )
        return fold

    def _reads(self, partition: Partition, offset: int) -> bool:
        return self.position is None or offset < self.position[partition]


def no_row(participant: str) -> Refused:
    cause = f"{quoted(participant)} has no row on the player board"
    return Refused.because("not_found", "participant", cause, "check the name and the season")


def _records(
    book: Book, participants: tuple[str, ...]
) -> tuple[list[tuple[Partition, int, Entry]], list[Logged]]:
    ratings = []
    for participant in dict.fromkeys(participants):
        if not (own := [logged for logged in book.by_sender.get(participant, ()) if logged.ratings]):
            raise no_row(participant)
        ratings += own
    return list(book.football), ratings
