"""A provider's table of either type, as the deliveries that the client or the server would send."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import polars as pl

from gv_stream.arena.validation import Known, check_deliveries, in_order
from gv_stream.feeds.element_rules import read_element_columns, read_who_and_when
from gv_stream.feeds.element_tables import ELEMENT_COLUMNS, MAX_MATCHES, read_elements
from gv_stream.feeds.id_maps import read_id_map
from gv_stream.feeds.rating_tables import read_ratings
from gv_stream.feeds.tables import Dialect, Source, open_table
from gv_stream.records.fields import MAX_ID_LENGTH, DeliveryType
from gv_stream.records.models import Delivery
from gv_stream.records.problems import InputError


class Validated(NamedTuple):
    type: DeliveryType
    deliveries: Iterable[tuple[str, Delivery]]  # with their places; it can be iterated again
    matches: int
    rows: int
    warnings: list[str]


def dialect_of(columns: Mapping[str, str] | None, ids: Source | None) -> Dialect:
    return Dialect(columns or {}, {} if ids is None else read_id_map(ids))


def type_of(source: Source, dialect: Dialect) -> DeliveryType:
    with open_table(source, "the table", ["match_id"], ["rating", "situation"], dialect) as table:
        columns = table.stored.collect_schema()
    if "rating" in columns and "situation" in columns:
        raise InputError.of(
            table.name, "has both a rating and a situation column", "say which it is with --type"
        )
    return "elements" if "situation" in columns else "ratings"


def rows_in(source: Source, dialect: Dialect) -> int:
    with open_table(source, "the table", ["match_id"], dialect=dialect) as table:
        return int(table.stored.select(pl.len()).collect().item())


def matches_in(source: Source, dialect: Dialect) -> list[str]:
    """So that a client need fetch only these matches' squads. Faults are left for `validate` to name."""
    with open_table(source, "the table", ["match_id"], dialect=dialect) as table:
        table.read_ids("match_id")
        match_ids = table.rows.select("match_id").drop_nulls().unique().collect(engine="streaming")
    return sorted(name for name in match_ids.to_series().head(MAX_MATCHES) if len(name) <= MAX_ID_LENGTH)


def validate(
    source: Source, delivery_type: DeliveryType | None, participant: str, known: Known, dialect: Dialect
) -> Validated:
    """Raises `InputError` with every problem. Matches with no fixture are left out, with a warning."""
    delivery_type = delivery_type or type_of(source, dialect)
    if delivery_type == "elements":
        elements = read_elements(source, participant, known.teams, dialect)
        return Validated(delivery_type, elements, len(elements), elements.rows, elements.warnings)
    read = read_ratings(source, participant, dialect)
    warnings = check_deliveries(read, known)
    kept = [(p, in_order(participant, r.match_id, r.ratings)) for p, r in read if r.match_id in known.teams]
    return Validated(delivery_type, kept, len(kept), sum(len(record.ratings) for _, record in kept), warnings)


def validate_cells(source: Source, delivery_type: DeliveryType | None, dialect: Dialect) -> None:
    """As much as can be checked with no fixtures to compare the ids with."""
    if (delivery_type or type_of(source, dialect)) == "ratings":
        read_ratings(source, "a provider", dialect)
        return
    with open_table(source, "the elements", ELEMENT_COLUMNS, dialect=dialect) as table:
        read_who_and_when(table, {})
        read_element_columns(table)
        table.check(table.rows)
