"""Keeps a reader in step with some partitions, whatever a stream drops, repeats or skips."""

import time
from collections.abc import Callable, Iterable
from queue import SimpleQueue

from gv_stream.arena.cursor import Cursor
from gv_stream.arena.live.queues import drain
from gv_stream.arena.log import CONTROL, PROVIDERS_WRITE, Log, Message, Partition, Position

_CONTROL = Partition(CONTROL, 0)
_MOST_QUEUED = 50_000


class Follower:
    """Messages that are offered are only a short cut. Every so often, and at any gap, the log is read."""

    def __init__(self, log: Log, partitions: Iterable[Partition], check_every: float) -> None:
        self._log, self._check_every = log, check_every
        self._cursor = Cursor(log, partitions)
        self.position = self._cursor.position
        self.ends: Position = dict(self.position)
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._checked_at = time.monotonic() - check_every

    @property
    def seconds_since_check(self) -> float:
        return time.monotonic() - self._checked_at

    def offer(self, message: Message) -> None:
        """From any thread."""
        if message.partition in self.position and self._inbox.qsize() < _MOST_QUEUED:
            self._inbox.put(message)

    def pump(self, take: Callable[[Message], None], wait: float) -> None:
        """Hand each new message to `take` once, in its partition's order."""
        until_check = self._check_every - self.seconds_since_check
        offered = drain(self._inbox, max(0, min(wait, until_check)))
        if _CONTROL in self.position and any(m.partition.topic in PROVIDERS_WRITE for m in offered):
            self._read_to(self._log.ends([_CONTROL]), take)  # a delivery's key is in the log before it
        for message in offered:
            if message.offset > self.position[message.partition]:
                self._read_to({message.partition: message.offset}, take)
            if message.offset == self.position[message.partition]:
                take(message)
                self.position[message.partition] += 1
        if self.seconds_since_check >= self._check_every:
            self._catch_up(take)

    def _catch_up(self, take: Callable[[Message], None]) -> None:
        self.ends = self._cursor.ends()
        self._read_to(self.ends, take)
        self._checked_at = time.monotonic()

    def _read_to(self, ends: Position, take: Callable[[Message], None]) -> None:
        for message in self._cursor.read_to(ends):
            take(message)
