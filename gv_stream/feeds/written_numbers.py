"""Numbers as people write them: with decimal commas, thousands separators and other minus signs."""

from collections.abc import Callable

import polars as pl

from gv_stream.feeds.table_files import LINE
from gv_stream.records.problems import InputError


def with_decimal_point(
    rows: pl.LazyFrame, column: str, separator: str | None, place: Callable[[int], str]
) -> pl.Expr:
    """The whole column decides whether its decimal mark is a point or a comma, never one cell."""
    text = pl.col(column)
    found = _first_lines(
        rows,
        unplain=_is_no_float(text),
        marked=text.str.contains(".", literal=True),
        ornate=_is_no_float(text.str.replace(",", ".", literal=True)),
    )
    if not found["unplain"] and not (found["marked"] and separator == ";"):
        return text
    if found["ornate"]:  # these replacements are slow, and few files need them
        text = _with_plain_sign(text.str.normalize("NFKC"))
    seen = _first_lines(
        rows,
        point=text.str.contains(_only_a_decimal_mark(r"\.")),
        comma=text.str.contains(_only_a_decimal_mark(",")),
        either=text.str.contains(r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"),
        any_comma=text.str.contains(",", literal=True),
        any_point=text.str.contains(".", literal=True),
        whole=text.str.contains(r"^[-+]?[1-9]\d*$"),
    )
    mend = "write every number with the same decimal mark, four decimals and no thousands separator"
    if seen["point"] and seen["comma"]:
        cause = f"{column} has a decimal comma here and a decimal point at {place(seen['point'])}"
        raise InputError.of(place(seen["comma"]), cause, mend)
    comma = seen["comma"] or (seen["any_comma"] and not seen["point"])
    # If every number is like 1,234, the two readings differ by a factor and order everything alike.
    undecided = (
        seen["either"]
        and not (seen["point"] or seen["comma"])
        and (seen["whole"] or (seen["any_point"] and comma))
    )
    if undecided and (comma or separator == ";"):
        cause = f"the mark in this {column} could be a decimal mark or a thousands separator"
        raise InputError.of(place(seen["either"]), cause, mend)
    if found["ornate"] or (seen["any_comma"] and seen["any_point"]):
        grouping = "[.' ]" if comma else "[,' \u2019]"
        text = text.str.replace(rf"^([-+]?\d{{1,2}}){grouping}(\d{{3}}(?:[.,]|$))", "$1$2")
    return text.str.replace(",", ".", literal=True) if comma else text


def _first_lines(rows: pl.LazyFrame, **tests: pl.Expr) -> dict[str, int]:
    """The first line that passes each test, or 0."""
    firsts = {name: pl.when(test).then(LINE).min().fill_null(0) for name, test in tests.items()}
    return rows.select(**firsts).collect(engine="streaming").row(0, named=True)


def _is_no_float(text: pl.Expr) -> pl.Expr:
    return text.is_not_null() & text.cast(pl.Float64, strict=False).is_null()


def _with_plain_sign(number: pl.Expr) -> pl.Expr:
    """A typeset minus, and the accountants' (0.25) and 0.25-, as -0.25."""
    return number.str.replace(r"^(?:\u2212(.+)|\((\d.*)\)|(\d.*)-)$", "-$1$2$3")


def _only_a_decimal_mark(mark: str) -> str:
    """A number in which the mark cannot be a thousands separator."""
    not_three_decimals = rf"(\d[\d.,' ]*)?{mark}(\d\d?|\d{{4,}}|\d+[eE]\W?\d+)"
    no_group_before_it = rf"(0?|\d{{4,}}|\d+\D\d{{3}}){mark}\d{{3}}"
    return rf"^[-+]?({not_three_decimals}|{no_group_before_it})$"
