"""The one fold. Files, the embedded log and Kafka all put their records through it."""

import heapq
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from gv_stream.boards.ranking import ranked
from gv_stream.boards.results import Board, Disagreement, HeadToHead
from gv_stream.boards.season import Season
from gv_stream.boards.segments import head_to_head
from gv_stream.football.ledger import Ledger
from gv_stream.football.outlines import outlined
from gv_stream.jit import THREADS
from gv_stream.records.models import Entry
from gv_stream.records.problems import InputError, quoted
from gv_stream.records.progress import Report, quietly
from gv_stream.records.settings import Settings
from gv_stream.records.times import LONG_AGO, Week, to_datetime


class Fold:
    """Takes records one at a time or in bulk. Scoring waits until a figure is asked for."""

    def __init__(self, settings: Settings | None = None, as_of: int = LONG_AGO) -> None:
        self.settings, self.as_of = settings or Settings(), as_of
        self.ledger = Ledger()
        self._seasons: dict[str, Season] = {}
        self._not_yet: list[tuple[int, int, Entry]] = []
        self._arrivals = count()

    def add(self, entry: Entry) -> None:
        """A record received after `as_of` waits until time reaches it."""
        if entry.received_at <= self.as_of:
            self.ledger.add(entry)
        else:
            heapq.heappush(self._not_yet, (entry.received_at, next(self._arrivals), outlined(entry)))

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.add(entry)

    def advance(self, as_of: int) -> None:
        """Move time on. It never goes back."""
        self.as_of = max(self.as_of, as_of)
        while self._not_yet and self._not_yet[0][0] <= self.as_of:
            self.ledger.add(heapq.heappop(self._not_yet)[2])

    def configure(self, settings: Settings) -> None:
        if settings != self.settings:
            self.settings = settings
            self._seasons.clear()

    def settle(self) -> None:
        """Close the matches that have ended, and tell each season what has changed."""
        changes = self.ledger.settle()
        for season in self._seasons.values():
            season.note(changes)

    def seasons(self) -> list[str]:
        return self.ledger.seasons()

    def choose_season(self, name: str | None) -> str | None:
        self.settle()
        return self.ledger.choose_season(name)

    def season(self, name: str, report: Report = quietly) -> Season:
        """The season, with its counts up to date."""
        self.settle()
        if name not in self._seasons:
            self._seasons[name] = Season(name, self.ledger, self.settings)
        self._seasons[name].settle(report)
        return self._seasons[name]

    def board(
        self, name: str | None, week: Week, *, intervals: bool = True, report: Report = quietly
    ) -> Board:
        """A season's board as of now, drawn with the week's seed. Without intervals it has no maps either."""
        board = Board(
            season=name,
            week=week.label,
            as_of=to_datetime(self.as_of),
            seed=week.seed,
            replicates=self.settings.replicates,
            settings=self.settings,
            matches=0,
        )
        if name is None:
            return board
        season = self.season(name, report)
        draws = week.seed, self.settings.replicates if intervals else 0
        player = []
        # Each row has draws of its own and integer sums, so the number of threads changes nothing.
        with ThreadPoolExecutor(THREADS if intervals else 1) as threads:
            for row in threads.map(lambda rater: season.player_row(rater, self.as_of, *draws), season.raters):
                player.append(row)
                report("Drawing intervals", len(player), len(season.raters))
        coach = [season.coach_row(rater, *draws) for rater in season.raters]
        element, entrants = [], season.element_participants()
        for done, entrant in enumerate(entrants):
            report("Scoring elements", done, len(entrants))
            element.append(season.element_row(entrant, self.as_of, *draws))
        return board.model_copy(
            update={
                "matches": len(season.played.slot_of),
                "player": ranked(player),
                "coach": ranked(coach),
                "element": ranked(element),
                "disagreement": season.disagreements(self.as_of) if intervals else [],
            }
        )

    def head_to_head(self, name: str | None, week: Week, first: str, second: str) -> HeadToHead:
        raters = self.season(name).raters if name else {}
        _require_rows("head-to-head", "player", raters, first, second)
        ours, theirs = raters[first].player.table(), raters[second].player.table()
        draws = week.seed, self.settings.replicates, self.settings.interval_method
        return head_to_head((first, second), ours, theirs, *draws)

    def disagreement(self, name: str | None, first: str, second: str) -> Disagreement:
        """The map of any two participants, whether or not the board publishes it."""
        entrants = self.season(name).element_participants() if name else []
        _require_rows("disagreement", "element", entrants, first, second)
        assert name is not None
        return self.season(name).elements.disagreement(first, second, self.as_of)


def _require_rows(place: str, board: str, with_rows: Collection[str], *participants: str) -> None:
    for participant in participants:
        if participant not in with_rows:
            known = ", ".join(map(quoted, sorted(with_rows))) or "none"
            cause = f"{quoted(participant)} has no row on the {board} board"
            raise InputError.of(place, cause, f"name two that have ({known})")
