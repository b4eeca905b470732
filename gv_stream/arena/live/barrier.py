"""Lines a scorer's partitions up at a close's markers, so that its counts there can be checked."""

from collections.abc import Iterable

from gv_stream.arena.log import Message, Partition
from gv_stream.records.times import SECOND

PATIENCE = 10 * SECOND  # a closer that died between two markers must not hold the live board up for longer


class Barrier:
    def __init__(self, partitions: Iterable[Partition]) -> None:
        self._partitions = set(partitions)
        self.close_id: str | None = None
        self._gives_up_at = 0
        self._held: dict[Partition, list[Message]] = {}

    def holds(self, message: Message) -> bool:
        """Keep the message for later if its partition has reached the marker."""
        if message.partition in self._held:
            self._held[message.partition].append(message)
        return message.partition in self._held

    def reach(self, marker: Message, close_id: str, now: int) -> None:
        if self.close_id is None and now < marker.appended_at + PATIENCE:
            self.close_id, self._gives_up_at = close_id, marker.appended_at + PATIENCE
        if self.close_id == close_id:
            self._held[marker.partition] = []

    @property
    def lined_up(self) -> bool:
        return self._held.keys() == self._partitions

    def is_over(self, now: int) -> bool:
        return self.close_id is not None and (self.lined_up or now >= self._gives_up_at)

    def release(self) -> list[Message]:
        """What was held, control's first."""
        held, self._held, self.close_id = self._held, {}, None
        return [message for partition in sorted(held) for message in held[partition]]
