from datetime import UTC, datetime, timedelta

import pytest

from gv_stream.football.clock import Axis
from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Entry
from gv_stream.records.times import HOUR, NEVER, Week, to_micros
from tests.trouble import as_record

KICKOFF = datetime(2021, 8, 14, 15, tzinfo=UTC)
START = to_micros(KICKOFF)
FIXTURE = {
    "type": "fixture", "match_id": "m", "season": "s", "competition": "c", "kickoff": KICKOFF.isoformat(),
    "home": {"id": "h", "name": "Home"}, "away": {"id": "a", "name": "Away"},
}  # fmt: skip


def event(kind, period, clock, name=None, **fields):
    minute, second = map(int, clock.split(":"))
    team = {} if kind == "period_end" else {"team_id": "h"}
    return (
        {"id": name or f"{kind}{clock}", "kind": kind, "period": period, "minute": minute, "second": second}
        | team
        | fields
    )


def lineup(team):
    players = [{"id": f"{team}{n}", "name": "", "starting": n <= 11, "role": None} for n in range(1, 15)]
    return {"id": team, "kind": "lineup", "team_id": team, "players": players}


def sub(period, clock, off="h1", on="h12"):
    return event("substitution", period, clock, player_id=off, replacement_id=on)


def red(period, clock, player="h1"):
    return event("sending_off", period, clock, player_id=player)


def events(*some):
    return {"type": "events", "match_id": "m", "events": list(some)}


WHOLE = events(
    lineup("h"), lineup("a"), event("period_end", 1, "48:00", "half"), event("period_end", 2, "94:00", "full")
)


def ledger_of(*records):
    """Each record is received an hour after the one before, unless it comes with its hour."""
    ledger = Ledger()
    for index, record in enumerate(records):
        hour, record = record if isinstance(record, tuple) else (index, record)
        ledger.add(Entry(as_record(record), START + hour * HOUR))
    ledger.settle()
    return ledger


def played(*some):
    return ledger_of(FIXTURE, WHOLE, events(*some)).finished["m"]


@pytest.mark.parametrize(
    ("period", "clock", "moment"),
    [(1, 47 * 60, 2820), (2, 46 * 60, 2940), (1, 50 * 60, 2880), (2, 44 * 60, 2880), (2, 99 * 60, 5820)],
)
def test_the_axis_joins_the_halves_and_clamps_to_each(period, clock, moment):
    assert Axis(48 * 60, 94 * 60).at(period, clock) == moment


@pytest.mark.parametrize(
    ("changes", "resolves"),
    [
        pytest.param(
            [sub(2, "57:29"), red(2, "80:00")], [1, 1, 1], id="a red card on the bench removes nobody"
        ),
        pytest.param(
            [sub(2, "57:30")], [1, 0, 1], id="exactly half a segment is not enough for either player"
        ),
        pytest.param([red(1, "10:00")], [1, 1, 1], id="a side of ten resolves after a red card"),
        pytest.param(
            [event("withdrawal", 2, "60:00", player_id="h1")], [1, 1, 0], id="but not after a withdrawal"
        ),
        pytest.param([sub(2, "45:00", off="h13")], [1, 0, 0], id="a twelfth man is not repaired"),
        pytest.param(
            [sub(2, "45:00"), sub(2, "71:00", "h2", "h1")], [1, 1, 0], id="nobody has a second spell"
        ),
        pytest.param(
            [red(2, "50:00", "h12"), sub(2, "50:00")], [1, 1, 1], id="a substitution comes before a card"
        ),
        pytest.param([sub(3, "95:00", off="h13")], [1, 1, 1], id="extra time is ignored"),
        pytest.param([event("period_end", 2, "70:00", "full")], [0, 0, 0], id="an early end is unsound"),
        pytest.param(
            [event("period_end", 2, "94:00", "full", score=[1, 0])], [0, 0, 0], id="so is a wrong score"
        ),
        pytest.param([event("goal", 1, "5:00", team_id="x")], [0, 0, 0], id="and a stranger's goal"),
    ],
)
def test_which_segments_resolve(changes, resolves):
    assert [not segment.unresolved for segment in played(*changes).segments] == resolves


def test_a_goal_belongs_to_the_segment_of_its_stated_clock_and_the_state_is_clipped():
    goals = [event("goal", 1, f"{minute}:00") for minute in (1, 2, 55)]
    match = played(
        *goals, event("goal", 2, "69:59", team_id="a"), event("goal", 2, "70:00"), event("goal", 4, "110:00")
    )
    assert [(segment.state, segment.outcome) for segment in match.segments] == [(0, 3), (2, -1), (2, 1)]


@pytest.mark.parametrize("record", [events({"id": "half", "kind": "void"}), FIXTURE | {"annulled": True}])
def test_a_match_is_finished_only_while_it_has_both_whistles_and_is_not_annulled(record):
    assert not ledger_of(FIXTURE, WHOLE, record).finished


def test_on_a_tie_the_later_record_wins_but_an_exact_repeat_does_not():
    first, second = (events(event("period_end", 1, clock, "half")) for clock in ("46:00", "47:00"))
    ledger = ledger_of(FIXTURE, WHOLE, (5, first), (5, second), (5, first), (4, first))
    assert ledger.finished["m"].axis.half_time == 47 * 60


def test_a_repeat_may_be_the_very_same_object_and_an_id_may_come_twice_in_a_record():
    halves = [event("period_end", 1, clock, "half") for clock in ("45:00", "46:00", "47:00")]
    first, second = as_record(events(halves[0])), as_record(events(*halves[1:]))
    ledger = ledger_of(FIXTURE, WHOLE)
    for record in first, second, first:
        ledger.add(Entry(record, START + 5 * HOUR))
    ledger.settle()
    assert ledger.finished["m"].axis.half_time == 47 * 60


def deadline(hours):
    return {"type": "deadline", "match_ids": ["m"], "due_at": (KICKOFF + timedelta(hours=hours)).isoformat()}


def delivery(hour):
    return hour, {"type": "ratings", "participant": "p", "match_id": "m", "ratings": {"h1": hour}}


def exception(hours):
    until = (KICKOFF + timedelta(hours=hours)).isoformat()
    return {"type": "exception", "participant": "p", "match_ids": ["m"], "until": until, "reason": "outage"}


@pytest.mark.parametrize(
    ("records", "counted", "known_from"),
    [
        pytest.param([deadline(96), delivery(96), delivery(5), delivery(97)], 96, 96, id="the last on time"),
        pytest.param([deadline(96), delivery(97)], None, 96, id="none that is late"),
        pytest.param([deadline(96), exception(200), delivery(97), delivery(201)], 97, 200, id="by exception"),
        pytest.param([deadline(96), exception(200), delivery(5), delivery(97)], 5, 96, id="no second try"),
        pytest.param([deadline(3), delivery(3)], 3, 3, id="three hours is a deadline"),
        pytest.param([deadline(2), exception(200), delivery(1)], None, None, id="less is none"),
        pytest.param([exception(200), delivery(1)], None, None, id="none without a deadline"),
    ],
)
def test_which_delivery_counts(records, counted, known_from):
    standing = ledger_of(FIXTURE, *records).standing("ratings", "p", "m")
    assert (standing.counted and standing.counted.record.ratings["h1"]) == counted
    assert standing.due_at == (NEVER if known_from is None else START + known_from * HOUR)


def test_a_week_closes_on_the_following_monday_and_is_seeded_by_its_label():
    week = Week.parse("2020-W53")
    assert week.as_of == to_micros(datetime(2021, 1, 4, tzinfo=UTC))
    assert (Week.holding(week.as_of - 1).label, Week.holding(week.as_of).label) == ("2020-W53", "2021-W01")
    assert Week.parse("2018-W21").seed == 0x273AD7B5
