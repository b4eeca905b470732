"""Opta's F24 and Stats Perform's MA3 share their codes, so most rules are held for both."""

from datetime import UTC, datetime
from xml.etree.ElementTree import tostring

import pytest

from tests.feeds import made_up
from tests.feeds.made_up import OPTA_ENDS, imported, node
from tests.feeds.made_up import opta_event as event

PASS, GOAL, CARD, OFF, ON, RETIRES, RETURNS, DELETED = 1, 16, 17, 18, 19, 20, 21, 43
SHIELD, SWEEP = 56, 59
OWN, SECOND_YELLOW, RED, RELATED, RESCINDED = 28, 32, 33, 55, 171


@pytest.fixture(params=["opta", "statsperform"])
def feed(request, tmp_path):
    def read(*events, ends=OPTA_ENDS, **match):
        getattr(made_up, f"write_{request.param}")(tmp_path, [*events, *ends], **match)
        return imported(request.param, tmp_path)

    return read


def test_a_summer_kick_off_in_london_time_is_an_hour_earlier_in_utc(feed):
    fixture = feed().facts.fixture.value
    assert fixture.kickoff == datetime(2020, 8, 1, 14, tzinfo=UTC)
    assert (fixture.season, fixture.competition, fixture.home.id) == ("2020/21", "Test League", "1")


def test_starters_need_no_formation_place_and_substitutes_have_roles(feed):
    sheet = feed().sheet(1).values()
    assert [(p["starting"], p["role"]) for p in sheet] == [(True, "DF")] * 11 + [(False, "FW")] * 7


def test_the_clock_is_the_feeds_minute_and_second_not_its_time_stamp_or_strike_time(feed):
    got = feed(event(GOAL, 2, 70, 0, 109, {375: "69:59.500"}), score=(1, 0))
    assert got.told("goal") == [(2, 70, 0, "1")]


def test_two_sides_that_end_a_half_a_second_apart_give_one_end(feed):
    assert feed().told("period_end") == [(1, 48, 1), (2, 94, 0)]


def test_a_match_with_no_final_whistle_is_unfinished(feed):
    got = feed(ends=OPTA_ENDS[:2])
    assert got.match is None
    assert "period 2 has no end" in got.said


def test_an_abandoned_match_is_annulled_even_with_both_whistles(feed):
    assert "it is annulled" in feed(abandoned=True).said


def test_an_own_goal_is_credited_to_the_other_side(feed):
    assert feed(event(GOAL, 1, 5, 0, 103, {OWN: None}), score=(0, 1)).told("goal") == [(1, 5, 0, "2")]


def test_deleted_events_and_shoot_out_kicks_are_no_goals(feed):
    got = feed(event(DELETED, 1, 5, 0, 109, {144: "16"}), event(GOAL, 5, 121, 0, 109))
    assert (got.told("goal"), got.report.resolved) == ([], 3)


def test_an_off_is_paired_with_the_on_that_it_names_wherever_that_is(feed):
    got = feed(
        event(ON, 2, 60, 0, 113, {RELATED: "2"}, number=4),
        event(OFF, 2, 60, 0, 102, {RELATED: "3"}, number=1),
        event(ON, 2, 60, 0, 212, {RELATED: "1"}, number=3),
        event(OFF, 2, 60, 0, 103, number=2),
        event(OFF, 2, 60, 0, 202, {RELATED: "3"}, number=1),
        event(ON, 2, 60, 5, 112, number=3),
    )
    assert [swap[4:] for swap in got.told("substitution")] == [("102", "112"), ("103", "113"), ("202", "212")]


def test_a_change_in_the_break_starts_the_second_half(feed):
    got = feed(event(OFF, 10, 0, 0, 102), event(ON, 10, 0, 0, 112))
    assert got.told("substitution") == [(2, 45, 0, "1", "102", "112")]


def test_a_retirement_is_a_withdrawal_only_if_it_is_for_good(feed):
    got = feed(
        *(event(RETIRES, 2, 80, 0, player) for player in (102, 103, 104, 105)),
        event(RETURNS, 2, 81, 0, 102),
        event(PASS, 2, 82, 0, 103),
        event(OFF, 2, 82, 0, 104),
        event(ON, 2, 82, 0, 114),
    )
    assert got.told("withdrawal") == [(2, 80, 0, "1", "105")]


def test_a_card_for_a_coach_or_after_the_match_removes_nobody(feed):
    cards = event(CARD, 1, 9, 0, 100, {RED: None}), event(CARD, 14, 0, 0, 103, {RED: None})
    got = feed(*cards, event(CARD, 2, 60, 0, 102, {SECOND_YELLOW: None}))
    assert got.told("sending_off") == [(2, 60, 0, "1", "102")]


def test_a_rescinded_red_card_removes_only_a_player_who_really_left(feed):
    cards = [event(CARD, 1, 9, 0, player, {RED: None, RESCINDED: None}) for player in (102, 202)]
    got = feed(*cards, event(PASS, 2, 50, 0, 102))
    assert got.told("sending_off") == [(1, 9, 0, "2", "202")]
    assert got.said.count("was rescinded") == 2


def test_qualifiers_tell_crosses_and_restarts_from_passes(feed):
    passes = [event(PASS, 1, 1, 0, 102, dict.fromkeys(keys), at=(99, 1)) for keys in ((), (2,), (2, 6))]
    assert feed(*passes).actions_of(102) == ["h1/pass", "h1/cross", "h1/set_piece"]


def test_an_action_with_no_position_is_not_put_at_the_corner_flag(feed):
    got = feed(
        event(SWEEP, 1, 1, 0, 101, at=(0, 0)),
        event(SWEEP, 1, 2, 0, 101, at=(20, 90)),
        event(SHIELD, 1, 3, 0, 102, at=(0, 0)),
        event(PASS, 1, 4, 0, 102, at=(0, 1)),
    )
    assert (got.actions_of(101), got.actions_of(102)) == (["a4/keeping", "b6/keeping"], ["a1/pass"])


def test_f7s_score_loses_the_goals_of_extra_time(tmp_path):
    made_up.write_opta(tmp_path, [event(GOAL, 3, 95, 0, 109), *OPTA_ENDS], score=(1, 0))
    match = imported("opta", tmp_path).match
    assert (match.score, match.unsound) == ((0, 0), None)


def test_of_two_f24_files_the_later_replaces_the_earlier_whole(tmp_path):
    made_up.write_opta(tmp_path, OPTA_ENDS)
    made_up.write_f24(
        tmp_path / "z.xml", [event(GOAL, 1, 5, 0, 109), *OPTA_ENDS], made_at="2020-08-01T17:00:00"
    )
    assert imported("opta", tmp_path).told("goal") == []


def as_xml(tag, fields):
    children = []
    for name, value in fields.items():
        if name == "tournamentCalendar":
            children.append(node(name, text=value["name"]))
        elif isinstance(value, dict):
            children.append(as_xml(name, value))
        elif isinstance(value, list):
            items = [as_xml(name, item) for item in value]
            children += [node(f"{name}s", *items)] if name in ("contestant", "event") else items
    return node(tag, *children, **{k: v for k, v in fields.items() if not isinstance(v, dict | list)})


def test_stats_performs_xml_says_the_same_as_its_json(tmp_path):
    events = [event(GOAL, 1, 5, 0, 103, {OWN: None}), *OPTA_ENDS]
    made_up.write_statsperform(tmp_path, events, score=(0, 1))
    imported("statsperform", tmp_path)
    for name, document in zip(("sheet", "log"), made_up.statsperform_documents(events, (0, 1)), strict=True):
        (tmp_path / f"{name}.json").unlink()
        (tmp_path / f"{name}.xml").write_bytes(tostring(as_xml("match", document | {"xmlns": "urn:feed"})))
    report = imported("statsperform", tmp_path).report
    assert (report.resolved, report.records_written) == (3, 0)
