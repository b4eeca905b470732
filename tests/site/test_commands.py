"""`gv site` and `gv demo --serve`."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest
from playwright.sync_api import expect

from gv_stream.arena.snapshots import Shelf
from gv_stream.records.problems import InputError
from gv_stream.records.times import WEEK
from gv_stream.web.site.export import export_site
from gv_stream.web.site.playback import Playback
from ops.throwaway import free_port
from tests.arena.helpers import small_season, use_quick_settings
from tests.conftest import eventually, new_arena, open_arena, run_gv
from tests.site.helpers import PATHS, SCRIPT, client_of, crawl, running, settled_board


@pytest.fixture(scope="module")
def exported(played, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "a" / "subfolder"
    done = run_gv("site", "--out", folder, GV_DATA=played.arena.environment.data)
    assert done.returncode == 0, done.stderr
    return folder


def test_an_export_works_in_a_subfolder_of_a_plain_file_host(exported):
    handler = partial(SimpleHTTPRequestHandler, directory=exported.parent.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host, client_of(host.server_port) as client:
        threading.Thread(target=host.serve_forever).start()
        try:
            found = crawl(client, "a/subfolder/")
        finally:
            host.shutdown()
    assert f"{client.base_url}a/subfolder/{PATHS.head_to_head(SCRIPT)}" in found


def test_an_export_reads_from_a_disk_with_no_server(exported, page):
    page.goto((exported / "index.html").as_uri())
    page.get_by_role("link", name="Head-to-head").click()
    expect(page.locator("#head-to-head .dot")).to_have_count(3)
    expect(page.locator("#head-to-head .bar").first).to_have_css("stroke-width", "3px")


def test_no_name_reaches_an_exported_files_path(exported):
    for file in exported.parent.parent.rglob("*.*"):
        assert re.fullmatch(r"([a-z0-9-]+/)*[A-Za-z0-9-]*\.[a-z-]+", file.relative_to(exported).as_posix())


def test_an_export_replaces_an_earlier_one_and_nobody_elses_files(played, tmp_path):
    folder, empty = tmp_path / "site", open_arena(new_arena(tmp_path / "empty"))
    export_site(played.arena.log, played.clock(), folder)
    (own := folder / "seasons" / "notes.txt").write_text("mine")
    export_site(empty.log, played.clock(), folder)
    assert list(folder.glob("seasons/**/*.*")) == [own]
    with pytest.raises(InputError, match="holds other files"):
        export_site(empty.log, played.clock(), tmp_path)


def test_play_goes_on_while_a_week_is_closed_and_every_week_is_closed_in_the_end(tmp_path):
    playback, closes = Playback(small_season(rounds=10), tmp_path), count()
    use_quick_settings(playback.arena.operator)
    close = playback.close_ended_weeks

    def close_slowly():
        if next(closes) == 1:  # the first after the head start
            two_weeks_on = playback.clock() + 2 * WEEK
            eventually(lambda: playback.clock() >= min(two_weeks_on, playback.last_week.as_of))
        close()

    playback.close_ended_weeks = close_slowly
    playback.run(0, threading.Event())
    assert Shelf(playback.arena.log).in_order[-1].week == playback.last_week


def test_the_demo_plays_live_closes_weeks_and_leaves_nothing_behind(tmp_path):
    port, elsewhere = free_port(), tmp_path / "a-real-arena"
    arguments = "demo", "--serve", "--leagues", 1, "--week-seconds", 0.5, "--port", port
    with running(*arguments, GV_DATA=elsewhere, TMPDIR=tmp_path) as demo, client_of(port) as client:
        first = settled_board(client)
        later = settled_board(client, lambda board: board["matches"] > max(40, first["matches"]))
        assert not any(row["imported"] for row in later["player"])
        assert client.get("api/v1/weeks").json()["weeks"][0]["week"] == "2021-W32"
        with client.stream("GET", "api/v1/board/events"):
            demo.terminate()
            assert demo.wait() == 0
    assert list(tmp_path.iterdir()) == []
