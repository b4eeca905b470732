"""The protocol's records: everything that a board is a function of."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from gv_stream.records.events import Event
from gv_stream.records.fields import Id, MatchIds, Model, Text, Time, Value
from gv_stream.records.packed import PackedActions, PackedElements
from gv_stream.records.times import to_micros

MAX_RATINGS = 500


class Stamped(Model):
    received_at: Time | None = Field(
        default=None, description="Required in a file. On the live log the arena sets it."
    )


class Team(Model):
    id: Id
    name: Text


class Fixture(Stamped):
    """A match in the calendar. `annulled` strikes it out."""

    type: Literal["fixture"] = "fixture"
    match_id: Id
    season: Id
    competition: Id
    kickoff: Time
    home: Team
    away: Team
    annulled: bool = False

    @model_validator(mode="after")
    def _two_sides(self) -> Self:
        if self.home.id == self.away.id:
            raise PydanticCustomError("same_team", "team {id} is on both sides", {"id": self.home.id})
        return self


class Events(Stamped):
    """Events of one match. Each replaces the earlier event with its id."""

    type: Literal["events"] = "events"
    match_id: Id
    events: Annotated[list[Event], Field(min_length=1, max_length=1_000)]


class Actions(Stamped, PackedActions):
    """The arena's own on-ball actions of one match."""

    type: Literal["actions"] = "actions"


class Deadline(Stamped):
    """When deliveries for these matches are due."""

    type: Literal["deadline"] = "deadline"
    match_ids: MatchIds
    due_at: Time


class Ratings(Stamped):
    """A participant's ratings for one match, by player id."""

    type: Literal["ratings"] = "ratings"
    participant: Id
    match_id: Id
    ratings: Annotated[dict[Id, Value], Field(max_length=MAX_RATINGS)]


class Elements(Stamped, PackedElements):
    """A participant's valued elements for one match."""

    type: Literal["elements"] = "elements"
    participant: Id


class Excuse(Stamped):
    """An exception: the participant may deliver for these matches until a later time."""

    type: Literal["exception"] = "exception"
    participant: Id
    match_ids: MatchIds
    until: Time
    reason: Text


Delivery = Ratings | Elements
Record = Fixture | Events | Actions | Deadline | Ratings | Elements | Excuse


def matches_of(record: Record) -> list[str]:
    return record.match_ids if isinstance(record, Deadline | Excuse) else [record.match_id]


class Entry(NamedTuple):
    """A record and the time at which it counts as received, in microseconds since 1970."""

    record: Record
    received_at: int
    imported: bool = True  # the time was stated by a file, not observed by the arena
    reread: Callable[[], Record] | None = None  # fetches the record again, so that a big one need not be kept

    @property
    def latest_time(self) -> int:
        """When it was received, or the deadline that it sets if that is later."""
        if self.record.type == "deadline":
            return max(self.received_at, to_micros(self.record.due_at))
        return self.received_at
