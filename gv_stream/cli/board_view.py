"""A board for people at a terminal."""

from rich.console import Console

from gv_stream.boards import wording
from gv_stream.boards.figures import bounds, percent, signed
from gv_stream.boards.results import Board
from gv_stream.cli.element_view import print_element_board
from gv_stream.cli.output import plain
from gv_stream.cli.tables import new_table, ranking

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
    if board.element:
        print_element_board(console, board)


def _print_player_board(console: Console, board: Board) -> None:
    console.print("\nPlayer board: Somers' D less that of plus-minus, on the same segments", style="bold")
    console.print(ranking(board.player, wording.player_verdict))
    details = new_table(
        "participant", "D", "plus-minus", "floor", "tau-b", "club interval", "segments", "coverage"
    )
    for row in board.player:
        share, pending = row.coverage.share, row.coverage.pending
        details.add_row(
            plain(row.participant),
            *map(signed, (row.somers_d, row.plus_minus_d, row.floor_d, row.tau_b)),
            bounds(row.club_interval),
            f"{row.segments:,}",
            percent(share) + (f", {pending} pending" if pending else ""),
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
        console.print(f"  {wording.NO_PIVOT}\n")
        return
    console.print(ranking(board.coach, wording.coach_verdict))
    details = new_table("participant", "D", "minutes share", "over recency", "95% interval", "rows")
    for row in board.coach:
        figures = map(signed, (row.somers_d, row.minutes_share_d, row.recency.lead))
        details.add_row(plain(row.participant), *figures, bounds(row.recency.interval), f"{row.rows:,}")
    console.print(details)
