"""What an operator may change. Every snapshot states the settings it was computed under."""

from typing import Annotated, Literal

from pydantic import Field

from gv_stream.records.fields import Model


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
    interval_method: Literal["percentile-v1"] = Field(
        default="percentile-v1", description="How the player board and the coach column make intervals."
    )
    minutes_bands: Annotated[int, Field(ge=1, le=100)] = Field(
        default=5, description="Bands of minutes share that the coach column pairs players within."
    )
