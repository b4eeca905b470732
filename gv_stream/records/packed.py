"""A match's actions or elements as fixed-width binary rows, which JSON carries as base64."""

from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field, StringConstraints, model_validator
from pydantic_core import PydanticCustomError

from gv_stream.records import vocabulary
from gv_stream.records.events import MAX_MINUTE, MAX_PERIOD
from gv_stream.records.fields import MAX_ID_LENGTH, MAX_VALUE, Id, Model

MAX_ROWS = 15_000  # seven times a real match, and under half of Kafka's limit for a record
MAX_NAMES = 256  # a row has one byte for its player, and one for its type
Name = Annotated[str, StringConstraints(max_length=MAX_ID_LENGTH)]

# `team` and `player` index the record's lists; `clock` is in seconds; the rest index the vocabulary.
_WHO_AND_WHEN = [("team", "u1"), ("player", "u1"), ("period", "u1"), ("clock", "<u2")]
_WHAT = [("zone", "u1"), ("action", "u1")]
ACTION_ROW = np.dtype(_WHO_AND_WHEN + _WHAT)
# An index one past a part's last label is `*`. `value` is in billionths.
ELEMENT_ROW = np.dtype([*_WHO_AND_WHEN, *_WHAT, ("state", "u1"), ("element_type", "u1"), ("value", "<i8")])


class Packed(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    ROW: ClassVar[np.dtype[np.void]]

    match_id: Id
    vocabulary: Literal["v0"] = "v0"
    teams: Annotated[list[Id], Field(max_length=2)]
    players: Annotated[list[Name], Field(max_length=MAX_NAMES)]
    rows: Annotated[bytes, Field(repr=False)]

    @property
    def table(self) -> NDArray[Any]:
        return np.frombuffer(self.rows, self.ROW)

    def ranges(self) -> dict[str, tuple[int, int]]:
        """The least and the greatest value of each column."""
        return {
            "team": (0, len(self.teams) - 1),
            "player": (0, len(self.players) - 1),
            "period": (1, MAX_PERIOD),
            "clock": (0, 60 * MAX_MINUTE + 59),
            "zone": (0, len(vocabulary.ZONES) - 1),
            "action": (0, len(vocabulary.ACTIONS) - 1),
        }

    @model_validator(mode="after")
    def _rows_are_in_range(self) -> Self:
        count, spare = divmod(len(self.rows), self.ROW.itemsize)
        if spare or count > MAX_ROWS:
            raise _bad_rows(f"must be at most {MAX_ROWS} whole rows of {self.ROW.itemsize} bytes")
        table = self.table
        for column, (least, greatest) in self.ranges().items():
            cells = table[column]
            # A column whose least is 0 is unsigned.
            if count and (cells.max() > greatest or (least and cells.min() < least)):
                raise _bad_rows(f"hold a {column} outside {least} to {greatest}")
        return self


class PackedActions(Packed):
    ROW = ACTION_ROW


class PackedElements(Packed):
    ROW = ELEMENT_ROW

    element_types: Annotated[list[Name], Field(max_length=MAX_NAMES)]

    def ranges(self) -> dict[str, tuple[int, int]]:
        return super().ranges() | {
            "zone": (0, len(vocabulary.ZONES)),
            "action": (0, len(vocabulary.ACTIONS)),
            "state": (0, len(vocabulary.STATES)),
            "element_type": (0, len(self.element_types) - 1),
            "value": (-MAX_VALUE * 10**9, MAX_VALUE * 10**9),
        }


def _bad_rows(fault: str) -> PydanticCustomError:
    return PydanticCustomError("packed_rows", "the rows {fault}", {"fault": fault})
