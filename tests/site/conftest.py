import pytest
from playwright.sync_api import expect

from gv_stream.records.models import Excuse
from gv_stream.records.times import DAY
from gv_stream.web.site.playback import Playback
from ops.browser import chromium
from tests.arena.helpers import use_quick_settings
from tests.conftest import required
from tests.site.helpers import LATE, odd_season, served

expect.set_options(timeout=90_000)  # it only ends a hang


@pytest.fixture(scope="package")
def browser():
    with required(), chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails its test on a script's error, a dialog, a breach of the content policy, or another host."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on(
            "request",
            lambda asked: asked.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(asked.url),
        )
        yield page
    assert not faults


@pytest.fixture(scope="package")
def played(tmp_path_factory):
    """A season of oddly named entrants with its weeks closed, and one delivery that counts by exception."""
    records = odd_season()
    late = next(r for r in records if r.type == "ratings" and r.participant == LATE)
    records[records.index(late)] = late.model_copy(update={"received_at": late.received_at.replace(day=25)})
    until = late.received_at.replace(day=26, hour=0)
    records.append(
        Excuse(
            received_at=late.received_at, participant=LATE, match_ids=[late.match_id], until=until, reason=""
        )
    )
    playback = Playback(records, tmp_path_factory.mktemp("arena"))
    use_quick_settings(playback.arena.operator)
    playback.play_to(playback.last_week.as_of + DAY)
    playback.close_ended_weeks()
    return playback


@pytest.fixture(scope="package")
def site(played):
    with served(played.arena) as client:
        yield client
