"""Opening the arena for one command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from gv_stream.records.problems import InputError

if TYPE_CHECKING:
    from gv_stream.wiring import Arena


@contextmanager
def open_arena(*, create: bool = False) -> Iterator["Arena"]:
    """Only a command that adds something may start a new arena, so that a mistyped folder is noticed."""
    from gv_stream.wiring import Arena

    with closing(Arena()) as arena:
        if not (create or arena.exists):
            mend = "set GV_DATA to its folder, or start one with gv load"
            raise InputError.of(str(arena.environment.data), "holds no arena", mend)
        yield arena
