"""Ranks, and the range of ranks that the intervals leave open."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import TypeVar

from gv_stream.boards.results import Row

AnyRow = TypeVar("AnyRow", bound=Row)


def ranked(rows: Iterable[AnyRow]) -> list[AnyRow]:
    """Best first. Equal skills share a rank, and a row with no skill has none and comes last."""
    rows = sorted(rows, key=lambda row: row.participant)
    scored = [(row, *row.ranked_by) for row in rows]
    skills = sorted(skill for _, skill, _ in scored if skill is not None)
    intervals = [interval for _, skill, interval in scored if interval and skill is not None]
    lows, highs = sorted(low for low, _ in intervals), sorted(high for _, high in intervals)

    def placed(row: AnyRow) -> AnyRow:
        skill, interval = row.ranked_by
        if skill is None:
            return row
        rank = 1 + len(skills) - bisect_right(skills, skill)
        best = 1 + len(lows) - bisect_right(lows, interval[1]) if interval else 1
        worst = len(skills) - bisect_left(highs, interval[0]) if interval else len(skills)
        return row.model_copy(update={"rank": rank, "rank_range": (min(best, rank), max(worst, rank))})

    return sorted(map(placed, rows), key=lambda row: row.rank or len(rows) + 1)
