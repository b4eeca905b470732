"""What the pages say, in a real browser, of a season whose every name is awkward."""

import csv
import hashlib
import re
from fractions import Fraction
from itertools import combinations

import pytest
from playwright.sync_api import expect

from gv_stream.records.signing import Signer
from tests.site.helpers import FORMULA, LATE, NAMES, PATHS, SCRIPT, SEASON, crawl, settled_board, visit

WEEK = "2021-W42"
PAGES = [
    "index.html",
    *(PATHS.file(f"{name}.html") for name in ("elements", "head-to-head", "weeks", "sign-in")),
    *map(PATHS.participant, NAMES),
    PATHS.week(WEEK),
]


@pytest.fixture(autouse=True)
def board(site):
    return settled_board(site, lambda board: len(board["element"]) == 2 and board["disagreement"])


def row_of(board, name, part="player"):
    return next(row for row in board[part] if row["participant"] == name)


def counts_in(page, table):
    """The five counts of each line, as a reader sees them."""
    lines = page.locator(f"{table} tbody tr").evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => c.textContent))"
    )
    return [[int(cell.replace(",", "")) for cell in line[-6:-1]] for line in lines]


def somers_d(pairs, concordant, discordant, _tied_signal, tied_outcome):
    return Fraction(concordant - discordant, pairs - tied_outcome)


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.path().read_bytes()


@pytest.mark.parametrize(
    ("table", "part"), [("player", "player"), ("coach", "coach"), ("declared", "element")]
)
def test_the_figures_on_a_participants_page_reproduce_its_skill(page, site, board, table, part):
    visit(page, site)
    page.locator("#player").get_by_role("link", name=FORMULA).click()
    own, bar, *_ = counts_in(page, f"#{table}-counts")
    skill = float(round(somers_d(*own) - somers_d(*bar), 9))
    assert skill == float(page.inner_text(f"#{table}-skill")) == row_of(board, FORMULA, part)["skill"] != 0


def test_the_strata_add_up_to_the_counts(page, site):
    visit(page, site, PATHS.participant(SCRIPT))
    strata = counts_in(page, "#strata")
    assert len(strata) == 11 * 3
    sums = [[sum(column) for column in zip(*strata[signal::3], strict=True)] for signal in range(3)]
    assert sums == counts_in(page, "#player-counts")


def test_a_participants_page_gives_its_history_its_seed_and_its_exception(page, site, board):
    visit(page, site, PATHS.participant(LATE))
    frozen = row_of(site.get(f"api/v1/weeks/{WEEK}").json(), LATE)
    expect(page.locator("#player-history tr", has_text=WEEK)).to_contain_text(f"{frozen['skill']:+.4f}")
    expect(page.locator(".terms")).to_contain_text(str(board["seed"]))
    expect(page.locator("#exceptions")).to_contain_text(re.compile(r"Club \d+ v Club \d+.*until 2021-08-26"))
    visit(page, site, PATHS.participant(SCRIPT))
    expect(page.locator("#exceptions")).to_have_text("No delivery counts by exception.")


def test_the_plot_puts_each_mark_where_its_figure_is(page, site, board):
    visit(page, site)
    zero, *_, last = (page.locator(".axis text", has_text=re.compile(t)).first for t in ("^0$", "^-"))
    origin = middle(zero)
    pixels = (middle(last) - origin) / float(last.text_content())
    for row, drawn in zip(board["player"], page.locator("#player .interval").all(), strict=True):
        assert middle(drawn.locator(".dot")) == pytest.approx(origin + pixels * row["skill"], abs=2)
        assert middle(drawn.locator(".bar")) == pytest.approx(
            origin + pixels * sum(row["interval"]) / 2, abs=2
        )
        floor = row["floor_d"] - row["plus_minus_d"]
        assert middle(drawn.locator(".second-bar")) == pytest.approx(origin + pixels * floor, abs=2)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2


def test_the_pitch_map_has_the_attacked_goal_on_the_right_and_row_1_at_the_bottom(page, site, board):
    visit(page, site, PATHS.file("elements.html"))
    pitch = page.locator(".pitch").first
    figures = pitch.locator(".points").evaluate_all(
        "all => all.map(t => [+t.getAttribute('x'), -t.getAttribute('y'), +t.textContent])"
    )
    zones = sorted(board["disagreement"][0]["zones"], key=lambda zone: zone["zone"])
    assert [points for *_, points in sorted(figures)] == [round(100 * zone["mean_gap"]) for zone in zones]


def test_any_pair_has_a_head_to_head_that_agrees_with_the_api(page, site):
    duel = site.get("api/v1/head-to-head", params={"first": LATE, "second": SCRIPT}).json()
    for path in PATHS.head_to_head(LATE), PATHS.head_to_head(LATE, SCRIPT):
        visit(page, site, path)
        figures = page.locator("#head-to-head tr", has=page.get_by_role("link", name=SCRIPT)).locator(
            ".skill"
        )
        expect(figures).to_have_text(
            "{:+.4f}[{:+.3f}, {:+.3f}]".format(duel["difference"], *duel["interval"])
        )


def test_names_stay_text_and_every_page_fits_a_phone(page, site):
    page.set_viewport_size({"width": 320, "height": 640})
    for path in PAGES:
        visit(page, site, path)
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert SEASON in page.inner_text("main")
        assert page.locator("body script, main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
    visit(page, site)
    assert sorted(page.locator("#player .who").all_inner_texts()) == sorted(NAMES)


def test_a_weeks_downloads_match_its_hash_and_keep_names_as_text(page, site):
    visit(page, site, PATHS.week(WEEK))
    stored = downloaded(page, page.get_by_role("link", name="JSON"))
    assert hashlib.sha256(stored).hexdigest() == page.inner_text("#hash")
    lines = list(csv.DictReader(downloaded(page, page.get_by_role("link", name="CSV")).decode().splitlines()))
    assert {line["participant"] for line in lines} == {*NAMES} - {FORMULA} | {f"'{FORMULA}"}
    for name in "player", "coach", "element_declared", "element_audited":
        own, *bars = (line for line in lines if (line["board"], line["participant"]) == (name, SCRIPT))
        net = [int(line["concordant"]) - int(line["discordant"]) for line in (own, *bars)]
        bar = max(net[1:]) if name == "element_audited" else net[1]
        assert (net[0] - bar) / int(own["decided_pairs"]) == pytest.approx(float(own["skill"]), abs=1e-9)


def test_a_signed_in_provider_downloads_the_segments_that_recompute_its_row(page, site, played):
    urls, key = [], played.keys[FORMULA].secret
    page.on("request", lambda request: urls.append(request.url))
    visit(page, site, PATHS.file("sign-in.html"))
    for wrong, answer in ("é", "not a whole key"), (Signer().secret, "Not downloaded"):
        page.get_by_label("Your key").fill(wrong)
        page.keyboard.press("Enter")
        expect(page.locator("#outcome")).to_contain_text(answer)
    page.get_by_label("Your key").fill(key)
    page.get_by_label("Board").select_option(WEEK)
    segments = list(csv.DictReader(downloaded(page, page.locator("form button")).decode().splitlines()))

    signs = [
        (float(a["participant"]) - float(b["participant"])) * (int(a["outcome"]) - int(b["outcome"]))
        for a, b in combinations(segments, 2)
        if (a["segment"], a["state"]) == (b["segment"], b["state"])
    ]
    counts = row_of(site.get(f"api/v1/weeks/{WEEK}").json(), FORMULA)["counts"]["participant"]
    assert (len(signs), sum(sign > 0 for sign in signs)) == (counts["pairs"], counts["concordant"])
    assert not any(key in url for url in urls)
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0


def test_the_keyboard_skips_to_the_board_and_can_pause_it(page, site):
    visit(page, site)
    page.get_by_role("button", name="Pause").press("Enter")
    expect(page.locator("#updates")).to_contain_text("Paused")
    visit(page, site)
    for key in "Tab", "Enter", "Tab":
        page.keyboard.press(key)
    expect(page.locator("#player .who").first).to_be_focused()


def test_every_link_leads_somewhere_under_a_strict_policy(site):
    found = crawl(site)
    assert {f"{site.base_url}{path}" for path in PAGES} < found.keys()
    for response in found.values():
        assert response.headers["content-security-policy"].startswith("default-src 'none'")
