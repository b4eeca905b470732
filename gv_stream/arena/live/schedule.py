"""Closing each week once it has ended, in a running arena."""

import logging
import threading
from collections.abc import Callable

from gv_stream.arena.closer import close_weeks, week_due
from gv_stream.arena.intake import Operator
from gv_stream.records.problems import InputError, Unavailable

_LOGGER = logging.getLogger(__name__)
_LOOK_EVERY = 20  # seconds


def close_if_due(operator: Operator, now: int, grace: int) -> None:
    try:
        if week := week_due(operator, now, grace):
            for snapshot in close_weeks(operator, week, now, grace):
                _LOGGER.info("Closed %s: %s", snapshot, snapshot.hash)
    except (InputError, Unavailable) as error:
        _LOGGER.warning("The week is not closed yet. %s", error)


def close_on_schedule(
    operator: Operator, clock: Callable[[], int], grace: int, on_crash: Callable[[], None]
) -> threading.Event:
    """Runs in a thread until the event that it returns is set."""
    stopping = threading.Event()

    def run() -> None:
        try:
            while not stopping.is_set():
                close_if_due(operator, clock(), grace)
                stopping.wait(_LOOK_EVERY)
        except Exception:
            _LOGGER.exception("The closer failed.")
            on_crash()

    threading.Thread(target=run, daemon=True).start()
    return stopping
