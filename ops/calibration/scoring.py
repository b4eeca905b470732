"""Simulated records through the real fold."""

from collections.abc import Iterable

from gv_stream.arena.fold import Fold
from gv_stream.boards.results import CoachRow, PlayerRow
from gv_stream.boards.season import Season
from gv_stream.feeds.record_files import entry_of
from gv_stream.records.models import Record
from gv_stream.records.times import NEVER

END = NEVER - 1


def folded(records: Iterable[Record], as_of: int = END) -> Fold:
    fold = Fold(as_of=as_of)
    fold.extend(entry_of(record, "") for record in records)
    return fold


def season_of(fold: Fold) -> Season:
    (name,) = fold.seasons()
    return fold.season(name)


def row_of(season: Season, board: str, participant: str, seed: int) -> PlayerRow | CoachRow:
    """One row, so that no interval is drawn that nobody reads."""
    if board == "player":
        return season.player_row(participant, END, seed, season.settings.replicates)
    return season.coach_row(participant, seed, season.settings.replicates)


def use(season: Season, **interval_settings: str) -> None:
    """Change how intervals are made. `Fold.configure` would count every pair again."""
    season.settings = season.settings.model_copy(update=interval_settings)
