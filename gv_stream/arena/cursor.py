"""How every reader moves through the log."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from gv_stream.arena.envelope import envelope_of
from gv_stream.arena.log import CONTROL, PROVIDERS_WRITE, Log, Message, Partition, Position

_THREADS = min(8, os.cpu_count() or 1)  # more would only queue for the interpreter
_BATCH = 256


class Cursor:
    """Gives each message once, partition by partition in the order named. A read that fails can go on."""

    def __init__(self, log: Log, partitions: Iterable[Partition]) -> None:
        self._log = log
        self.position: Position = dict.fromkeys(partitions, 0)

    def ends(self) -> Position:
        """Control's is taken last, so that it holds the key of every delivery before the others."""
        others = self._log.ends([p for p in self.position if p.topic != CONTROL])
        return others | self._log.ends([p for p in self.position if p.topic == CONTROL])

    def read_to(self, ends: Position, at_hand: Sequence[Message] = ()) -> Iterator[Message]:
        """A partition that is not among `ends` stays where it is. One that is all `at_hand` needs no read."""
        position = self.position
        for partition, start in position.items():
            if (end := ends.get(partition, start)) <= start:
                continue
            held = [message for message in at_hand if message.partition == partition]
            for message in held if len(held) == end - start else self._read(partition, start, end):
                position[partition] = message.offset + 1
                yield message
            position[partition] = end

    def _read(self, partition: Partition, start: int, end: int) -> Iterator[Message]:
        messages = self._log.read(partition, start, end)
        worth_threads = partition.topic in PROVIDERS_WRITE and end - start >= _BATCH
        return _with_signatures_checked(messages) if worth_threads else messages


def _with_signatures_checked(messages: Iterator[Message]) -> Iterator[Message]:
    """Does most of the gate's work on every core. It decides nothing, but `is_signed` remembers."""
    with ThreadPoolExecutor(_THREADS) as threads:
        while batch := list(islice(messages, _BATCH)):
            # Waited for: beside a thread that runs Python, each check would queue 5 ms for the interpreter.
            list(threads.map(_check, (batch[first::_THREADS] for first in range(_THREADS))))
            yield from batch


def _check(messages: list[Message]) -> None:
    for message in messages:
        envelope_of(message.headers).signs(message.value)
