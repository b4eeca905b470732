"""The coach column: does the coach go on to pick the players whom a participant rates?"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gv_stream.boards.delivered import DeliveredRatings
from gv_stream.boards.results import CoachCounts, CoachRow, RecencyLine
from gv_stream.boards.windows import PRIOR_STEPS, Windows
from gv_stream.pairs.arrays import Array, Ints
from gv_stream.pairs.counting import count_pairs
from gv_stream.pairs.counts import CONCORDANT, DISCORDANT, PAIRS, TIED_OUTCOME, Counts
from gv_stream.pairs.draws import draw_weights
from gv_stream.pairs.intervals import Interval, percentile_interval, rescaled, verdict_of
from gv_stream.pairs.rounding import billionths
from gv_stream.records.settings import IntervalMethod

MIN_CLUBS = 10
WINDOW_COLUMNS = ("stratum", "prior", "share_before", "recency", "share_after")


class ClubCounts(NamedTuple):
    rows: int
    counts: Ints  # [participant, minutes share and recency; five]


def rate_windows(windows: Windows, delivered: DeliveredRatings) -> Ints:
    """The rows of a club's windows for which the participant has a prior, as `WINDOW_COLUMNS`."""
    estimates, rated = delivered.priors(windows.before, False)

    def prior(which: Ints, exact: bool) -> Array:
        return delivered.priors(windows.before.only(which), True)[0] if exact else estimates

    priors = billionths(prior, len(rated), size=delivered.largest, steps=PRIOR_STEPS)
    columns = [windows.stratum, priors, windows.share_before, windows.recency, windows.share_after]
    return np.asarray(np.column_stack(columns)[rated], np.int64)


def count_windows(rated: Ints) -> ClubCounts:
    return ClubCounts(len(rated), count_pairs(rated[:, 0], rated[:, 1:-1], rated[:, -1]))


def coach_row(
    participant: str,
    clubs: Mapping[str, ClubCounts],
    seed: int,
    replicates: int,
    method: IntervalMethod,
    *,
    exception: bool,
    imported: bool,
) -> CoachRow:
    """With no replicates, the counts alone."""
    with_rows = [clubs[club] for club in sorted(clubs) if clubs[club].rows]
    by_club = np.array([club.counts for club in with_rows], np.int64).reshape(-1, 3, 5)
    own, bar, line = map(Counts.of, by_club.sum(axis=0))
    return CoachRow(
        participant=participant,
        exception=exception,
        imported=imported,
        rows=sum(club.rows for club in with_rows),
        clubs=len(with_rows),
        **coach_figures(own, bar, line, *_intervals(by_club, seed, replicates, method)),
    )


def coach_figures(
    own: Counts, bar: Counts, line: Counts, over_bar: Interval | None, over_line: Interval | None
) -> dict[str, Any]:
    """The fields of a row that follow from its counts and its two intervals."""
    verdict = verdict_of(over_bar)
    return {
        "counts": CoachCounts(participant=own, minutes_share=bar),
        "somers_d": own.somers_d,
        "tau_b": own.tau_b,
        "minutes_share_d": bar.somers_d,
        "skill": own.skill_over(bar),
        "interval": over_bar,
        "recency": RecencyLine(
            counts=line, skill=line.skill_over(bar), lead=own.skill_over(line), interval=over_line
        ),
        "verdict": "level" if verdict == "above" and verdict_of(over_line) != "above" else verdict,
    }


def _intervals(
    by_club: Ints, seed: int, replicates: int, method: IntervalMethod
) -> tuple[Interval | None, Interval | None]:
    """Against the bar and against the recency line. No pair forms between copies, so counts just add."""
    if len(by_club) < MIN_CLUBS or not replicates:
        return None, None
    net = by_club[:, :, CONCORDANT] - by_club[:, :, DISCORDANT]
    terms = np.vstack([net.T, by_club[:, 0, PAIRS] - by_club[:, 0, TIED_OUTCOME]])
    own, bar, line, decided = np.hstack([terms @ w for w in draw_weights(seed, [len(by_club)], replicates)])

    def over(yardstick: Ints) -> Interval | None:
        interval, clubs = percentile_interval(own - yardstick, decided), len(by_club)
        if interval is None or method == "percentile-v1":
            return interval
        # Drawing from n units understates the variance by (n - 1) / n.
        return rescaled(interval, clubs / (clubs - 1), clubs - 1)

    return over(bar), over(line)
