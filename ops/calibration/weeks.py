"""How long an edge takes to show."""

from collections import defaultdict
from statistics import fmean

from gv_stream.records.times import WEEK, Week, to_micros
from gv_stream.simulator.season import FIRST_SATURDAY, simulate
from ops.calibration.entrants import BOARDS, EDGES, OF_SKILL
from ops.calibration.figures import above, mean_of, print_table
from ops.calibration.scoring import folded, row_of, season_of

_WEEKS = range(4, 33, 4)  # a simulated season ends in week 32


def weeks(seasons: int = 50, leagues: int = 5) -> None:
    """How often an entrant with an edge is `above`, and its mean skill, as the season goes on."""
    entered = {(board, edge): OF_SKILL[board][edge] for board in BOARDS for edge in EDGES}
    opening = Week.holding(to_micros(FIRST_SATURDAY)).as_of - WEEK
    rows = defaultdict(list)
    for seed in range(seasons):
        played = simulate(seed, leagues=leagues, entrants=list(entered.values()), actions=False)
        fold = folded(played.records, opening)
        for week in _WEEKS:
            fold.advance(opening + week * WEEK)
            season = season_of(fold)
            for (board, edge), entrant in entered.items():
                rows[board, edge, week].append(row_of(season, board, entrant.name, seed))

    def line(board: str, edge: float) -> list[str]:
        final = mean_of(row.skill for row in rows[board, edge, _WEEKS[-1]])
        return [board, str(edge), final, *(_cell(rows[board, edge, week]) for week in _WEEKS)]

    print_table(
        ["Board", "Edge", "Final skill", *(f"Week {week}" for week in _WEEKS)], (line(*k) for k in entered)
    )


def _cell(rows: list) -> str:
    if all(row.verdict == "too_early" for row in rows):
        return "too early"
    return f"{above(rows):.0%} ({fmean(row.skill for row in rows if row.skill is not None):+.3f})"
