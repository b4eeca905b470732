"""Sharing out work that is mostly checking signatures, which lets go of the interpreter."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_CORES = min(8, os.cpu_count() or 1)  # more would only queue for the interpreter
_HELPERS = ThreadPoolExecutor(_CORES)


def on_every_core(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """As `map`. The caller takes the first share, and any other that no helper has begun by then."""

    def do(share: Sequence[T]) -> list[R]:
        return [work(item) for item in share]

    size = len(items) // _CORES + 1
    others = [items[first : first + size] for first in range(size, len(items), size)]
    offers = [_offer(do, share) for share in others]
    results = do(items[:size])
    for share, offer in zip(others, offers, strict=True):
        results += do(share) if offer.cancel() else offer.result()
    return results


def _offer(work: Callable[[T], R], share: T) -> Future[R]:
    try:
        return _HELPERS.submit(work, share)
    except RuntimeError:  # the process is ending
        return Future()
