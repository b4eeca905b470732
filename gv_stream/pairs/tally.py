"""Per-stratum pair counts that follow rows as they are added, changed and retracted."""

import numpy as np

from gv_stream.pairs.arrays import Array, Ints, grown
from gv_stream.pairs.counting import count_pairs

ABSENT = -1
_FEW = 8  # past this many rows of a stratum, one sort is quicker than setting each against the rest


class Tally:
    """Rows sit in numbered places. An empty place has the stratum `ABSENT`."""

    def __init__(self, strata: int, signals: int) -> None:
        self.strata = np.empty(0, np.int64)
        self.signals = np.empty((0, signals), np.int64)
        self.outcomes = np.empty(0, np.int64)
        self.counts = np.zeros((strata, signals, 5), np.int64)
        self.moves = 0  # grows whenever a row does anything, even if the counts come out the same

    def put(self, places: Array, strata: Array, signals: Array, outcomes: Array) -> None:
        """Replace what is in these places."""
        self._make_room(int(places.max(initial=-1)) + 1)
        differs = (self.signals[places] != signals).any(axis=1) | (self.outcomes[places] != outcomes)
        moved = (self.strata[places] != strata) | (differs & (strata != ABSENT))
        places, strata = places[moved], strata[moved]
        self._move(places, self.strata[places], adding=False)
        self.signals[places], self.outcomes[places] = signals[moved], outcomes[moved]
        self._move(places, strata, adding=True)

    def retract(self, places: Array) -> None:
        places = places[places < len(self.strata)]
        self._move(places, self.strata[places], adding=False)

    def _make_room(self, length: int) -> None:
        self.strata = grown(self.strata, length, ABSENT)
        self.signals = grown(self.signals, length, 0)
        self.outcomes = grown(self.outcomes, length, 0)

    def _move(self, places: Array, strata: Array, *, adding: bool) -> None:
        for stratum in set(strata.tolist()) - {ABSENT}:
            moving = places[strata == stratum]
            self.moves += len(moving)
            if len(moving) > _FEW:
                self.strata[moving] = stratum if adding else ABSENT
                rows = np.flatnonzero(self.strata == stratum)
                self.counts[stratum] = count_pairs(self.strata[rows], self.signals[rows], self.outcomes[rows])
                continue
            for place in moving:
                self.strata[place] = ABSENT
                self.counts[stratum] += self._pairs_with(place, stratum) * (1 if adding else -1)
                self.strata[place] = stratum if adding else ABSENT

    def _pairs_with(self, place: int, stratum: int) -> Ints:
        """The counts of the pairs that one row forms with the rows of a stratum."""
        others = np.flatnonzero(self.strata == stratum)
        by_signal = np.sign(self.signals[others] - self.signals[place]).T
        by_outcome = np.sign(self.outcomes[others] - self.outcomes[place])
        agreement = by_signal * by_outcome
        kinds = np.broadcast_arrays(True, agreement > 0, agreement < 0, by_signal == 0, by_outcome == 0)
        return np.asarray(np.count_nonzero(kinds, axis=2).T, np.int64)
