"""An open page in a real browser, on `gv serve` as a user runs it."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Deadline
from gv_stream.records.times import DAY, SECOND, to_datetime
from gv_stream.wiring import now
from ops.throwaway import free_port
from tests.arena.helpers import small_season, unstamped, use_quick_settings
from tests.conftest import new_arena, open_arena, run_gv
from tests.site.helpers import client_of, running, settled_board, visit


@pytest.fixture(scope="module", params=["kafka", "embedded"])
def live(request, tmp_path_factory):
    """A season in which one match lacks only its last whistle, and another's deadline is far ahead."""
    services = map(request.getfixturevalue, ["kafka", "redis"] if request.param == "kafka" else [])
    variables, port = new_arena(tmp_path_factory.mktemp("arena"), *services), free_port()
    records = list(small_season())
    *_, undue, unfinished = (
        r
        for r in records
        if r.type == "events" and r.events[0].kind == "period_end" and r.events[0].period == 2
    )
    records = [
        r
        for r in records
        if r is not unfinished and not (r.type == "ratings" and r.match_id == undue.match_id)
    ]
    with ExitStack() as stack:
        arena = stack.enter_context(closing(open_arena(variables)))

        def send(record):
            arena.operator.send([unstamped(record)], Ledger(), 96)

        def set_deadline(at):
            send(Deadline(match_ids=[undue.match_id], due_at=to_datetime(at)))

        use_quick_settings(arena.operator)
        arena.operator.load(records)
        set_deadline(now() + DAY)
        stack.enter_context(running("serve", "--port", port, **variables))
        if not arena.embedded:
            stack.enter_context(running("worker", **variables))
        client = stack.enter_context(client_of(port))
        settled_board(client, lambda b: [row["coverage"]["pending"] for row in b["player"]] == [1] * 4)
        yield SimpleNamespace(
            client=client,
            variables=variables,
            set_deadline=set_deadline,
            blow_whistle=lambda: send(unfinished),
        )


@pytest.fixture
def board(page, live):
    """The front page, which must never be loaded again."""
    visit(page, live.client)
    expect(page.locator("#updates")).to_contain_text("Live")
    page.evaluate("window.neverReloaded = true")
    yield page
    assert page.evaluate("window.neverReloaded")


def oracle(board):
    return next(row for row in board["player"] if row["participant"] == "oracle")


def test_a_full_time_record_moves_the_counts_on_the_open_page(live, board):
    before = settled_board(live.client)
    pairs = board.locator("#player-figures tr", has_text="oracle").locator("td").last
    expect(pairs).to_have_text(f"{oracle(before)['counts']['participant']['pairs']:,}")
    board.get_by_role("link", name="Elements").focus()

    live.blow_whistle()

    expect(board.locator("#matches")).to_have_text(str(before["matches"] + 1))
    after = settled_board(live.client, lambda now: oracle(now)["segments"] == oracle(before)["segments"] + 3)
    assert oracle(after)["counts"]["participant"]["pairs"] > oracle(before)["counts"]["participant"]["pairs"]
    expect(pairs).to_have_text(f"{oracle(after)['counts']['participant']['pairs']:,}")
    expect(board.get_by_role("link", name="Elements")).to_be_focused()


def test_a_passing_deadline_moves_the_coverage_on_the_open_page(live, board):
    coverage = board.locator("#player tr", has_text="oracle").locator(".coverage")
    counted = oracle(settled_board(live.client))["coverage"]["counted"]
    expect(coverage).to_contain_text("1 pending")
    expect(coverage.locator(".share")).to_have_text("100%")

    live.set_deadline(due_at := now() + 2 * SECOND)

    expect(coverage).to_contain_text(f"{counted} of {counted + 1}")
    assert now() > due_at
    expect(coverage).not_to_contain_text("pending")
    expect(coverage.locator(".share")).not_to_have_text("100%")


def test_a_closed_week_joins_the_open_page(live, board):
    label, _, digest = run_gv("close", "2021-W32", **live.variables).stdout.split()
    expect(board.locator("aside li")).to_contain_text([f"{label} {digest[:8]}"])


@pytest.mark.parametrize("live", ["kafka"], indirect=True)
def test_with_redis_down_the_last_board_stays_and_says_so(live, board, redis):
    before = settled_board(live.client)
    redis.stop()
    try:
        expect(board.locator(".warning")).to_contain_text("cannot be read just now")
        during = live.client.get("api/v1/board").json()
        assert (during["stalled"], during["player"]) == (True, before["player"])
        expect(board.locator("#player tbody tr")).to_have_count(4)
    finally:
        redis.start()
    expect(board.locator(".warning")).to_have_count(0)
    assert settled_board(live.client)["player"] == before["player"]
