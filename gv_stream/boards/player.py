"""The player board: does a rating order segments better than plus-minus does?"""

from collections.abc import Collection
from typing import Any

import numpy as np

from gv_stream.boards.delivered import DeliveredRatings
from gv_stream.boards.played import Played
from gv_stream.boards.results import PlayerCounts, PlayerRow, Stratum, Unscored
from gv_stream.boards.segments import STRATA, SegmentTable, paired_intervals, strata_of
from gv_stream.boards.signals import Elevens
from gv_stream.football.clock import SEGMENTS
from gv_stream.pairs.arrays import Array, Ints, grown
from gv_stream.pairs.counts import Counts
from gv_stream.pairs.intervals import Interval, verdict_of
from gv_stream.pairs.tally import ABSENT, Tally
from gv_stream.records.settings import IntervalMethod


class Yardsticks:
    """Plus-minus and the floor, which are the same for every participant."""

    def __init__(self) -> None:
        self.signals: Array = np.empty((0, 2), np.int64)  # by place

    def update(self, elevens: Elevens) -> None:
        self.signals = grown(self.signals, SEGMENTS * len(elevens.played.matches), 0)
        self.signals[_places(elevens.slots)] = np.column_stack([elevens.plus_minus(), elevens.floor()])


class PlayerScore:
    def __init__(self, played: Played, delivered: DeliveredRatings) -> None:
        self._played, self._delivered = played, delivered
        self._tally = Tally(len(STRATA), signals=3)

    @property
    def version(self) -> int:
        """The same for as long as the table of segments is."""
        return self._tally.moves

    def retract(self, slots: Ints) -> None:
        self._tally.retract(_places(slots))

    def update(self, elevens: Elevens, yardsticks: Yardsticks, min_rated: int) -> None:
        matches, places = self._played.matches[elevens.slots], _places(elevens.slots)
        signal, rated = elevens.participant(self._delivered)
        strata = np.where(rated >= min_rated, strata_of(matches["state"]).ravel(), ABSENT)
        signals = np.column_stack([signal, yardsticks.signals[places]])
        self._tally.put(places, strata, signals, matches["outcome"].ravel())

    def table(self) -> SegmentTable:
        slots, tally = self._played.in_order(), self._tally
        competitions = self._played.matches["competition"][slots]
        numbered = np.cumsum(np.diff(competitions, prepend=competitions[:1]) != 0)
        places = _places(slots)
        scored = np.flatnonzero(tally.strata[places] != ABSENT)
        places = places[scored]
        fixture, segment = np.divmod(scored, SEGMENTS)
        return SegmentTable(
            numbered[fixture],
            fixture,
            segment,
            tally.strata[places],
            tally.outcomes[places],
            tally.signals[places],
            self._played.matches["club"][slots[fixture]],
        )

    def row(
        self,
        participant: str,
        entered: Collection[str],
        as_of: int,
        seed: int,
        replicates: int,
        method: IntervalMethod,
    ) -> PlayerRow:
        """With no replicates, the counts alone."""
        table = self.table()
        counts = player_counts(self._tally.counts.sum(axis=0))
        intervals = paired_intervals(table, seed, replicates)
        sizes = np.bincount(table.stratum, minlength=len(STRATA)).tolist()
        return PlayerRow(
            participant=participant,
            segments=len(table.fixture),
            fixtures=table.fixtures,
            coverage=self._delivered.coverage(entered, as_of),
            unscored=self._unscored(entered),
            strata=[
                Stratum(segment=segment, state=state, segments=size, counts=player_counts(five))
                for (segment, state), size, five in zip(STRATA, sizes, self._tally.counts, strict=True)
            ],
            club_interval=intervals.get("clubs-v2"),
            **player_figures(counts, intervals.get(method)),
            **self._delivered.flags(),
        )

    def _unscored(self, entered: Collection[str]) -> Unscored:
        slots, matches = self._played.in_order(), self._played.matches
        resolved, sound = matches["resolved"][slots], matches["sound"][slots]
        unrated = resolved & (self._tally.strata[_places(slots)] == ABSENT).reshape(-1, SEGMENTS)
        inside = self._played.is_in(entered)[slots]
        return Unscored(
            unsound=SEGMENTS * int((~sound).sum()),
            unresolved=int((~resolved[sound]).sum()),
            not_entered=int(unrated[~inside].sum()),
            too_few_rated=int(unrated[inside].sum()),
        )


def _places(slots: Ints) -> Ints:
    """Where the tally keeps these matches' segments."""
    return (SEGMENTS * slots[:, None] + np.arange(SEGMENTS)).ravel()


def player_counts(by_signal: Array) -> PlayerCounts:
    participant, plus_minus, floor = map(Counts.of, by_signal)
    return PlayerCounts(participant=participant, plus_minus=plus_minus, floor=floor)


def player_figures(counts: PlayerCounts, interval: Interval | None) -> dict[str, Any]:
    """The fields of a row that follow from its counts and its interval."""
    return {
        "counts": counts,
        "somers_d": counts.participant.somers_d,
        "tau_b": counts.participant.tau_b,
        "plus_minus_d": counts.plus_minus.somers_d,
        "floor_d": counts.floor.somers_d,
        "under_floor": counts.participant.net < counts.floor.net,
        "skill": counts.participant.skill_over(counts.plus_minus),
        "interval": interval,
        "verdict": verdict_of(interval),
    }
