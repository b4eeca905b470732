"""Entrants of a known skill, and the pilot that found them on seeds that no other study uses."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from gv_stream.simulator.entrants import Entrant
from gv_stream.simulator.season import simulate
from ops.calibration.figures import print_table
from ops.calibration.scoring import folded, row_of, season_of

BOARDS = "player", "coach"
EDGES = 0.01, 0.02, 0.05
FIRST_PILOT_SEED = 100_000
_TRIED = {"fresh": (1.0, 2.5, 4.0, 5.5), "lasting": (1.0, 1.6)}


def erring(kind: str, error: float) -> Entrant:
    """Sees true quality through an error that is `fresh` in each match, or `lasting` all season."""
    return Entrant(f"{kind} {error}", "", **{f"{kind}_error": error})


# By board and true skill, as the pilot prints them.
OF_SKILL = {
    "player": {
        0: erring("fresh", 3.7),
        0.01: erring("fresh", 3.33),
        0.02: erring("fresh", 2.95),
        0.05: erring("fresh", 1.61),
    },
    "coach": {
        0: erring("fresh", 4.13),
        0.01: erring("fresh", 3.78),
        0.02: erring("fresh", 3.49),
        0.05: erring("fresh", 2.62),
    },
}
ZERO = OF_SKILL["player"][0]
STUBBORN_ZERO = erring("lasting", 1.36)


def pilot(seasons: int = 120, leagues: int = 1) -> None:
    """The error that gives each skill, by interpolation."""
    entrants = [erring(kind, error) for kind, errors in _TRIED.items() for error in errors]
    skills = defaultdict(list)
    for seed in range(FIRST_PILOT_SEED, FIRST_PILOT_SEED + seasons):
        season = season_of(folded(simulate(seed, leagues=leagues, entrants=entrants, actions=False).records))
        for entrant in entrants:
            for board in BOARDS:
                skills[board, entrant].append(row_of(season, board, entrant.name, seed).skill)

    def errors_for(board: str, kind: str) -> list[str]:
        errors = _TRIED[kind][::-1]
        means = [fmean(skills[board, erring(kind, error)]) for error in errors]
        return [f"{error:.2f}" for error in np.interp([0, *EDGES], means, errors, np.nan, np.nan)]

    lines = [[board, kind, *errors_for(board, kind)] for board in BOARDS for kind in _TRIED]
    print_table(["Board", "Error", *(f"for {skill}" for skill in (0, *EDGES))], lines)
