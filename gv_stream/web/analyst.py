"""Scoring on request, for the API and the pages: one piece at a time, with the latest results kept."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar, cast

from gv_stream.arena.log import Log
from gv_stream.arena.recount import Extract, Recounter
from gv_stream.arena.snapshots import Shelf, Snapshot
from gv_stream.records.times import Week
from gv_stream.web.errors import try_again

T = TypeVar("T")
_MOST_WAITING = 8
_MOST_KEPT = 64


class Analyst:
    def __init__(self, log: Log) -> None:
        self._log, self._thread, self._recounter = log, ThreadPoolExecutor(1), Recounter()
        self._results: dict[object, asyncio.Future[Any]] = {}

    async def result(
        self, work: Callable[[Recounter, Extract], T], extract: Extract, charge: Callable[[], None]
    ) -> T:
        """`charge` is called only if the work has to be done, and may refuse it."""
        name = work, extract.version
        if name not in self._results:
            if sum(not result.done() for result in self._results.values()) >= _MOST_WAITING:
                raise try_again("the arena", "is busy scoring for others")
            charge()
            self._results[name] = asyncio.wrap_future(self._thread.submit(work, self._recounter, extract))
        result = self._results[name] = self._results.pop(name)  # the one used last is dropped last
        if len(self._results) > _MOST_KEPT:
            del self._results[next(iter(self._results))]
        try:
            return cast(T, await asyncio.shield(result))
        except Exception:
            self._results.pop(name, None)  # its traceback holds a whole fold
            raise

    async def snapshot(self, week: Week, season: str | None) -> Snapshot:
        def find() -> Snapshot:
            self._shelf.refresh()
            return self._shelf.find(week, season)

        return await asyncio.wrap_future(self._thread.submit(find))

    def stop(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self._log)
