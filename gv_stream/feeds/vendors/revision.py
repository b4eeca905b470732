"""The records that bring what is stored of a match up to date with the vendor's files."""

from datetime import datetime, timedelta

from gv_stream.feeds.vendors.draft import EVENT_ID_PREFIX
from gv_stream.football.facts import MatchFacts
from gv_stream.records.events import Event, Void
from gv_stream.records.fields import EARLIEST
from gv_stream.records.models import Actions, Deadline, Events, Fixture, Record

_FIXTURE_KNOWN = timedelta(days=-7)
_FOOTBALL_KNOWN = timedelta(hours=2)
_STEP = timedelta(seconds=1)


def revise(
    stored: MatchFacts, fixture: Fixture, events: list[Event], actions: Actions, deadline_hours: int
) -> list[Record]:
    """Only what differs, not yet stamped. For a new match that is everything."""
    match_id, known = fixture.match_id, stored.fixture.value
    records: list[Record] = []
    if known is None or _unstamped(known) != fixture:
        records.append(fixture)
    # An operator's own deadline stands unless the kick-off moved.
    if stored.deadline.value is None or (known and known.kickoff != fixture.kickoff):
        records.append(
            Deadline(match_ids=[match_id], due_at=fixture.kickoff + timedelta(hours=deadline_hours))
        )

    standing = {event.id: event for event in stored.events() if event.kind != "void"}
    changed = [event for event in events if standing.pop(event.id, None) != event]
    changed += [Void(id=gone) for gone in standing if gone.startswith(EVENT_ID_PREFIX)]
    if changed:
        records.append(Events(match_id=match_id, events=changed))

    held = stored.actions.value
    is_news = bool(actions.rows) if held is None else _unstamped(held) != actions
    if is_news:
        records.append(actions)
    return records


def received_at(record: Record, kickoff: datetime, last_stored: datetime | None, now: datetime) -> datetime:
    """Date a record as a live feed would have, and a correction just after what it corrects.

    On a tie, a correction that restores an earlier statement would be dropped as a repeat. Dated today,
    one to an old season would be missing from all that season's weeks.
    """
    at = min(now, kickoff + (_FIXTURE_KNOWN if record.type in ("fixture", "deadline") else _FOOTBALL_KNOWN))
    return max(at, last_stored + _STEP if last_stored else EARLIEST)


def _unstamped(record: Record) -> Record:
    return record.model_copy(update={"received_at": None})
