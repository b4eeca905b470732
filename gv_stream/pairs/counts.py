"""The five pair counts, and the statistics made of them."""

from fractions import Fraction
from math import sqrt
from typing import Self

from pydantic import BaseModel, ConfigDict

from gv_stream.pairs.arrays import Array
from gv_stream.pairs.rounding import printed

PAIRS, CONCORDANT, DISCORDANT, TIED_SIGNAL, TIED_OUTCOME = range(5)


class Counts(BaseModel):
    """A pair tied on both the signal and the outcome is in both tie counts."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    pairs: int
    concordant: int
    discordant: int
    tied_signal: int
    tied_outcome: int

    @classmethod
    def of(cls, five: Array) -> Self:
        return cls(**dict(zip(cls.model_fields, five.tolist(), strict=True)))

    @property
    def net(self) -> int:
        return self.concordant - self.discordant

    @property
    def decided(self) -> int:
        return self.pairs - self.tied_outcome

    @property
    def somers_d(self) -> float | None:
        return ratio(self.net, self.decided)

    @property
    def tau_b(self) -> float | None:
        scale = (self.pairs - self.tied_signal) * self.decided
        return printed(self.net / sqrt(scale)) if scale else None

    def skill_over(self, bar: "Counts") -> float | None:
        """The difference of two Somers' Ds that were counted on the same rows."""
        return ratio(self.net - bar.net, self.decided)


def ratio(numerator: int, denominator: int) -> float | None:
    return printed(Fraction(numerator, denominator)) if denominator else None
