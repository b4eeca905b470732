"""Holds the present edition's documents, and tells open pages when there is a newer one."""

import asyncio
import logging
import threading
import uuid
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from itertools import count

from gv_stream.web.site.documents import Document
from gv_stream.web.site.edition import Edition, blank_board
from gv_stream.web.site.lookups import Lookups
from gv_stream.web.site.pages import Maker, Pages
from gv_stream.web.site.paths import BOARD, FRONT
from gv_stream.web.site.watcher import Watcher
from gv_stream.wiring import Arena

MOST_LISTENERS = 2_000
_MOST_DOCUMENTS = 256
_LOOK_EVERY, _HEARTBEAT, _LONGEST_START = 0.5, 20, 10  # seconds
_LOGGER = logging.getLogger(__name__)


class Publisher:
    """Only the event loop touches its state. Reading the stores and making pages happen in threads."""

    def __init__(self, arena: Arena, lookups: Lookups) -> None:
        self._arena, self._lookups = arena, lookups
        self.pages = Pages(Edition(blank_board(arena.clock())), lookups, served=True)
        self.listeners = 0
        self._event = b""
        self._documents: dict[str, asyncio.Future[Document]] = {}
        self._changed, self._started = asyncio.Event(), asyncio.Event()
        # A page that looks things up in the log can be slow, and must never hold up the board.
        self._board_lane, self._duel_lane, self._other_lane = map(ThreadPoolExecutor, (1, 1, 3))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop, stopping = asyncio.get_running_loop(), threading.Event()
        self._publish(self.pages)
        patience = loop.call_later(_LONGEST_START, self._started.set)
        # A daemon, because a store that is down may hold it for longer than a shutdown should take.
        threading.Thread(target=self._watch, args=(loop, stopping), daemon=True).start()
        try:
            yield
        finally:
            stopping.set()
            patience.cancel()

    async def current(self) -> Pages:
        """Just after a start it waits for the first board, or an arena would seem empty."""
        await self._started.wait()
        return self.pages

    async def document(self, path: str) -> Document | None:
        """Made once in an edition, however many ask at once."""
        if (made := self._documents.get(path)) is None:
            if (make := self.pages.find(path)) is None:
                return None
            if len(self._documents) >= _MOST_DOCUMENTS:
                del self._documents[next(iter(self._documents))]
            made = asyncio.get_running_loop().run_in_executor(self._lane(path), _document, make, path)
            self._documents[path] = made
        try:
            return made.result() if made.done() else await asyncio.shield(made)
        except Exception:
            self._documents.pop(path, None)
            raise

    async def events(self, limit: int | None) -> AsyncIterator[bytes]:
        """The present edition's name, then each new one's. A slow listener skips to the newest."""
        self.listeners += 1
        try:
            for sent in count(1):
                changed = self._changed
                yield self._event
                if sent == limit:
                    return
                while not changed.is_set():
                    try:
                        await asyncio.wait_for(changed.wait(), _HEARTBEAT)
                    except TimeoutError:
                        yield b": still here\n\n"
        finally:
            self.listeners -= 1

    def _lane(self, path: str) -> ThreadPoolExecutor:
        if path.endswith((FRONT, BOARD)) or path.startswith("assets/"):
            return self._board_lane
        return self._duel_lane if "/head-to-head" in path else self._other_lane

    def _publish(self, pages: Pages) -> None:
        self.pages, self._documents = pages, {}
        self._event = b'retry: 2000\nevent: board\ndata: {"edition":"%b"}\n\n' % uuid.uuid4().hex.encode()
        if pages.edition.trouble or not pages.edition.latest.stalled:
            self._started.set()
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    def _watch(self, loop: asyncio.AbstractEventLoop, stopping: threading.Event) -> None:
        watcher, shown = Watcher(self._arena), None
        while not stopping.is_set():
            try:
                if (edition := watcher.look()) is not shown:
                    pages, shown = Pages(edition, self._lookups, served=True), edition
                    with suppress(RuntimeError):  # the loop has closed
                        loop.call_soon_threadsafe(self._publish, pages)
            except Exception:
                _LOGGER.exception("The web board could not be brought up to date.")
                stopping.wait(_HEARTBEAT)
            stopping.wait(_LOOK_EVERY)


def _document(make: Maker, path: str) -> Document:
    return Document(make(), path.rpartition(".")[2])
