"""Deadlines as an iCalendar feed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from icalendar import vText
from icalendar.parser import Contentline

from gv_stream.records.api import Listing

# The library escapes and folds users' text. Its `Event` would take five times as long over the rest.
_CALENDAR = """BEGIN:VCALENDAR\r
VERSION:2.0\r
PRODID:-//gv-stream//deadlines//EN\r
X-WR-CALNAME:gv-stream deadlines\r
{events}END:VCALENDAR\r
"""
_EVENT = """BEGIN:VEVENT\r
{summary}\r
DTSTART:{due_at:%Y%m%dT%H%M%SZ}\r
DTSTAMP:{now:%Y%m%dT%H%M%SZ}\r
UID:{uid}@gv-stream\r
{description}\r
END:VEVENT\r
"""


def calendar_of(listings: Iterable[Listing], now: datetime) -> str:
    """An event for each deadline of each competition, which lists the matches that are due. All are UTC."""
    due: defaultdict[tuple[datetime, str], list[Listing]] = defaultdict(list)
    for listing in listings:
        if listing.due_at and not listing.annulled:
            due[listing.due_at, listing.competition].append(listing)
    return _CALENDAR.format(events="".join(_event(due[key], now) for key in sorted(due)))


def _event(matches: list[Listing], now: datetime) -> str:
    first, names = matches[0], [f"{match.home.name} v {match.away.name}" for match in matches]
    what = names[0] if len(names) == 1 else f"{len(names)} matches"
    lines = [f"{name} ({match.match_id})" for name, match in zip(names, matches, strict=True)]
    return _EVENT.format(
        summary=_property("SUMMARY", f"Due: {first.competition}, {what}"),
        due_at=first.due_at,
        now=now,
        # Named after a match and not a time, so that a calendar moves the event when the deadline moves.
        uid=hashlib.sha256(first.match_id.encode()).hexdigest()[:32],
        description=_property("DESCRIPTION", *lines),
    )


def _property(name: str, *lines: str) -> str:
    text = vText("\n".join(map(_one_line, lines))).to_ical().decode()
    folded: bytes = Contentline(f"{name}:{text}").to_ical()  # type: ignore[no-untyped-call]
    return folded.decode()


def _one_line(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
