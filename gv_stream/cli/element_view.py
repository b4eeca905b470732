"""The element board for people at a terminal."""

from rich.console import Console

from gv_stream.boards import wording
from gv_stream.boards.figures import bounds, percent, signed
from gv_stream.boards.results import Board, Disagreement, ElementRow, Sensitivity
from gv_stream.cli.output import plain
from gv_stream.cli.tables import new_table, ranking

_DISPUTED_SHOWN, _ZONES_SHOWN = 3, 5


def print_element_board(console: Console, board: Board) -> None:
    rows, split = board.element, board.element[0].split
    console.print(
        "\nElement board (draft): do you order situations better than their own record does?", style="bold"
    )
    if split is None:
        console.print(f"  {wording.NO_SPLIT}")
    else:
        console.print(f"  Fitted on the matches due by {split:%Y-%m-%d}, and tested on those played since.")
        _print_audited(console, rows)
        _print_declared(console, rows)
        _print_measurements(console, rows)
    for row in rows:
        for note in wording.element_notes(row, board.settings):
            console.print(f"  {plain(row.participant)}: {note}")
    for found in board.disagreement:
        _print_map(console, found)
    console.print(f"\n{board.element_notice}", style="dim")


def _print_audited(console: Console, rows: list[ElementRow]) -> None:
    if rows[0].audited is None:
        console.print(f"  {wording.UNAUDITED} Give them with --actions.")
        return
    console.print("\n  Audited skill, which ranks: against the arena's own actions")
    figures = [(row.audited.skill, row.audited.interval) for row in rows if row.audited]
    console.print(ranking(rows, wording.element_verdict, figures))


def _print_declared(console: Console, rows: list[ElementRow]) -> None:
    console.print("  Declared skill, which hindsight can forge: on the participant's own elements")
    table = new_table(
        "participant", "skill", "95% interval", "D", "record", "within state", "scored", "declared"
    )
    for row in rows:
        table.add_row(
            plain(row.participant),
            signed(row.skill),
            bounds(row.interval),
            *map(signed, (row.somers_d, row.record_d, row.within_state.skill)),
            f"{row.situations:,}",
            f"{row.declared_situations:,}",
        )
    console.print(table)


def _print_measurements(console: Console, rows: list[ElementRow]) -> None:
    kind = "audited" if rows[0].audited else "declared"
    console.print(f"  Never ranked: the range of {kind} skill, and how well a profile repeats (tau-b)")
    table = new_table("participant", "over splits", "over windows", "repeats", "record", "cells", "coverage")
    for row in rows:
        table.add_row(
            plain(row.participant),
            *(_span(figures, audited=bool(row.audited)) for figures in (row.by_split, row.by_window)),
            signed(row.repeatability.participant),
            signed(row.repeatability.record),
            percent(row.audited.covered_share if row.audited else None),
            percent(row.coverage.share),
        )
    console.print(table)


def _span(figures: list[Sensitivity], *, audited: bool) -> str:
    skills = [s for figure in figures if (s := figure.audited_skill if audited else figure.skill) is not None]
    return f"{min(skills):+.3f} to {max(skills):+.3f}" if skills else "-"


def _print_map(console: Console, found: Disagreement) -> None:
    console.print(f"\nDisagreement of {plain(found.first)} and {plain(found.second)}", style="bold")
    console.print(f"  {plain(wording.disagreement_summary(found))}")
    if not found.furthest:
        return
    zones = sorted(found.zones, key=lambda zone: -zone.mean_gap)[:_ZONES_SHOWN]
    console.print(
        f"  Widest by zone: {', '.join(f'{z.zone} {100 * z.mean_gap:.0f}' for z in zones)}. Furthest apart:"
    )
    for element in found.furthest[:_DISPUTED_SHOWN]:
        ours, theirs = (f"{100 * percentile:.1f}" for percentile in element.percentiles)
        console.print(
            plain(
                f"    match {element.match_id}, period {element.period} at"
                f" {element.minute}:{element.second:02}, player {element.player_id or '-'},"
                f" {element.situations[0]}: percentiles {ours} and {theirs}"
            )
        )
