"""Each command and route on the embedded arena, at one league, five and fifty, as a Markdown table.

    python ops/benchmarks/scale.py [LEAGUES...]

Four participants rate every league. One league has actions and elements; element_board.py scales those.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import httpx
import polars as pl
from measure import GV, cost_of, seconds_of

from gv_stream.feeds.record_files import write_records
from gv_stream.records.models import Ratings
from gv_stream.simulator.season import simulate

WEEK = "2022-W12"
OFFLINE = [
    "rehearse season.jsonl",
    "match m1 season.jsonl",
    "house write season.jsonl --out house",
    "load season.jsonl",
    f"close {WEEK}",
    "board",
    f"snapshot {WEEK}",
    f"replay {WEEK}",
    "export --out full",
    "export --public --out public",
    "verify full",
    "verify public",
    "site --out site",
    "refusals",
    "settings",
    "participant list",
    "send fixture.jsonl",
    "deadline m1 --due-at 2021-08-19T00:00:00Z",
    "exception oracle m1 --until 2021-08-20T00:00:00Z --reason outage",
]
ONLINE = ["status", "template", "validate ratings.csv", "submit ratings.csv", "receipt keys"]
ROUTES = [
    "/",
    "/health",
    *(
        f"/api/v1/{route}"
        for route in (
            "board", "weeks", f"weeks/{WEEK}", "fixtures", "deadlines.ics", "squads", "actions?match_id=m1",
            "head-to-head?first=oracle&second=scout", "me/status", "me/template", "me/segments",
            f"me/segments?week={WEEK}", "me/deliveries",
        )
    ),
]  # fmt: skip


def write_inputs(leagues: int) -> Ratings:
    """Returns a delivery to try the API with. The table holds the last round's ratings."""
    records = simulate(11, leagues=leagues, leagues_with_actions=1).records
    write_records(Path("season.jsonl"), records)
    write_records(Path("fixture.jsonl"), [records[0].model_copy(update={"received_at": None})])
    sent = [record for record in records if record.type == "ratings" and record.participant == "oracle"]
    rows = [
        (record.match_id, *rating) for record in sent[-10 * leagues :] for rating in record.ratings.items()
    ]
    pl.DataFrame(rows, ["match_id", "player_id", "rating"], orient="row").write_csv("ratings.csv")
    return sent[0]


def timed(command: str, **variables: str) -> tuple[str, str]:
    name = " ".join(word for word in command.split()[:2] if word.strip("-").isalpha() and word != "--out")
    return f"`gv {name}`", str(cost_of([*GV, *command.split()], variables=variables))


def measure(leagues: int) -> Iterator[tuple[str, str]]:
    delivery = write_inputs(leagues)
    key = subprocess.check_output(
        [*GV, "participant", "add", "oracle"], stderr=subprocess.DEVNULL, text=True
    ).strip()
    yield from map(timed, OFFLINE)
    started = time.perf_counter()
    with subprocess.Popen([*GV, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stderr.readline().split() if word.startswith("http://"))
            with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=300) as http:
                while not (board := http.get("/api/v1/board").json()).get("element") or not board["player"]:
                    time.sleep(0.2)
                yield "`gv serve`, until the board is whole", f"{time.perf_counter() - started:.1f} s"
                for route in ROUTES:
                    first, again = (
                        seconds_of(lambda r=route: http.get(r).raise_for_status()) for _ in range(2)
                    )
                    yield (
                        f"`GET {route.removeprefix('/api/v1')}`",
                        f"{first * 1000:,.0f} ms, then {again * 1000:,.0f}",
                    )
                body = delivery.model_dump(include={"match_id", "ratings"})
                posted = seconds_of(lambda: http.post("/api/v1/ratings", json=body).raise_for_status())
                yield "`POST /ratings`", f"{posted * 1000:,.0f} ms"
            yield from (timed(command, GV_URL=url, GV_KEY=key) for command in ONLINE)
        finally:
            server.kill()


def main(sizes: list[int]) -> None:
    for name in [name for name in os.environ if name.startswith("GV_")]:
        del os.environ[name]
    columns = []
    for leagues in sizes:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            columns.append({})
            for name, cost in measure(leagues):
                columns[-1][name] = cost
                print(leagues, name, cost, sep="\t", file=sys.stderr)
    print("| Leagues |", " | ".join(map(str, sizes)), "|\n|---" + "|--:" * len(sizes) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [1, 5, 50])
