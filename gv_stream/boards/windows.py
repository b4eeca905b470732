"""A club's rolling windows: five matches before each pivot and five after, the same for everybody."""

from typing import NamedTuple

import numpy as np

from gv_stream.boards.lookback import Lookback, priors
from gv_stream.boards.played import ROLES, Played
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.rounding import BILLION, billionths, quotients, ratio_billionths

WINDOW = 5
PRIOR_STEPS = WINDOW + 5  # the roundings in a weighted mean over a window


class Windows(NamedTuple):
    """One row for each pivot and each player with minutes and a place on a sheet before it, by stratum."""

    stratum: Ints
    share_before: Ints
    share_after: Ints
    recency: Ints
    before: Lookback  # his appearances before


def club_windows(played: Played, club: int, bands: int) -> Windows:
    slots, rows = _club_matches(played, club)
    matches, appearances = played.matches[slots], played.appearances
    by_slot = np.argsort(slots)
    number = by_slot[np.searchsorted(slots[by_slot], appearances.slot[rows])]  # of each row's match
    players, column = np.unique(appearances.player[rows], return_inverse=True)

    def grid(values: Array, empty: int) -> Array:
        cells = np.full((len(slots), len(players)), empty)
        cells[number, column] = values
        return cells

    pivots, before = _pivots(matches)
    after = pivots[:, None] + np.arange(WINDOW)
    seconds = grid(appearances.seconds[rows], 0)
    roles = grid(np.where(appearances.listed[rows], appearances.role[rows], -1), -1)
    role = np.full((len(pivots), len(players)), -1)
    for sheets in before.T:
        role = np.where(roles[sheets] >= 0, roles[sheets], role)
    pivot, player = np.nonzero((role >= 0) & seconds[before].any(axis=1))

    def share(window: Ints) -> Ints:
        lengths = matches["length"][window].sum(axis=1)
        return ratio_billionths(seconds[window].sum(axis=1)[pivot, player], lengths[pivot])

    share_before, share_after = share(before), share(after)
    band = np.minimum(bands - 1, bands * share_before // BILLION)
    stratum = (pivot * len(ROLES) + role[pivot, player]) * bands + band
    order = np.argsort(stratum, kind="stable")
    pivot, player = pivot[order], player[order]

    sources = grid(np.arange(len(rows)), -1)[before[pivot], player[:, None]]
    found = sources >= 0
    stop = np.cumsum(found.sum(axis=1))
    lookback = Lookback(sources[found], stop - found.sum(axis=1), stop, matches["kickoff"][pivots[pivot]])
    recency = _recency(lookback, number + 1, appearances.seconds[rows], matches[number])
    return Windows(
        stratum[order],
        share_before[order],
        share_after[order],
        recency,
        lookback._replace(rows=rows[lookback.rows]),
    )


def _club_matches(played: Played, club: int) -> tuple[Ints, Ints]:
    """The club's matches with a lineup for it, in kick-off order, and its players' appearances in them."""
    matches, appearances = played.matches, played.appearances
    sides = np.flatnonzero(matches["club"] == club)
    slots = sides[matches["has_lineup"][sides // 2, sides % 2] & matches["in_force"][sides // 2]] // 2
    fixtures = {slot: played.by_slot[slot].fixture for slot in slots.tolist()}
    slots = np.array(sorted(fixtures, key=lambda s: (fixtures[s].kickoff, fixtures[s].match_id)), np.int64)
    rows = played.rows_of(slots)
    return slots, rows[matches["club"][appearances.slot[rows], appearances.side[rows]] == club]


def _pivots(matches: Array) -> tuple[Ints, Ints]:
    """The pivots among a club's matches, and for each the latest five that inform it."""
    informs = matches["due_at"] <= matches["kickoff"][: max(0, len(matches) - WINDOW + 1), None]
    pivots = np.flatnonzero(informs.sum(axis=1) >= WINDOW)
    informs = informs[pivots]
    among_the_latest = np.cumsum(informs[:, ::-1], axis=1)[:, ::-1] <= WINDOW
    return pivots, np.nonzero(informs & among_the_latest)[1].reshape(-1, WINDOW)


def _recency(lookback: Lookback, number: Ints, seconds: Ints, matches: Array) -> Ints:
    """The prior of a rating that takes no model: the club's match number plus the share of it played."""
    length = matches["length"]

    def rating(rows: Ints, exact: bool) -> Array:
        return quotients(number[rows] * length[rows] + seconds[rows], length[rows], exact)

    return billionths(
        lambda which, exact: priors(lookback.only(which), rating, seconds, matches["due_at"], exact)[0],
        len(lookback.first),
        size=number.max(initial=0) + 1,
        steps=PRIOR_STEPS,
    )
