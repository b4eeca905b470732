"""Opening a table as people save one: Parquet, xlsx, or text with any separator, gzipped or not."""

import csv
import gzip
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from gv_stream.records.problems import InputError, quoted

MAX_UNPACKED_BYTES = 8 * 2**30  # four times a text file of 25 million elements
MAX_WORKBOOK_BYTES = 2**30
LINE = "line"
OVERFLOW = "overflow"  # what a line holds past the header's last column
_HEADER_WITHIN = 50  # lines
_LONGEST_LINE = 100_000
_SEPARATORS = ",;\t|"


class Wanted(NamedTuple):
    required: Sequence[str]
    optional: Sequence[str] = ()
    called: Mapping[str, str] = {}  # the file's own names for some of them

    def find(self, header: Sequence[object]) -> dict[str, list[int]]:
        """Where each column is, whatever its letter case, spaces and punctuation."""
        cells = [_bare(cell) for cell in header]
        found = {}
        for name in (*self.required, *self.optional):
            for spelling in (self.called.get(name, name), name):
                if places := [place for place, cell in enumerate(cells) if cell == _bare(spelling)]:
                    found[name] = places
                    break
        return found


class Opened(NamedTuple):
    rows: pl.LazyFrame  # the wanted columns as they were stored, with `LINE` and `OVERFLOW`
    unit: str  # what `LINE` counts: "line" or "row"
    separator: str | None = None


@contextmanager
def open_file(path: Path, name: str, wanted: Wanted, max_bytes: int = MAX_UNPACKED_BYTES) -> Iterator[Opened]:
    with ExitStack() as stack:
        try:
            if _starts_with(path, b"\x1f\x8b"):
                path = _gunzip(
                    path, Path(stack.enter_context(tempfile.TemporaryDirectory())), name, max_bytes
                )
            if _starts_with(path, b"PAR1"):
                yield from_frame(pl.scan_parquet(path, glob=False), name, wanted)
            elif _starts_with(path, b"PK\x03\x04"):
                yield _from_workbook(path, name, wanted, min(max_bytes, MAX_WORKBOOK_BYTES))
            else:
                yield _from_text(path, name, wanted)
        except (
            pl.exceptions.PolarsError,
            gzip.BadGzipFile,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
        ) as error:
            cause = f"is damaged or cut short ({quoted(str(error).strip().splitlines()[0])})"
            raise InputError.of(name, cause, "save it again, and check that every quote is closed") from None
        except OSError as error:
            raise InputError.of(
                name, f"cannot be read ({error.strerror or error})", "check the path"
            ) from None


def from_frame(frame: Any, name: str, wanted: Wanted) -> Opened:
    """A polars or pandas frame. Rows are counted from 1."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        rows = frame.lazy()
        _, places = _header([rows.collect_schema().names()], name, wanted)
        rows = rows.select(**{column: pl.nth(place) for column, place in places.items()})
    else:
        frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
        _, places = _header([list(frame.columns)], name, wanted)
        rows = pl.LazyFrame({column: _from_pandas(frame.iloc[:, place]) for column, place in places.items()})
    return Opened(rows.with_row_index(LINE, 1).with_columns(pl.lit(None, pl.String).alias(OVERFLOW)), "row")


def _from_pandas(column: Any) -> pl.Series:
    # `pl.from_pandas` would need pyarrow, which pandas does not bring.
    if (numbers := column.to_numpy()).dtype.kind in "iuf":
        return pl.Series(numbers)
    return pl.Series(column.astype("string").to_numpy(object, na_value=None).tolist(), dtype=pl.String)


def _from_text(path: Path, name: str, wanted: Wanted) -> Opened:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = list(islice(iter(lambda: file.readline(_LONGEST_LINE), ""), _HEADER_WITHIN))
    if any("\0" in line for line in lines):
        raise InputError.of(name, "is not UTF-8 text", "save it as CSV UTF-8, as xlsx or as Parquet")
    readings = [
        next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True))
        for line in lines
        for separator in _SEPARATORS
    ]
    best, places = _header(readings, name, wanted)
    above, separator = divmod(best, len(_SEPARATORS))
    width = len(readings[best])
    rows = pl.scan_csv(
        path,
        has_header=False,
        separator=_SEPARATORS[separator],
        eol_char="\r" if lines[above].endswith("\r") else "\n",
        skip_lines=above,
        schema={f"column_{place + 1}": pl.String for place in range(width + 1)},
        missing_columns="insert",
        truncate_ragged_lines=True,
        encoding="utf8-lossy",
        glob=False,
    )
    return Opened(_under_header(rows, places, width, above, skipped=above), "line", _SEPARATORS[separator])


def _from_workbook(path: Path, name: str, wanted: Wanted, max_bytes: int) -> Opened:
    import fastexcel

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > max_bytes:
            raise _too_large(name, max_bytes)
    try:
        book = fastexcel.read_excel(path.read_bytes())
        sheets = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for title in book.sheet_names
        }
    except fastexcel.FastExcelError:
        raise InputError.of(name, "is a zip file but no workbook", "unpack it, or save it as xlsx") from None
    tops = {title: sheet.head(_HEADER_WITHIN).rows() for title, sheet in sheets.items()}
    holding = [
        t for t, top in tops.items() if any(wanted.find(row).keys() >= {*wanted.required} for row in top)
    ]
    if len(holding) > 1:
        cause = f"the sheets {', '.join(map(quoted, holding))} each hold such a table"
        raise InputError.of(name, cause, "put all the rows on one sheet")
    title = (holding or book.sheet_names)[0]
    above, places = _header(tops[title], name, wanted)
    return Opened(_under_header(sheets[title].lazy(), places, None, above, skipped=0), "row")


def _under_header(
    rows: pl.LazyFrame, places: dict[str, int], width: int | None, above: int, skipped: int
) -> pl.LazyFrame:
    overflow = pl.lit(None, pl.String) if width is None else pl.nth(width)
    columns = {column: pl.nth(place) for column, place in places.items()} | {OVERFLOW: overflow}
    return rows.select(**columns).with_row_index(LINE, skipped + 1).filter(pl.col(LINE) > above + 1)


def _header(candidates: Sequence[Sequence[object]], name: str, wanted: Wanted) -> tuple[int, dict[str, int]]:
    """The first candidate that names every required column, and the wanted columns' places in it."""
    best = 0
    found: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        if len(named := wanted.find(candidate)) > len(found):
            best, found = index, named
        if found.keys() >= {*wanted.required}:
            break
    if missing := [column for column in wanted.required if column not in found]:
        has = ", ".join(quoted(cell) for cell in [*candidates, []][best][:12] if cell) or "nothing"
        mend = f"head the columns {', '.join(wanted.required)}, or name yours with --column {missing[0]}=NAME"
        raise InputError.of(name, f"no column is headed {' or '.join(missing)} (the header has {has})", mend)
    if twice := [column for column, places in found.items() if len(places) > 1]:
        raise InputError.of(name, f"two columns are headed {twice[0]}", "remove or rename one of them")
    return best, {column: places[0] for column, places in found.items()}


def _bare(heading: object) -> str:
    return re.sub(r"[\W_]", "", str(heading or "")).casefold()


def _starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(magic)) == magic


def _gunzip(path: Path, folder: Path, name: str, max_bytes: int) -> Path:
    with gzip.open(path) as packed, (folder / "unpacked").open("wb") as unpacked:
        while block := packed.read(2**20):
            unpacked.write(block)
            if unpacked.tell() > max_bytes:
                raise _too_large(name, max_bytes)
    return folder / "unpacked"


def _too_large(name: str, max_bytes: int) -> InputError:
    from gv_stream.records.api import Refused  # here, so that a rehearsal does not load the API's models

    cause = f"unpacks to over {max_bytes // 2**20:,} MB"
    return Refused.because("too_large", name, cause, "split it by competition")
