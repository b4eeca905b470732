"""Which weeks a season's chain runs over, and which of them are still to close."""

from collections import defaultdict
from typing import NamedTuple

from gv_stream.arena.snapshots import Shelf
from gv_stream.football.facts import Latest
from gv_stream.records.models import Entry, matches_of
from gv_stream.records.times import LONG_AGO, NEVER, Week


class Span(NamedTuple):
    """The weeks that hold a season's first record, and its last record or deadline."""

    first: Week
    last: Week


def spans_of(entries: list[Entry]) -> dict[str, Span]:
    seasons: defaultdict[str, Latest[str]] = defaultdict(Latest)
    first: dict[str, int] = {}
    latest: dict[str, int] = {}
    for entry in entries:
        record, received_at, time = entry.record, entry.received_at, entry.latest_time
        if record.type == "fixture":
            first[record.season] = min(received_at, first.get(record.season, NEVER))
            seasons[record.match_id].offer(record.season, received_at, record)
        for match_id in matches_of(record):
            latest[match_id] = max(time, latest.get(match_id, time))
    last: dict[str, int] = {}
    for match_id, stated in seasons.items():
        if season := stated.value:
            last[season] = max(latest[match_id], last.get(season, LONG_AGO))
    return {season: Span(Week.holding(first[season]), Week.holding(time)) for season, time in last.items()}


def open_weeks(spans: dict[str, Span], shelf: Shelf, up_to: Week) -> list[tuple[Week, str]]:
    weeks = []
    for season, span in spans.items():
        week = last.week.next if (last := shelf.last(season)) else span.first
        while week <= min(span.last, up_to):
            weeks.append((week, season))
            week = week.next
    return sorted(weeks)
