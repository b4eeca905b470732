"""How often the element board's intervals hold the true skill."""

from collections import defaultdict
from typing import get_args

import numpy as np

from gv_stream.records.settings import Settings
from gv_stream.simulator.season import simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS, ElementEntrant
from ops.calibration.figures import held, mean_of, print_table, width
from ops.calibration.scoring import END, folded, season_of

_METHODS = get_args(Settings.model_fields["element_interval_method"].annotation)
_REPLICATES = 512


class Settled(ElementEntrant):
    """Has the same errors in every season, and so has one true skill."""

    def beliefs(self, random: np.random.Generator) -> np.ndarray:
        return super().beliefs(np.random.default_rng(0))


_ENTRANTS = [*(Settled(*entrant) for entrant in ELEMENT_ENTRANTS), Settled("guesser", "", lasting_error=0.03)]


def elements(seasons: int = 200, leagues: int = 1) -> None:
    """How often an interval of the element board holds the true skill."""
    scores = defaultdict(list)
    for seed in range(seasons):
        fold = folded(simulate(seed, leagues=leagues, entrants=(), element_entrants=_ENTRANTS).records)
        for method in _METHODS:
            fold.configure(Settings(element_interval_method=method))
            for entrant in _ENTRANTS:
                row = season_of(fold).element_row(entrant.name, END, seed, _REPLICATES)
                scores[entrant.name, "declared", method].append(row)
                scores[entrant.name, "audited", method].append(row.audited)
    print_table(
        ["Entrant", "Score", "Method", "True skill", "Held", "Width"],
        (
            [*key, mean_of(score.skill for score in its), f"{held(its):.1%}", f"{width(its):.2f}"]
            for key, its in sorted(scores.items())
        ),
    )
