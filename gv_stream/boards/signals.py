"""The three signals of a segment, each home less away, in billionths."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from gv_stream.boards.delivered import DeliveredRatings
from gv_stream.boards.lookback import Lookback, look_back
from gv_stream.boards.played import ROLES, Played
from gv_stream.football.clock import SEGMENTS
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.rounding import billionths, quotients

_WIN, _DRAW = 3, 1
_STEPS_OF_TWO_MEANS = 40  # the roundings in two means of eleven and their difference, generously

# Given some of the elevens' players and whether it must be exact: their values, and who has one.
Valuation = Callable[[Ints, bool], tuple[Array, Array]]


class Elevens:
    """Who counts for the segments of some matches. Segment 3 x i + j is the j-th of the i-th match."""

    def __init__(self, played: Played, slots: Ints) -> None:
        self.played, self.slots = played, slots
        appearances = played.appearances
        rows = played.rows_of(slots)
        self.rows = rows[appearances.segments[rows] > 0]
        # One entry for each player and segment that he counts for.
        self._player, index = np.nonzero(appearances.segments[self.rows, None] >> np.arange(SEGMENTS) & 1)
        member = self.rows[self._player]
        self._segment = np.searchsorted(slots, appearances.slot[member]) * SEGMENTS + index
        self._side = 2 * self._segment + appearances.side[member]
        self._segments = len(slots) * SEGMENTS

    def participant(self, delivered: DeliveredRatings) -> tuple[Ints, Ints]:
        """The signal, and how many players have a prior on the side with fewer of them."""
        history = self._history
        signal, rated = self._signal(
            lambda players, exact: delivered.priors(history.only(players), exact),
            size=delivered.largest,
            steps=2 * history.depth,
        )
        return signal, rated.min(axis=1, initial=len(self.rows))

    def plus_minus(self) -> Ints:
        matches, appearances = self.played.matches, self.played.appearances
        slot, side = appearances.slot, appearances.side
        counted = np.arange(2**SEGMENTS)[:, None] >> np.arange(SEGMENTS) & 1  # by each pattern of bits
        goals = (matches["outcome"] @ counted.T)[slot, appearances.segments] * (1 - 2 * side)
        club = matches["club"][slot, side]
        filings = [
            appearances.player,
            club * len(ROLES) + appearances.role,
            club,
            matches["competition"][slot],
        ]
        observed = counted.sum(axis=1)[appearances.segments]
        totals, counts = _first_found(matches, slot, filings, goals, observed, self.rows)
        return self._signal(
            lambda players, exact: (quotients(totals[players], counts[players], exact), players >= 0),
            size=float(np.abs(matches["outcome"]).max(initial=0)),
            steps=0,
        )[0]

    def floor(self) -> Ints:
        matches = self.played.matches
        lead = (matches["score"] - matches["score"][:, ::-1]).ravel()  # one row for each side of a match
        slot = np.arange(len(lead)) // 2
        points = _WIN * (lead > 0) + _DRAW * (lead == 0)
        filings = [matches["club"].ravel(), matches["competition"][slot]]
        asking = (2 * self.slots[:, None] + np.arange(2)).ravel()
        totals, counts = _first_found(matches, slot, filings, points, np.ones_like(points), asking)

        def difference(which: Ints, exact: bool) -> Array:
            home, away = (quotients(totals[2 * which + s], counts[2 * which + s], exact) for s in range(2))
            return np.asarray(home - away)

        return np.repeat(billionths(difference, len(self.slots), size=_WIN, steps=3), SEGMENTS)

    @cached_property
    def _history(self) -> Lookback:
        rows = self.played.appearances
        return look_back(self.played.matches, rows.slot, rows.player, rows.seconds > 0, self.rows)

    def _signal(self, valuation: Valuation, *, size: float, steps: int) -> tuple[Ints, Ints]:
        """The difference of the sides' plain means, and how many players each mean is over."""
        values, known = valuation(np.arange(len(self.rows)), False)
        counts = np.bincount(self._side[known[self._player]], minlength=2 * self._segments).reshape(-1, 2)

        def difference(segments: Ints, exact: bool) -> Array:
            sides, terms = self._side, values[self._player]
            if exact:
                entries = np.isin(self._segment, segments)
                players, back = np.unique(self._player[entries], return_inverse=True)
                sides, terms = sides[entries], valuation(players, True)[0][back]
            totals = np.zeros(2 * self._segments, terms.dtype)
            np.add.at(totals, sides, terms)
            home, away = (quotients(totals[2 * segments + s], counts[segments, s], exact) for s in range(2))
            return np.asarray(home - away)

        return billionths(difference, self._segments, size=size, steps=steps + _STEPS_OF_TWO_MEANS), counts


def _first_found(
    matches: Array, slots: Ints, filings: list[Ints], amounts: Array, observed: Array, asking: Ints
) -> tuple[Ints, Ints]:
    """Each asking row's total and number of observations, under the first filing that has any."""
    totals, counts = np.zeros(len(asking), np.int64), np.zeros(len(asking), np.int64)
    for keys in filings:
        unanswered = np.flatnonzero(counts == 0)
        if len(unanswered):
            history = look_back(matches, slots, keys, observed > 0, asking[unanswered])
            totals[unanswered], counts[unanswered] = history.sums(amounts), history.sums(observed)
    return totals, counts
