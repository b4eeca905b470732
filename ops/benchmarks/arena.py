"""The live arena on real Kafka and Redis: `ops/services python ops/benchmarks/arena.py [PART...]`."""

import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from measure import GV, cost_of, judge, peer_interval, seconds_of
from player_board import five_leagues

from gv_stream.arena.closer import close_weeks
from gv_stream.arena.envelope import draft_of
from gv_stream.arena.fold import Fold
from gv_stream.arena.live.board import LiveBoards, field_of
from gv_stream.arena.log import MATCHES, RATINGS, partitions_of
from gv_stream.arena.replay import replay
from gv_stream.cli.app import GC_THRESHOLDS
from gv_stream.feeds.record_files import entry_of
from gv_stream.log.topics import apply_topics
from gv_stream.records import signing
from gv_stream.records.models import Record
from gv_stream.records.times import NEVER, Week
from gv_stream.simulator.entrants import Entrant
from gv_stream.simulator.season import simulate
from gv_stream.wiring import Arena, now

SEASON, END = "2021/22", Week.parse("2022-W20")


def new_arena() -> Arena:
    os.environ["GV_PREFIX"] = f"bench-{uuid.uuid4().hex[:8]}"
    arena = Arena()
    apply_topics(arena.kafka)
    return arena


def season(leagues: int, participants: int) -> list[Record]:
    entrants = [Entrant(f"p{n}", "", 1, n % 10 / 3, 1) for n in range(participants)]
    return simulate(11, leagues=leagues, entrants=entrants, actions=False, event_by_event=True).records


@contextmanager
def workers(arena: Arena, count: int) -> Iterator[list[subprocess.Popen[bytes]]]:
    processes = [subprocess.Popen([*GV, "worker"], stderr=subprocess.DEVNULL) for _ in range(count)]
    try:
        while LiveBoards(arena.view, arena.log.partitions).board(None, now()).stalled:
            time.sleep(0.2)
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def matches_shown(arena: Arena) -> int:
    (cover,) = arena.view.read_fields("rows:ratings-0", [field_of(SEASON, "cover", "")])
    return json.loads(cover)["board"]["matches"] if cover else 0


def throughput() -> None:
    """Twenty leagues, one event to a record. One participant rates the first, so that all is scored."""
    arena = new_arena()
    records = [r for r in season(20, 1) if r.type != "ratings" or int(r.match_id[1:]) <= 380]
    finished = sum(record.type == "fixture" for record in records)
    os.environ["GV_SESSION_SECONDS"] = "120"  # the worker is held still while the topic is filled
    with workers(arena, 1) as (worker,):
        arena.operator.load(records[:2_000])
        while not matches_shown(arena):
            time.sleep(0.1)
        worker.send_signal(signal.SIGSTOP)
        arena.operator.load(records[2_000:])
        worker.send_signal(signal.SIGCONT)
        started = time.perf_counter()
        while matches_shown(arena) < finished:
            time.sleep(0.05)
        live = (len(records) - 2_000) / (time.perf_counter() - started)
    del os.environ["GV_SESSION_SECONDS"]

    on_topic = sum(arena.log.ends(partitions_of(arena.log, MATCHES)).values())
    script = Path(__file__).with_name("bare_agent.py")
    agent = [sys.executable, script, arena.kafka.servers, arena.log.names[MATCHES], str(on_topic)]
    peer = float(np.median([float(subprocess.check_output(agent)) for _ in range(3)]))
    last, count = close_weeks(arena.operator, END, now(), 0)[-1], len(records)
    del records

    def replay_afresh() -> None:
        signing._known_good.clear()  # or the signatures that the close has checked would cost nothing
        list(replay(arena.log, [last]))

    replayed = count / seconds_of(replay_afresh, runs=3)
    whole = count / cost_of([*GV, "replay", last.week.label]).seconds
    print(f"{count:,} records; a bare Faust agent decodes {peer:,.0f} a second")
    judge(f"replay: {replayed:,.0f} a second, {replayed / peer:.1f}x", replayed >= 4 * peer)
    print(f"       gv replay as a whole process: {whole:,.0f} a second, {whole / peer:.1f}x")
    judge(
        f"one live worker, up to the board in Redis: {live:,.0f} a second, {live / peer:.2f}x",
        live >= peer / 2,
    )


def latency() -> None:
    """Five leagues and twenty participants; the season's last hundred final whistles, one at a time."""
    arena, records = new_arena(), season(5, 20)
    ends = [r for r in records if r.type == "events" and r.events[0].id == "end2"][-100:]
    held_back = set(map(id, ends))
    arena.operator.load([record for record in records if id(record) not in held_back])
    tables = [f"rows:{partition}" for partition in partitions_of(arena.log, RATINGS)]

    def state() -> tuple[list[int], bool]:
        cells = [
            (json.loads(field)[1], cell) for table in tables for field, cell in arena.view.read(table).items()
        ]
        rows = [
            json.loads(cell[: cell.index(b',"strata"')] + b"}") for part, cell in cells if part == "player"
        ]
        return [row["segments"] + sum(row["unscored"].values()) for row in rows], "updating" in dict(cells)

    def seconds_until(started: float, segments: int, *, intervals: bool) -> float:
        version = None
        while True:
            if version != (version := arena.view.tokens(tables)):
                shown, updating = state()
                if shown == [segments] * 20 and not (intervals and updating):
                    return time.perf_counter() - started
            time.sleep(0.004)

    to_counts, to_intervals, signer = [], [], arena.operator.signer()
    with workers(arena, 2):
        segments = 3 * (1_900 - len(ends))
        seconds_until(0, segments, intervals=True)
        time.sleep(5)
        for record in ends:
            started, segments = time.perf_counter(), segments + 3
            arena.log.append([draft_of(record.model_copy(update={"received_at": None}), signer)])
            to_counts.append(seconds_until(started, segments, intervals=False))
            to_intervals.append(seconds_until(started, segments, intervals=True))

    scratch = seconds_of(lambda: recount(records), runs=3)
    median, slow = np.percentile(to_counts, [50, 99])
    judge(
        f"whistle to counts in Redis: {slow * 1000:.0f} ms at p99, median {median * 1000:.0f} ms",
        slow <= 0.25,
    )
    print(f"       a recount of records in memory: {scratch:.2f} s, {scratch / slow:.0f}x that p99")
    slow = np.percentile(to_intervals, 99)
    judge(f"whistle to new intervals: {slow:.2f} s at p99", slow <= 3)


def recount(records: Sequence[Record]) -> None:
    fold = Fold(as_of=NEVER)
    fold.extend(entry_of(record, "") for record in records)
    fold.season(SEASON)


def verification() -> None:
    """Five leagues and ten participants, every week."""
    arena = new_arena()
    arena.operator.load(season(5, 10))
    print(f"       gv close, a season's weeks: {cost_of([*GV, 'close', END.label])}")
    with tempfile.TemporaryDirectory() as folder:
        cost_of([*GV, "export", "--out", f"{folder}/full"])
        verify = cost_of([*GV, "verify", f"{folder}/full"])
        weeks = len(list(Path(folder, "full/snapshots").iterdir()))
    table = five_leagues()
    peer = 3 * seconds_of(lambda: peer_interval(table))
    judge(
        f"gv verify, {weeks} weeks: {verify}; three of scipy's intervals: {peer:.1f} s",
        verify.seconds <= peer,
    )


if __name__ == "__main__":
    gc.set_threshold(*GC_THRESHOLDS)  # as every command does
    for part in throughput, latency, verification:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
