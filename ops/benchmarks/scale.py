"""Each command and route on the embedded arena, at one league, five and fifty, as a Markdown table.

    python -m ops.benchmarks.scale [LEAGUES...]

Four participants rate every league. One league has actions and elements; element_board.py scales those.
A test fails unless every command, route and kind of page is listed here.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path

import httpx
import polars as pl

from gv_stream.feeds.record_files import write_records
from gv_stream.records.api import JSON_LINES
from gv_stream.simulator.season import simulate
from gv_stream.web.site.paths import slug
from ops.benchmarks.measure import GV, cost_of, seconds_of

SET_ASIDE = {
    "import": "feeds.py times it, on real files",
    "topics": "it needs Kafka, and reads no record",
    "worker": "arena.py times it, on Kafka",
}
# In order, each with its arguments. A name in braces is filled in from `write_inputs`.
OFFLINE = {
    "demo": "",
    "rehearse": "season.jsonl",
    "house write": "season.jsonl --out house",
    "load": "season.jsonl",
    "close": "{week}",
    "board": "",
    "snapshot": "{week}",
    "replay": "{week}",
    "export": "--out full",
    "export --public": "--out public",
    "verify full": "",
    "verify public": "",
    "site": "--out site",
    "refusals": "",
    "match": "m1",
    "settings": "",
    "participant add": "spare",
    "participant rotate": "spare",
    "participant revoke": "spare",
    "participant operator-key": "",
    "participant list": "",
    "send": "fixture.jsonl",
    "deadline": "{last_round} --due-at 2100-01-01T00:00:00Z",  # so that newcomers owe it
    "exception": "oracle m1 --until 2021-08-20T00:00:00Z --reason outage",
}
ONLINE = {
    "status": "",
    "template": "--key-file house.key",
    "validate": "ratings.csv",
    "submit": "ratings.csv --receipts receipts.jsonl",
    "receipt get": "single",
    "receipt keys": "",
    "receipt check": "receipts.jsonl --keys keys.txt",
    "house enter": "random --key-file house.key",
}
# Each with whose key it is sent.
READS = {
    "oracle": [
        "/", "/index.html", "/assets/site.css", "/health", "/metrics", "/docs", "/openapi.json",
        *(f"/api/v1/{route}" for route in (
            "board", "board/events?limit=1", "weeks", "weeks/{week}", "fixtures", "deadlines",
            "deadlines.ics", "squads", "actions?match_id=m1", "head-to-head?first=oracle&second=scout",
            "arena-keys", "me", "me/status", "me/segments", "me/segments?format=csv",
            "me/segments?week={week}", "me/deliveries", "receipts/{id}",
        )),
        *(f"/seasons/{{season}}/{page}" for page in (
            "index.html", "board.json", "board.csv", "elements.html", "sign-in.html", "weeks.html",
            "weeks/{week}.html", "weeks/{week}.json", "weeks/{week}.csv", "participants/{first}.html",
            "head-to-head.html", "head-to-head/{second}.html", "head-to-head/{first}/{second}.html",
        )),
    ],
    "newcomer": ["/api/v1/me/template"],
}  # fmt: skip
# Each with whose key it is sent, and the file that is its body.
WRITES = {
    "/api/v1/ratings": ("oracle", "ratings.json"),
    "/api/v1/ratings/stream": ("oracle", "ratings.jsonl"),
    "/api/v1/ratings/file": ("newcomer", "ratings.csv"),
    "/api/v1/elements": ("newcomer", "elements.jsonl"),
    "/api/v1/records": ("operator", "fixture.jsonl"),
    "/api/v1/deadlines": ("operator", "deadline.json"),
    "/api/v1/exceptions": ("operator", "exception.json"),
}
Row = tuple[str, str]


def write_inputs(leagues: int) -> dict[str, str]:
    """The files that are named above, and the names in braces. The tables hold the last round."""
    records = simulate(11, leagues=leagues, leagues_with_actions=1).records
    write_records(Path("season.jsonl"), records)
    fixture = next(record for record in records if record.type == "fixture")
    write_records(Path("fixture.jsonl"), [fixture.model_copy(update={"received_at": None})])
    elements = [record for record in records if record.type == "elements"][-1]
    as_newcomer = {"received_at": None, "participant": "newcomer"}
    write_records(Path("elements.jsonl"), [elements.model_copy(update=as_newcomer)])

    sent = [record for record in records if record.type == "ratings" and record.participant == "oracle"]
    last_round = sent[-10 * leagues :]
    rows = [(record.match_id, *rating) for record in last_round for rating in record.ratings.items()]
    pl.DataFrame(rows, ["match_id", "player_id", "rating"], orient="row").write_csv("ratings.csv")
    bodies = [record.model_dump(include={"match_id", "ratings"}) for record in last_round]
    Path("ratings.jsonl").write_text("\n".join(map(json.dumps, bodies)))
    Path("earlier.json").write_text(sent[0].model_dump_json(include={"match_id", "ratings"}))
    Path("ratings.json").write_text(json.dumps(bodies[0] | {"id": "single"}))
    Path("deadline.json").write_text(json.dumps({"match_ids": ["m2"], "due_at": "2021-08-21T00:00:00Z"}))
    excuse = {"participant": "oracle", "match_ids": ["m2"], "until": "2021-08-22T00:00:00Z", "reason": ""}
    Path("exception.json").write_text(json.dumps(excuse))
    return {
        "week": "2022-W12",
        "last_round": " ".join(record.match_id for record in last_round),
        "season": slug(fixture.season),
        "first": slug("oracle"),
        "second": slug("scout"),
    }


def printed_by(command: str, **variables: str) -> str:
    said = subprocess.check_output(
        [*GV, *command.split()], stderr=subprocess.DEVNULL, env=os.environ | variables
    )
    return said.decode().strip()


def time_command(command: str, arguments: str, **variables: str) -> Row:
    return f"`gv {command}`", str(cost_of([*GV, *command.split(), *arguments.split()], variables=variables))


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


class Server:
    def __init__(self, url: str, keys: dict[str, str]) -> None:
        self.url, self._keys = url, keys
        self._http = httpx.Client(base_url=url, timeout=900, trust_env=False)

    def send(self, caller: str, path: str, file: str | None = None) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._keys[caller]}"}
        if file is None:
            return self._http.get(path, headers=headers).raise_for_status()
        headers["Content-Type"] = JSON_LINES if file.endswith(".jsonl") else "application/octet-stream"
        return self._http.post(path, headers=headers, content=Path(file).read_bytes()).raise_for_status()

    def wait_until_whole(self) -> None:
        while True:
            board = self._http.get("/api/v1/board").json()
            if board["player"] and board["disagreement"] and not board["stalled"] and not board["updating"]:
                return
            time.sleep(0.2)

    def wait_until_idle(self) -> None:
        """So that scoring one request's records is not counted in the next request's time."""
        before, used = -1.0, self._processor_seconds()
        while used - before > 0.1:
            time.sleep(0.3)
            before, used = used, self._processor_seconds()

    @contextmanager
    def noting_waits(self) -> Iterator[list[float]]:
        """`/health` takes a delivery's path, through the event loop and the desk, and writes nothing."""
        waits, done = [], threading.Event()

        def ask() -> None:
            while not done.wait(0.05):
                waits.append(seconds_of(partial(self._http.get, "/health")))

        (asking := threading.Thread(target=ask)).start()
        try:
            yield waits
        finally:
            done.set()
            asking.join()

    def _processor_seconds(self) -> float:
        metrics = self._http.get("/metrics").text
        return float(metrics.split("\nprocess_cpu_seconds_total ")[1].split()[0])


@contextmanager
def serving(keys: dict[str, str]) -> Iterator[Server]:
    with subprocess.Popen([*GV, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(next(w for w in process.stderr.readline().split() if w.startswith("http://")), keys)
        finally:
            process.kill()


def time_routes(server: Server, names: dict[str, str]) -> Iterator[Row]:
    delivered = server.send("oracle", "/api/v1/ratings", "earlier.json")
    names = names | {"id": delivered.json()["id"]}
    server.wait_until_idle()
    with server.noting_waits() as waits:
        for caller, paths in READS.items():
            for path in paths:
                get = partial(server.send, caller, path.format(**names))
                first, second = seconds_of(get), seconds_of(get)
                yield (
                    f"`GET {path.removeprefix('/api/v1')}`",
                    f"{milliseconds(first)}, then {second * 1000:,.0f}",
                )
    yield "The longest that a delivery would have waited meanwhile", milliseconds(max(waits, default=0))
    for path, (caller, file) in WRITES.items():
        seconds = seconds_of(partial(server.send, caller, path, file))
        yield f"`POST {path.removeprefix('/api/v1')}`", milliseconds(seconds)
        server.wait_until_idle()


def measure(leagues: int) -> Iterator[Row]:
    names = write_inputs(leagues)
    keys = {name: printed_by(f"participant add {name}") for name in ("oracle", "newcomer", "house")}
    keys["operator"] = printed_by("participant operator-key")
    Path("house.key").write_text(keys["house"])
    for command, arguments in OFFLINE.items():
        yield time_command(command, arguments.format(**names))
    started = time.perf_counter()
    with serving(keys) as server:
        server.send("oracle", "/health")
        yield "`gv serve`, until it takes deliveries", f"{time.perf_counter() - started:.1f} s"
        server.wait_until_whole()
        yield "`gv serve`, until the board is whole", f"{time.perf_counter() - started:.1f} s"
        yield from time_routes(server, names)
        Path("keys.txt").write_text(printed_by("receipt keys", GV_URL=server.url))
        for command, arguments in ONLINE.items():
            yield time_command(command, arguments, GV_URL=server.url, GV_KEY=keys["oracle"])
            server.wait_until_idle()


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
