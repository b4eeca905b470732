"""What the arena needs of a log: partitions that are only ever appended to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

CONTROL, MATCHES, RATINGS, ELEMENTS = "control", "matches", "ratings", "elements"
SNAPSHOTS, SEGMENTS = "snapshots", "segments"
SOURCES = CONTROL, MATCHES, RATINGS, ELEMENTS  # control first: its keys decide what else counts
PROVIDERS_WRITE = RATINGS, ELEMENTS

Headers = tuple[tuple[str, bytes | None], ...]


class Partition(NamedTuple):
    topic: str
    number: int

    def __str__(self) -> str:
        return f"{self.topic}-{self.number}"


Position = dict[Partition, int]  # the first offset of each partition that is not included


class Draft(NamedTuple):
    topic: str
    key: bytes
    value: bytes
    headers: Headers = ()
    partition: int | None = None  # by default, the key's

    def destination(self, partitions: Mapping[str, int]) -> Partition:
        number = partition_for(self.key, partitions[self.topic]) if self.partition is None else self.partition
        return Partition(self.topic, number)


class Message(NamedTuple):
    partition: Partition
    offset: int
    appended_at: int  # by the log's own clock, which may step back
    key: bytes
    value: bytes
    headers: Headers = ()
    sealed: bytes | None = None  # in a public export: the digest that stands for the value and headers
    refused: bool = False  # in a public export: what is sealed counted for nothing

    @property
    def place(self) -> str:
        return f"{self.partition}@{self.offset}"


class Log(Protocol):
    """Safe to use from several threads and processes. Any method may raise `Unavailable`."""

    @property
    def partitions(self) -> Mapping[str, int]:
        """How many each topic has."""

    def append(self, drafts: Sequence[Draft]) -> list[Message]:
        """Returns only once all are durable. After a failure, any of them may be in the log."""

    def ends(self, partitions: Iterable[Partition]) -> Position: ...

    def read(self, partition: Partition, start: int, stop: int) -> Iterator[Message]:
        """In order. Offsets may have gaps. `stop` is at most the partition's end."""

    def close(self) -> None: ...


def partitions_of(log: Log, *topics: str) -> list[Partition]:
    return [Partition(topic, number) for topic in topics for number in range(log.partitions[topic])]


@lru_cache(maxsize=2**16)
def partition_for(key: bytes, count: int) -> int:
    """Kafka's placement by murmur2. It is here because a replay, with no Kafka, must apply it too."""
    mix, word = 0x5BD1E995, 0xFFFFFFFF
    state = 0x9747B28C ^ len(key)
    whole = len(key) - len(key) % 4
    for start in range(0, whole, 4):
        block = int.from_bytes(key[start : start + 4], "little") * mix & word
        state = (state * mix ^ (block ^ block >> 24) * mix) & word
    if whole < len(key):
        state = (state ^ int.from_bytes(key[whole:], "little")) * mix & word
    state = (state ^ state >> 13) * mix & word
    return ((state ^ state >> 15) & 0x7FFFFFFF) % count
