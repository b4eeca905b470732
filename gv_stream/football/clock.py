"""The scoreboard's clock overlaps itself between halves. The axis does not."""

from typing import NamedTuple

SECOND_HALF_STARTS = 45 * 60
LAST_SEGMENT_STARTS = 70 * 60
SEGMENTS = 3


class Axis(NamedTuple):
    """Seconds of play since kick-off, given the clocks at which the two halves ended."""

    half_time: int
    full_time: int

    def at(self, period: int, clock: int) -> int:
        if period == 1:
            return min(clock, self.half_time)
        return self.half_time + max(0, min(clock, self.full_time) - SECOND_HALF_STARTS)

    @property
    def length(self) -> int:
        return self.at(2, self.full_time)

    @property
    def cuts(self) -> tuple[int, int, int, int]:
        """Segment i runs from cut i to cut i + 1."""
        return 0, self.half_time, self.at(2, LAST_SEGMENT_STARTS), self.length


def segment_of(period: int, clock: int) -> int:
    """Counted from 0."""
    return 0 if period == 1 else 1 if clock < LAST_SEGMENT_STARTS else 2
