"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Loop = TypeVar("Loop", bound=Callable[..., Any])
THREADS: int = numba.config.NUMBA_NUM_THREADS  # that variable, or else the cores that this process may use


def compiled(loop: Loop) -> Loop:
    """Compile on first use and keep the result on disk, so that an install pays once."""
    return cast(Loop, numba.njit(cache=True, nogil=True)(loop))


def interpreted(loop: Loop) -> Loop:
    """The same loop as plain Python, which can also run on fractions."""
    return cast(Loop, getattr(loop, "py_func", loop))
