"""The field types that records share, each with its limit."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, StringConstraints
from pydantic_core import core_schema

MAX_VALUE = 10_000
MAX_ID_LENGTH = 128
EARLIEST = datetime(1850, 1, 1, tzinfo=UTC)
STRICT = ConfigDict(strict=True, extra="forbid")


class Model(BaseModel):
    # An unknown field is refused, because a misspelt optional one would silently change the board.
    model_config = ConfigDict(**STRICT, frozen=True, defer_build=True)


def _rfc_3339(_source: Any, _handler: Any) -> core_schema.CoreSchema:
    moment = core_schema.datetime_schema(
        strict=False,
        tz_constraint="aware",
        ge=EARLIEST,
        le=datetime(2200, 1, 1, tzinfo=UTC),
    )
    # Left alone, pydantic reads "20180519" as seconds since 1970.
    dated = core_schema.custom_error_schema(
        core_schema.str_schema(pattern=r"^\d{4}-\d\d-\d\d[Tt ]"),
        "datetime_parsing",
        custom_error_context={"error": "not RFC 3339"},
    )
    return core_schema.json_or_python_schema(
        json_schema=core_schema.chain_schema([dated, moment]),
        python_schema=core_schema.chain_schema([core_schema.is_instance_schema(datetime), moment]),
        serialization=core_schema.simple_ser_schema("datetime"),
    )


Time = Annotated[datetime, GetPydanticSchema(_rfc_3339, lambda *_: {"type": "string", "format": "date-time"})]
Id = Annotated[str, StringConstraints(min_length=1, max_length=MAX_ID_LENGTH)]
Text = Annotated[str, StringConstraints(max_length=500)]
Value = Annotated[float, Field(ge=-MAX_VALUE, le=MAX_VALUE, allow_inf_nan=False)]
DeliveryType = Literal["ratings", "elements"]
MatchIds = Annotated[list[Id], Field(min_length=1, max_length=5_000)]
