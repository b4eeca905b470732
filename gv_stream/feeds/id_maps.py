"""A provider's table of its own ids and the arena's."""

import polars as pl

from gv_stream.feeds.tables import Fault, Source, open_table


def read_id_map(source: Source) -> dict[str, dict[str, str]]:
    """A table of `kind` (match, team or player), `own_id` and `arena_id`, as `Dialect.ids`."""
    with open_table(source, "the map of ids", ["kind", "own_id", "arena_id"]) as table:
        for column in ("kind", "own_id", "arena_id"):
            table.read_ids(column)
        kind = pl.col("kind").str.to_lowercase()
        table.faults += [
            Fault(
                ~kind.is_in(["match", "team", "player"]), "kind", "kind is {}", "write match, team or player"
            ),
            Fault(
                pl.col("arena_id").n_unique().over(kind, "own_id") > 1,
                "own_id",
                "own_id {} has two arena ids",
                "keep the right one",
            ),
        ]
        rows = table.rows.collect()
        table.check(rows)
    ids: dict[str, dict[str, str]] = {}
    for name, own_id, arena_id in rows.select(kind, "own_id", "arena_id").rows():
        ids.setdefault(f"{name}_id", {})[own_id] = arena_id
    return ids
