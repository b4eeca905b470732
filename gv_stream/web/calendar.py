"""Deadlines as an iCalendar feed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from icalendar import Calendar, Event

from gv_stream.records.api import Listing


def calendar_of(listings: Iterable[Listing], now: datetime) -> bytes:
    """An event for each deadline of each competition, which lists the matches that are due."""
    due: defaultdict[tuple[datetime, str], list[Listing]] = defaultdict(list)
    for listing in listings:
        if listing.due_at and not listing.annulled:
            due[listing.due_at, listing.competition].append(listing)
    calendar = Calendar(prodid="-//gv-stream//deadlines//EN", version="2.0")
    calendar.add("x-wr-calname", "gv-stream deadlines")
    for (due_at, competition), matches in sorted(due.items()):
        names = [f"{match.home.name} v {match.away.name}" for match in matches]
        event = Event()
        # Named after a match and not a time, so that a calendar moves the event when the deadline moves.
        event.add("uid", f"{hashlib.sha256(matches[0].match_id.encode()).hexdigest()[:32]}@gv-stream")
        event.add("dtstamp", now)
        event.add("dtstart", due_at)
        what = names[0] if len(names) == 1 else f"{len(names)} matches"
        event.add("summary", _one_line(f"Due: {competition}, {what}"))
        lines = (f"{name} ({match.match_id})" for name, match in zip(names, matches, strict=True))
        event.add("description", "\n".join(map(_one_line, lines)))
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
