"""What each cheat gains over many seasons."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from gv_stream.boards.results import Row
from gv_stream.simulator.entrants import Entrant
from gv_stream.simulator.season import simulate
from ops.calibration.cheats import COACH_CHEATS, COPYIST, COPYISTS_CHEATS, PLAYER_CHEATS, Cheat
from ops.calibration.entrants import ZERO
from ops.calibration.figures import above, mean_of, print_table
from ops.calibration.outings import outings_of
from ops.calibration.scoring import folded, row_of, season_of

DRIFT = 0.7  # with form, coaches stay with whoever played last, as real ones do
_TWINS = [ZERO._replace(name=f"twin {number}") for number in range(4)]


def rows_of(
    board: str,
    cheats: Mapping[str, Cheat],
    seeds: Iterable[int],
    others: Sequence[Entrant] = (),
    **world: Any,
) -> dict[str, list[Row]]:
    """By participant and season: `ZERO`, each cheat built on it, and the others."""
    rows = defaultdict(list)
    for seed in seeds:
        played = simulate(seed, entrants=[ZERO, *others], actions=False, **world)
        outings = outings_of(played, ZERO.name)
        forged = [record for name, cheat in cheats.items() for record in cheat(name, outings)]
        season = season_of(folded(played.records + forged))
        for name in season.raters:
            rows[name].append(row_of(season, board, name, seed))
    return rows


def cheats(seasons: int = 200, leagues: int = 2) -> None:
    """Cheats on the player board, each built on an entrant whose true skill is 0."""
    rows = rows_of("player", PLAYER_CHEATS | COPYISTS_CHEATS, range(seasons), _TWINS, leagues=leagues)
    entries = zip(rows[ZERO.name], *(rows[twin.name] for twin in _TWINS), strict=True)
    best = f"best of {1 + len(_TWINS)} entries"
    rows[best] = [max(entered, key=lambda row: row.interval[0]) for entered in entries]

    def line(name: str) -> list[str]:
        its, honest = rows[name], rows[COPYIST if name in COPYISTS_CHEATS else ZERO.name]
        if any(row.skill is None for row in its):
            return [name, "none", "", f"{above(its):.1%}", ""]
        gains = (row.skill - base.skill for row, base in zip(its, honest, strict=True))
        by_clubs = fmean(row.club_interval[0] > 0 for row in its)
        return [
            name,
            mean_of(row.skill for row in its),
            mean_of(gains),
            f"{above(its):.1%}",
            f"{by_clubs:.1%}",
        ]

    head = ["Cheat", "Skill", "Gain", "`above`", "By the club interval"]
    print_table(head, map(line, [ZERO.name, *PLAYER_CHEATS, best, *COPYISTS_CHEATS]))


def coach_cheats(seasons: int = 100, leagues: int = 2) -> None:
    """Ratings that take no model, in the coach column, where players have form."""
    rows = rows_of("coach", COACH_CHEATS, range(seasons), leagues=leagues, drift=DRIFT)

    def line(name: str) -> list[str]:
        its = rows[name]
        clears = fmean(row.interval[0] > 0 for row in its)
        skill, lead = mean_of(row.skill for row in its), mean_of(row.recency.lead for row in its)
        return [name, skill, lead, f"{clears:.0%}", f"{above(its):.0%}"]

    print_table(
        ["Cheat", "Skill", "Lead over the line", "Clears the bar", "`above`"], map(line, COACH_CHEATS)
    )
