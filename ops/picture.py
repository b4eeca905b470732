"""Remake the README's picture from the simulated season.

python3 ops/run python -m ops.picture
"""

import tempfile
from pathlib import Path

from gv_stream.records.times import DAY, WEEK
from gv_stream.simulator.season import simulate
from gv_stream.web.site.export import export_site
from gv_stream.web.site.playback import Playback
from ops.browser import chromium

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "board.png"
WIDTH = 1280


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        playback = Playback(simulate(1, actions=False).records, Path(scratch, "arena"))
        playback.play_to(playback.clock() + 29 * WEEK + 2 * DAY)
        playback.close_ended_weeks()
        export_site(playback.arena.log, playback.clock(), Path(scratch, "site"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1000})
        page.goto(Path(scratch, "site", "index.html").as_uri())
        last = page.locator("#player-figures").bounding_box()
        page.screenshot(
            path=PICTURE, clip={"x": 0, "y": 0, "width": WIDTH, "height": last["y"] + last["height"] + 20}
        )


if __name__ == "__main__":
    main()
