"""Small simulated seasons, and ways to look at them and to tamper with them."""

from datetime import timedelta
from functools import cache

import numpy as np

from gv_stream.arena.fold import Fold
from gv_stream.feeds.record_files import entry_of
from gv_stream.records.models import Elements
from gv_stream.records.settings import Settings
from gv_stream.records.times import Week, to_micros
from gv_stream.simulator.season import FIRST_SATURDAY, simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS

END = Week.holding(to_micros(FIRST_SATURDAY + timedelta(weeks=45)))
SEASON = "2021/22"
FEW = Settings(min_situation_elements=8, replicates=40)


@cache
def small():
    """Two leagues of four clubs: 24 matches, in time order, with `surveyor` and `mirror`."""
    return tuple(simulate(5, leagues=2, clubs=4, entrants=(), element_entrants=ELEMENT_ENTRANTS[1:]).records)


@cache
def medium():
    """Enough for intervals: 112 matches, with `surveyor`."""
    return tuple(simulate(6, leagues=2, clubs=8, entrants=(), element_entrants=ELEMENT_ENTRANTS[1:2]).records)


def of_type(records, kind, participant=None):
    return [r for r in records if r.type == kind and getattr(r, "participant", None) == participant]


def fold_of(records, settings=FEW, as_of=END.as_of):
    fold = Fold(settings, as_of)
    fold.extend(entry_of(record, "") for record in records)
    return fold


def row_of(records, participant="surveyor", settings=FEW, as_of=END.as_of, replicates=0):
    return fold_of(records, settings, as_of).season(SEASON).element_row(participant, as_of, 1, replicates)


def with_rows(record, change, **fields):
    """The record after `change` has altered a copy of its rows, or returned others."""
    rows = record.table.copy()
    changed = change(rows)
    fields["rows"] = (rows if changed is None else changed).tobytes()
    return Elements(**dict(record) | fields)


def set_to(column, value):
    def change(rows):
        rows[column] = value

    return change


def replaced(records, old, *new):
    return [record for record in records if record is not old] + list(new)


def shuffled(items, seed):
    return [items[index] for index in np.random.default_rng(seed).permutation(len(items))]
