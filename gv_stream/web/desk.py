"""The one thread that reads and writes the log for a server. Requests that wait together share a round."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from gv_stream.arena.book import Book, Slot
from gv_stream.arena.clerk import Clerk, Parcel, Taken
from gv_stream.arena.live.queues import drain
from gv_stream.records.problems import Unavailable

T = TypeVar("T")
_LOGGER = logging.getLogger(__name__)
_IDLE_SECONDS = 0.5
_QUESTION_SECONDS = 0.02
_RUSH = 5  # deliveries in one round
_CALM_AFTER_SECONDS = 0.2
_LONGEST_YIELD_SECONDS = 3
_LINGER_SECONDS, _MOST_LINGERS = 0.0005, 10
_MOST_WAITING = 20_000
_MOST_IN_A_ROUND = 1_000


class _Job(NamedTuple):
    work: Parcel | Callable[[Book], Any]
    future: "asyncio.Future[Any]"


class Desk:
    """Each round starts by reading the log to its end, so no answer is older than its question."""

    def __init__(self, clerk: Clerk, on_crash: Callable[[], None]) -> None:
        self.clerk, self._on_crash = clerk, on_crash
        self.trouble: Unavailable | None = None
        self._inbox: SimpleQueue[_Job | None] = SimpleQueue()
        self._held: list[_Job] = []
        self._stopping = False
        self._rush_until = 0.0

    @property
    def waiting(self) -> int:
        return self._inbox.qsize() + len(self._held)

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._inbox.put(None)
        self._thread.join(1)

    def wait_for_calm(self) -> None:
        """For other threads of this process. A provisional board can be a moment late; a delivery cannot."""
        gives_up_at = time.monotonic() + _LONGEST_YIELD_SECONDS
        while (left := min(self._rush_until, gives_up_at) - time.monotonic()) > 0:
            time.sleep(left)

    def ask(self, question: Callable[[Book], T]) -> "asyncio.Future[T]":
        """Deliveries wait while it runs, so it should be quick."""
        return self._queue(question)

    def deliver(self, parcel: Parcel) -> "asyncio.Future[Taken]":
        """One caller's parcels reach the log in the order of its calls."""
        return self._queue(parcel)

    def _queue(self, work: Parcel | Callable[[Book], Any]) -> "asyncio.Future[Any]":
        future = self._loop.create_future()
        if self.trouble or self.waiting >= _MOST_WAITING:
            future.set_exception(Unavailable())  # at once, rather than after the log's time-out
        else:
            self._inbox.put(_Job(work, future))
        return future

    def _run(self) -> None:
        while True:
            jobs = self._next_jobs()
            if self._stopping:
                return
            try:
                answered = self._round(jobs)
                self.trouble = None
            except Unavailable as error:
                if not self.trouble:
                    _LOGGER.warning("%s", error)
                self.trouble = error
                # Those still waiting fail too, or one could overtake an earlier delivery for its match.
                self._gather(0)
                jobs, self._held = jobs + self._held, []
                answered = [(job, Unavailable()) for job in jobs]
            except Exception:
                _LOGGER.exception("The desk failed. Its state may be wrong, so it stops.")
                self._on_crash()
                return
            if answered and not self._stopping:
                self._loop.call_soon_threadsafe(_settle, answered)

    def _gather(self, wait: float) -> None:
        self._held += filter(None, drain(self._inbox, wait))

    def _next_jobs(self) -> list[_Job]:
        """A second delivery for the same match is held for a later round."""
        self._gather(0 if self._held else _IDLE_SECONDS)
        # In a rush, rounds that run beside the event loop's work would mostly fight it for the interpreter.
        for _ in range(_MOST_LINGERS if time.monotonic() < self._rush_until else 0):
            time.sleep(_LINGER_SECONDS)
            if self._inbox.empty():
                break
            self._gather(0)
        jobs, held, slots = [], [], set[Slot]()
        for job in self._held:
            if not isinstance(job.work, Parcel):
                jobs.append(job)
            elif (slot := Slot.of(job.work.record)) in slots or len(slots) == _MOST_IN_A_ROUND:
                held.append(job)
            else:
                jobs.append(job)
                slots.add(slot)
        self._held = held
        if len(slots) >= _RUSH:
            self._rush_until = time.monotonic() + _CALM_AFTER_SECONDS
        return jobs

    def _round(self, jobs: list[_Job]) -> list[tuple[_Job, Any]]:
        """Deliveries first. Questions get only a moment, so that no flood of them makes a delivery late."""
        self.clerk.catch_up()
        taken = iter(self.clerk.take([job.work for job in jobs if isinstance(job.work, Parcel)]))
        answered, unanswered, stop_at = list[tuple[_Job, Any]](), [], time.monotonic() + _QUESTION_SECONDS
        for job in jobs:
            if isinstance(job.work, Parcel):
                answered.append((job, next(taken)))
            elif time.monotonic() < stop_at:
                answered.append((job, self._answer(job.work)))
            else:
                unanswered.append(job)
        self._held += unanswered
        return answered

    def _answer(self, question: Callable[[Book], Any]) -> Any:
        try:
            return question(self.clerk.book)
        except Exception as error:  # raised again in the request that asked
            return error


def _settle(answered: list[tuple[_Job, Any]]) -> None:
    for (_, future), outcome in answered:
        if not future.cancelled():
            (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)
