"""Troubled seasons small enough to be played thousands of times, five times as fast as real ones."""

import json
import re
from datetime import datetime
from functools import cache

import numpy as np

from gv_stream.records.models import Actions, Elements
from gv_stream.records.packed import ACTION_ROW, ELEMENT_ROW
from gv_stream.records.parse import parse_record
from gv_stream.simulator.season import FIRST_SATURDAY
from tests.trouble import troubled_season

_TIME = re.compile(r'\d{4}-\d\d-\d\dT[^"]+')
_PACE = 5


@cache
def tiny_season(seed, rounds, *, elements):
    """Two clubs, in the order of time. The coach column needs a dozen rounds."""
    lines = map(json.dumps, troubled_season(seed, leagues=1, clubs=2, rounds=rounds))
    records = [parse_record(_TIME.sub(_hastened, line), "made-up") for line in lines]
    if elements:
        random = np.random.default_rng(seed)
        fixtures = {record.match_id: record for record in records if record.type == "fixture"}
        for record in [r for r in records if r.type in ("ratings", "events") and r.match_id in fixtures]:
            records.append(_on_the_ball(record, fixtures[record.match_id], random))
    return sorted(records, key=lambda record: record.received_at)


def _hastened(time):
    return (FIRST_SATURDAY + (datetime.fromisoformat(time[0]) - FIRST_SATURDAY) / _PACE).isoformat()


def _on_the_ball(beside, fixture, random):
    """Elements to go with ratings, or actions to go with events."""
    rows = np.zeros(12, ELEMENT_ROW if beside.type == "ratings" else ACTION_ROW)
    rows["team"], rows["zone"] = random.integers(2, size=12), random.integers(4, size=12)
    rows["period"], rows["clock"] = 1, np.arange(12) * 200
    shared = {"received_at": beside.received_at, "match_id": fixture.match_id, "players": [""]}
    shared["teams"] = [fixture.home.id, fixture.away.id]
    if beside.type == "events":
        return Actions(**shared, rows=rows.tobytes())
    rows["state"], rows["value"] = 5, random.integers(10**9, size=12)
    return Elements(**shared, participant=beside.participant, element_types=["action"], rows=rows.tobytes())
