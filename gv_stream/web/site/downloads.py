"""A board as CSV: one line for each signal of each row, with its five counts."""

from collections.abc import Iterator

from pydantic import BaseModel

from gv_stream.boards.results import Audited, Board, Row
from gv_stream.pairs.counts import Counts
from gv_stream.web.csv_text import to_csv

_HEADER = (
    *("season", "week", "board", "participant", "rank", "best_rank", "worst_rank", "verdict"),
    *("skill", "interval_low", "interval_high", "exception", "imported"),
    *("signal", *Counts.model_fields, "somers_d", "decided_pairs"),
)


def board_csv(board: Board) -> bytes:
    lines = [(board.season, board.week, *line) for line in _all_lines(board)]
    return to_csv(_HEADER, lines).encode()


def _all_lines(board: Board) -> Iterator[tuple[object, ...]]:
    for player in board.player:
        yield from _lines("player", player, player, player.counts)
    for coach in board.coach:
        yield from _lines("coach", coach, coach, coach.counts, recency=coach.recency.counts)
    for element in board.element:
        if element.audited:
            yield from _lines("element_audited", element, element.audited, element.audited.counts)
        unranked = element.model_copy(update={"rank": None, "rank_range": None, "verdict": "unaudited"})
        yield from _lines("element_declared", unranked, element, element.counts)


def _lines(
    name: str, row: Row, score: Row | Audited, signals: BaseModel, **more: Counts
) -> Iterator[tuple[object, ...]]:
    place = name, row.participant, row.rank, *(row.rank_range or (None, None)), row.verdict
    figures = score.skill, *(score.interval or (None, None)), row.exception, row.imported
    for signal, counts in (dict(signals) | more).items():
        decided = score.decided_pairs if isinstance(score, Audited) else counts.decided
        yield *place, *figures, signal, *dict(counts).values(), counts.somers_d, decided
