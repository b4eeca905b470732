"""What one entrant's rows from many seasons add up to."""

from collections.abc import Iterable
from math import nan
from statistics import fmean, stdev

from gv_stream.boards.results import CoachRow, Row
from gv_stream.pairs.intervals import NORMAL_END, verdict_of


def mean_of(values: Iterable[float]) -> str:
    """With its standard error."""
    values = list(values)
    return f"{fmean(values):+.3f} ± {stdev(values) / len(values) ** 0.5:.3f}"


def above(rows: list[Row]) -> float:
    """A coach row must also clear the recency line. Any other score needs only its interval."""
    return fmean(
        (row.verdict if isinstance(row, CoachRow) else verdict_of(row.interval)) == "above" for row in rows
    )


def held(rows: list[Row]) -> float:
    """The share of the intervals that hold the true skill, which is the mean over the seasons."""
    truth = fmean(row.skill for row in rows)
    return fmean(row.interval[0] <= truth <= row.interval[1] for row in rows)


def width(rows: list[Row]) -> float:
    """The intervals' mean width, over the width that the spread between the seasons calls for."""
    needed = 2 * NORMAL_END * stdev(row.skill for row in rows)
    return fmean(row.interval[1] - row.interval[0] for row in rows) / needed if needed else nan


def print_table(head: list[str], lines: Iterable[list[str]]) -> None:
    for line in head, ["---"] * len(head), *lines:
        print(f"| {' | '.join(line)} |")
