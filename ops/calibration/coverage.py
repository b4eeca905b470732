"""How often the intervals of the player board and the coach column hold the true skill."""

from collections import defaultdict
from typing import get_args

from gv_stream.records.settings import IntervalMethod
from gv_stream.simulator.entrants import Entrant
from gv_stream.simulator.season import simulate
from ops.calibration.entrants import OF_SKILL, STUBBORN_ZERO, ZERO
from ops.calibration.figures import above, held, mean_of, print_table, width
from ops.calibration.scoring import folded, row_of, season_of, use

METHODS = get_args(IntervalMethod)
_DICE = Entrant("dice", "", insight=0, fresh_error=1.0)
_STRONG = OF_SKILL["player"][0.05]
_ENTERED = [
    *(("player", entrant) for entrant in (ZERO, STUBBORN_ZERO, _STRONG, _DICE)),
    *(("coach", entrant) for entrant in (OF_SKILL["coach"][0], STUBBORN_ZERO, _STRONG, _DICE)),
]


def coverage(seasons: int = 500, leagues: int = 1) -> None:
    """How often an interval holds the true skill, where each season has new players."""
    _measure(_ENTERED, seasons, leagues, squads_seed=None)


def same_squads(seasons: int = 200, leagues: int = 1) -> None:
    """The same, where the same players play every season."""
    _measure([("player", ZERO), ("player", _DICE)], seasons, leagues, squads_seed=0)


def _measure(entered: list[tuple[str, Entrant]], seasons: int, leagues: int, squads_seed: int | None) -> None:
    entrants = sorted({entrant for _, entrant in entered})
    rows = defaultdict(list)
    for seed in range(seasons):
        played = simulate(seed, leagues=leagues, entrants=entrants, actions=False, squads_seed=squads_seed)
        season = season_of(folded(played.records))
        for method in METHODS:
            use(season, interval_method=method)
            for board, entrant in entered:
                rows[board, entrant.name, method].append(row_of(season, board, entrant.name, seed))
    print_table(
        ["Board", "Entrant", "Method", "True skill", "Held", "Width", "`above`"],
        (
            [
                *key,
                mean_of(row.skill for row in its),
                f"{held(its):.1%}",
                f"{width(its):.2f}",
                f"{above(its):.1%}",
            ]
            for key, its in sorted(rows.items())
        ),
    )
