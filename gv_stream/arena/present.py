"""The live board worked out from the log in one pass, for a command that has no scorer to ask."""

from gv_stream.arena.fold import Fold
from gv_stream.arena.live.board import LiveBoard
from gv_stream.arena.log import Log
from gv_stream.arena.reader import Reader
from gv_stream.records.progress import Report, quietly
from gv_stream.records.times import Week


def present_fold(log: Log, now: int, report: Report = quietly) -> Fold:
    reader, fold = Reader(log), Fold(as_of=now)
    fold.extend(reader.read_to(report=report))
    fold.configure(reader.gate.registry.settings_for(Week.holding(now)))
    return fold


def live_board(fold: Fold, season: str | None, report: Report = quietly) -> LiveBoard:
    """By default, that of the season of the latest finished match."""
    board = fold.board(fold.choose_season(season), Week.holding(fold.as_of), report=report)
    return LiveBoard(**dict(board), seasons=fold.seasons(), updating=[], stalled=False)
