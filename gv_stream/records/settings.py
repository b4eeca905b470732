"""What an operator may change. A snapshot carries a copy."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from gv_stream.records.fields import Model
from gv_stream.records.parse import explain
from gv_stream.records.problems import InputError

IntervalMethod = Literal["percentile-v1", "clubs-v1", "clubs-v2"]
ElementIntervalMethod = Literal["centred-v1", "halves-v1", "halves-v2"]


class Settings(Model):
    deadline_hours: Annotated[int, Field(ge=3, le=24 * 60)] = Field(
        default=96, description="Hours from kick-off to a match's default deadline."
    )
    min_rated_players: Annotated[int, Field(ge=1, le=11)] = Field(
        default=9, description="Players with a prior that each side needs for a segment to be scored."
    )
    replicates: Annotated[int, Field(ge=1, le=100_000)] = Field(
        default=2_000, description="Resamples behind each interval."
    )
    interval_method: IntervalMethod = Field(
        default="percentile-v1", description="How the player board and the coach column make intervals."
    )
    minutes_bands: Annotated[int, Field(ge=1, le=100)] = Field(
        default=5, description="Bands of minutes share that the coach column pairs players within."
    )
    vocabulary: Literal["v0"] = Field(default="v0", description="The vocabulary of situations.")
    outcome_seconds: Annotated[int, Field(ge=0, le=600)] = Field(
        default=15, description="Seconds after an element within which a goal is its outcome."
    )
    state_tolerance_seconds: Annotated[int, Field(ge=0, le=600)] = Field(
        default=5, description="Seconds either side of an element's clock in which its state must be true."
    )
    min_situation_elements: Annotated[int, Field(ge=1, le=1_000_000)] = Field(
        default=20, description="Elements or actions that a situation needs on each side of a split."
    )
    trailing_weeks: Annotated[int, Field(ge=1, le=520)] | None = Field(
        default=None, description="Weeks of deadlines before a split that are so far. Null is all of them."
    )
    require_full_coverage: bool = Field(
        default=False, description="Whether an element row with a missed match goes unranked."
    )
    min_covered_share: Annotated[float, Field(ge=0, le=1)] = Field(
        default=0.25, description="Share of the arena's cells that an element row must cover to be ranked."
    )
    rank_elements: bool = Field(default=True, description="Whether the element board ranks at all.")
    matching_seconds: Annotated[int, Field(ge=0, le=60)] = Field(
        default=2, description="Seconds by which two participants' clocks may differ for the same element."
    )
    mapped_participants: Annotated[int, Field(ge=0, le=20)] = Field(
        default=3, description="Participants, those with most matches, whose disagreements a board maps."
    )
    element_interval_method: ElementIntervalMethod = Field(
        default="halves-v2", description="How the element board makes intervals."
    )


def changed_settings(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(dict(settings) | dict(changes))
    except ValidationError as error:
        raise InputError(explain(error, "settings")) from None
