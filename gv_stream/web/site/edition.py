"""All that the site shows at one moment. An edition never changes, so its pages are made only once."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from gv_stream.arena.fold import Fold
from gv_stream.arena.live.board import LiveBoard
from gv_stream.arena.present import live_board
from gv_stream.arena.snapshots import Snapshot
from gv_stream.records.problems import InputError
from gv_stream.web.site.paths import SeasonPaths
from gv_stream.web.site.standings import Standing, standings_of


class FrozenWeek(NamedTuple):
    """A snapshot, and the little of it that lists and histories need."""

    snapshot: Snapshot
    matches: int | None  # None if this version cannot read the snapshot's format
    standings: Mapping[str, list[Standing]]

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        with suppress(InputError):
            board = snapshot.board
            return cls(snapshot, board.matches, standings_of(board))
        return cls(snapshot, None, {})

    @property
    def label(self) -> str:
        return self.snapshot.week.label

    def leaders(self) -> list[Standing]:
        """Of the player board, once it has verdicts."""
        return [row for row in self.standings.get("player", ()) if row.rank == 1 and row.interval]


@dataclass(frozen=True)
class SeasonView:
    name: str
    live: LiveBoard
    weeks: Sequence[FrozenWeek]

    @property
    def paths(self) -> SeasonPaths:
        return SeasonPaths(self.name)

    @cached_property
    def standings(self) -> dict[str, list[Standing]]:
        return standings_of(self.live)

    @property
    def raters(self) -> list[str]:
        """In the order of the player board."""
        return [row.participant for row in self.live.player]

    @property
    def participants(self) -> set[str]:
        boards = [self.standings, *(week.standings for week in self.weeks)]
        return {row.participant for board in boards for rows in board.values() for row in rows}

    def history(self, participant: str, board: str) -> list[tuple[FrozenWeek, Standing]]:
        rows = ((week, row) for week in self.weeks for row in week.standings.get(board, ()))
        return [(week, row) for week, row in rows if row.participant == participant]


@dataclass(frozen=True)
class Edition:
    latest: LiveBoard  # that of the default season
    seasons: Mapping[str, SeasonView] = field(default_factory=dict)
    trouble: str | None = None  # why it may be out of date

    @classmethod
    def of(cls, boards: Sequence[LiveBoard], weeks: Iterable[FrozenWeek], trouble: str | None = None) -> Self:
        """The default season's board comes first. A season may have weeks and no live board yet."""
        live = {board.season: board for board in boards if board.season is not None}
        chains: dict[str, list[FrozenWeek]] = {name: [] for name in live}
        for week in weeks:
            chains.setdefault(week.snapshot.season, []).append(week)
        blank = blank_board(0).model_copy(update={"as_of": boards[0].as_of, "week": boards[0].week})
        seasons = {
            name: SeasonView(name, live.get(name) or blank.model_copy(update={"season": name}), chains[name])
            for name in sorted(chains)
        }
        return cls(boards[0], seasons, trouble)

    @property
    def front(self) -> SeasonView | None:
        """The season on the front page."""
        if self.latest.season is not None:
            return self.seasons[self.latest.season]
        closed = (season for season in self.seasons.values() if season.weeks)
        return max(closed, key=lambda season: season.weeks[-1].snapshot.week, default=None)


def blank_board(now: int) -> LiveBoard:
    """What stands in for a live board that has not been read."""
    return live_board(Fold(as_of=now), None).model_copy(update={"stalled": True})
