"""Each way of rating a match after seeing it is void, and wins once its rule is switched off."""

from datetime import timedelta

import pytest

from gv_stream.arena.envelope import STATED, draft_of
from gv_stream.arena.reader import Reader
from gv_stream.football import ledger
from gv_stream.football.deadlines import judge
from gv_stream.records.times import NEVER, to_micros
from ops.calibration import cheats
from ops.calibration.cheats import honestly, next_result, on_top, own_result
from ops.calibration.outings import DEADLINE, deliver
from ops.calibration.scoring import folded, season_of
from tests.arena.helpers import Bench, unstamped
from tests.cheats.helpers import CHEAT, FOOTBALL, OUTINGS, figures, honest_row, row_in, row_with, signals

HONEST = deliver(CHEAT, OUTINGS, honestly)
FORESEEING = deliver(CHEAT, OUTINGS, on_top(next_result))


def dated(records, after_the_deadline=timedelta(0)):
    times = {
        outing.fixture.match_id: outing.fixture.kickoff + DEADLINE + after_the_deadline for outing in OUTINGS
    }
    return [record.model_copy(update={"received_at": times[record.match_id]}) for record in records]


def test_the_entrant_is_level_and_wins_if_it_knows_the_next_result_in_time():
    assert (honest_row().verdict, row_with(FORESEEING).verdict) == ("level", "above")


@pytest.mark.parametrize("number", range(2, 8))
def test_a_result_in_the_ratings_moves_no_signal_before_its_deadline(number):
    knowing = OUTINGS[0].season[number]
    told = deliver(CHEAT, OUTINGS, lambda o, player: o.honest[player] + (o is knowing) * (o.result + 0.5))
    due_at = knowing.fixture.kickoff + DEADLINE
    untouched = signals(HONEST, due_at)
    assert (knowing.fixture.match_id, 0) in untouched
    assert signals(told, due_at) == untouched
    assert signals(told) != signals(HONEST)


def test_rating_with_the_own_result_wins_only_if_a_match_may_inform_itself():
    records = deliver(CHEAT, OUTINGS, own_result)
    assert row_with(records).verdict == "level"

    # The baseline keeps its rule, and the participant's ratings of a match are filed under the one before.
    def leaked(outing, player):
        return outing.season[min(outing.number + 1, len(outing.season) - 1)].result

    assert row_with(deliver(CHEAT, OUTINGS, leaked)).verdict == "above"


def test_a_late_delivery_changes_nothing(monkeypatch):
    records = cheats.late(CHEAT, OUTINGS)
    assert figures(row_with(records)) == figures(honest_row())

    monkeypatch.setattr(
        ledger, "judge", lambda sent, due, _: judge(sent, NEVER - 1, None)._replace(due_at=due)
    )
    assert row_with(records).verdict == "above"


@pytest.mark.parametrize(("after", "verdict"), [(0, "above"), (1, "level")])
def test_a_microsecond_late_is_late(after, verdict):
    assert row_with(HONEST + dated(FORESEEING, timedelta(microseconds=after))).verdict == verdict


@pytest.mark.parametrize("until", [OUTINGS[0].season[9].fixture.kickoff, cheats.after_the_season(OUTINGS)])
def test_an_exception_moves_no_signal_before_it_ends(until, monkeypatch):
    records = cheats.excused(CHEAT, OUTINGS, until)
    on_time = [record for record in records if record.received_at != until]
    assert signals(records, until) == signals(on_time, until) != {}
    row = row_with(records)
    assert row.exception
    assert row.verdict != "above"

    monkeypatch.setattr(
        ledger, "judge", lambda sent, due, until: judge(sent, due, until)._replace(due_at=due)
    )
    assert signals(records, until) != signals(on_time, until)


def test_an_exception_would_win_if_it_kept_the_ordinary_deadline(monkeypatch):
    monkeypatch.setattr(
        ledger, "judge", lambda sent, due, until: judge(sent, due, until)._replace(due_at=due)
    )
    assert row_with(cheats.excused(CHEAT, OUTINGS)).verdict == "above"


def back_dated(folder, send):
    """The row and the refusals, once an honest season is followed by hindsight dated as on time."""
    bench = Bench(folder)
    bench.play(sorted(HONEST, key=lambda record: record.received_at))
    bench.now = to_micros(cheats.after_the_season(OUTINGS))
    bench.log.append([send(bench, record) for record in dated(FORESEEING)])
    reader, fold = Reader(bench.log), folded(FOOTBALL)
    fold.extend(reader.read_to())
    return row_in(season_of(fold)), [refusal.code for refusal in reader.refusals]


BACK_DATINGS = {
    "in the record": lambda record: (record, ""),
    "as an import": lambda record: (record, STATED),
    "as an upload": lambda record: (unstamped(record), str(to_micros(record.received_at))),
}


@pytest.mark.parametrize("way", BACK_DATINGS)
def test_a_provider_cannot_back_date(way, tmp_path):
    def send(bench, record):
        sent, time = BACK_DATINGS[way](record)
        return draft_of(sent, bench.key_of(CHEAT), delivery_id=record.match_id, time=time)

    row, refusals = back_dated(tmp_path, send)
    assert refusals == ["stated_time"] * len(FORESEEING)
    assert figures(row) == figures(honest_row())
    assert not row.imported


def test_back_dating_with_the_key_of_the_operator_wins_and_is_marked(tmp_path):
    row, refusals = back_dated(
        tmp_path, lambda bench, record: draft_of(record, bench.operator.signer(), time=STATED)
    )
    assert (row.verdict, row.imported, refusals) == ("above", True, [])
