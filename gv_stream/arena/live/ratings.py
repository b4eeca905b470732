"""The live player board and coach column."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gv_stream.arena.live.board import UPDATING, cover_of, field_of
from gv_stream.arena.live.comparison import Comparison
from gv_stream.arena.live.scorer import Scorer, Surroundings
from gv_stream.arena.log import RATINGS, Partition
from gv_stream.boards.coach import WINDOW_COLUMNS, ClubCounts, coach_row, count_windows
from gv_stream.boards.results import CoachRow, PlayerRow
from gv_stream.boards.season import Season
from gv_stream.pairs.arrays import Ints


@dataclass
class _Shown:
    """What the view holds of one participant in one season."""

    windows: dict[str, Ints] = field(default_factory=dict)
    clubs: dict[str, ClubCounts] = field(default_factory=dict)  # counted from the view's windows
    drawn: tuple[PlayerRow, CoachRow] | None = None  # the last rows that had intervals
    drawn_from: object = None


class RatingsScorer(Scorer):
    TOPIC = RATINGS

    def __init__(self, around: Surroundings, owned: Sequence[Partition]) -> None:
        super().__init__(around, owned)
        self._shown: dict[str, dict[str, _Shown]] = {}
        self._comparison = Comparison(lambda participant: self.home(participant) in owned)
        for partition in owned:
            self.table("windows", partition)

    @property
    def alarms(self) -> int:
        return self._comparison.alarms

    def step(self, wait: float) -> None:
        super().step(wait)
        for _, checkpoint in self.gate.registry.checkpoints:
            if checkpoint.close_id in self._comparison.noted:
                report = self._comparison.compare(checkpoint)
                self.table("reports", self.owned[0]).put(checkpoint.close_id, report)

    def publish_counts(self, season: Season, only: set[str] | None) -> None:
        shown = self._shown.setdefault(season.name, {})
        for participant in shown.keys() - season.raters.keys():
            self._withdraw(season.name, participant, shown.pop(participant))
        participants = [name for name in season.raters if only is None or name in only]
        self._count_from_windows(season, participants)
        for participant in participants:
            drawn = shown[participant].drawn
            current = shown[participant].drawn_from == self._inputs(season, participant)
            if drawn:
                self._put_rows(
                    season.name, *_with_intervals(self._rows(season, participant, 0), drawn), current
                )
            if not current:
                self.unfinished[season.name, participant] = None
        if self.leads and only is None:
            self.put(season.name, "cover", "", cover_of(self.fold, season, self.week))

    def publish_intervals(self, season: Season, participant: str) -> None:
        if shown := self._shown[season.name].get(participant):
            shown.drawn = self._rows(season, participant, season.settings.replicates)
            shown.drawn_from = self._inputs(season, participant)
            self._put_rows(season.name, *shown.drawn, True)

    def lined_up(self, close_id: str) -> None:
        self._comparison.note(close_id, self.fold)

    def _speaks_for(self, shared: list[Partition]) -> list[Partition]:
        return shared if self.leads else []

    def _rows(self, season: Season, participant: str, replicates: int) -> tuple[PlayerRow, CoachRow]:
        player = season.player_row(participant, self.fold.as_of, self.week.seed, replicates)
        clubs = self._shown[season.name][participant].clubs
        flags = season.raters[participant].delivered.flags()
        method = season.settings.interval_method
        return player, coach_row(participant, clubs, self.week.seed, replicates, method, **flags)

    def _put_rows(self, season: str, player: PlayerRow, coach: CoachRow, current: bool) -> None:
        self.put(season, "player", player.participant, player.model_dump_json().encode())
        self.put(season, "coach", player.participant, coach.model_dump_json().encode())
        self.put(season, UPDATING, player.participant, None if current else b"true")

    def _withdraw(self, season: str, participant: str, shown: _Shown) -> None:
        for part in "player", "coach", UPDATING:
            self.put(season, part, participant, None)
        for club in shown.windows:
            self._drop_windows(season, participant, club)

    def _drop_windows(self, season: str, participant: str, club: str) -> None:
        self.table("windows", self.home(participant)).put(field_of(season, participant, club), None)

    def _inputs(self, season: Season, participant: str) -> object:
        """Equal for as long as the participant's intervals would be."""
        score, clubs = season.raters[participant].player, self._shown[season.name][participant].clubs
        by_club = {club: counted.counts.tobytes() for club, counted in clubs.items() if counted.rows}
        return self.week, score, score.version, by_club

    def _count_from_windows(self, season: Season, participants: list[str]) -> None:
        """Store the windows that have changed in the view, and count the coach column from what it holds."""
        changed: dict[Partition, list[tuple[str, str]]] = {}
        for participant in participants:
            shown = self._shown[season.name].setdefault(participant, _Shown())
            # A season that was counted afresh, under new settings, has no trace of a club that has left it.
            for club in shown.windows.keys() - season.raters[participant].windows.keys():
                del shown.windows[club], shown.clubs[club]
                self._drop_windows(season.name, participant, club)
            for club, rows in season.raters[participant].windows.items():
                if shown.windows.get(club) is not rows:
                    changed.setdefault(self.home(participant), []).append((participant, club))
        for partition, names in changed.items():
            table, fields = self.table("windows", partition), [field_of(season.name, *name) for name in names]
            for name, (participant, club) in zip(fields, names, strict=True):
                table.put(name, season.raters[participant].windows[club].astype("<i8").tobytes())
            table.flush(self.generation)
            for cell, (participant, club) in zip(table.read_back(fields), names, strict=True):
                shown = self._shown[season.name][participant]
                shown.clubs[club] = count_windows(np.frombuffer(cell, "<i8").reshape(-1, len(WINDOW_COLUMNS)))
                shown.windows[club] = season.raters[participant].windows[club]


def _with_intervals(
    rows: tuple[PlayerRow, CoachRow], drawn: tuple[PlayerRow, CoachRow]
) -> tuple[PlayerRow, CoachRow]:
    """New counts beside the last intervals and verdicts."""
    (player, coach), (old_player, old_coach) = rows, drawn
    recency = coach.recency.model_copy(update={"interval": old_coach.recency.interval})
    return (
        player.model_copy(update=old_player.model_dump(include={"interval", "club_interval", "verdict"})),
        coach.model_copy(
            update={"interval": old_coach.interval, "verdict": old_coach.verdict, "recency": recency}
        ),
    )
