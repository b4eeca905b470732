"""A board for people at a terminal."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from gv_stream.boards import wording
from gv_stream.boards.results import Board, Row
from gv_stream.cli.output import plain
from gv_stream.pairs.intervals import Interval

AnyRow = TypeVar("AnyRow", bound=Row)
_STYLES = {"above": "green", "below": "red", "level": "", "too_early": "dim"}
_PLOT_WIDTH = 21
_WIDTH_IN_A_PIPE = 120


def print_board(board: Board) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, _WIDTH_IN_A_PIPE)
    console.print(f"Season {plain(board.season or 'unknown')}, week {board.week}", style="bold")
    console.print(
        f"{board.matches:,} finished matches as of {board.as_of:%Y-%m-%d %H:%M} UTC."
        f" {board.replicates:,} replicates, seed {board.seed}."
    )
    if reason := wording.why_empty(board):
        console.print(f"\n{reason}")
    if board.player:
        _print_player_board(console, board)
        _print_coach_column(console, board)
    for duel in board.head_to_head:
        console.print(
            plain(
                f"{duel.first} against {duel.second}: {signed(duel.difference)} {bounds(duel.interval)}"
                f" on {duel.segments:,} shared segments; {wording.head_to_head_verdict(duel)}."
            )
        )


def _print_player_board(console: Console, board: Board) -> None:
    console.print("\nPlayer board: Somers' D less that of plus-minus, on the same segments", style="bold")
    console.print(ranking(board.player, wording.player_verdict))
    details = new_table("participant", "D", "plus-minus", "floor", "tau-b", "segments", "coverage")
    for row in board.player:
        share, pending = row.coverage.share, row.coverage.pending
        details.add_row(
            plain(row.participant),
            *map(signed, (row.somers_d, row.plus_minus_d, row.floor_d, row.tau_b)),
            f"{row.segments:,}",
            ("-" if share is None else f"{int(share * 1000) / 10:g}%")
            + (f", {pending} pending" if pending else ""),
        )
    console.print(details)
    for row in board.player:
        if reasons := wording.unscored_reasons(row):
            console.print(f"  Segments unscored for {plain(row.participant)}: {'; '.join(reasons)}.")
    if excused := [plain(row.participant) for row in board.player if row.exception]:
        console.print(f"  An exception to a deadline counts for: {', '.join(excused)}.")


def _print_coach_column(console: Console, board: Board) -> None:
    console.print("\nCoach column: does the coach go on to pick whom you rate?", style="bold")
    if not any(row.rows for row in board.coach):
        console.print("  Too early: a club needs five rated matches before a pivot, and five from it on.\n")
        return
    console.print(ranking(board.coach, wording.coach_verdict))
    details = new_table("participant", "D", "minutes share", "over recency", "95% interval", "rows")
    for row in board.coach:
        figures = map(signed, (row.somers_d, row.minutes_share_d, row.recency.lead))
        details.add_row(plain(row.participant), *figures, bounds(row.recency.interval), f"{row.rows:,}")
    console.print(details)


def ranking(rows: Sequence[AnyRow], verdict: Callable[[AnyRow], str]) -> Table:
    """Each row's skill, with its interval drawn on one scale that holds 0."""
    figures = [row.ranked_by for row in rows]
    ends = [0.0, *(end for skill, interval in figures if interval for end in (skill or 0, *interval))]
    table = new_table("#", "participant", "skill", "95% interval", "", "verdict")
    table.columns[4].min_width = _PLOT_WIDTH
    for row, (skill, interval) in zip(rows, figures, strict=True):
        style = _STYLES[row.verdict]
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


def signed(statistic: float | None) -> str:
    return "-" if statistic is None else f"{statistic:+.4f}"


def bounds(interval: Interval | None) -> str:
    return f"[{interval[0]:+.3f}, {interval[1]:+.3f}]" if interval else "-"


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
