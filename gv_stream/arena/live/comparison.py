"""Checks a scorer's counts at a close's markers against the closer's own."""

import json
import logging
from collections.abc import Callable

from gv_stream.arena.closer import counts_digests
from gv_stream.arena.fold import Fold
from gv_stream.records.live import Checkpoint

_LOGGER = logging.getLogger(__name__)


class Comparison:
    def __init__(self, is_ours: Callable[[str], bool]) -> None:
        self.alarms = 0
        self._is_ours = is_ours  # of a participant
        self.noted: dict[str, dict[str, dict[str, str]]] = {}  # digests, by close, season and participant

    def note(self, close_id: str, fold: Fold) -> None:
        self.noted[close_id] = {name: counts_digests(fold.season(name)) for name in fold.seasons()}

    def compare(self, checkpoint: Checkpoint) -> bytes:
        """Raises the alarm at any difference, and returns a report. The close must have been noted."""
        counts, differing = self.noted.pop(checkpoint.close_id), set[str]()
        for season, theirs in checkpoint.counts.items():
            differing.update(
                participant for participant, _ in theirs.items() ^ counts.get(season, {}).items()
            )
        ours = sorted(filter(self._is_ours, differing))
        if ours:
            self.alarms += 1
            _LOGGER.error("ALARM: at the close of %s, live counts differ for %r", checkpoint.week, ours)
        return json.dumps({"week": checkpoint.week, "counts": counts, "differing": ours}).encode()
