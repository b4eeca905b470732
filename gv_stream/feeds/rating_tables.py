"""A table of `match_id`, `player_id` and `rating`, as one delivery for each match."""

import sys
from itertools import islice

import polars as pl

from gv_stream.feeds.table_files import LINE
from gv_stream.feeds.tables import Dialect, Fault, Source, open_table
from gv_stream.records.models import MAX_RATINGS, Ratings
from gv_stream.records.problems import InputError


def read_ratings(
    source: Source, participant: str, dialect: Dialect | None = None
) -> list[tuple[str, Ratings]]:
    """Each match's delivery, with the place of its first row."""
    label = f"the ratings of {participant}"
    with open_table(source, label, ["match_id", "player_id", "rating"], dialect=dialect) as table:
        table.read_ids("match_id")
        table.read_ids("player_id")
        table.read_numbers("rating")
        rows = table.rows.collect()
        if rows.select(pl.struct("match_id", "player_id").n_unique()).item() < len(rows):
            differs = pl.col("rating").n_unique().over("match_id", "player_id") > 1
            cause = "player {} has different ratings for this match"
            table.faults.append(Fault(differs, "player_id", cause, "keep one row for each player and match"))
        table.check(rows)
        if rows.is_empty():
            raise InputError.of(table.name, "has a header and no rows", "add a row for each player and match")

    matches = rows.group_by("match_id", maintain_order=True).agg(pl.col(LINE).first(), "player_id", "rating")
    # Interned, because each id comes back in every match and for every participant.
    players = map(sys.intern, matches["player_id"].explode().to_list())
    ratings = zip(players, matches["rating"].explode().to_list(), strict=True)
    deliveries = []
    for match_id, line, count in matches.select("match_id", LINE, pl.col("rating").list.len()).rows():
        rated = dict(islice(ratings, count))
        if len(rated) > MAX_RATINGS:
            cause = f"this match has {len(rated):,} ratings, over the limit of {MAX_RATINGS}"
            raise InputError.of(table.place(line), cause, "rate only the players on its team sheets")
        record = Ratings(participant=participant, match_id=match_id, ratings=rated)
        deliveries.append((table.place(line), record))
    return deliveries
