"""The element board: how often its intervals hold the true skill, and how long an edge takes to show."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from gv_stream.arena.fold import Fold
from gv_stream.boards.results import Audited
from gv_stream.records.settings import Settings
from gv_stream.simulator.season import simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS, ElementEntrant
from ops.calibration.entrants import EDGES, FIRST_PILOT_SEED
from ops.calibration.figures import above, held, mean_of, print_table, width
from ops.calibration.scoring import END, folded, season_of
from ops.calibration.weeks import WEEKS, end_of_week, print_weeks

_METHODS = "halves-v2", "centred-v1"
_REPLICATES = 512


class Settled(ElementEntrant):
    """Has the same errors in every season, and so has one true skill."""

    def beliefs(self, random: np.random.Generator) -> np.ndarray:
        return super().beliefs(np.random.default_rng(0))


def _erring(error: float) -> Settled:
    return Settled(f"lasting {error}", "", lasting_error=error)


# By audited skill, as the pilot prints them.
_OF_SKILL = {0: _erring(0.0028), 0.01: _erring(0.0025), 0.02: _erring(0.0022), 0.05: _erring(0.0005)}
_ENTRANTS = [_OF_SKILL[0], *(Settled(*entrant) for entrant in ELEMENT_ENTRANTS), _erring(0.03)]


def element_pilot(seasons: int = 30, leagues: int = 1) -> None:
    """The error that gives each audited skill, by interpolation."""
    errors, skills = [0.004, 0.003, 0.002, 0.001, 0], []
    entrants = list(map(_erring, errors))
    for seed in range(FIRST_PILOT_SEED, FIRST_PILOT_SEED + seasons):
        fold = _played(seed, leagues, entrants)
        skills.append([_audited(fold, entrant, seed, 0).skill for entrant in entrants])
    found = np.interp(list(_OF_SKILL), [fmean(its) for its in zip(*skills, strict=True)], errors)
    print_table([f"for {skill}" for skill in _OF_SKILL], [[f"{error:.4f}" for error in found]])


def elements(seasons: int = 500, leagues: int = 1) -> None:
    """How often an interval of the element board holds the true skill."""
    scores = defaultdict(list)
    for seed in range(seasons):
        fold = _played(seed, leagues, _ENTRANTS)
        for method in _METHODS:
            fold.configure(Settings(element_interval_method=method))
            for entrant in _ENTRANTS:
                row = season_of(fold).element_row(entrant.name, END, seed, _REPLICATES)
                scores["declared", entrant.name, method].append(row)
                scores["audited", entrant.name, method].append(row.audited)

    def figures(its: list) -> list[str]:
        skill = mean_of(score.skill for score in its)
        return [skill, f"{held(its):.1%}", f"{width(its):.2f}", f"{above(its):.1%}"]

    head = ["Score", "Entrant", "Method", "True skill", "Held", "Width", "Above 0"]
    print_table(head, ([*key, *figures(its)] for key, its in sorted(scores.items())))


def element_weeks(seasons: int = 500, leagues: int = 1) -> None:
    """How often an entrant with an audited edge is `above`, and its mean skill, as the season goes on."""
    scores = defaultdict(lambda: defaultdict(list))
    for seed in range(seasons):
        fold = _played(seed, leagues, [_OF_SKILL[edge] for edge in EDGES], end_of_week(0))
        for week in WEEKS:
            fold.advance(end_of_week(week))
            for edge in EDGES:
                scores["element", edge][week].append(_audited(fold, _OF_SKILL[edge], seed, _REPLICATES))
    print_weeks(scores)


def _played(seed: int, leagues: int, entrants: list[Settled], as_of: int = END) -> Fold:
    return folded(simulate(seed, leagues=leagues, entrants=(), element_entrants=entrants).records, as_of)


def _audited(fold: Fold, entrant: Settled, seed: int, replicates: int) -> Audited:
    """The score that ranks, without all that is published beside it."""
    return season_of(fold).elements.scorer(entrant.name, fold.as_of).at_headline().audit(seed, replicates)
