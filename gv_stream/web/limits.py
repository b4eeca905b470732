"""How much the API takes, and how often."""

import time
from collections.abc import Hashable

from pydantic import PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from gv_stream.records.api import Refused
from gv_stream.wiring import misconfigured

MB = 2**20
_MOST_CALLERS = 50_000


class Limits(BaseSettings):
    """Each can be set in the environment, as in GV_LIMIT_ELEMENTS_BYTES."""

    model_config = SettingsConfigDict(env_prefix="GV_LIMIT_", env_ignore_empty=True)

    delivery_bytes: PositiveInt = MB // 8
    ratings_bytes: PositiveInt = 16 * MB
    elements_bytes: PositiveInt = 256 * MB
    records_bytes: PositiveInt = 32 * MB
    lines: PositiveInt = 20_000
    table_memory_bytes: PositiveInt = 2048 * MB
    table_seconds: PositiveFloat = 120
    silence_seconds: PositiveFloat = 30
    requests_per_second: PositiveFloat = 100
    requests_at_once: PositiveInt = 1_000
    heavy_per_second: PositiveFloat = 1
    heavy_at_once: PositiveInt = 60

    @classmethod
    def from_environment(cls) -> "Limits":
        try:
            return cls()
        except ValidationError as error:
            raise misconfigured("GV_LIMIT_", error) from None


class Allowance:
    """A bucket of tokens for each caller."""

    def __init__(self, what: str, per_second: float, at_once: int) -> None:
        self._what, self._per_second, self._at_once = what, per_second, at_once
        self._buckets: dict[Hashable, tuple[float, float]] = {}

    def spend(self, caller: Hashable) -> None:
        now = time.monotonic()
        tokens, then = self._buckets.pop(caller, (self._at_once, now))
        tokens = min(self._at_once, tokens + (now - then) * self._per_second)
        self._buckets[caller] = tokens - 1 if tokens >= 1 else tokens, now
        if len(self._buckets) > _MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]  # the one that has been quiet for longest
        if tokens < 1:
            cause = f"are limited to {self._per_second:g} a second, after a burst of {self._at_once:,}"
            raise Refused.because("too_many_requests", self._what, cause, "wait a moment, then try again")


def too_large(place: str, limit: int) -> Refused:
    size = f"{limit / MB:g} MB" if limit >= MB else f"{limit:,} bytes"
    return Refused.because("too_large", place, f"is over the limit of {size}", "send fewer matches at a time")
