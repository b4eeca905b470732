"""What the HTTP API takes and gives. The server and the client share these."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from gv_stream.records.events import Role
from gv_stream.records.fields import DeliveryType, Id, Model, Time, Value
from gv_stream.records.models import MAX_RATINGS, Team
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.receipts import Receipt

JSON_LINES = "application/x-ndjson"
ID_HEADER = "Idempotency-Key"
CHOSEN_ID = r"^[!-~]{1,100}$"  # half of what the log allows, which leaves room for a match's id
State = Literal[
    "upcoming", "owed", "delivered", "counted", "late", "missed", "unfinished", "no_deadline", "annulled"
]  # fmt: skip


class Refused(InputError):
    """Bad input with a name that a program can tell apart from others."""

    def __init__(self, code: str, problems: Iterable[Problem]) -> None:
        super().__init__(problems)
        self.code = code

    @classmethod
    def because(cls, code: str, place: str, cause: str, mend: str) -> "Refused":
        return cls(code, [Problem(place, cause, mend)])


class RatingsBody(Model):
    """Your ratings for one match, by player id. They replace all that you sent for it before."""

    match_id: Id
    ratings: Annotated[dict[Id, Value], Field(max_length=MAX_RATINGS)]
    id: Annotated[str, StringConstraints(pattern=CHOSEN_ID)] | None = Field(
        default=None, description="An id of your choice. Only its first appearance counts."
    )
    type: Literal["ratings"] = "ratings"
    participant: Id | None = Field(default=None, description="If given, it must be the key's holder.")
    received_at: SkipJsonSchema[Time | None] = None  # read only to be refused by name


class Answer(BaseModel):
    """Unknown fields are passed over, so that an older client can read a newer server."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Failure(Answer):
    code: str
    message: str
    problems: list[Problem]


class Delivered(Answer):
    receipts: list[Receipt]
    repeats: int = Field(description="How many of them are first receipts, given again.")
    warnings: list[str]
    refused: list[Failure] = Field(default=[], description="The lines of a stream that were not taken.")


class Sent(Answer):
    records: int
    default_deadlines: int
    warnings: list[str]


class ArenaKeys(Answer):
    signing: str = Field(description="The public key with which this server signs receipts.")
    operator: list[str] = Field(description="All of the operator's that are in use.")


class Listing(Answer):
    """A fixture and its deadline."""

    match_id: str
    season: str
    competition: str
    kickoff: datetime
    home: Team
    away: Team
    due_at: datetime | None
    finished: bool
    annulled: bool
    has_actions: bool


class SquadPlayer(Answer):
    id: str
    name: str
    team_id: str
    role: Role | None
    starting: bool
    seconds: int | None = Field(description="On the pitch in regular time. Null until the match is finished.")


class Squad(Answer):
    """Everybody who is on a team sheet of the match or came on in it."""

    match_id: str
    teams: tuple[str, str] = Field(description="The home side's id, then the away side's.")
    players: list[SquadPlayer]


class MatchActions(Answer):
    """The arena's own actions of a match's regular time, as columns."""

    match_id: str
    team_id: list[str]
    player_id: list[str]
    period: list[int]
    minute: list[int]
    second: list[int]
    zone: list[str]
    action: list[str]
    state: list[str] = Field(description="The acting side's lead, as in a situation.")
    outcome: list[int] = Field(description="+1 if its side scored soon after, -1 if the other did, else 0.")


class DeliveryStatus(Answer):
    id: str | None = Field(description="Null in an operator's import.")
    received_at: datetime
    fate: Literal["counts", "replaced", "late", "no_deadline"]


class MatchStatus(Answer):
    type: DeliveryType
    match: Listing
    entered: bool = Field(description="Whether you have sent this type for its competition and season.")
    due_at: datetime | None = Field(description="Your own deadline, with any exception.")
    state: State
    reason: str
    deliveries: list[DeliveryStatus]


class RefusalStatus(Answer):
    at: datetime
    code: str
    reason: str
    id: str | None = None
    position: str | None = Field(default=None, description="Null if it never reached the log.")


class Status(Answer):
    participant: str
    season: str | None
    as_of: datetime
    matches: list[MatchStatus]
    refusals: list[RefusalStatus] = Field(description="The latest hundred.")

    def followed(self) -> list[MatchStatus]:
        """The matches of the competitions entered. Until there is one, all of them."""
        entered = {(line.type, line.match.season) for line in self.matches if line.entered}
        return [m for m in self.matches if m.entered or (m.type, m.match.season) not in entered]

    def owed(self, *, everywhere: bool = False) -> list[MatchStatus]:
        """The most urgent first. `everywhere` includes the competitions not yet entered."""
        lines = [line for line in (self.matches if everywhere else self.followed()) if line.state == "owed"]
        return sorted(lines, key=lambda line: line.due_at or self.as_of)


class Segment(Answer):
    competition: str
    match_id: str
    home_id: str
    away_id: str
    segment: int
    state: int = Field(description="Home less away at its start, clipped. With `segment`, the stratum.")
    outcome: int
    participant: float
    plus_minus: float
    floor: float


class Segments(Answer):
    """All that a row of the player board is computed from, in the order that its draws use."""

    participant: str
    season: str
    week: str
    provisional: bool
    seed: int
    replicates: int
    interval_method: str
    segments: list[Segment]
