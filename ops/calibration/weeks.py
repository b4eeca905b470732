"""How long an edge takes to show."""

from collections import defaultdict
from statistics import fmean

from gv_stream.records.times import WEEK, Week, to_micros
from gv_stream.simulator.season import FIRST_SATURDAY, simulate
from ops.calibration.entrants import BOARDS, EDGES, OF_SKILL
from ops.calibration.figures import above, print_table
from ops.calibration.scoring import folded, row_of, season_of

WEEKS = range(4, 33, 4)  # a simulated season ends in week 32


def end_of_week(number: int) -> int:
    return Week.holding(to_micros(FIRST_SATURDAY)).as_of + (number - 1) * WEEK


def weeks(seasons: int = 500, leagues: int = 5) -> None:
    """How often an entrant with an edge is `above`, and its mean skill, as the season goes on."""
    entered = {(board, edge): OF_SKILL[board][edge] for board in BOARDS for edge in EDGES}
    rows = defaultdict(lambda: defaultdict(list))
    for seed in range(seasons):
        played = simulate(seed, leagues=leagues, entrants=list(entered.values()), actions=False)
        fold = folded(played.records, end_of_week(0))
        for week in WEEKS:
            fold.advance(end_of_week(week))
            season = season_of(fold)
            for (board, edge), entrant in entered.items():
                rows[board, edge][week].append(row_of(season, board, entrant.name, seed))
    print_weeks(rows)


def print_weeks(rows: dict[tuple[str, float], dict[int, list]]) -> None:
    """From the seasons' rows, by board and edge and then by week."""
    head = ["Week", *(f"{board.title()}, {edge}" for board, edge in rows)]
    print_table(head, ([str(week), *(_cell(its[week]) for its in rows.values())] for week in WEEKS))


def _cell(rows: list) -> str:
    if not any(row.interval for row in rows):
        return "too early"
    return f"{above(rows):.0%} ({fmean(row.skill for row in rows if row.skill is not None):+.3f})"
