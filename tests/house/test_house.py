import shlex
from datetime import UTC, datetime, timedelta

import pytest

from gv_stream import Board
from gv_stream.feeds.record_files import entry_of, write_records
from gv_stream.football.ledger import Ledger
from gv_stream.house.entering import enter, past_tables
from gv_stream.records.times import to_micros
from gv_stream.simulator.season import simulate
from tests.api.helpers import serving
from tests.conftest import new_arena, run_gv


def football(**more):
    return simulate(2, leagues=1, entrants=(), element_entrants=(), **more).records


def tables_of(records):
    ledger = Ledger()
    for record in records:
        ledger.add(entry_of(record, ""))
    return {(model.name, model.type): table for model, table in past_tables(ledger)}


def test_nothing_after_a_matchs_deadline_changes_its_values():
    records = football(clubs=6, rounds=8)
    deadline = [record for record in records if record.type == "deadline"][13]
    known_then = [record for record in records if to_micros(record.received_at) <= to_micros(deadline.due_at)]
    with_hindsight, without = tables_of(records), tables_of(known_then)
    assert len(with_hindsight) == 4 and len(known_then) < len(records)
    for name, table in with_hindsight.items():
        values = table.filter(match_id=deadline.match_ids[0])
        assert len(values) and values.equals(without[name].filter(match_id=deadline.match_ids[0]))


def test_the_written_tables_are_scored_and_the_situation_model_beats_the_control(tmp_path):
    write_records(tmp_path / "season.jsonl", football(clubs=10))
    command = run_gv("house", "write", "season.jsonl", "--out", "house tables", cwd=tmp_path).stdout
    scored = run_gv(*shlex.split(command)[1:], "--replicates", 20, "--json", cwd=tmp_path)
    board = Board.model_validate_json(scored.stdout)
    assert {row.participant: row.coverage.share for row in board.player} == {
        "house-actions": 1,
        "house-random": 1,
    }
    situations, control = sorted(board.element, key=lambda row: row.participant, reverse=True)
    assert situations.somers_d > control.somers_d + 0.1


@pytest.fixture(scope="module")
def under_way(tmp_path_factory):
    """Two rounds have been played, and only the second can still be delivered."""
    records = football(clubs=4, rounds=2, start=datetime.now(UTC) - timedelta(days=9))
    with serving(new_arena(tmp_path_factory.mktemp("house"))) as server:
        server.arena.operator.load(records)
        yield server, tables_of(records)


@pytest.mark.parametrize("name", ["actions", "situations", "random"])
def test_an_entrant_delivers_what_it_owes_once_and_as_in_a_rehearsal(under_way, name):
    server, tables = under_way
    provider = server.provider()
    client = server.client(provider)
    assert "2 on time" in server.gv(provider, "house", "enter", name).stdout
    assert list(enter(client, name)) == []
    for table in (table for (model, _), table in tables.items() if model == name):
        assert client.submit(table).repeats == 2
