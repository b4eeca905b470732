"""Plays records into an embedded arena in simulated time, as its feeds and providers would send them."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gv_stream.arena.closer import close_weeks
from gv_stream.arena.envelope import draft_of
from gv_stream.records.models import Delivery, Record
from gv_stream.records.signing import Signer
from gv_stream.records.times import HOUR, LONG_AGO, WEEK, Week, to_micros
from gv_stream.wiring import Arena, Environment, now

_STEP = 6 * HOUR
_HEAD_START = 4 * WEEK  # played at once, because before it there is no verdict to look at


class SimulatedClock:
    """Runs at the true rate, and can be put forward."""

    def __init__(self, start: int) -> None:
        self._ahead = start - now()

    def __call__(self) -> int:
        return now() + self._ahead

    def reach(self, moment: int) -> None:
        self._ahead = max(self._ahead, moment - now())


class Playback:
    def __init__(self, records: Iterable[Record], folder: Path) -> None:
        self._waiting = deque(sorted(records, key=_time_of))
        due = [to_micros(record.due_at) for record in self._waiting if record.type == "deadline"]
        self.last_week = Week.holding(max([_time_of(self._waiting[-1]), *due]))
        self.clock = SimulatedClock(_time_of(self._waiting[0]) - HOUR)
        # Named outright, so that no variable can send made-up football to a real arena.
        self.arena = Arena(Environment(data=folder, kafka=None, redis=None, grace_seconds=0), self.clock)
        self._signer, self._sent = self.arena.operator.signer(), 0
        self.keys: dict[str, Signer] = {}
        for name in sorted({record.participant for record in self._waiting if isinstance(record, Delivery)}):
            self.arena.operator.add_participant(name)
            self.keys[name] = self.arena.operator.issue_key(name)

    def play_to(self, moment: int) -> None:
        """Send each record up to then at its own time."""
        while self._waiting and _time_of(self._waiting[0]) <= moment:
            self.clock.reach(_time_of(self._waiting[0]))
            self._send(self._waiting.popleft())
        self.clock.reach(moment)

    def close_ended_weeks(self) -> None:
        close_weeks(self.arena.operator, Week(Week.holding(self.clock()).as_of - WEEK), self.clock(), 0)

    def run(self, week_seconds: float, stopping: threading.Event) -> None:
        """To the season's end. As in a real arena, play goes on while a week is being closed."""
        self.play_to(self.clock() + _HEAD_START)
        self.close_ended_weeks()
        with ThreadPoolExecutor(1) as closer:
            week, closing = Week.holding(self.clock()), closer.submit(lambda: None)
            while week <= self.last_week and not stopping.is_set():
                started = time.monotonic()
                self.play_to(min(self.clock() + _STEP, week.as_of))
                if self.clock() >= week.as_of:
                    week = week.next
                    if closing.done() or week > self.last_week:  # or the next close takes this week too
                        closing.result()
                        closing = closer.submit(self.close_ended_weeks)
                stopping.wait(week_seconds * _STEP / WEEK - (time.monotonic() - started))
            closing.result()

    def _send(self, record: Record) -> None:
        unstamped, self._sent = record.model_copy(update={"received_at": None}), self._sent + 1
        if isinstance(record, Delivery):
            draft = draft_of(unstamped, self.keys[record.participant], delivery_id=f"played-{self._sent}")
        else:
            draft = draft_of(unstamped, self._signer)
        self.arena.log.append([draft])


def _time_of(record: Record) -> int:
    return to_micros(record.received_at) if record.received_at else LONG_AGO
