"""The workers' job, done inside one process for the embedded log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from gv_stream.arena.live.elements import ElementsScorer
from gv_stream.arena.live.ratings import RatingsScorer
from gv_stream.arena.live.scorer import Surroundings
from gv_stream.arena.live.stage import Runner
from gv_stream.arena.live.view import View
from gv_stream.arena.log import Log, partitions_of

_SCORERS = RatingsScorer, ElementsScorer
_CHECK_EVERY = 0.1  # seconds


@contextmanager
def scoring(
    log: Log, view: View, clock: Callable[[], int], on_crash: Callable[[], None]
) -> Iterator[list[Runner]]:
    """Keep the view up to date, in threads, while the block runs."""
    around = Surroundings(log, view, clock, _CHECK_EVERY)
    runners = [
        Runner(partial(kind, around, partitions_of(log, kind.TOPIC)), on_crash).start() for kind in _SCORERS
    ]
    try:
        yield runners
    finally:
        for runner in runners:
            runner.stop()
        for runner in runners:
            runner.join()
