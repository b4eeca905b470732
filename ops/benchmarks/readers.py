"""The board's JSON and page against a static response of the same bytes, with 500 pages listening.

python3 ops/run python -m ops.benchmarks.readers
"""

import asyncio
import gzip
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from gv_stream.football.ledger import Ledger
from gv_stream.records.models import Record
from gv_stream.simulator.season import simulate
from gv_stream.wiring import Arena, Environment
from ops.benchmarks.measure import GV, judge
from ops.throwaway import free_port

LISTENERS, CONNECTIONS, ROUNDS, WHISTLES = 500, 16, 5, 5
SECONDS = 1.0  # of each round
PATHS = {"JSON": "/api/v1/board", "page": "/"}
# The peer: an app with nothing in it but routes that return bytes.
_STATIC = """
import pathlib, sys, fastapi, uvicorn
app, (page, board) = fastapi.FastAPI(), (pathlib.Path(name).read_bytes() for name in sys.argv[2:])
@app.get("/")
async def _(): return fastapi.Response(page)
@app.get("/api/v1/board")
async def _(): return fastapi.Response(board)
uvicorn.run(app, port=int(sys.argv[1]), access_log=False, log_level="warning")
"""


class Connection:
    """A client so thin that the server sets the rate."""

    async def open(self, port: int) -> "Connection":
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    def ask(self, path: str) -> None:
        self.writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n\r\n".encode())

    async def get(self, path: str) -> bytes:
        self.ask(path)
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        return await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))


async def fetch(port: int, path: str) -> bytes:
    connection = await Connection().open(port)
    body = await connection.get(path)
    connection.writer.close()
    return body


async def rate(port: int, path: str) -> float:
    async def client() -> int:
        connection, answers = await Connection().open(port), 0
        while time.perf_counter() < started + SECONDS:
            await connection.get(path)
            answers += 1
        connection.writer.close()
        return answers

    started = time.perf_counter()
    return sum(await asyncio.gather(*(client() for _ in range(CONNECTIONS)))) / (
        time.perf_counter() - started
    )


async def compare(port: int, static_port: int, when: str) -> None:
    for name, path in PATHS.items():
        rounds = [(await rate(port, path), await rate(static_port, path)) for _ in range(ROUNDS)]
        ours, static = map(statistics.median, zip(*rounds, strict=True))
        share = statistics.median(a / b for a, b in rounds)
        judge(
            f"{name}, {when}: {ours:,.0f}/s against {static:,.0f}/s, {share:.2f} (at least 0.5)", share >= 0.5
        )


async def open_page(port: int, shown: list[bytes], place: int) -> None:
    """As a browser does: fetch the page again at each event."""
    events = await Connection().open(port)
    events.ask("/api/v1/board/events")
    while True:
        await events.reader.readuntil(b"event: board")
        shown[place] = await fetch(port, "/")


async def until_all_show(shown: list[bytes], matches: int) -> None:
    wanted = f'id="matches">{matches:,}<'.encode()
    async with asyncio.timeout(60):
        while not all(page and wanted in gzip.decompress(page) for page in set(shown)):
            await asyncio.sleep(0.02)


async def measure(arena: Arena, port: int, whistles: list[Record], matches: int) -> None:
    files = [arena.environment.data / name for name in ("page", "JSON")]
    for file in files:
        file.write_bytes(await fetch(port, PATHS[file.name]))
        print(f"The {file.name} is {file.stat().st_size:,} bytes as sent.")
    with serving([sys.executable, "-c", _STATIC, str(static_port := free_port()), *files], static_port):
        await compare(port, static_port, "nobody listening")
        shown = [b""] * LISTENERS
        pages = [asyncio.create_task(open_page(port, shown, place)) for place in range(LISTENERS)]
        await until_all_show(shown, matches)
        await compare(port, static_port, f"{LISTENERS} pages listening")
    delays = []
    for number, whistle in enumerate(whistles, start=1):
        started = time.perf_counter()
        arena.operator.send([whistle.model_copy(update={"received_at": None})], Ledger(), 96)
        await until_all_show(shown, matches + number)
        delays.append(time.perf_counter() - started)
        await asyncio.sleep(3)  # for the intervals to be redrawn
    judge(
        f"a full-time record is on all {LISTENERS} pages in {statistics.median(delays):.2f} s"
        f" (slowest of {len(delays)}: {max(delays):.2f} s), and none was dropped",
        not any(page.done() for page in pages),
    )


@contextmanager
def serving(command: list, port: int, **variables: str) -> Iterator[None]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GV_")}
    with subprocess.Popen(command, env=inherited | variables) as server:
        try:
            transport = httpx.HTTPTransport(retries=8)
            httpx.Client(transport=transport, trust_env=False, timeout=60).get(f"http://127.0.0.1:{port}/")
            yield
        finally:
            server.terminate()


def wait_until_scored(port: int) -> int:
    for _ in range(300):
        board = httpx.get(f"http://127.0.0.1:{port}/api/v1/board", trust_env=False, timeout=60).json()
        if board["disagreement"] and not board["stalled"] and not board["updating"]:
            return board["matches"]
        time.sleep(0.5)
    sys.exit("The season was not scored in time.")


def main() -> None:
    records = simulate(1, leagues_with_actions=1).records
    whistles = [record for record in records if record.type == "events"][-WHISTLES:]
    with tempfile.TemporaryDirectory() as folder:
        arena, port = Arena(Environment(data=Path(folder), kafka=None)), free_port()
        arena.operator.load([record for record in records if not any(record is held for held in whistles)])
        with serving([*GV, "serve", "--port", str(port)], port, GV_DATA=folder):
            asyncio.run(measure(arena, port, whistles, wait_until_scored(port)))


if __name__ == "__main__":
    main()
