from tests.feeds.made_up import node, sportec
from tests.feeds.made_up import sportec_event as event


def goal(minutes, player):
    return event(minutes, node("ShotAtGoal", node("SuccessfulShot"), Team=player // 100, Player=player))


def test_an_event_out_of_order_goes_to_the_period_of_its_time(tmp_path):
    got = sportec(tmp_path, event(30, node("Caution", CardColor="yellowRed", Team=1, Player=104)))
    assert got.told("sending_off") == [(1, 30, 0, "1", "104")]


def test_events_before_kick_off_and_restarts_after_goals_open_no_period(tmp_path):
    events = event(-5, node("VideoAssistantAction")), goal(10, 109), event(11, node("KickOff", TeamLeft=1))
    got = sportec(tmp_path, *events, result="1:0")
    assert got.told("period_end") == [(1, 47, 0), (2, 93, 0)]
    assert got.told("goal") == [(1, 10, 0, "1")]


def test_a_change_in_the_break_starts_the_second_half_and_gives_the_newcomer_his_role(tmp_path):
    got = sportec(
        tmp_path, event(60, node("Substitution", Team=1, PlayerOut=102, PlayerIn=112, PlayingPosition="IVL"))
    )
    assert got.told("substitution") == [(2, 45, 0, "1", "102", "112")]
    assert got.sheet(1)["112"]["role"] == "DF"


def test_an_own_goal_counts_against_its_player_whichever_side_it_is_filed_under(tmp_path):
    own_goals = (event(10 * team, node("OwnGoal", Team=team, Player=103)) for team in (1, 2))
    assert sportec(tmp_path, *own_goals, result="0:2").told("goal") == [(1, 10, 0, "2"), (1, 20, 0, "2")]


def test_extra_time_is_kept_apart_and_a_shoot_out_is_dropped(tmp_path):
    extra_time = (
        event(115, node("KickOff", GameSection="firstHalfExtra")),
        goal(120, 109),
        event(131, node("FinalWhistle", GameSection="firstHalfExtra")),
    )
    got = sportec(tmp_path, *extra_time, goal(160, 209), result="5:4", FinalResult="0:0")
    assert got.told("goal") == [(3, 95, 0, "1")]
    assert (got.match.score, got.match.unsound) == ((0, 0), None)


def test_a_goal_that_the_events_lack_makes_the_match_unsound(tmp_path):
    assert "the stated score is 1-0" in sportec(tmp_path, result="1:0", FinalResult="0:0").said


def test_a_whistle_that_breaks_the_match_off_ends_no_period(tmp_path):
    assert sportec(tmp_path, BreakingOff="true").match is None


def test_a_card_for_an_official_removes_nobody(tmp_path):
    got = sportec(
        tmp_path, event(30, node("CautionTeamofficial", CardColor="red", Team=1, PersonSentOff=199))
    )
    assert (got.told("sending_off"), got.report.resolved) == ([], 3)


def test_zones_turn_round_at_half_time_and_for_the_other_side(tmp_path):
    duel = node("TacklingGame", Winner=102, WinnerTeam=1, Loser=202, LoserTeam=2)
    got = sportec(tmp_path, event(10, duel, at=(100, 2)), event(70, duel, at=(100, 2)))
    assert (got.actions_of(102), got.actions_of(202)) == (["h1/duel", "a6/duel"], ["a6/duel", "h1/duel"])
