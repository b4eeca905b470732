"""Tuning the garbage collector for a server, whose deliveries wait while it runs."""

import gc
import time

# At the default of 700, the collector would search the objects of every request that is still under way.
_THRESHOLDS = 20_000, 5, 3
_OLDEST = 2  # generation
_LONG_SEARCH = 0.1  # seconds


def keep_pauses_short() -> None:
    """A full collection of a large arena stops every thread for seconds.

    What survives a long one is nearly all records, which are kept for good, so it is not searched again.
    """
    began_at = 0.0

    def freeze_survivors(phase: str, collection: dict[str, int]) -> None:
        nonlocal began_at
        if phase == "start":
            began_at = time.thread_time()
        elif collection["generation"] == _OLDEST and time.thread_time() - began_at > _LONG_SEARCH:
            gc.freeze()

    gc.freeze()  # the libraries
    gc.set_threshold(*_THRESHOLDS)
    gc.callbacks.append(freeze_survivors)
