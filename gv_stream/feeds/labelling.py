"""Labelling a frame of actions with the vocabulary's situations."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import polars as pl

from gv_stream.feeds.spadl import SPADL_ACTIONS, is_spadl, read_spadl
from gv_stream.feeds.tables import Dialect, Fault, open_table
from gv_stream.football.match import WIDEST_STATE
from gv_stream.records.vocabulary import ACTIONS, STATES, ZONES
from gv_stream.records.zones import zone_indexes

Frame = TypeVar("Frame")
_OFF_THE_PITCH = 0.1  # of its size; a coordinate further out is in some other unit


def label_actions(
    actions: Frame,
    *,
    length: float = 105,
    width: float = 68,
    left_to_right: bool = False,
    columns: Mapping[str, str] | None = None,
) -> Frame:
    """The same pandas or polars frame, with `zone`, `action`, `state` and `situation` added.

    A plain frame has `x` from the acting side's own goal line, `y` from its right touchline, `action` in
    the vocabulary's words or SPADL's, and `lead`, that side's lead. `columns` gives your names for them.

    A SPADL frame also gains the ids, clock and type of an element, and so lacks only `value`. Each side's
    direction is read from its shots and its goalkeeping, unless you say that all play `left_to_right`.
    """
    if is_spadl(actions):
        read = read_spadl(actions, length, width, left_to_right)
    else:
        read = _read_plain(actions, length, width, columns or {})
    zones = pl.Series(ZONES).gather(zone_indexes(read["x"].to_numpy(), read["y"].to_numpy(), length, width))
    leads = read["lead"].clip(-WIDEST_STATE, WIDEST_STATE).cast(pl.Int64)
    added = (
        read.drop("x", "y", "lead")
        .with_columns(pl.col("action").replace(SPADL_ACTIONS), zone=zones)
        .with_columns(state=pl.Series(STATES).gather(leads + WIDEST_STATE))
        .with_columns(situation=pl.concat_str("zone", "action", "state", separator="/"))
    )
    return _with_columns(actions, added.get_columns())  # type: ignore[no-any-return]


def _read_plain(actions: Any, length: float, width: float, columns: Mapping[str, str]) -> pl.DataFrame:
    wanted = ["x", "y", "action", "lead"]
    with open_table(actions, "the actions", wanted, dialect=Dialect(columns)) as table:
        for column, size in ("x", length), ("y", width):
            table.read_numbers(column, -_OFF_THE_PITCH * size, (1 + _OFF_THE_PITCH) * size)
        table.read_numbers("lead")
        known = pl.col("action").cast(pl.String).is_in([*ACTIONS, *SPADL_ACTIONS]).fill_null(False)
        table.faults.append(Fault(~known, "action", "action is {}", f"write one of {', '.join(ACTIONS)}"))
        rows = table.read(table.stored).collect()
        table.check(rows)
    return rows.select(wanted)


def _with_columns(frame: Any, columns: Sequence[pl.Series]) -> Any:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.with_columns(columns)
    return frame.assign(**{column.name: np.asarray(column) for column in columns})
