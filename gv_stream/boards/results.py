"""What a board says. Statistics are printed to nine places, and are `None` where a denominator is 0."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from gv_stream.pairs.counts import Counts
from gv_stream.pairs.intervals import Interval, Verdict
from gv_stream.records.settings import Settings

# Snapshots hold these words, so changing them would break the replay of every closed week.
ELEMENT_NOTICE = (
    "The element board is a draft, and its open questions are settings. It does not say whether any one"
    " value is right, and it cannot see what a model knows beyond the situations that it declares."
)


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
    club_interval: Interval | None = None  # by `clubs-v2`; a snapshot of format 1 has none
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


class DeclaredCounts(Result):
    participant: Counts
    record: Counts


class WithinState(Result):
    """The second view, in which a situation meets only those with its own state part."""

    counts: DeclaredCounts
    skill: float | None


class AuditedCounts(Result):
    participant: Counts
    record: Counts
    pooled_record: Counts


class Audited(Result):
    """The score whose yardsticks come from the arena's own actions."""

    cells: int
    situations: int  # the cells that the participant covers
    covered_share: float | None
    decided_pairs: int  # of all the cells
    counts: AuditedCounts
    skill: float | None
    interval: Interval | None
    matches: tuple[int, int]  # those so far that the participant delivered, and all those to come


class Sensitivity(Result):
    """Both skills under another split or another window."""

    split: datetime
    seconds: int
    situations: int
    skill: float | None
    audited_skill: float | None


class Repeatability(Result):
    """Tau-b between the scored situations' means on the two sides of the headline split."""

    participant: float | None
    record: float | None


class LeftOut(Result):
    """Elements of matches that take part, which count for nothing."""

    wrong_state: int
    wrong_state_share: float | None  # of those whose state could be checked
    extra_time: int
    other_team: int  # the team is not in the match as its fixture now stands


Unranked = Literal["unaudited", "no_score", "few_cells", "missed_matches", "board_does_not_rank"]


class ElementRow(Row):
    """`somers_d`, `skill` and `interval` are of the declared score; the rank and verdict, the audited."""

    verdict: Verdict | Literal["unaudited"]  # type: ignore[assignment]
    unranked: Unranked | None
    split: datetime | None
    matches: tuple[int, int]  # delivered, so far and to come
    elements: int
    left_out: LeftOut
    declared_situations: int
    situations: int  # scored
    counts: DeclaredCounts
    tau_b: float | None
    record_d: float | None
    within_state: WithinState
    audited: Audited | None  # None where the arena has no actions
    repeatability: Repeatability
    coverage: Coverage
    by_split: list[Sensitivity]
    by_window: list[Sensitivity]

    @property
    def ranked_by(self) -> tuple[float | None, Interval | None]:
        return (
            (self.audited.skill, self.audited.interval)
            if self.audited and not self.unranked
            else (None, None)
        )


class Disputed(Result):
    """An element that two participants rank far apart. The clock is the first one's."""

    match_id: str
    team_id: str
    player_id: str
    period: int
    minute: int
    second: int
    situations: tuple[str, str]
    percentiles: tuple[float, float]  # from 0 to 1, each among that participant's matched elements


class ZoneGap(Result):
    zone: str
    elements: int
    mean_gap: float
    lean: float  # the mean of the first's percentile less the second's


class Disagreement(Result):
    """Two participants' elements in the matches that count for both. It holds ranks, and no values."""

    first: str
    second: str
    matches: int
    elements: tuple[int, int]
    matched: int
    unmatched_share: float | None  # of both participants' elements together
    unmatched_shares: tuple[float | None, float | None]
    mean_gap: float | None
    zones: list[ZoneGap]
    furthest: list[Disputed]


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
    element: list[ElementRow] = []
    element_notice: str = ELEMENT_NOTICE
    disagreement: list[Disagreement] = []
    head_to_head: list[HeadToHead] = []  # only those asked for
