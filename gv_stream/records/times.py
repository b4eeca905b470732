"""Times as whole microseconds since 1970, and the ISO weeks that boards are frozen by."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Self

from gv_stream.records.problems import InputError

SECOND = 1_000_000
HOUR = 3_600 * SECOND
DAY = 24 * HOUR
WEEK = 7 * DAY
NEVER = 2**62
LONG_AGO = -NEVER

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_FIRST_MONDAY = 4 * DAY


def to_micros(moment: datetime) -> int:
    since = moment - _EPOCH
    return since.days * DAY + since.seconds * SECOND + since.microseconds


def to_datetime(micros: int) -> datetime:
    return _EPOCH + int(micros) * _MICROSECOND


@lru_cache(maxsize=256)  # the receipts of a rush share their times
def to_text(micros: int) -> str:
    return to_datetime(micros).isoformat().replace("+00:00", "Z")


@dataclass(frozen=True, order=True)
class Week:
    """An ISO week, known by the Monday 00:00 UTC at which it closes."""

    as_of: int

    @classmethod
    def holding(cls, micros: int) -> Self:
        """The first week to close after this time."""
        return cls(micros - (micros - _FIRST_MONDAY) % WEEK + WEEK)

    @classmethod
    def parse(cls, label: str) -> Self:
        parts = re.fullmatch(r"(1[89]\d\d|2[01]\d\d)-?W(\d\d?)", label.strip(), re.IGNORECASE)
        try:
            year, number = map(int, parts.groups() if parts else ())
            monday = datetime.fromisocalendar(year, number, 1).replace(tzinfo=UTC)
        except ValueError:
            raise InputError.of("week", f"{label!r} is not an ISO week", "write it as 2018-W20") from None
        return cls.holding(to_micros(monday))

    @property
    def label(self) -> str:
        year, number, _ = to_datetime(self.as_of - WEEK).isocalendar()
        return f"{year}-W{number:02}"

    @property
    def seed(self) -> int:
        return int.from_bytes(hashlib.sha256(self.label.encode()).digest()[:4], "big")

    @property
    def next(self) -> "Week":
        return Week(self.as_of + WEEK)
