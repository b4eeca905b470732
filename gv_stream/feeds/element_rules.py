"""What a table of elements or actions must hold: the faults of one row, and those of the whole file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

import numpy as np
import polars as pl

from gv_stream.feeds.tables import Fault, Table
from gv_stream.football.clock import SECOND_HALF_STARTS
from gv_stream.football.match import WIDEST_STATE
from gv_stream.pairs.arrays import Array, grown
from gv_stream.records.events import MAX_MINUTE, MAX_PERIOD
from gv_stream.records.fields import MAX_ID_LENGTH
from gv_stream.records.problems import Problem, quoted
from gv_stream.records.vocabulary import ACTIONS, ANY, COLUMNS, LABELS, PARTS, ROWS, STATES, ZONES

Teams = Mapping[str, tuple[str, str]]  # each known match's home id and away id
_SHOT = ACTIONS.index("shot")
_ENOUGH_TO_TELL = 5  # rows


def read_who_and_when(table: Table, teams: Teams) -> None:
    table.read_ids("match_id")
    table.read_ids("team_id")
    table.read_ids("player_id", optional=True)
    table.read_numbers("period", 1, MAX_PERIOD)
    table.read_numbers("minute", 0, MAX_MINUTE)
    table.read_numbers("second", 0, 60)
    home, away = (
        pl.col("match_id").replace_strict(
            pl.Series(list(teams), dtype=pl.String),
            pl.Series([sides[side] for sides in teams.values()], dtype=pl.String),
            default=None,
        )
        for side in range(2)
    )
    stranger = (pl.col("team_id") != home) & (pl.col("team_id") != away)
    mend = "use the fixture's id for the side that acts, or map your ids with --ids"
    table.faults.append(Fault(stranger, "team_id", "team {} is not in this row's match", mend))
    table.faults.append(Fault(pl.col("second") == 60, "second", "second is {}", "keep it under 60"))
    for column in ("period", "minute"):
        broken = pl.col(column).is_finite() & (pl.col(column) != pl.col(column).floor())
        table.faults.append(Fault(broken, column, f"{column} {{}} has a fraction", "give a whole number"))


def read_element_columns(table: Table) -> None:
    table.read_numbers("value")
    too_long = pl.col("element_type").cast(pl.String).str.len_chars() > MAX_ID_LENGTH
    mend = "write zone/action/state in the vocabulary's words, with * for a part that you do not declare"
    table.faults += [
        Fault(
            too_long, "element_type", "element_type {} is too long", f"keep it to {MAX_ID_LENGTH} characters"
        ),
        *_label_faults("situation", LABELS, mend, PARTS),
    ]


def read_action_columns(table: Table) -> None:
    table.faults += _label_faults("zone", ZONES, f"write one from {ZONES[0]} to {ZONES[-1]}", [ZONES])
    table.faults += _label_faults("action", ACTIONS, f"write one of {', '.join(ACTIONS)}", [ACTIONS])


def nearest_label(text: str, parts: Sequence[Sequence[str]] = PARTS) -> str:
    """Part by part, the most alike. A part that is like nothing is left undeclared."""
    written = [*text[:MAX_ID_LENGTH].casefold().split("/"), *[ANY] * len(parts)]
    return "/".join(_nearest(cell.strip(), known) for cell, known in zip(written, parts, strict=False))


def _nearest(cell: str, known: Sequence[str]) -> str:
    if cell in known:
        return cell
    if STATES[0] in known and re.fullmatch(r"[+-]?\d+", cell):
        return STATES[WIDEST_STATE + max(-WIDEST_STATE, min(WIDEST_STATE, int(cell)))]
    if ZONES[0] in known and cell[:1].isalpha() and cell[1:].isdecimal():
        return min(cell[0], COLUMNS[-1]) + ROWS[max(1, min(len(ROWS), int(cell[1:]))) - 1]
    return (get_close_matches(cell, known, 1, 0.4) or [ANY])[0]


def _label_faults(
    column: str, known: Sequence[str], mend: str, parts: Sequence[Sequence[str]]
) -> list[Fault]:
    def hint(cell: str) -> str:
        nearest = nearest_label(cell, parts)
        return f"; the nearest valid label is {quoted(nearest)}" if nearest in known else ""

    label = pl.col(column).cast(pl.String)
    return [
        Fault(label.is_null(), column, f"{column} is empty", mend),
        Fault(~label.is_in(known), column, f"{column} {{}} is not in the vocabulary", mend, hint),
    ]


class Bearings:
    """Where a file's shots are and when its second halves start, which no single row can get wrong."""

    def __init__(self) -> None:
        self._shots = np.zeros((0, len(COLUMNS) + 1), np.int64)  # by [match, column]; the last is no zone
        self._second_half = self._too_early = 0

    def add(self, matches: Array, rows: Array) -> None:
        shots = np.flatnonzero(rows["action"] == _SHOT)
        self._shots = grown(self._shots, int(matches.max()) + 1, 0)
        np.add.at(self._shots, (matches[shots], rows["zone"][shots] // len(ROWS)), 1)
        second_half = rows["period"] == 2
        self._second_half += int(np.count_nonzero(second_half))
        self._too_early += int(np.count_nonzero(second_half & (rows["clock"] < SECOND_HALF_STARTS)))

    def turned_matches(self) -> Array:
        """By match number, whether its pitch seems to be the wrong way round."""
        return _turned(self._shots.T)

    def problems(self, name: str) -> Iterator[Problem]:
        if _turned(by_column := self._shots.sum(axis=0)):
            shots, at_own_goal = by_column[:-1].sum(), by_column[:2].sum()
            who = "the pitch is" if at_own_goal > shots * 3 / 4 else "for some sides or halves the pitch is"
            cause = f"{who} the wrong way round: {at_own_goal:,} of {shots:,} shots are in columns a and b"
            yield Problem(name, cause, "turn it so that the acting side always plays from column a towards h")
        if self._too_early >= _ENOUGH_TO_TELL and self._too_early > self._second_half * 3 / 4:
            cause = f"{self._too_early:,} of {self._second_half:,} rows of period 2 are before minute 45"
            yield Problem(name, cause, "give the scoreboard's clock, on which period 2 starts at 45:00")


def _turned(shots: Array) -> Array:
    """From shots by column: many are at a side's own goal, and not because they are everywhere."""
    by_column = shots[: len(COLUMNS)]
    placed, at_own_goal, in_midfield = by_column.sum(0), by_column[:2].sum(0), by_column[2:-2].sum(0)
    return np.asarray(
        (at_own_goal >= _ENOUGH_TO_TELL) & (at_own_goal > np.maximum(placed / 4, 2 * in_midfield))
    )
