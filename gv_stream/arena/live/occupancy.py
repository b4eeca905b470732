"""The stage that goes by match: it closes segments as matches end, and passes them to every scorer."""

from collections.abc import Sequence

from gv_stream.arena.gate import Refusal
from gv_stream.arena.live.derived import ClosedMatch, read_derived
from gv_stream.arena.live.stage import Stage
from gv_stream.arena.log import SEGMENTS, Draft, Log, Message, Partition
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Entry
from gv_stream.records.parse import dump_record


class Occupancy(Stage):
    """It follows what it writes too: a replaced worker may yet add a version that this one passed over."""

    def __init__(self, log: Log, owned: Sequence[Partition], check_every: float, now: int) -> None:
        derived = [Partition(SEGMENTS, partition.number) for partition in owned]
        super().__init__(log, [*derived, *owned], owned, check_every)
        self._started_at = now  # markers from before are of closes that nobody waits for
        self._ledger = Ledger()
        self._offsets: dict[str, int] = {}  # of each match's latest record
        self._passed_on: dict[str, ClosedMatch] = {}  # the version of each match that the scorers keep
        self._by_others: set[str] = set()  # matches that another worker has passed on since the last look
        self._outbox: list[Draft] = []

    def step(self, wait: float) -> None:
        self.follower.pump(self._take, 0 if self._outbox else wait)
        self._close_matches()
        self.log.append(self._outbox)
        self._outbox = []

    def _take(self, message: Message) -> None:
        if message.partition.topic == SEGMENTS:
            self._note_derived(message)
            return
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

    def _note_derived(self, message: Message) -> None:
        if isinstance(closed := read_derived(message), ClosedMatch):
            last = self._passed_on.get(match_id := closed.fixture.match_id)
            if last is None or closed.offset > last.offset:
                self._passed_on[match_id] = closed
                self._by_others.add(match_id)

    def _close_matches(self) -> None:
        changed, self._by_others = self._ledger.settle().matches | self._by_others, set()
        for match_id in sorted(changed):
            if not (fixture := self._ledger.fixture(match_id)):
                continue
            match, offset = self._ledger.finished.get(match_id), self._offsets[match_id]
            actions = self._ledger.facts[match_id].actions.value if match else None
            last = self._passed_on.get(match_id)
            same = last and (last.fixture, last.match, last.actions) == (fixture, match, actions)
            if same or (last and last.offset >= offset):
                continue
            closed = ClosedMatch.model_construct(offset=offset, fixture=fixture, match=match, actions=actions)
            self._passed_on[match_id] = closed
            self._outbox.append(Draft(SEGMENTS, match_id.encode(), closed.model_dump_json().encode()))
