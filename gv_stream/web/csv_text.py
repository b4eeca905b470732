"""CSV in which users' text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain

_FORMULA_SIGNS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")  # also at full width


def to_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Numbers are written as they are, and `None` as an empty cell."""
    text = io.StringIO()
    # Text is always quoted, or a spreadsheet that splits on semicolons could find a formula inside it.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(cell) for cell in row] for row in chain([header], rows))
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_SIGNS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell
