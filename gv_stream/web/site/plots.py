"""Where things go in a plot. Places are percentages, so a plot fits any width and its text keeps its size."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from gv_stream.boards.results import Disagreement, ElementRow
from gv_stream.pairs.intervals import Interval
from gv_stream.records.vocabulary import COLUMNS, ROWS
from gv_stream.web.site.standings import Standing

_MOST_TICKS = 6
_MARGIN = 0.06  # of the span, on each side
_LEAST_SPAN = 0.02
_FULL_SHADE = 25  # percentile points at least, so that a slight disagreement stays pale


class Scale(NamedTuple):
    """A stretch of skill that holds zero."""

    low: float
    high: float

    @classmethod
    def holding(cls, values: Iterable[float | None]) -> Self:
        known = [0.0, *(value for value in values if value is not None)]
        span = max(known) - min(known)
        margin = max(span * _MARGIN, (_LEAST_SPAN - span) / 2)
        return cls(min(known) - margin, max(known) + margin)

    def across(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def down(self, value: float) -> str:
        return f"{100 * (self.high - value) / (self.high - self.low):.2f}%"

    @property
    def ticks(self) -> list[tuple[float, str]]:
        least = (self.high - self.low) / _MOST_TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        places = max(0, -math.floor(math.log10(step)))
        numbers = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(n * step, f"{n * step:+.{places}f}" if n else "0") for n in numbers]


def scale_of(standings: Sequence[Standing]) -> Scale:
    """A row with no interval is not drawn: a skill from a handful of pairs would dwarf the others."""
    return Scale.holding(
        value for row in standings if row.interval for value in (row.skill, row.second_bar, *row.interval)
    )


class Point(NamedTuple):
    label: str
    skill: float | None
    interval: Interval | None = None
    verdict: str = ""


class Series(NamedTuple):
    """Skill over weeks or splits, evenly spaced."""

    points: Sequence[Point]

    @property
    def scale(self) -> Scale:
        return Scale.holding(value for p in self.points for value in (p.skill, *(p.interval or ())))

    def across(self, index: int) -> str:
        return f"{100 * (index + 0.5) / len(self.points):.2f}%"


def by_split(rows: Sequence[ElementRow]) -> tuple[list[Series], Scale]:
    """Each row's audited skill, or else its declared, and one scale for them all."""
    series = [
        Series(
            [
                Point(str(at.split.date()), at.audited_skill if row.audited else at.skill)
                for at in row.by_split
            ]
        )
        for row in rows
    ]
    return series, Scale.holding(point.skill for one in series for point in one.points)


class Cell(NamedTuple):
    zone: str
    column: int
    row: int  # from the top
    elements: int
    points: int | None  # of percentile
    strength: float  # of its shading, from 0 to 1


def pitch_cells(found: Disagreement, figure: str) -> list[Cell]:
    """Every zone's `mean_gap` or `lean`. The acting side attacks to the right, so row 1 is at the bottom."""
    zones = {zone.zone: zone for zone in found.zones}
    points = {name: round(100 * getattr(zone, figure)) for name, zone in zones.items()}
    widest = max([_FULL_SHADE, *map(abs, points.values())])
    return [
        Cell(
            zone=(name := column + row),
            column=across,
            row=down,
            elements=zones[name].elements if name in zones else 0,
            points=points.get(name),
            strength=round(abs(points.get(name, 0)) / widest, 2),
        )
        for across, column in enumerate(COLUMNS)
        for down, row in enumerate(reversed(ROWS))
    ]
