"""The stage that goes by match: it closes segments as matches end, and passes them to every scorer."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from gv_stream.arena.gate import Refusal
from gv_stream.arena.live.stage import Stage
from gv_stream.arena.log import SEGMENTS, Draft, Log, Message, Partition
from gv_stream.football.ledger import Ledger
from gv_stream.football.match import Match
from gv_stream.records.live import Marker
from gv_stream.records.models import Actions, Entry, Fixture
from gv_stream.records.parse import dump_record, parse_with
from gv_stream.records.problems import InputError


class ClosedMatch(BaseModel):
    """A function of the match's records up to `offset`, so a late or repeated one can do no harm."""

    type: Literal["closed_match"] = "closed_match"
    offset: int
    fixture: Fixture
    match: Match | None  # None unless it is finished
    actions: Actions | None


@cache
def _adapter() -> TypeAdapter[ClosedMatch | Marker]:
    return TypeAdapter(Annotated[ClosedMatch | Marker, Field(discriminator="type")])


def read_derived(message: Message) -> ClosedMatch | Marker | Refusal:
    try:
        return parse_with(_adapter(), message.value, "")
    except InputError:
        return Refusal.of(message, "malformed", "only workers write to this topic")


class Occupancy(Stage):
    def __init__(self, log: Log, owned: Sequence[Partition], check_every: float, now: int) -> None:
        super().__init__(log, owned, owned, check_every)
        self._started_at = now  # markers from before are of closes that nobody waits for
        self._ledger = Ledger()
        self._offsets: dict[str, int] = {}  # of each match's latest record
        self._found: dict[str, int] | None = None  # the same, as the derived topic had them at the start
        self._sent: dict[str, tuple[object, ...]] = {}
        self._outbox: list[Draft] = []

    def step(self, wait: float) -> None:
        if self._found is None:
            self._found = self._already_derived()
        self.follower.pump(self._take, 0 if self._outbox else wait)
        self._close_matches()
        self.log.append(self._outbox)
        self._outbox = []

    def _take(self, message: Message) -> None:
        outcome = self.gate.admit(message)
        if isinstance(outcome, Entry):
            self._ledger.add(outcome)
            self._offsets[message.key.decode()] = message.offset
        elif isinstance(outcome, Refusal):
            self.set_aside(outcome)
        elif outcome and message.appended_at >= self._started_at:
            self._close_matches()
            self._outbox.append(
                Draft(SEGMENTS, b"marker", dump_record(outcome), (), message.partition.number)
            )

    def _close_matches(self) -> None:
        for match_id in self._ledger.settle().matches:
            facts, match = self._ledger.facts[match_id], self._ledger.finished.get(match_id)
            fixture, actions = facts.fixture.value, facts.actions.value if match else None
            if fixture is None or self._sent.get(match_id) == (fixture, match, actions):
                continue
            offset = self._offsets[match_id]
            if offset >= (found := (self._found or {}).get(match_id, -1)):
                self._sent[match_id] = fixture, match, actions
            if offset > found:
                closed = ClosedMatch(offset=offset, fixture=fixture, match=match, actions=actions)
                self._outbox.append(Draft(SEGMENTS, match_id.encode(), closed.model_dump_json().encode()))

    def _already_derived(self) -> dict[str, int]:
        found: dict[str, int] = {}
        derived = [Partition(SEGMENTS, partition.number) for partition in self.follower.position]
        for partition, end in self.log.ends(derived).items():
            for closed in map(read_derived, self.log.read(partition, 0, end)):
                if isinstance(closed, ClosedMatch):
                    found[closed.fixture.match_id] = max(
                        closed.offset, found.get(closed.fixture.match_id, -1)
                    )
        return found
