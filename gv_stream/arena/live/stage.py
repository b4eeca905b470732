"""A stage of a worker: state that follows some partitions, and the thread that keeps it going."""

import logging
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable

from gv_stream.arena.gate import Gate, Refusal
from gv_stream.arena.live.follower import Follower
from gv_stream.arena.live.view import Fenced
from gv_stream.arena.log import Log, Partition
from gv_stream.arena.registry import Stale
from gv_stream.records.problems import Unavailable

_LOGGER = logging.getLogger(__name__)
_RETRY_SECONDS = 0.5
_REFUSALS_LOGGED = 100


class Stage(ABC):
    def __init__(
        self, log: Log, followed: Iterable[Partition], reports_on: Iterable[Partition], check_every: float
    ):
        self.log, self.gate = log, Gate(log.partitions)
        self.follower = Follower(log, followed, check_every)
        self.generation = 0
        self.refusals: Counter[tuple[str, str]] = Counter()  # by topic and code
        self._reports_on = set(reports_on)  # many stages read the control topic, and one speaks for it

    @abstractmethod
    def step(self, wait: float) -> None:
        """Take what is new, waiting this long for it, and do a bounded piece of work."""

    def set_aside(self, refusal: Refusal) -> None:
        if refusal.partition in self._reports_on:
            self.refusals[refusal.partition.topic, refusal.code] += 1
            if self.refusals.total() <= _REFUSALS_LOGGED:
                place = f"{refusal.partition}@{refusal.offset}"
                _LOGGER.warning("Refused %s, %s: %r", place, refusal.code, refusal.reason)


class Runner:
    """Steps a stage in a thread of its own. Outages are waited out; any other fault goes to `on_crash`."""

    def __init__(
        self, make_stage: Callable[[], Stage], on_crash: Callable[[], None], generation: int = 0
    ) -> None:
        self._make_stage, self._on_crash = make_stage, on_crash
        self.give_way: Callable[[], None] = lambda: None  # may hold a step up for more urgent work
        self.stage = make_stage()
        self.generation = generation
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> "Runner":
        self._thread.start()
        return self

    def stop(self) -> None:
        self._stopping.set()

    def join(self) -> None:
        self._thread.join()

    def step(self, wait: float) -> str:
        """Returns the outage that cut the step short, if one did."""
        try:
            self.stage.generation = self.generation
            self.stage.step(wait)
        except Stale:
            self.stage = self._make_stage()
        except (Unavailable, Fenced) as error:
            return str(error) or "Another worker has taken over."
        return ""

    def _run(self) -> None:
        trouble = ""
        while not self._stopping.is_set():
            self.give_way()
            try:
                before, trouble = trouble, self.step(_RETRY_SECONDS)
            except Exception:
                _LOGGER.exception("A stage failed. Its state may be wrong, so it stops.")
                self._on_crash()
                return
            if trouble:
                if trouble != before:
                    _LOGGER.warning("%s", trouble)
                self._stopping.wait(_RETRY_SECONDS)
