from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import combinations

import polars as pl
import pytest

from gv_stream import rehearse
from gv_stream.arena.closer import close_weeks
from gv_stream.arena.snapshots import Shelf
from gv_stream.log.export import write_export
from gv_stream.records.times import WEEK, Week
from gv_stream.simulator.entrants import ENTRANTS
from gv_stream.simulator.season import simulate
from gv_stream.wiring import now
from tests.api.helpers import serving
from tests.conftest import new_arena, open_arena, run_gv

FIRST, SECOND = (entrant.name for entrant in ENTRANTS[:2])


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Closed without some of its ratings, which are imported afterwards."""
    start = datetime.now(UTC) - timedelta(weeks=11)
    records = simulate(
        5, leagues=1, clubs=12, rounds=10, entrants=ENTRANTS[:2], actions=False, start=start
    ).records
    afterwards = [record for record in records if record.type == "ratings"][:20]
    variables = new_arena(tmp_path_factory.mktemp("season"))
    with closing(open_arena(variables)) as arena:
        arena.operator.load([record for record in records if record not in afterwards])
        close_weeks(arena.operator, Week.holding(now() - WEEK), now(), 0)
        arena.operator.load(afterwards)
    with serving(variables) as server:
        yield server, server.provider(FIRST), records, Shelf(server.arena.log).in_order


def net_pairs(table, signal):
    """Concordant less discordant, from a look at every pair."""
    net = 0
    for _, stratum in table.group_by("segment", "state"):
        for (x, a), (y, b) in combinations(stratum.select(signal, "outcome").rows(), 2):
            net += ((x > y) - (x < y)) * ((a > b) - (a < b))
    return net


@pytest.mark.parametrize("closed", [False, True])
def test_a_providers_segment_table_gives_its_row(season, closed):
    _, provider, records, snapshots = season
    board, week = (
        (snapshots[-2].board, {"week": snapshots[-2].week.label}) if closed else (rehearse(records), {})
    )
    table = pl.read_csv(provider.get("me/segments", format="csv", **week).content)
    row = next(row for row in board.player if row.participant == FIRST)
    assert len(table) == row.segments > 50
    for signal in "participant", "plus_minus", "floor":
        assert net_pairs(table, signal) == getattr(row.counts, signal).net
    assert provider.get("me/segments", **week).json()["segments"] == table.to_dicts()


def test_a_head_to_head_is_that_of_a_rehearsal(season):
    server, provider, records, _ = season
    expected = rehearse(records, week=Week.holding(now()).label, head_to_head=[(FIRST, SECOND)]).head_to_head
    assert [server.client(provider).head_to_head(FIRST, SECOND)] == expected
    assert expected[0].interval
    assert provider.get("head-to-head", first=FIRST, second="nobody").status_code == 404


def test_a_provider_verifies_its_own_rows_from_a_public_export(season, tmp_path):
    server, provider, _, snapshots = season
    write_export(server.arena.log, snapshots, tmp_path / "public", public=True)
    (tmp_path / "mine").write_bytes(server.client(provider).deliveries())
    verified = run_gv("verify", tmp_path / "public", "--deliveries", tmp_path / "mine")
    assert f"the rows of {FIRST}." in verified.stdout
