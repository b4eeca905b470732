import zipfile
from datetime import UTC, datetime

from gv_stream.records.times import HOUR, to_micros
from tests.feeds.made_up import imported, write_wyscout, wyscout, wyscout_ends, wyscout_match
from tests.feeds.made_up import wyscout_event as event

SHOT, SAVE, TOUCH, FOUL = (10, 100), (9, 90), (7, 72), (2, 20)
GOAL, OWN_GOAL, RED, SECOND_YELLOW = 101, 102, 1701, 1703


def test_a_fixture_takes_its_sides_from_the_match_record_and_its_names_unescaped(tmp_path):
    got = wyscout(tmp_path)
    fixture = got.facts.fixture.value
    assert (fixture.home.name, fixture.away.name) == ("Équipe 1", "Équipe 2")
    assert (fixture.season, fixture.competition) == ("2019/20", "Test League")
    assert fixture.kickoff == datetime(2020, 2, 1, 15, tzinfo=UTC)
    assert got.facts.due_at == to_micros(fixture.kickoff) + 96 * HOUR
    assert got.sheet(1)["112"] == {"id": "112", "name": "P112", "starting": False, "role": "MF"}


def test_a_tournament_is_a_season_of_its_own(tmp_path):
    assert wyscout(tmp_path, team_type="national").facts.fixture.value.season == "2020"


def test_a_period_ends_at_its_last_event(tmp_path):
    assert wyscout(tmp_path).told("period_end") == [(1, 48, 0), (2, 94, 0)]


def test_a_match_that_was_broken_off_stays_unfinished(tmp_path):
    assert "period 2 has no end" in wyscout(tmp_path, status="Suspended").said


def test_a_goal_in_first_half_stoppage_comes_before_an_earlier_clock_of_the_second(tmp_path):
    goals = event("2H", 70, 209, SHOT, [GOAL]), event("1H", 2830, 109, SHOT, [GOAL])
    got = wyscout(tmp_path, *goals, score=(1, 1))
    assert got.told("goal") == [(1, 47, 10, "1"), (2, 46, 10, "2")]
    assert [segment.outcome for segment in got.match.segments] == [1, -1, 0]


def test_sheet_minutes_are_the_scoreboard_whatever_stoppage_came_before(tmp_path):
    got = wyscout(tmp_path, swaps=[(45, 102, 112), (46, 103, 113), (71, 104, 114), (93, 105, 115)])
    assert [swap[:2] for swap in got.told("substitution")] == [(1, 44), (2, 45), (2, 70), (2, 92)]


def test_a_substitute_who_plays_in_first_half_stoppage_came_on_in_it(tmp_path):
    got = wyscout(tmp_path, event("1H", 2850, 112), swaps=[(47, 102, 112)])
    assert got.told("substitution") == [(1, 46, 0, "1", "102", "112")]


def test_the_beaten_keepers_goal_tag_is_no_second_goal(tmp_path):
    got = wyscout(
        tmp_path, event("1H", 60, 109, SHOT, [GOAL]), event("1H", 62, 201, SAVE, [GOAL]), score=(1, 0)
    )
    assert got.told("goal") == [(1, 1, 0, "1")]


def test_a_goal_with_no_shot_is_dated_by_the_keeper_and_reported(tmp_path):
    got = wyscout(tmp_path, event("2H", 62, 201, SAVE, [GOAL]), score=(1, 0))
    assert got.told("goal") == [(2, 46, 2, "1")]
    assert "has no shot" in got.said


def test_a_keepers_tag_makes_no_goal_that_the_score_denies(tmp_path):
    assert wyscout(tmp_path, event("2H", 62, 201, SAVE, [GOAL])).told("goal") == []


def test_an_own_goal_is_a_tag_on_any_action(tmp_path):
    got = wyscout(tmp_path, event("1H", 60, 103, TOUCH, [OWN_GOAL]), score=(0, 1))
    assert got.told("goal") == [(1, 1, 0, "2")]


def test_a_false_goal_tag_makes_the_match_unsound(tmp_path):
    got = wyscout(tmp_path, event("1H", 60, 109, SHOT, [GOAL]))
    assert "the stated score is 0-0 but its goals make 1-0" in got.said
    assert got.report.resolved == 0


def test_extra_time_and_a_shoot_out_leave_regular_time_alone(tmp_path):
    goals = [
        event(period, 60, player, SHOT, [GOAL]) for period, player in (("1H", 109), ("2H", 209), ("E2", 109))
    ]
    kick = event("P", 10, 209, (3, 35), [GOAL])
    for score in ((1, 1), (2, 1)):  # without extra time, and with it
        swaps = [(92, 102, 112), (96, 103, 113), (110, 104, 114)]
        got = wyscout(
            tmp_path,
            *goals,
            kick,
            event("2H", 2900, 112),
            event("E1", 900, 111),
            score=score,
            final=(2, 1),
            swaps=swaps,
        )
        assert (got.match.score, got.report.resolved) == ((1, 1), 3)
        assert [goal[0] for goal in got.told("goal")] == [1, 2, 4]
        assert [swap[:2] for swap in got.told("substitution")] == [(2, 91), (3, 95), (4, 109)]


def test_a_goal_in_extra_time_does_not_hide_one_missing_from_regular_time(tmp_path):
    got = wyscout(tmp_path, event("E1", 60, 109, SHOT, [GOAL]), score=(1, 0), final=(2, 0))
    assert "the stated score is 1-0 but its goals make 0-0" in got.said


def test_a_red_card_is_timed_by_its_event_or_else_by_the_sheet(tmp_path):
    got = wyscout(tmp_path, event("1H", 2790, 104, FOUL, [SECOND_YELLOW]), reds={104: 45, 204: 80})
    assert got.told("sending_off") == [(1, 46, 30, "1", "104"), (2, 79, 0, "2", "204")]
    assert got.report.resolved == 3


def test_a_red_tag_that_the_sheet_and_the_play_both_deny_is_only_reported(tmp_path):
    got = wyscout(tmp_path, event("1H", 60, 104, FOUL, [RED]), event("2H", 60, 104))
    assert got.told("sending_off") == []
    assert "player 104 plays on after a red card" in got.said


def test_a_substitute_with_no_id_is_not_invented(tmp_path):
    got = wyscout(tmp_path, swaps=[(60, 102, 0)])
    assert got.told("withdrawal") == [(2, 59, 0, "1", "102")]
    assert "does not say by whom" in got.said


def test_actions_are_placed_from_the_right_touchline_and_goal_kicks_in_goal(tmp_path):
    got = wyscout(
        tmp_path,
        event("1H", 1, 102, (8, 80), at=(90, 95)),
        event("1H", 2, 102, (3, 34), at=(100, 100)),
        event("1H", 3, 102, TOUCH, [1401], at=(20, 5)),
        event("1H", 4, 102, (6, "")),
    )
    assert got.actions_of(102) == ["h1/cross", "a4/set_piece", "b6/interception"]


def test_zipped_and_unpacked_files_give_the_same_records_also_side_by_side(tmp_path):
    wyscout(tmp_path, event("1H", 60, 109, SHOT, [GOAL]), score=(1, 0))
    loose = list(tmp_path.glob("*_Test_League.json"))
    with zipfile.ZipFile(tmp_path / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in loose:
            archive.write(file, file.name)
    beside = imported("wyscout", tmp_path).report
    for file in loose:
        file.unlink()
    for report in (beside, imported("wyscout", tmp_path).report):
        assert (report.matches, report.records_written, report.not_read) == (1, 0, [])


def test_one_bad_match_never_stops_a_league(tmp_path):
    events = [*wyscout_ends(7), *wyscout_ends(8), event("1H", "soon", 102, match=8)]
    matches = [wyscout_match(7), wyscout_match(8), wyscout_match(9, dateutc="never"), wyscout_match(10)]
    write_wyscout(tmp_path, events, matches)
    got = imported("wyscout", tmp_path)
    assert (got.report.matches, got.report.without_events, len(got.report.not_read)) == (1, 1, 2)
    assert "match 8" in got.said and "eventSec" in got.said and "entry 3" in got.said
