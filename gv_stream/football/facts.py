"""What the records say of one match, after later ones have replaced earlier ones."""

from copy import copy
from dataclasses import dataclass
from operator import attrgetter
from typing import Generic, TypeVar

from gv_stream.records.events import Event
from gv_stream.records.models import Actions, Events, Fixture
from gv_stream.records.times import HOUR, LONG_AGO, NEVER, to_micros

T = TypeVar("T")
SHORTEST_DEADLINE = 3 * HOUR


@dataclass(slots=True, eq=False)
class Latest(Generic[T]):
    """The statement in force about one thing: the later received, and on a tie the later offered."""

    value: T | None = None
    received_at: int = LONG_AGO
    _tied: tuple[object, ...] = ()  # the sources of all that were received at that time

    def offer(self, value: T, received_at: int, source: object) -> bool:
        """Take the value if it wins. An exact repeat of its `source` record never does."""
        if received_at > self.received_at:
            self.received_at, self._tied = received_at, (source,)
        elif received_at < self.received_at or source in self._tied:
            return False
        else:
            self._tied += (source,)
        self.value = value
        return True


class MatchFacts:
    def __init__(self) -> None:
        self.fixture: Latest[Fixture] = Latest()
        self.deadline: Latest[int] = Latest()
        self.actions: Latest[Actions] = Latest()
        self._events: dict[str, Latest[Event]] = {}

    def copy(self) -> "MatchFacts":
        twin = MatchFacts()
        twin.fixture, twin.deadline, twin.actions = (
            copy(self.fixture),
            copy(self.deadline),
            copy(self.actions),
        )
        twin._events = {name: copy(latest) for name, latest in self._events.items()}
        return twin

    def offer_events(self, record: Events, received_at: int) -> None:
        events = source = record.events
        if len(events) > 1:  # of two with one id, the first would make the second look like a repeat
            last = {event.id: event for event in events}
            events = [event for event in events if last[event.id] is event]
        for event in events:
            if event.id not in self._events:
                self._events[event.id] = Latest(event, received_at, (source,))
            elif self._events[event.id].offer(event, received_at, source):
                # Moved to the end, so that the order of the dictionary breaks ties in `events`.
                self._events[event.id] = self._events.pop(event.id)

    def events(self) -> list[Event]:
        """The events in force, voids included, the latest received last."""
        in_order = sorted(self._events.values(), key=attrgetter("received_at"))
        return [latest.value for latest in in_order if latest.value is not None]

    @property
    def due_at(self) -> int:
        """`NEVER` if there is no deadline, or only one that a postponement left behind."""
        fixture, due_at = self.fixture.value, self.deadline.value
        if fixture is None or due_at is None or due_at < to_micros(fixture.kickoff) + SHORTEST_DEADLINE:
            return NEVER
        return due_at
