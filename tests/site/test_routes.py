"""The readers' API."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gv_stream.arena.live.board import LiveBoards
from gv_stream.arena.log import SNAPSHOTS, Draft
from gv_stream.arena.present import live_board, present_fold
from gv_stream.arena.snapshots import Shelf
from gv_stream.records.canonical import canonical
from gv_stream.records.times import DAY, WEEK
from gv_stream.web.site import pages, routes
from gv_stream.web.site.paths import SeasonPaths
from gv_stream.web.site.playback import Playback
from tests.arena.helpers import small_season, use_quick_settings
from tests.conftest import eventually, new_arena, open_arena
from tests.site.helpers import PATHS, SEASON, crawl, served, settled_board


@pytest.fixture(autouse=True)
def board(site):
    return settled_board(site, lambda board: len(board["element"]) == 2 and board["disagreement"])


def test_the_board_is_the_live_one_by_default_or_by_season(site, played, board):
    live = LiveBoards(played.arena.view, played.arena.log.partitions).board(None, played.clock())
    assert board == live.model_dump(mode="json") | {"as_of": board["as_of"]}
    assert site.get("api/v1/board", params={"season": SEASON}).json() == board


def test_the_board_from_one_pass_of_the_log_is_the_live_one(played, board):
    once = live_board(present_fold(played.arena.log, played.clock()), None)
    assert board == once.model_dump(mode="json") | {"as_of": board["as_of"]}


def test_a_week_is_sent_exactly_as_it_is_stored(site, played):
    stored = Shelf(played.arena.log).in_order
    listed = site.get("api/v1/weeks").json()
    assert listed["season"] == SEASON
    assert [(week["week"], week["hash"]) for week in listed["weeks"]] == [
        (s.week.label, s.hash) for s in stored
    ]
    assert [site.get(f"api/v1/weeks/{s.week.label}").content for s in stored] == [s.content for s in stored]


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("api/v1/board?season=%00", 404, "name one of"),
        ("api/v1/board?season=", 404, "name one of"),
        ("api/v1/weeks?season=%ff", 404, "name one of"),
        ("api/v1/weeks/2021-W99", 422, "write it as 2018-W20"),
        ("api/v1/weeks/1999-W01", 404, "is not closed"),
        ("api/v1/board/events?limit=0", 422, "limit"),
        ("assets/..%2f..%2froutes.py", 404, "No such page"),
        ("seasons/%00/<b>/", 404, "No such page"),
        (PATHS.head_to_head("=1+1", "=1+1"), 404, "No such page"),
        (PATHS.participant("nobody"), 404, "No such page"),
    ],
)
def test_odd_input_is_told_its_cause(site, path, status, says):
    response = site.get(path)
    assert (response.status_code, says in response.text) == (status, True)


def test_a_page_is_made_once_however_many_ask(site, monkeypatch):
    made, render = [], pages.render
    monkeypatch.setattr(pages, "render", lambda *a, **k: made.append(a) or render(*a, **k))
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(site.get, [PATHS.head_to_head("=1+1", "W" * 128)] * 24))
    assert ({answer.status_code for answer in answers}, len(made)) == ({200}, 1)
    assert site.get(answers[0].url, headers={"If-None-Match": answers[0].headers["etag"]}).status_code == 304


def test_listeners_are_bounded_and_one_that_leaves_frees_its_place(site, monkeypatch):
    monkeypatch.setattr(routes, "MOST_LISTENERS", 1)
    eventually(lambda: "event: board" in site.get("api/v1/board/events?limit=1").text)
    with site.stream("GET", "api/v1/board/events") as stream:
        lines = stream.iter_text()
        assert "event: board" in next(lines)
        assert site.get("api/v1/board/events?limit=1").status_code == 503
        lines.close()
    eventually(lambda: site.get("api/v1/board/events?limit=1").status_code == 200)


def test_an_empty_arena_says_why_it_has_no_board(tmp_path):
    with served(open_arena(new_arena(tmp_path))) as client:
        assert client.get("api/v1/board").json()["player"] == []
        assert client.get("api/v1/weeks").json() == {"season": None, "weeks": []}
        assert "No fixture is known" in client.get("").text


def test_a_young_season_and_a_week_of_a_later_format_still_have_their_pages(tmp_path):
    playback = Playback(small_season(actions=True), tmp_path)
    use_quick_settings(playback.arena.operator)
    playback.play_to(playback.clock() + 2 * WEEK + DAY)
    playback.close_ended_weeks()
    cover = {"format": 2, "season": "later", "week": "2021-W01", "previous": None, "position": {}}
    playback.arena.log.append([Draft(SNAPSHOTS, b"later", canonical(cover))])
    with served(playback.arena) as client:
        settled_board(client, lambda board: len(board["element"]) == 3)
        found = crawl(client)
        assert "too young to score" in found[f"{client.base_url}index.html"].text
        assert "cannot show" in found[f"{client.base_url}{SeasonPaths('later').week('2021-W01')}"].text
