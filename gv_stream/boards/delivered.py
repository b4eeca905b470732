"""One participant's counted ratings, laid beside the season's appearances."""

from collections.abc import Iterable
from itertools import repeat
from math import nan
from typing import Any

import numpy as np

from gv_stream.boards.lookback import Lookback, priors
from gv_stream.boards.played import Played
from gv_stream.boards.results import Coverage
from gv_stream.football.deadlines import Standing
from gv_stream.pairs.arrays import Array, Ints, grown
from gv_stream.pairs.counts import ratio
from gv_stream.pairs.rounding import as_written
from gv_stream.records.models import Ratings
from gv_stream.records.times import NEVER

_STANDING = np.dtype([("due_at", "i8"), ("counted", "?"), ("by_exception", "?"), ("imported", "?")])


class Delivered:
    """How a participant stands with each finished match, for one type of delivery."""

    def __init__(self, played: Played) -> None:
        self.played = played
        self.standings: Array = np.zeros(len(played.matches), _STANDING)  # by slot

    def update(self, slots: Ints, standings: list[Standing]) -> None:
        self.standings = grown(self.standings, len(self.played.matches), np.zeros((), _STANDING))
        self.standings[slots] = [
            (due_at, bool(counted), by_exception, bool(counted and counted.imported))
            for counted, due_at, by_exception in standings
        ]

    def flags(self) -> dict[str, Any]:
        in_force = self.standings[self.played.matches["in_force"]]
        return {
            "exception": bool(in_force["by_exception"].any()),
            "imported": bool(in_force["imported"].any()),
        }

    def coverage(self, entered: Iterable[str], as_of: int) -> Coverage:
        competitions = sorted(entered)
        owed = self.standings[self.played.is_in(competitions)]
        owed = owed[owed["due_at"] != NEVER]
        passed = owed["counted"][owed["due_at"] <= as_of]
        counted = int(passed.sum())
        return Coverage(
            competitions=competitions,
            counted=counted,
            missed=len(passed) - counted,
            pending=len(owed) - len(passed),
            share=ratio(counted, len(passed)),
        )


class DeliveredRatings(Delivered):
    def __init__(self, played: Played) -> None:
        super().__init__(played)
        self.largest = 0.0  # bounds the error of arithmetic on floats
        self._ratings: Array = np.empty(0)  # by appearance
        self._known_from: Array = np.empty(0, np.int64)  # by appearance; NEVER where there is no rating

    def update(self, slots: Ints, standings: list[Standing]) -> None:
        super().update(slots, standings)
        found: list[float] = []
        for slot, (counted, _, _) in zip(slots.tolist(), standings, strict=True):
            ratings = counted.record.ratings if counted and isinstance(counted.record, Ratings) else {}
            found += map(ratings.get, self.played.player_ids[slot], repeat(nan))
        values, rows, slot_of = (
            np.array(found, np.float64),
            self.played.rows_of(slots),
            self.played.appearances.slot,
        )
        self._ratings = grown(self._ratings, len(slot_of), 0)
        self._known_from = grown(self._known_from, len(slot_of), NEVER)
        self._ratings[rows] = np.nan_to_num(values)
        self._known_from[rows] = np.where(np.isnan(values), NEVER, self.standings["due_at"][slot_of[rows]])
        self.largest = max(self.largest, float(np.abs(self._ratings[rows]).max(initial=0)))

    def priors(self, lookback: Lookback, exact: bool) -> tuple[Array, Array]:
        return priors(lookback, self._rating, self.played.appearances.seconds, self._known_from, exact)

    def _rating(self, rows: Ints, exact: bool) -> Array:
        return as_written(self._ratings[rows], exact)
