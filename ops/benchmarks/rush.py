"""The rush before a deadline: 50 providers deliver at once, beside an empty FastAPI route with the same body.

python ops/benchmarks/rush.py                 the embedded arena
ops/services python ops/benchmarks/rush.py    Kafka, with no worker
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import numpy as np
import uvloop
from measure import GV, judge

from gv_stream.arena.closer import close_weeks
from gv_stream.arena.log import CONTROL, RATINGS
from gv_stream.arena.reader import Reader
from gv_stream.records.models import Deadline, Ratings
from gv_stream.records.times import WEEK, Week
from gv_stream.simulator.entrants import ENTRANTS
from gv_stream.simulator.season import simulate
from gv_stream.wiring import Arena, now

sys.path.append(str(Path(__file__).parents[1]))
from throwaway import free_port

PROVIDERS, ROUNDS, OPEN_MATCHES, VERSIONS, RUNS = 50, 8, 30, 4, 3
EMPTY = """
import sys, uvicorn
from fastapi import FastAPI, Request
app = FastAPI()
@app.get("/health")
async def health(): return {}
@app.post("/api/v1/ratings", status_code=201)
async def empty(request: Request):
    await request.body()
    return {}
uvicorn.run(app, port=int(sys.argv[-1]), access_log=False, log_level="warning")
"""


def prepare(arena: Arena) -> tuple[list[str], list[Ratings]]:
    """A season under way, in which everybody has a row. Returns the keys and the last round's ratings."""
    today, random = datetime.now(UTC), np.random.default_rng(1)
    start = today - timedelta(weeks=ROUNDS - 1)
    records = simulate(1, rounds=ROUNDS, entrants=ENTRANTS[:1], actions=False, start=start).records
    rated = [record for record in records if record.type == "ratings"]
    earlier, last = rated[:-OPEN_MATCHES], rated[-OPEN_MATCHES:]
    names = [f"provider-{number}" for number in range(PROVIDERS)]
    history = [
        record.model_copy(update={"participant": name, "ratings": varied(record, random)})
        for name in names
        for record in earlier
    ]
    due = Deadline(received_at=today, match_ids=[r.match_id for r in last], due_at=today + timedelta(hours=1))
    arena.operator.load([*(record for record in records if record.type != "ratings"), *history, due])
    close_weeks(arena.operator, Week.holding(now() - WEEK), now(), 0)
    for name in names:
        arena.operator.add_participant(name)
    return [arena.operator.issue_key(name).secret for name in names], last


def varied(record: Ratings, random: np.random.Generator) -> dict[str, float]:
    return {player: round(rating + random.normal(), 4) for player, rating in record.ratings.items()}


def requests_of(key: str, matches: list[Ratings], random: np.random.Generator) -> list[bytes]:
    """Each match several times over, as corrections, so that the rush lasts long enough to time."""
    head = f"POST /api/v1/ratings HTTP/1.1\r\nHost: arena\r\nAuthorization: Bearer {key}\r\n"
    bodies = (json.dumps({"match_id": m.match_id, "ratings": varied(m, random)}) for m in matches * VERSIONS)
    return [
        f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        for body in bodies
    ]


async def rush(port: int, by_provider: list[list[bytes]]) -> tuple[float, list[float], list[bytes]]:
    """The rate, each request's seconds, and the answers. An HTTP library would itself be the bottleneck."""
    waits, answers = [], []

    async def provide(requests: list[bytes]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for request in requests:
            sent_at = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            answers.append(await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0])))
            waits.append(time.perf_counter() - sent_at)
            assert head.startswith(b"HTTP/1.1 201"), answers[-1]
        writer.close()

    started = time.perf_counter()
    await asyncio.wait_for(asyncio.gather(*map(provide, by_provider)), 120)
    return len(answers) / (time.perf_counter() - started), waits, answers


@contextmanager
def serving(*command: str) -> Iterator[int]:
    port = free_port()
    with subprocess.Popen([*command, "--port", str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            with httpx.Client(transport=httpx.HTTPTransport(retries=8), timeout=120) as http:
                http.get(f"http://127.0.0.1:{port}/health").raise_for_status()
            yield port
        finally:
            server.kill()  # with no chance to write anything more


def wait_for_scoring(port: int, embedded: bool) -> None:
    """So that the arena's own work slows neither the other server nor its next run."""
    for _ in range(120 if embedded else 0):
        time.sleep(1)
        board = httpx.get(f"http://127.0.0.1:{port}/api/v1/board", timeout=60).json()
        if len(board["player"]) == PROVIDERS and not board["updating"]:
            return


def main(arena: Arena) -> None:
    keys, matches = prepare(arena)
    random = np.random.default_rng(2)
    ours, empties, waits, receipts = [], [], [], []
    with serving(*GV, "serve") as port, serving(sys.executable, "-c", EMPTY) as empty_port:
        for _ in range(RUNS):
            requests = [requests_of(key, matches, random) for key in keys]
            wait_for_scoring(port, arena.embedded)
            empties.append(uvloop.run(rush(empty_port, requests))[0])
            rate, seconds, answers = uvloop.run(rush(port, requests))
            ours.append(rate)
            waits += seconds
            receipts += map(json.loads, answers)
    counted = sum(not e.imported for e in Reader(arena.log, (CONTROL, RATINGS)).read_to())
    on_time = {receipt["position"] for receipt in receipts if receipt["verdict"] == "on_time"}
    rate, empty = statistics.median(ours), statistics.median(empties)
    median, slow = np.percentile(waits, [50, 99])
    print(f"{'Embedded' if arena.embedded else 'Kafka'}: {', '.join(f'{r:,.0f}' for r in ours)} a second")
    print(f"Empty route: {', '.join(f'{r:,.0f}' for r in empties)} a second")
    print(f"A receipt takes {1000 * median:.0f} ms at the median, and {1000 * slow:.0f} ms at 99%")
    judge(
        f"none lost: {len(receipts):,} sent, {len(on_time):,} receipts on time, {counted:,} in the log",
        len(receipts) == len(on_time) == counted,
    )
    judge(
        f"a third of an empty route's rate: {rate:,.0f} of {empty:,.0f}, {rate / empty:.2f}",
        3 * rate >= empty,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GV_DATA"] = folder
        with closing(Arena()) as opened:
            if any(opened.log.ends(Reader(opened.log).position).values()):
                sys.exit("GV_KAFKA names an arena that is in use. Run this under ops/services.")
            main(opened)
