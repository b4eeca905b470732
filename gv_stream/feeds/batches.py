"""A table of millions of rows, checked and read a batch at a time.

Text repeats, so a text column is read and checked once for each distinct cell, not once for each row.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from gv_stream.feeds.tables import Table
from gv_stream.pairs.arrays import Array, Ints

BATCH_ROWS = 500_000


class Text(NamedTuple):
    """Row i holds `distinct[codes[i]]`. An empty cell is the empty string."""

    codes: Array
    distinct: list[str]
    first_rows: Ints  # by code

    def numbered(self, numbers: dict[str, int], dtype: type[np.integer]) -> Array:
        return np.array([numbers[cell] for cell in self.distinct], dtype).take(self.codes)


class Batch(NamedTuple):
    texts: dict[str, Text]
    numbers: dict[str, Array]


def checked_batches(table: Table, texts: Sequence[str], numbers: Sequence[str]) -> Iterator[Batch]:
    """At the first fault, the whole table is checked and refused.

    A fault may read one text column, the first two of them together, or only columns that are not text.
    """
    text_columns = {name for column in texts for name in (column, f"raw_{column}")}
    faults = [fault.rows for fault in table.faults]
    by_row = [fault for fault in faults if text_columns.isdisjoint(fault.meta.root_names())]
    for stored in table.stored.collect_batches(chunk_size=BATCH_ROWS):
        read = _read_numbers(table, stored, numbers, by_row)
        if read["faulty"].any():  # as an empty row seems to be
            stored = stored.filter(table.read(stored).select(table.filled).collect().to_series())
            read = _read_numbers(table, stored, numbers, by_row)
        if stored.is_empty():
            continue
        codes = _codes(stored, texts)
        examples = [_examples(column) for column in codes]
        pairs = pl.Series(codes[0].astype(np.int64) << 32 | codes[1]).arg_unique().to_numpy()
        sample = table.read(stored[np.concatenate([*examples, pairs])]).collect()
        if read["faulty"].any() or sample.select(pl.any_horizontal(faults).any()).item():
            table.check(table.rows, always_count=True)
        starts = np.cumsum([0, *map(len, examples)]).tolist()
        cells = sample.select(pl.col(texts).cast(pl.String).fill_null(""))
        yield Batch(
            {
                column: Text(codes[i], cells[column][starts[i] : starts[i + 1]].to_list(), examples[i])
                for i, column in enumerate(texts)
            },
            {column: read[column].to_numpy() for column in numbers},
        )


def _read_numbers(
    table: Table, stored: pl.DataFrame, numbers: Sequence[str], faults: list[pl.Expr]
) -> pl.DataFrame:
    return table.read(stored).select(*numbers, faulty=pl.any_horizontal(faults)).collect(engine="streaming")


def _codes(stored: pl.DataFrame, columns: Sequence[str]) -> list[Array]:
    """Each column's cells, numbered from 0 with no gap."""
    cells = stored.select(pl.col(columns).cast(pl.String).fill_null(""))
    distinct = cells.select(pl.all().unique().implode())
    codes = cells.select(pl.col(c).cast(pl.Enum(distinct[c][0])).to_physical() for c in columns)
    return [codes[column].to_numpy() for column in columns]


def _examples(codes: Array) -> Ints:
    """For each code, the first row that has it."""
    rows = np.full(int(codes.max()) + 1, len(codes))
    np.minimum.at(rows, codes, np.arange(len(codes)))
    return rows
