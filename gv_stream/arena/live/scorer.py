"""The stage that goes by participant: it folds all the football and some participants' deliveries."""

import heapq
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from gv_stream.arena.fold import Fold
from gv_stream.arena.gate import Refusal
from gv_stream.arena.live.barrier import Barrier
from gv_stream.arena.live.board import field_of
from gv_stream.arena.live.derived import ClosedMatch, read_derived
from gv_stream.arena.live.stage import Stage
from gv_stream.arena.live.view import Table, View
from gv_stream.arena.log import (
    CONTROL,
    MATCHES,
    SEGMENTS,
    Log,
    Message,
    Partition,
    partition_for,
    partitions_of,
)
from gv_stream.boards.season import Season
from gv_stream.records.live import Marker
from gv_stream.records.models import Entry, Record
from gv_stream.records.parse import parse_record
from gv_stream.records.times import SECOND, Week, to_micros

EVERYBODY = None


class Surroundings(NamedTuple):
    log: Log
    view: View
    clock: Callable[[], int]
    check_every: float  # seconds between looks at the log's ends


class Scorer(Stage):
    """Publishes counts as soon as they change, then intervals, one participant between looks at the log."""

    TOPIC: ClassVar[str]

    def __init__(
        self, around: Surroundings, owned: Sequence[Partition], also: Iterable[Partition] = ()
    ) -> None:
        log = around.log
        # With no workers there is no derived topic, and the scorer closes matches itself.
        shared = partitions_of(log, CONTROL, SEGMENTS if SEGMENTS in log.partitions else MATCHES)
        self.leads = Partition(self.TOPIC, 0) in owned
        followed = dict.fromkeys([*shared, *owned, *also])
        super().__init__(log, followed, [*owned, *self._speaks_for(shared)], around.check_every)
        self.fold, self.week = Fold(), Week.holding(around.clock())
        self.owned, self._view, self._clock = owned, around.view, around.clock
        self._tables: dict[tuple[str, Partition], Table] = {}
        self._barrier = Barrier(followed)
        self._versions: dict[str, int] = {}  # of each closed match
        self._deadlines: list[tuple[int, list[str]]] = []  # a heap of those still to pass
        self._touched: defaultdict[str | None, set[str]] = defaultdict(set)  # match ids, by participant
        self._stale: defaultdict[str, set[str | None]] = defaultdict(set)  # participants, by season
        self.unfinished: dict[tuple[str, str], None] = {}  # a queue of seasons and participants
        self._renewed_at: int | None = None  # the leases of its tables

    @abstractmethod
    def publish_counts(self, season: Season, only: set[str] | None) -> None:
        """Do what is quick for these participants, and add to `unfinished` what is not."""

    @abstractmethod
    def publish_intervals(self, season: Season, participant: str) -> None: ...

    def lined_up(self, close_id: str) -> None:
        """Called when the fold holds exactly the records before a close's markers."""

    def _speaks_for(self, shared: list[Partition]) -> list[Partition]:
        return []

    def step(self, wait: float) -> None:
        self.follower.pump(self._take, 0 if self.unfinished or self._stale else wait)
        self._let_through()
        self._keep_time()
        self._find_stale()
        if self._stale:
            for name, participants in sorted(self._stale.items()):
                only = None if EVERYBODY in participants else {p for p in participants if p}
                self.publish_counts(self.fold.season(name), only)
                del self._stale[name]
            self.flush()
        if self.unfinished:  # also straight after counts, or a steady stream of records would starve them
            name, participant = next(iter(self.unfinished))
            self.publish_intervals(self.fold.season(name), participant)
            del self.unfinished[name, participant]
        self.flush()

    def table(self, kind: str, partition: Partition) -> Table:
        if (kind, partition) not in self._tables:
            self._tables[kind, partition] = Table(self._view, f"{kind}:{partition}")
        return self._tables[kind, partition]

    def home(self, participant: str) -> Partition:
        return Partition(self.TOPIC, partition_for(participant.encode(), self.log.partitions[self.TOPIC]))

    def put(self, season: str, part: str, participant: str, cell: bytes | None) -> None:
        """Set a cell of the live board. One that is no participant's goes in the first partition."""
        home = self.home(participant) if participant else Partition(self.TOPIC, 0)
        self.table("rows", home).put(field_of(season, part, participant), cell)

    def flush(self) -> None:
        # A successor's first rows replace its forerunner's whole, so they wait until all are ready.
        rows_ready = self._renewed_at is not None or not self.unfinished
        renew = self._renewed_at is None or abs(self._clock() - self._renewed_at) >= SECOND
        for partition in self.owned:
            self.table("rows", partition)  # an empty one too, which says that somebody is at work on it
        for (kind, _), table in self._tables.items():
            if (rows_ready or kind != "rows") and (renew or table.changed):
                table.flush(self.generation)
        if renew and rows_ready:
            self._renewed_at = self._clock()

    def _take(self, message: Message) -> None:
        if self._barrier.holds(message):
            return
        outcome = read_derived(message) if message.partition.topic == SEGMENTS else self.gate.admit(message)
        if isinstance(outcome, Entry):
            self._take_entry(outcome, message)
        elif isinstance(outcome, ClosedMatch):
            match_id = outcome.fixture.match_id
            if outcome.offset > self._versions.get(match_id, -1):
                self._versions[match_id] = outcome.offset
                self._before_fixture(match_id)
                self.fold.ledger.adopt(outcome.fixture, outcome.match, outcome.actions)
        elif isinstance(outcome, Refusal):
            self.set_aside(outcome)
        elif isinstance(outcome, Marker):
            self._barrier.reach(message, outcome.close_id, self._clock())

    def _take_entry(self, entry: Entry, message: Message) -> None:
        record = entry.record
        if record.type == "deadline" or record.type == "exception":
            self._touched[EVERYBODY].update(record.match_ids)
            passes_at = to_micros(record.due_at if record.type == "deadline" else record.until)
            heapq.heappush(self._deadlines, (passes_at, record.match_ids))
        elif record.type == "ratings" or record.type == "elements":
            self._touched[record.participant].add(record.match_id)
            if record.type == "elements":
                entry = entry._replace(reread=partial(_reread, self.log, message.partition, message.offset))
        else:
            self._before_fixture(record.match_id)
        self.fold.advance(entry.received_at)  # the broker's clock may be a little ahead of this one
        self.fold.add(entry)

    def _before_fixture(self, match_id: str) -> None:
        """A match may be about to leave its season for another."""
        self._touched[EVERYBODY].add(match_id)
        if fixture := self.fold.ledger.fixture(match_id):
            self._stale[fixture.season].add(EVERYBODY)

    def _let_through(self) -> None:
        while self._barrier.is_over(self._clock()):
            if self._barrier.lined_up and self._barrier.close_id:
                self._keep_time()  # for this week's settings, which the closer counts under too
                self.lined_up(self._barrier.close_id)
            for message in self._barrier.release():
                self._take(message)

    def _keep_time(self) -> None:
        self.fold.advance(self._clock())
        while self._deadlines and self._deadlines[0][0] <= self.fold.as_of:
            self._touched[EVERYBODY].update(heapq.heappop(self._deadlines)[1])
        week = Week.holding(self.fold.as_of)
        settings = self.gate.registry.settings_for(week)
        if (week, settings) != (self.week, self.fold.settings):
            self.week = week
            self.fold.configure(settings)
            self._touched[EVERYBODY].update(self.fold.ledger.facts)

    def _find_stale(self) -> None:
        while self._touched:
            participant, match_ids = self._touched.popitem()
            for fixture in filter(None, map(self.fold.ledger.fixture, match_ids)):
                self._stale[fixture.season].add(participant)


def _reread(log: Log, partition: Partition, offset: int) -> Record:
    (message,) = log.read(partition, offset, offset + 1)
    return parse_record(message.value, message.place)
