from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from tests.feeds.made_up import imported, statsbomb, write_statsbomb
from tests.feeds.made_up import statsbomb_event as event


def goal(*when_and_who):
    return event("Shot", *when_and_who, shot={"outcome": {"name": "Goal"}})


def swap(period, minute, off, on):
    return event("Substitution", period, minute, 0, off, substitution={"replacement": {"id": on}})


def red(period, minute, player):
    return event("Bad Behaviour", period, minute, 0, player, bad_behaviour={"card": {"name": "Red Card"}})


def test_the_match_record_says_who_is_at_home_and_ids_tell_namesakes_apart(tmp_path):
    got = statsbomb(tmp_path)
    assert [side.team_id for side in got.match.sides] == ["1", "2"]
    assert [got.sheet(1)[player]["role"] for player in ("101", "102", "111", "112")] == [
        "GK",
        "DF",
        "MF",
        "FW",
    ]
    assert (len(got.sheet(1)), got.report.resolved) == (18, 3)


def test_a_listed_match_with_no_events_is_passed_over_and_counted(tmp_path):
    assert "Listed with no events, and passed over: 1" in statsbomb(tmp_path).said


def test_a_kick_off_is_read_in_the_zone_that_the_operator_names(tmp_path):
    write_statsbomb(tmp_path, [])
    got = imported("statsbomb", tmp_path, zone=ZoneInfo("Europe/Berlin"))
    assert got.facts.fixture.value.kickoff == datetime(2020, 2, 1, 14, tzinfo=UTC)


def test_a_missing_kick_off_time_is_reported(tmp_path):
    assert "no kick-off time" in statsbomb(tmp_path, kick_off=None).said


def test_a_repeated_half_end_is_one_boundary(tmp_path):
    assert statsbomb(tmp_path, event("Half End", 1, 48, 0, 100)).told("period_end") == [
        (1, 48, 0),
        (2, 94, 0),
    ]


def suspension(period, minute):
    return event("Half End", period, minute, 0, 100, half_end={"match_suspended": True})


def test_a_match_that_ends_with_its_suspension_is_unfinished(tmp_path):
    got = statsbomb(tmp_path, suspension(2, 78), ends=[(1, 48, 0), (2, 78, 0)])
    assert got.match is None
    assert "period 2 has no end" in got.said


def test_a_match_that_goes_on_after_a_suspension_is_finished(tmp_path):
    got = statsbomb(tmp_path, suspension(1, 48), suspension(2, 78), ends=[(2, 94, 0)])
    assert (got.told("period_end"), got.report.resolved) == ([(1, 48, 0), (2, 94, 0)], 3)


def test_an_own_goal_is_two_events_and_one_goal(tmp_path):
    twins = event("Own Goal Against", 1, 5, 0, 103), event("Own Goal For", 1, 5, 0, 200)
    assert statsbomb(tmp_path, *twins, score=(0, 1)).told("goal") == [(1, 5, 0, "2")]


def test_the_stated_score_loses_extra_time_and_shoot_out_kicks_are_no_goals(tmp_path):
    got = statsbomb(tmp_path, goal(3, 95, 0, 109), goal(4, 110, 0, 209), goal(5, 121, 0, 109), score=(1, 1))
    assert got.told("goal") == [(3, 95, 0, "1"), (4, 110, 0, "2")]
    assert (got.match.score, got.match.unsound) == ((0, 0), None)


def test_cards_are_read_from_fouls_and_from_bad_behaviour(tmp_path):
    cards = [
        event("Foul Committed", 1, minute, 0, 104, foul_committed={"card": {"name": name}})
        for minute, name in ((10, "Yellow Card"), (20, "Second Yellow"))
    ]
    got = statsbomb(tmp_path, *cards, red(1, 21, 104), red(2, 50, 204))
    assert got.told("sending_off") == [(1, 20, 0, "1", "104"), (2, 50, 0, "2", "204")]


def test_a_red_card_on_the_bench_or_after_the_whistle_changes_no_minutes(tmp_path):
    got = statsbomb(tmp_path, swap(2, 50, 102, 112), red(2, 60, 102), red(2, 60, 199), red(2, 96, 103))
    spells = got.match.sides[0].spells
    assert (spells["102"].end, spells["103"].end, got.report.resolved) == (53 * 60, 97 * 60, 3)


def test_only_a_permanent_absence_is_a_withdrawal(tmp_path):
    treated = event("Player Off", 1, 10, 0, 102), event("Player On", 1, 11, 0, 102)
    gone = event("Player Off", 2, 88, 0, 103, player_off={"permanent": True})
    assert statsbomb(tmp_path, *treated, gone).told("withdrawal") == [(2, 88, 0, "1", "103")]


def test_substitutions_are_not_capped(tmp_path):
    got = statsbomb(tmp_path, *(swap(2, 60, 102 + n, 112 + n) for n in range(7)))
    assert (len(got.match.sides[0].spells), got.report.resolved) == (18, 3)


def test_a_repeated_substitution_counts_once_and_is_reported(tmp_path):
    got = statsbomb(tmp_path, swap(2, 61, 102, 112), swap(2, 60, 102, 112))
    assert got.told("substitution") == [(2, 60, 0, "1", "102", "112")]
    assert "is repeated at 61:00" in got.said


def test_in_and_out_the_wrong_way_round_is_reported_and_not_repaired(tmp_path):
    got = statsbomb(tmp_path, swap(2, 60, 112, 102))
    assert "112" not in got.match.sides[0].spells
    assert "player 112 goes off at 60:00 of period 2 but is not on the pitch" in got.said
    assert "player 102 comes on at 60:00 of period 2 but has been on already" in got.said


def test_an_actor_who_is_not_on_the_pitch_is_reported(tmp_path):
    passes = [event("Pass", 1, 10, 0, player, location=[60, 40]) for player in (102, 115)]
    findings = statsbomb(tmp_path, *passes).report.findings
    assert [finding.reason for finding in findings] == ["player 115 acts once while off the pitch"]


def test_actions_are_placed_from_the_right_touchline(tmp_path):
    got = statsbomb(
        tmp_path,
        event(
            "Pass", 1, 1, 0, 102, location=[120, 80], **{"pass": {"type": {"name": "Corner"}, "cross": True}}
        ),
        event("Carry", 1, 2, 0, 102, location=[10, 1]),
        event("Pressure", 1, 3, 0, 102, location=[10, 1]),
    )
    assert got.actions_of(102) == ["h1/set_piece", "a6/carry"]
