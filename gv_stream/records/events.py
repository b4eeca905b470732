"""The kinds of match event."""

from typing import Annotated, Literal, TypeVar, cast, dataclass_transform

from pydantic import ConfigDict, Field, field_validator, with_config
from pydantic.dataclasses import dataclass
from pydantic_core import PydanticCustomError
from typing_extensions import TypedDict

from gv_stream.records.fields import STRICT, Id, Text

T = TypeVar("T")
Role = Literal["GK", "DF", "MF", "FW"]
MAX_PERIOD = 20
MAX_MINUTE = 300
Whole = Annotated[int, Field(strict=False)]  # 12.0 too, which is how pandas writes a column with gaps


@dataclass_transform(frozen_default=True, kw_only_default=True)
def _event(kind: type[T]) -> type[T]:
    """Checked as a `Model` is, in a fraction of its memory. A ledger keeps every event."""
    config = ConfigDict(**STRICT, defer_build=True)
    return cast(type[T], dataclass(kind, frozen=True, slots=True, kw_only=True, config=config))


@with_config(STRICT)
class SheetPlayer(TypedDict):
    """One line of a team sheet."""

    id: Id
    name: Text
    starting: bool
    role: Role | None


@_event
class Lineup:
    """A side's team sheet."""

    id: Id
    kind: Literal["lineup"] = "lineup"
    team_id: Id
    players: Annotated[list[SheetPlayer], Field(max_length=100)]

    @field_validator("players")
    @classmethod
    def _each_once(cls, players: list[SheetPlayer]) -> list[SheetPlayer]:
        ids = [player["id"] for player in players]
        if len(set(ids)) < len(ids):
            twice = next(player for player in ids if ids.count(player) > 1)
            raise PydanticCustomError("listed_twice", "player {id} is listed twice", {"id": twice})
        return players


@_event
class Clocked:
    """An event at a moment on the scoreboard's clock, where period 2 starts at 45:00."""

    id: Id
    period: Annotated[Whole, Field(ge=1, le=MAX_PERIOD)]
    minute: Annotated[Whole, Field(ge=0, le=MAX_MINUTE)]
    second: Annotated[Whole, Field(ge=0, le=59)]

    @property
    def clock(self) -> int:
        return 60 * self.minute + self.second


@_event
class Substitution(Clocked):
    """`player_id` goes off and `replacement_id` comes on."""

    kind: Literal["substitution"] = "substitution"
    team_id: Id
    player_id: Id
    replacement_id: Id


@_event
class SendingOff(Clocked):
    """A red card, direct or for a second yellow."""

    kind: Literal["sending_off"] = "sending_off"
    team_id: Id
    player_id: Id


@_event
class Withdrawal(Clocked):
    """A player goes off and nobody comes on, though he was not sent off."""

    kind: Literal["withdrawal"] = "withdrawal"
    team_id: Id
    player_id: Id


@_event
class Goal(Clocked):
    """`team_id` is the side whose score goes up, whoever touched the ball."""

    kind: Literal["goal"] = "goal"
    team_id: Id


@_event
class PeriodEnd(Clocked):
    """The whistle. That of period 2 may state the score after regular time, home first."""

    kind: Literal["period_end"] = "period_end"
    score: tuple[Annotated[Whole, Field(ge=0, le=200)], Annotated[Whole, Field(ge=0, le=200)]] | None = None


@_event
class Void:
    """Cancels the event with this id."""

    id: Id
    kind: Literal["void"] = "void"


Change = Substitution | SendingOff | Withdrawal
Event = Annotated[Lineup | Change | Goal | PeriodEnd | Void, Field(discriminator="kind")]
