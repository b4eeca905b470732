"""A clock, a log and a view in memory, which fail and let other processes cut in as a seed decides."""

import random
from collections import Counter

from gv_stream.arena.log import CONTROL, ELEMENTS, MATCHES, RATINGS, SEGMENTS, SNAPSHOTS, Message, Partition
from gv_stream.records.problems import Unavailable
from gv_stream.records.times import SECOND

_DEEPEST = 3  # processes that are half-way through a step at once


class Crash(BaseException):
    """The process dies here, and all that it held in memory is lost."""


class World:
    """One thread plays every process. At each call to a store, another may take a whole step."""

    def __init__(self, seed, now):
        self.chance, self.now = random.Random(seed), now
        self.processes = []
        self.calm = False
        self.faults = Counter()
        self.trace = []
        self._busy = []
        # Each seed has weather of its own: rare faults let long commits get far, and frequent ones pile up.
        self._odds = {name: self.chance.choice([0, 0.005, 0.03]) for name in ("outage", "crash")}
        self._odds["cutting in"] = self.chance.choice([0, 0.02, 0.06])

    def happens(self, fault, odds):
        if self.calm or self.chance.random() >= odds:
            return False
        self.faults[fault] += 1
        self.trace.append(fault)
        return True

    def run(self, process):
        self.trace.append(f"{self.now} {process}")
        self._busy.append(process)
        try:
            process.step()
        except Crash:
            process.restart()
        finally:
            self._busy.pop()

    def run_any(self):
        self.now += self.chance.randrange(SECOND // 2)
        if idle := [process for process in self.processes if process.has_work and process not in self._busy]:
            self.run(self.chance.choice(idle))

    def call(self, what, danger=1):
        """A moment at which a process waits for a store."""
        if self.calm:
            return
        if len(self._busy) < _DEEPEST and self.happens("cutting in", danger * self._odds["cutting in"]):
            self.run_any()
        if self.happens(f"outage {what}", danger * self._odds["outage"]):
            raise Unavailable(what)
        if self.happens(f"crash {what}", danger * self._odds["crash"]):
            raise Crash


class FaultyLog:
    def __init__(self, world):
        self._world = world
        shared_out = world.chance.choice([1, 2, 2, 3])
        self.partitions = {CONTROL: 1, SNAPSHOTS: 1, MATCHES: shared_out, SEGMENTS: shared_out}
        self.partitions |= {RATINGS: 2, ELEMENTS: 2}
        self.messages = {Partition(t, n): [] for t, count in self.partitions.items() for n in range(count)}
        self.in_flight = []  # their senders have given up on them, and they may yet arrive
        self._skews = dict.fromkeys(self.messages, 0)

    def append(self, drafts):
        stored = []
        for number, draft in enumerate(drafts):
            try:
                self._world.call(f"before a write to {draft.topic}", danger=3 if number == 0 else 0.5)
            except (Unavailable, Crash):
                self.in_flight += [d for d in drafts[number:] if self._world.happens("delayed write", 0.3)]
                raise
            stored.append(self._store(draft))
        if drafts:
            self._world.call(f"after a write to {drafts[-1].topic}", danger=3)
        return stored

    def land(self):
        while self.in_flight:
            self._store(self.in_flight.pop(self._world.chance.randrange(len(self.in_flight))))

    def ends(self, partitions):
        self._world.call("asking for ends", danger=0.3)
        return {partition: len(self.messages[partition]) for partition in partitions}

    def read(self, partition, start, stop):
        if start < stop:
            pause = self._world.chance.randrange(start, stop)
            yield from self.messages[partition][start:pause]
            self._world.call("in a read", danger=0.3)
            yield from self.messages[partition][pause:stop]

    def delete_derived(self):
        self.in_flight = [draft for draft in self.in_flight if draft.topic != SEGMENTS]
        self.messages |= {partition: [] for partition in self.messages if partition.topic == SEGMENTS}

    def _store(self, draft):
        partition, world = draft.destination(self.partitions), self._world
        if world.happens("a broker's clock steps", 0.1):
            self._skews[partition] = world.chance.randint(-4 * SECOND, SECOND)
        appended_at = world.now + (0 if world.calm else self._skews[partition])
        offset = len(self.messages[partition])
        self.messages[partition].append(Message(partition, offset, appended_at, *draft[1:4]))
        return self.messages[partition][-1]


class FaultyView:
    """Like Redis, it applies the changes alone where it can, and its tokens can lapse."""

    def __init__(self, world):
        self._world, self._tables, self._tokens = world, {}, {}
        self._down_until = 0

    def write(self, name, last, new, changes, whole):
        self._call("before a flush")
        new.check_not_behind(self._tokens.get(name))
        cells = self._tables[name] | changes if self._tokens.get(name) == last else whole
        self._tables[name] = {field: cell for field, cell in cells.items() if cell is not None}
        self._tokens[name] = new
        self._call("after a flush")

    def read(self, name):
        self._call("reading the view")
        return dict(self._tables.get(name, {}))

    def read_fields(self, name, fields):
        return list(map(self.read(name).get, fields))

    def tokens(self, names):
        self._call("reading the view")
        return list(map(self._tokens.get, names))

    def _call(self, what):
        world = self._world
        if world.happens("view emptied", 0.01):
            self._tables, self._tokens = {}, {}
        if world.happens("leases lapse", 0.01):
            self._tokens = {}
        if world.happens("view down", 0.005):
            self._down_until = world.now + 5 * SECOND
        if world.now < self._down_until and not world.calm:
            raise Unavailable(what)
        world.call(what)
