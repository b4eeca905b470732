"""What a board says. Statistics are printed to nine places, and are `None` where a denominator is 0."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from gv_stream.pairs.counts import Counts
from gv_stream.pairs.intervals import Interval, Verdict
from gv_stream.records.settings import Settings


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Coverage(Result):
    """The finished matches that have a deadline, in the competitions that a participant entered."""

    competitions: list[str]
    counted: int
    missed: int
    pending: int  # the deadline has not passed
    share: float | None  # counted, of counted and missed


class Row(Result):
    participant: str
    rank: int | None = None
    rank_range: tuple[int, int] | None = None  # the ranks that overlapping intervals leave open
    verdict: Verdict
    somers_d: float | None
    skill: float | None
    interval: Interval | None
    exception: bool
    imported: bool

    @property
    def ranked_by(self) -> tuple[float | None, Interval | None]:
        return self.skill, self.interval


class PlayerCounts(Result):
    participant: Counts
    plus_minus: Counts
    floor: Counts


class Stratum(Result):
    segment: int  # 1 to 3
    state: int  # home less away at its start, -2 to +2
    segments: int
    counts: PlayerCounts


class Unscored(Result):
    """Why segments of the season's finished matches were not scored for a participant."""

    unsound: int  # the stated score differs from the goals, or the match ended early
    unresolved: int  # the replayed sides were not eleven
    not_entered: int  # the participant has delivered nothing in that competition
    too_few_rated: int  # too few players on a side had a prior


class PlayerRow(Row):
    segments: int
    fixtures: int
    counts: PlayerCounts
    tau_b: float | None
    plus_minus_d: float | None
    floor_d: float | None
    under_floor: bool
    coverage: Coverage
    unscored: Unscored
    strata: list[Stratum]


class CoachCounts(Result):
    participant: Counts
    minutes_share: Counts


class RecencyLine(Result):
    """What recency alone scores on the same rows."""

    counts: Counts
    skill: float | None  # the line's, over the minutes share
    lead: float | None  # the participant's, over the line
    interval: Interval | None  # of that lead


class CoachRow(Row):
    rows: int
    clubs: int
    counts: CoachCounts
    tau_b: float | None
    minutes_share_d: float | None
    recency: RecencyLine


class HeadToHead(Result):
    """D(first) - D(second), on the segments scored for both."""

    first: str
    second: str
    segments: int
    fixtures: int
    counts: tuple[Counts, Counts]
    difference: float | None
    interval: Interval | None
    verdict: Verdict


class Board(Result):
    season: str | None  # None while no fixture is known
    week: str
    as_of: datetime
    seed: int
    replicates: int
    settings: Settings
    matches: int  # finished
    player: list[PlayerRow] = []
    coach: list[CoachRow] = []
    element: list[Row] = []
    head_to_head: list[HeadToHead] = []  # only those asked for
