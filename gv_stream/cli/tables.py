"""Tables and plots as every board prints them at a terminal."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from gv_stream.boards.figures import bounds, signed
from gv_stream.boards.results import Row
from gv_stream.cli.output import plain
from gv_stream.pairs.intervals import Interval

AnyRow = TypeVar("AnyRow", bound=Row)
Figure = tuple[float | None, Interval | None]
_STYLES = {"above": "green", "below": "red", "too_early": "dim"}
_PLOT_WIDTH = 21


def ranking(
    rows: Sequence[AnyRow], verdict: Callable[[AnyRow], str], figures: Sequence[Figure] = ()
) -> Table:
    """Each row's skill, with its interval drawn on one scale that holds 0."""
    figures = figures or [row.ranked_by for row in rows]
    ends = [0.0, *(end for skill, interval in figures if interval for end in (skill or 0, *interval))]
    table = new_table("#", "participant", "skill", "95% interval", "", "verdict")
    table.columns[4].min_width = _PLOT_WIDTH
    for row, (skill, interval) in zip(rows, figures, strict=True):
        style = _STYLES.get(row.verdict, "")
        table.add_row(
            str(row.rank or "-"),
            plain(row.participant),
            signed(skill),
            bounds(interval),
            Text(_plot(skill, interval, min(ends), max(ends)), style),
            Text(verdict(row), style),
        )
    return table


def new_table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, collapse_padding=True, padding=(0, 1, 0, 0))
    for heading in headings:
        words = heading in ("participant", "verdict")
        justify: JustifyMethod = "left" if words or not heading else "right"
        table.add_column(heading, justify=justify, no_wrap=not words, overflow="fold")
    return table


def _plot(skill: float | None, interval: Interval | None, least: float, greatest: float) -> str:
    def cell(value: float) -> int:
        return round((value - least) / (greatest - least or 1) * (_PLOT_WIDTH - 1))

    line, dot, zero, crossing = "─●│┼" if Console().encoding.startswith("utf") else "-o|+"
    cells = [" "] * _PLOT_WIDTH
    cells[cell(0)] = zero
    if interval and skill is not None:
        for place in range(cell(interval[0]), cell(interval[1]) + 1):
            cells[place] = crossing if place == cell(0) else line
        cells[cell(skill)] = dot
    return "".join(cells)
