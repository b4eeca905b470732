"""One seed's run of a whole arena: a season under faults, then a calm, then the invariants."""

import logging
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from gv_stream.arena.closer import close_weeks
from gv_stream.arena.live.barrier import PATIENCE
from gv_stream.arena.log import ELEMENTS, MATCHES, RATINGS
from gv_stream.records.live import SettingsChange
from gv_stream.records.settings import Settings
from gv_stream.records.times import SECOND, WEEK, Week, to_micros
from tests.faults import invariants
from tests.faults.seasons import tiny_season
from tests.faults.senders import GRACE, Closer, Traffic, new_signer
from tests.faults.workers import CHECK_EVERY, Group
from tests.faults.world import FaultyLog, FaultyView, World

_SEASONS = 61  # a prime, so that each meets every size and kind
_MOST_STEPS = 100  # of one worker in a calm


class Run:
    def __init__(self, seed):
        rounds = 14 if seed % 8 == 7 else 3
        self._records = tiny_season(seed % _SEASONS, rounds, elements=seed % 8 == 3)
        self.world = world = World(seed, to_micros(self._records[0].received_at) - 60 * SECOND)
        self.log, self.view, signer = FaultyLog(world), FaultyView(world), new_signer(world.chance)
        self.traffic = Traffic(world, self.log, signer)
        self.closers = [Closer(f"closer {number}", world, self.log, signer) for number in (1, 2)]
        world.processes += [*self.traffic.senders.values(), *self.closers]

    @property
    def last_week(self):
        return Week(Week.holding(self.world.now - GRACE).as_of - WEEK)

    @property
    def alarms_are_exact(self):
        """With two writers of a derived partition, a marker there may lie beside another's segments."""
        return not any(
            self.world.faults[f] for f in (f"a replaced worker of {MATCHES} runs on", "delayed write")
        )

    def play(self):
        with _simulated_machine(self.world):
            self.group = Group(self.world, self.log, self.view)
            self._storm()
            self._calm()
            invariants.check(self)
        return self

    def _storm(self):
        world, chance = self.world, self.world.chance
        self._change_settings("2000-W01")
        for participant in "sharp", "edgy":
            self.traffic.rotate_key(participant)
        world.run(self.traffic.senders["admin"])
        # Some runs end in mid-season, with deadlines still to pass.
        records = self._records[: chance.randint(len(self._records) * 3 // 4, len(self._records) * 9 // 8)]
        fixtures = {}
        for record in records:
            moment, week = to_micros(record.received_at), Week.holding(world.now)
            self.traffic.send(record)
            if moment >= week.as_of:
                self._end_week(week)
            world.now = max(world.now, moment)
            if record.type == "ratings" and world.happens("key rotated", 0.08):
                self._rotate_behind_delivery(record.participant)
            if record.type == "fixture":
                fixtures[record.match_id] = record
            elif (
                record.type == "ratings" and record.match_id in fixtures and world.happens("struck out", 0.04)
            ):
                self._strike_out_and_restore(fixtures[record.match_id])
            for sender in self.traffic.senders.values():
                if sender.has_work and chance.random() < 0.7:
                    world.run(sender)
            if chance.random() < 4 / len(records):
                self._bustle(5)

    def _end_week(self, week):
        """With a record in flight, since the seconds around the markers are where the races are."""
        self.world.now = week.as_of + GRACE
        for closer in self.closers:
            closer.wake()
        self._bustle(12)

    def _rotate_behind_delivery(self, participant):
        """A scorer may judge the delivery, and then read a revocation with an earlier time."""
        self.traffic.rotate_key(participant)
        self.world.run(self.traffic.senders[participant])
        self._step(self.group.members, RATINGS)

    def _strike_out_and_restore(self, fixture):
        """Only a replaced worker is sure to see the version in between."""
        self.group.rebalance([MATCHES])
        for annulled, workers in (False, self.group.members), (True, self.group.replaced):
            self.traffic.send(fixture.model_copy(update={"annulled": annulled}))
            self.world.run(self.traffic.senders["feed"])
            self._step(workers, MATCHES)
        self.traffic.send(fixture)

    def _step(self, workers, topic):
        for worker in [worker for worker in workers if worker.owned[0].topic == topic]:
            self.world.run(worker)

    def _bustle(self, steps):
        world = self.world
        for _ in range(steps):
            if world.happens("import", 0.1):
                self.traffic.start_import()
            if world.happens("rebalance", 0.06):
                self.group.rebalance([world.chance.choice([MATCHES, RATINGS, ELEMENTS])])
            if world.happens("settings changed", 0.03):
                self._change_settings(
                    Week(Week.holding(world.now).as_of - world.chance.randrange(2) * WEEK).label
                )
            if world.happens("derived topic deleted", 0.005):
                self.log.delete_derived()
                self.group.restart_all()
            if world.chance.random() < 0.2:
                self.log.land()
            world.run_any()

    def _change_settings(self, from_week):
        chance = self.world.chance
        settings = Settings(
            replicates=5,
            min_rated_players=chance.choice([1, 9, 11]),
            minutes_bands=chance.choice([1, 5]),
            min_situation_elements=1,
        )
        self.traffic.announce(SettingsChange(from_week=from_week, settings=settings))

    def _calm(self):
        world, operator = self.world, self.closers[0].operator
        world.calm = True
        self.traffic.start_import()
        for sender in self.traffic.senders.values():
            world.run(sender)
        self.log.land()
        operator.abandon_imports()  # a delayed write may have begun one again
        world.now += 2 * PATIENCE
        self.closers[0].published += close_weeks(operator, self.last_week, world.now, GRACE)
        for pause in CHECK_EVERY * SECOND, PATIENCE, PATIENCE:
            world.now += pause
            for worker in sorted(self.group.members, key=lambda worker: worker.owned[0].topic != MATCHES):
                self._settle(worker)
        # The last word goes to the scorers that should have none.
        for topic in RATINGS, ELEMENTS:
            self._step(self.group.replaced, topic)

    def _settle(self, worker):
        for _ in range(_MOST_STEPS):
            stage = worker.runner.stage
            self.world.run(worker)
            if worker.runner.stage is stage and not getattr(stage, "unfinished", None):
                return
        invariants.require(False, "a worker comes to rest", worker)


@contextmanager
def _simulated_machine(world):
    """The only things that the arena takes from its machine: a stopwatch, and names for closes and tokens."""
    stopwatch = SimpleNamespace(monotonic=lambda: world.now / SECOND)
    logging.disable()
    try:
        with (
            patch("gv_stream.arena.live.follower.time", stopwatch),
            patch("uuid.uuid4", lambda: SimpleNamespace(hex=world.chance.randbytes(16).hex())),
        ):
            yield
    finally:
        logging.disable(logging.NOTSET)
