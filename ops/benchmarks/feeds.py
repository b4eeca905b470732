"""`gv import` beside socceraction on the Wyscout season and kloppy on StatsBomb, and its memory by leagues.

GV_TEST_DATA names the folder of real feeds. socceraction needs an older NumPy than this project, so
GV_SOCCERACTION_PYTHON names the interpreter of an environment that has it.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import GV, Cost, cost_of, judge

STATSBOMB_MATCHES = 100
SOCCERACTION = """
import sys, warnings
from socceraction.data.wyscout import PublicWyscoutLoader
from socceraction.spadl.wyscout import convert_to_actions
warnings.simplefilter("ignore")
loader = PublicWyscoutLoader(sys.argv[1])
for competition_and_season in sys.argv[2:]:
    for game in loader.games(*map(int, competition_and_season.split("/"))).itertuples():
        convert_to_actions(loader.events(game.game_id), game.home_team_id)
"""
KLOPPY = """
import pathlib, sys, warnings
from kloppy import statsbomb
warnings.simplefilter("ignore")
for events in pathlib.Path(sys.argv[1], "events").iterdir():
    statsbomb.load(events, pathlib.Path(sys.argv[1], "lineups", events.name))
"""


def import_cost(vendor: str, folder: Path, scratch: Path) -> Cost:
    """The whole process, into a new file."""
    return cost_of([*GV, "import", vendor, folder, "--out", Path(tempfile.mkdtemp(dir=scratch), "out.jsonl")])


def compare(what: str, matches: int, ours: Cost, peer: Cost, target: int) -> None:
    ratio = peer.seconds / ours.seconds
    judge(f"{what}, {matches:,} matches: {ours} against {peer}, {ratio:.0f}x", ratio >= target)


def wyscout(download: Path, scratch: Path) -> None:
    """We read the zips; the peer is given them unpacked."""
    unpacked = scratch / "wyscout"
    for archive in download.glob("*.zip"):
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(unpacked)
    for names in download.glob("*.json"):
        shutil.copy(names, unpacked)
    matches = [match for path in unpacked.glob("matches_*.json") for match in json.loads(path.read_bytes())]
    ours = import_cost("wyscout", download, scratch)
    if python := os.environ.get("GV_SOCCERACTION_PYTHON"):
        seasons = {f"{match['competitionId']}/{match['seasonId']}" for match in matches}
        peer = cost_of([python, "-c", SOCCERACTION, unpacked, *seasons])
        compare("Wyscout beside socceraction", len(matches), ours, peer, target=10)
    else:
        print(f"       Wyscout, {len(matches):,} matches: {ours}; GV_SOCCERACTION_PYTHON names no peer")
    memory_by_leagues(unpacked, scratch)


def memory_by_leagues(unpacked: Path, scratch: Path) -> None:
    """The biggest league, then more copies of it under other match ids."""
    league = max(unpacked.glob("events_*.json"), key=lambda path: path.stat().st_size).stem.partition("_")[2]
    folder = scratch / "leagues"
    shutil.copytree(unpacked, folder, ignore=shutil.ignore_patterns("*_*"))
    costs = {}
    for count in range(1, 8):
        for kind, field in (("matches", b"wyId"), ("events", b"matchId")):
            text = (unpacked / f"{kind}_{league}.json").read_bytes()
            renumbered = re.sub(rb'"%s": *' % field, b'"%s": %d' % (field, count), text)
            (folder / f"{kind}_{count}.json").write_bytes(renumbered)
        if count in (1, 3, 7):
            costs[count] = import_cost("wyscout", folder, scratch).megabytes
    figures = ", ".join(f"{count}: {megabytes:.0f} MB" for count, megabytes in costs.items())
    judge(f"peak memory by number of leagues: {figures}", costs[7] < 1.1 * costs[1])


def statsbomb(feeds: Path, scratch: Path) -> None:
    """The real matches, repeated under other ids, so that starting Python is not what is measured."""
    real = {path.stem for path in (feeds / "events").iterdir()}
    listed = [match for path in feeds.glob("matches/*/*.json") for match in json.loads(path.read_bytes())]
    played = [match for match in listed if str(match["match_id"]) in real]
    folder, matches = scratch / "statsbomb", []
    for part in ("matches", "events", "lineups"):
        (folder / part).mkdir(parents=True)
    for number in range(1, STATSBOMB_MATCHES + 1):
        match = played[number % len(played)]
        matches.append(match | {"match_id": number})
        for part in ("events", "lineups"):
            shutil.copy(feeds / part / f"{match['match_id']}.json", folder / part / f"{number}.json")
    (folder / "matches" / "season.json").write_text(json.dumps(matches))
    ours, peer = import_cost("statsbomb", folder, scratch), cost_of([sys.executable, "-c", KLOPPY, folder])
    compare("StatsBomb beside kloppy", len(matches), ours, peer, target=3)


if __name__ == "__main__":
    if "GV_TEST_DATA" not in os.environ:
        sys.exit("Skipped: GV_TEST_DATA does not name the folder of real feeds.")
    data = Path(os.environ["GV_TEST_DATA"])
    with tempfile.TemporaryDirectory() as scratch:
        statsbomb(data / "feeds" / "statsbomb", Path(scratch))
        wyscout(data / "wyscout", Path(scratch))
