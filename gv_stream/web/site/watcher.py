"""Watches the view and the shelf, and makes a new edition when either has moved."""

import logging
from collections.abc import Callable

from gv_stream.arena.live.board import LiveBoards
from gv_stream.arena.snapshots import Shelf
from gv_stream.records.problems import InputError, Unavailable
from gv_stream.records.times import Week
from gv_stream.web.site.edition import Edition, FrozenWeek, blank_board
from gv_stream.wiring import Arena

_LOGGER = logging.getLogger(__name__)
# A store's own message names hosts and files, so it goes to the operator's log and not to a page.
_NO_VIEW = "The live board cannot be read just now, so its figures may be out of date."
_NO_LOG = "The arena's log cannot be read just now, so the figures and the weeks may be out of date."


class Watcher:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._boards = [blank_board(arena.clock())]
        self._version: object = None
        self._shelf: Shelf | None = None
        self._weeks: list[FrozenWeek] = []
        self._troubles: dict[str, None] = {}
        self._edition = Edition.of(self._boards, [])

    def look(self) -> Edition:
        """The same edition as last time, unless something has changed. An outage keeps the last figures."""
        view_moved, shelf_moved = self._try(self._read_view, _NO_VIEW), self._try(self._read_shelf, _NO_LOG)
        if view_moved or shelf_moved:
            self._edition = Edition.of(self._boards, self._weeks, next(iter(self._troubles), None))
        return self._edition

    def _try(self, read: Callable[[], bool], trouble: str) -> bool:
        """Whether there is news, which the start and the end of an outage are."""
        known = trouble in self._troubles
        try:
            moved = read()
        except (Unavailable, InputError) as error:
            if not known:
                _LOGGER.warning("%s %s", trouble, error)
                self._troubles[trouble] = None
                self._boards = [board.model_copy(update={"stalled": True}) for board in self._boards]
            return not known
        if known:
            del self._troubles[trouble]
            self._version = None
        return moved or known

    def _read_view(self) -> bool:
        live, now = LiveBoards(self._arena.view, self._arena.log.partitions), self._arena.clock()
        if (version := (live.version(), Week.holding(now))) == self._version:
            return False
        latest = live.board(None, now)
        if latest.stalled and latest.season is None and self._boards[0].season is not None:
            raise Unavailable("The view is empty until a worker fills it again.")
        self._boards = [latest, *(live.board(name, now) for name in latest.seasons if name != latest.season)]
        self._version = version
        return True

    def _read_shelf(self) -> bool:
        self._shelf = self._shelf or Shelf(self._arena.log)
        self._shelf.refresh()
        new = self._shelf.in_order[len(self._weeks) :]
        self._weeks += map(FrozenWeek.of, new)
        return bool(new)
