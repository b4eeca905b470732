"""A worker's stages, kept in line with the partitions that its group gives it."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from functools import partial

from gv_stream.arena.live.elements import ElementsScorer
from gv_stream.arena.live.occupancy import Occupancy
from gv_stream.arena.live.ratings import RatingsScorer
from gv_stream.arena.live.schedule import close_on_schedule
from gv_stream.arena.live.scorer import Surroundings
from gv_stream.arena.live.stage import Runner, Stage
from gv_stream.arena.log import (
    CONTROL,
    ELEMENTS,
    MATCHES,
    RATINGS,
    SEGMENTS,
    Message,
    Partition,
    partitions_of,
)
from gv_stream.log.kafka import KafkaLog
from gv_stream.records.problems import Unavailable
from gv_stream.wiring import Arena, crash, now

SHARED_OUT = MATCHES, RATINGS, ELEMENTS
_CHECK_EVERY = 1.0  # seconds
_LOGGER = logging.getLogger(__name__)


class Crew:
    def __init__(self, arena: Arena, log: KafkaLog) -> None:
        self._arena, self._log = arena, log
        around = Surroundings(log, arena.view, now, _CHECK_EVERY)
        self._makers: dict[str, Callable[[list[Partition]], Stage]] = {
            MATCHES: lambda owned: Occupancy(log, owned, _CHECK_EVERY, now()),
            RATINGS: partial(RatingsScorer, around),
            ELEMENTS: partial(ElementsScorer, around),
        }
        self._runners: dict[str, tuple[list[Partition], Runner]] = {}  # replaced whole: other threads read it
        self._stop_closing: threading.Event | None = None
        threading.Thread(target=self._broadcast, daemon=True).start()

    def stages(self) -> list[Stage]:
        return [runner.stage for _, runner in self._runners.values()]

    def offer(self, message: Message) -> None:
        for _, runner in self._runners.values():
            runner.stage.follower.offer(message)

    def assign(self, partitions: Collection[Partition], generation: int) -> None:
        """A stage whose partitions are the same goes on. Any other starts again from the log."""
        _LOGGER.info(
            "Generation %d gives this worker: %s", generation, " ".join(map(str, sorted(partitions)))
        )
        runners = {}
        for topic in SHARED_OUT:
            owned = sorted(partition for partition in partitions if partition.topic == topic)
            had, runner = self._runners.get(topic, ([], None))
            if runner and had == owned:
                runner.generation = generation
                runners[topic] = owned, runner
                continue
            if runner:
                runner.stop()
            if owned:
                runners[topic] = owned, Runner(partial(self._makers[topic], owned), crash, generation).start()
        self._runners = runners
        self._schedule_closing(Partition(MATCHES, 0) in partitions)

    def _schedule_closing(self, leads: bool) -> None:
        if leads and not self._stop_closing:
            self._stop_closing = close_on_schedule(self._arena.operator, now, self._arena.grace, crash)
        elif self._stop_closing and not leads:
            self._stop_closing.set()
            self._stop_closing = None

    def _broadcast(self) -> None:
        """Every scorer needs all of these two topics, which a consumer group cannot give it."""
        while True:
            try:
                for message in self._log.tail(partitions_of(self._log, CONTROL, SEGMENTS)):
                    self.offer(message)
            except Unavailable:
                time.sleep(_CHECK_EVERY)  # the stages report the outage, and read what was missed
