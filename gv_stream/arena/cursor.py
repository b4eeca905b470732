"""How every reader moves through the log."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from gv_stream.arena.cores import on_every_core
from gv_stream.arena.envelope import envelope_of
from gv_stream.arena.log import CONTROL, PROVIDERS_WRITE, Log, Message, Partition, Position

_BATCH, _WORTH_SHARING = 256, 32


class Cursor:
    """Gives each message once, partition by partition in the order named. A read that fails can go on.

    It moves a batch at a time, so a caller that stops part of the way needs a new one.
    """

    def __init__(self, log: Log, partitions: Iterable[Partition]) -> None:
        self._log = log
        self.position: Position = dict.fromkeys(partitions, 0)

    def ends(self) -> Position:
        """Control's is taken last, so that it holds the key of every delivery before the others."""
        others = self._log.ends([p for p in self.position if p.topic != CONTROL])
        return others | self._log.ends([p for p in self.position if p.topic == CONTROL])

    def read_to(self, ends: Position, at_hand: Sequence[Message] = ()) -> Iterator[Message]:
        return chain.from_iterable(self.batches_to(ends, at_hand))

    def batches_to(self, ends: Position, at_hand: Sequence[Message] = ()) -> Iterator[list[Message]]:
        """A batch is of one partition. One that `ends` omits stays, and one all `at_hand` needs no read."""
        for partition, start in self.position.items():
            if (end := ends.get(partition, start)) <= start:
                continue
            held = [message for message in at_hand if message.partition == partition]
            for batch in [held] if len(held) == end - start else self._fetch(partition, start, end):
                self.position[partition] = batch[-1].offset + 1
                yield batch
            self.position[partition] = end

    def _fetch(self, partition: Partition, start: int, end: int) -> Iterator[list[Message]]:
        messages = self._log.read(partition, start, end)
        while batch := list(islice(messages, _BATCH)):
            if partition.topic in PROVIDERS_WRITE and len(batch) >= _WORTH_SHARING:
                # Most of the gate's work. This decides nothing, but `is_signed` remembers the good ones.
                on_every_core(_is_signed, batch)
            yield batch


def _is_signed(message: Message) -> bool:
    return envelope_of(message.headers).signs(message.value)
