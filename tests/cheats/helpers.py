"""A small season, an entrant whose true skill is 0, and what it scores when it cheats."""

from functools import cache

from gv_stream.simulator.season import simulate
from ops.calibration.entrants import ZERO
from ops.calibration.outings import outings_of
from ops.calibration.scoring import folded, row_of, season_of

CHEAT = "cheat"
PLAYED = simulate(1, leagues=1, clubs=16, rounds=12, entrants=[ZERO], actions=False)
FOOTBALL = [record for record in PLAYED.records if record.type != "ratings"]
OUTINGS = outings_of(PLAYED, ZERO.name)


def season_with(records):
    return season_of(folded([*FOOTBALL, *records]))


def row_in(season, participant=CHEAT):
    return row_of(season, "player", participant, 1)


def row_with(records):
    return row_in(season_with(records))


def figures(row):
    return row.counts, row.interval, row.verdict


@cache
def honest_row():
    return row_in(season_of(folded(PLAYED.records)), ZERO.name)


def scored(records):
    """The fixture, number, stratum, outcome and signal of each segment scored for the cheat."""
    season = season_with(records)
    table = season.raters[CHEAT].player.table()
    fixtures = [season.played.by_slot[slot].fixture for slot in season.played.in_order()[table.fixture]]
    columns = table.segment, table.stratum, table.outcome, table.signals[:, 0]
    return list(zip(fixtures, *(column.tolist() for column in columns), strict=True))


def signals(records, before=None):
    """By match and segment, for the matches that kick off before a time."""
    return {
        (fixture.match_id, segment): signal
        for fixture, segment, *_, signal in scored(records)
        if before is None or fixture.kickoff < before
    }
