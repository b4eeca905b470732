"""Reading a table's cells as people write them, and reporting the rows that are wrong."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from gv_stream.feeds.table_files import (
    LINE,
    MAX_UNPACKED_BYTES,
    OVERFLOW,
    Opened,
    Wanted,
    from_frame,
    open_file,
)
from gv_stream.feeds.written_numbers import with_decimal_point
from gv_stream.records.fields import MAX_ID_LENGTH, MAX_VALUE
from gv_stream.records.problems import InputError, Problem, quoted

Source = Any  # a path, or a polars or pandas frame
_ROWS_SHOWN = 10


@dataclass(frozen=True)
class Dialect:
    """How a provider's tables differ from the arena's."""

    columns: Mapping[str, str] = field(default_factory=dict)  # its name for each of ours
    ids: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by column: ours for each of its ids
    max_bytes: int = MAX_UNPACKED_BYTES


class Fault(NamedTuple):
    rows: pl.Expr  # true where a row has the fault
    shown: str  # the column whose cell the message shows
    cause: str  # with {} for that cell
    mend: str
    hint: Callable[[str], str] = lambda _cell: ""  # more about one cell, to follow the cause


class Table:
    """Rows whose text is trimmed, with empty rows left out. `raw_x` keeps column x as it was written."""

    def __init__(self, opened: Opened, name: str, dialect: Dialect) -> None:
        self.name, self._opened, self._dialect = name, opened, dialect
        self.stored, self._types = opened.rows, opened.rows.collect_schema()
        cells = [column for column in self._types if column != LINE]
        for column in cells:
            if self._types[column].is_nested() or self._types[column] == pl.Object:
                raise InputError.of(
                    name, f"{column} holds {self._types[column]}", "give one value in each cell"
                )
        self._steps = [
            [_trimmed(column) for column in cells if not self._types[column].is_numeric()],
            [pl.col(cells).name.prefix("raw_")],
        ]
        self.filled = pl.any_horizontal(pl.col(f"raw_{column}").is_not_null() for column in cells)
        mend = "quote a cell that holds the separator, as a decimal comma does"
        self.faults = [Fault(pl.col(OVERFLOW).is_not_null(), OVERFLOW, "{} is past the last column", mend)]

    @property
    def rows(self) -> pl.LazyFrame:
        return self.read(self.stored).filter(self.filled)

    def read(self, stored: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
        """Some of the stored rows, empty or not, read as the whole table is."""
        rows = stored.lazy()
        for step in self._steps:
            rows = rows.with_columns(step)
        return rows

    def place(self, line: int) -> str:
        return f"{self.name}:{line}" if self._opened.unit == "line" else f"{self.name}, row {line}"

    def read_ids(self, column: str, *, optional: bool = False) -> None:
        ids = pl.col(column)
        if self._types[column].is_float():
            ids = ids.fill_nan(None)
        ids = ids.cast(pl.String)
        if not self._types[column].is_integer():
            # A spreadsheet or pandas turns 9206 into 9206.0.
            ids = ids.str.replace(r"^(\d+)[.,]0{1,2}$", "$1")
        if own := self._dialect.ids.get(column):
            ids = ids.replace_strict(own, default=None, return_dtype=pl.String)
            unmapped = pl.col(column).is_null() & pl.col(f"raw_{column}").is_not_null()
            self.faults.append(
                Fault(unmapped, column, f"{column} {{}} is not in the map of ids", "add it there")
            )
        self._steps.append([ids])
        ids = pl.col(column)
        self.faults += [
            Fault(
                ids.str.contains(r"^\d([.,]\d+)?[eE]\+\d+$|^\d{16,}\.0$"),
                column,
                f"{column} {{}} was rounded by a spreadsheet",
                "format the column as text and fill it in again",
            ),
            Fault(
                ids.str.contains("\ufffd", literal=True),
                column,
                f"{column} {{}} is not UTF-8",
                "save as CSV UTF-8",
            ),
            Fault(
                ids.str.len_chars() > MAX_ID_LENGTH,
                column,
                f"{column} {{}} is too long",
                "use the arena's id",
            ),
        ]
        if not optional:
            empty = ids.is_null() & (pl.col(f"raw_{column}").is_null() if own else True)
            self.faults.append(Fault(empty, column, f"{column} is empty", "fill it in, or delete the row"))

    def read_numbers(self, column: str, least: float = -MAX_VALUE, greatest: float = MAX_VALUE) -> None:
        numbers = pl.col(column)
        if not self._types[column].is_numeric():
            numbers = with_decimal_point(self.read(self.stored), column, self._opened.separator, self.place)
        elif self._types[column] == pl.Float32:
            numbers = numbers.cast(pl.String)  # 6.1, and not the 6.0999999 that widening gives
        self._steps.append([numbers.cast(pl.Float64, strict=False)])
        number, empty = pl.col(column), pl.col(f"raw_{column}").is_null()
        mend = f"give a finite number as the {column}, or delete the row"
        self.faults += [
            Fault(empty, column, f"{column} is empty", mend),
            Fault(
                ~empty & ~number.is_finite().fill_null(False), column, f"{column} {{}} is not a number", mend
            ),
            Fault(
                number.is_finite() & ~number.is_between(least, greatest),
                column,
                f"{column} {{}} is out of range",
                f"keep it from {least:,} to {greatest:,}",
            ),
        ]

    def check(self, rows: pl.DataFrame | pl.LazyFrame, *, always_count: bool = False) -> None:
        """Refuse the table if any row has a fault, with the number of each and its first rows."""
        rows = rows.lazy()
        counts = rows.select(fault.rows.sum().alias(str(i)) for i, fault in enumerate(self.faults))
        problems = []
        for fault, count in zip(self.faults, counts.collect(engine="streaming").row(0), strict=True):
            if not count:
                continue
            if count > _ROWS_SHOWN or always_count:
                rows_have = "row in all has" if count == 1 else "rows in all have"
                cause = f"{count:,} {rows_have} this fault: {fault.cause.format('...')}"
                problems.append(Problem(self.name, cause, fault.mend))
            first = rows.filter(fault.rows).select(LINE, pl.col(f"raw_{fault.shown}").cast(pl.String))
            for line, cell in first.head(_ROWS_SHOWN).collect(engine="streaming").rows():
                cause = fault.cause.format(quoted(cell)) + fault.hint(cell or "")
                problems.append(Problem(self.place(line), cause, fault.mend))
        if problems:
            raise InputError(problems)


@contextmanager
def open_table(
    source: Source,
    label: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    dialect: Dialect | None = None,
) -> Iterator[Table]:
    """`label` stands for a frame in messages, where a file has its path."""
    dialect = dialect or Dialect()
    wanted = Wanted(required, optional, dialect.columns)
    if isinstance(source, str | os.PathLike):
        with open_file(Path(source), os.fspath(source), wanted, dialect.max_bytes) as opened:
            yield Table(opened, os.fspath(source), dialect)
    elif hasattr(source, "iloc") or isinstance(source, pl.DataFrame | pl.LazyFrame):
        yield Table(from_frame(source, label, wanted), label, dialect)
    else:
        raise InputError.of(
            label, f"is a {type(source).__name__}", "give a path, or a pandas or polars frame"
        )


def _trimmed(column: str) -> pl.Expr:
    text = pl.col(column).cast(pl.String).str.strip_chars(' \t\r"\u00a0\u200b\ufeff\x1a')
    return pl.when(text != "").then(text).alias(column)
