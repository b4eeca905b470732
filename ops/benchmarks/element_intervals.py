"""How often the element board's 95% intervals hold the true skill: the mean over independent seasons.

python element_intervals.py [METHOD [SEASONS [LEAGUES]]]
"""

import sys

import numpy as np

from gv_stream.arena.fold import Fold
from gv_stream.feeds.record_files import entry_of
from gv_stream.records.settings import Settings
from gv_stream.records.times import NEVER
from gv_stream.simulator.season import simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS, ElementEntrant

REPLICATES = 512


class Settled(ElementEntrant):
    """Has the same errors in every season, and so has one true skill."""

    def beliefs(self, random: np.random.Generator) -> np.ndarray:
        return super().beliefs(np.random.default_rng(0))


ENTRANTS = [Settled(*entrant) for entrant in ELEMENT_ENTRANTS] + [Settled("guesser", "", lasting_error=0.03)]


def figures(method: str, seed: int, leagues: int) -> list[list[tuple[float, float, float]]]:
    """By entrant and score: the skill and the ends of its interval."""
    fold = Fold(Settings(element_interval_method=method), NEVER - 1)
    records = simulate(seed, leagues=leagues, entrants=(), element_entrants=ENTRANTS).records
    fold.extend(entry_of(record, "") for record in records)
    season = fold.season(fold.seasons()[0])
    rows = [season.element_row(entrant.name, fold.as_of, seed, REPLICATES) for entrant in ENTRANTS]
    return [[(score.skill, *score.interval) for score in (row, row.audited)] for row in rows]


def main(method: str = "centred-v1", seasons: int = 200, leagues: int = 1) -> None:
    by_season = [figures(method, seed, leagues) for seed in range(seasons)]
    skills, lows, highs = np.array(by_season).transpose(3, 0, 1, 2)
    truth = skills.mean(axis=0)
    held = ((lows <= truth) & (truth <= highs)).mean(axis=0)
    widths, spreads = (highs - lows).mean(axis=0), 2 * 1.96 * skills.std(axis=0)
    for at in np.ndindex(truth.shape):
        print(
            f"{ENTRANTS[at[0]].name:9} {('declared', 'audited')[at[1]]:9} skill {truth[at]:+.4f},"
            f" held {held[at]:.1%}, width {widths[at]:.4f} where {spreads[at]:.4f} is needed"
        )


if __name__ == "__main__":
    main(*sys.argv[1:2], *map(int, sys.argv[2:]))
