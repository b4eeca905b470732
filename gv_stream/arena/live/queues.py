"""Taking work from other threads in rounds."""

from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")


def drain(queue: SimpleQueue[T], wait: float) -> list[T]:
    """All that it holds, after waiting this long for a first. For a queue that one thread reads."""
    try:
        return [queue.get(timeout=wait), *(queue.get() for _ in range(queue.qsize()))]
    except Empty:
        return []
