"""The Mondays that cut a season into the matches so far and the matches to come."""

import numpy as np

from gv_stream.boards.played import Played
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.records.times import LONG_AGO, WEEK, Week


class Splits:
    """Sets of matches are masks by slot."""

    def __init__(self, played: Played, as_of: int, trailing_weeks: int | None) -> None:
        matches = played.matches
        self._played, self._trailing_weeks = played, trailing_weeks
        self._kickoff, self._due_at = matches["kickoff"].copy(), matches["due_at"].copy()
        self.taking_part: Array = matches["in_force"] & matches["sound"] & (self._due_at <= as_of)
        smaller_sides = {
            monday: min(np.count_nonzero(self.so_far(monday)), np.count_nonzero(self.to_come(monday)))
            for monday in self._between_first_and_last()
        }
        self.mondays = [monday for monday, matches in smaller_sides.items() if matches]
        self.headline = max(self.mondays, key=smaller_sides.__getitem__, default=None)

    def so_far(self, monday: int) -> Array:
        start = monday - self._trailing_weeks * WEEK if self._trailing_weeks else LONG_AGO
        return np.asarray(self.taking_part & (start < self._due_at) & (self._due_at <= monday))

    def to_come(self, monday: int) -> Array:
        return np.asarray(self.taking_part & (self._kickoff >= monday))

    def units(self, *sides: Array) -> tuple[list[dict[int, int]], Ints]:
        """What a resample draws from: each side's slots by unit, and the size of each group of units.

        Units are numbered side by side, then by competition and match id.
        """
        in_order = self._played.in_order()
        numbered: list[dict[int, int]] = []
        sizes: list[int] = []
        for side in sides:
            slots = in_order[side[in_order]]
            numbered.append(dict(enumerate(slots.tolist(), start=sum(sizes))))
            starts = np.flatnonzero(np.diff(self._played.matches["competition"][slots], prepend=-1))
            sizes += np.diff(starts, append=len(slots)).tolist()
        return numbered, np.array(sizes, np.int64)

    def _between_first_and_last(self) -> range:
        if not self.taking_part.any():
            return range(0)
        first = Week.holding(int(self._due_at[self.taking_part].min()) - 1).as_of
        return range(first, int(self._kickoff[self.taking_part].max()) + 1, WEEK)
