"""What the records say of one match, after later ones have replaced earlier ones."""

from operator import attrgetter
from typing import Generic, TypeVar

from gv_stream.records.events import Event
from gv_stream.records.models import Actions, Events, Fixture
from gv_stream.records.times import HOUR, LONG_AGO, NEVER, to_micros

T = TypeVar("T")
SHORTEST_DEADLINE = 3 * HOUR


class Latest(Generic[T]):
    """The statement in force about one thing: the later received, and on a tie the later offered."""

    __slots__ = ("_tied", "received_at", "value")

    def __init__(self) -> None:
        self.value: T | None = None
        self.received_at = LONG_AGO
        self._tied: tuple[object, ...] = ()

    def copy(self) -> "Latest[T]":
        twin: Latest[T] = Latest()
        twin.value, twin.received_at, twin._tied = self.value, self.received_at, self._tied
        return twin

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
            self.fixture.copy(),
            self.deadline.copy(),
            self.actions.copy(),
        )
        twin._events = {name: latest.copy() for name, latest in self._events.items()}
        return twin

    def offer_events(self, record: Events, received_at: int) -> None:
        events = record.events
        if len(events) > 1:  # of two with one id, the first would make the second look like a repeat
            last = {event.id: event for event in events}
            events = [event for event in events if last[event.id] is event]
        for event in events:
            latest = self._events.get(name := event.id) or Latest()
            if latest.offer(event, received_at, record.events):
                # Moved to the end, so that the order of the dictionary breaks ties in `events`.
                self._events.pop(name, None)
                self._events[name] = latest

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
