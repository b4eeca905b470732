"""Kafka's own kind of test, on the arena: three brokers restart in turn, cleanly and by kill -9, under load.

    python3 ops/run python -m ops.three_brokers [RECORDS]

Afterwards every acknowledged record must be in the log where it was acknowledged, count once, and every week
must replay.
"""

import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count, cycle
from math import ceil
from pathlib import Path

import gv_stream
from gv_stream.arena.audit import audit
from gv_stream.arena.closer import close_weeks
from gv_stream.arena.envelope import STATED, draft_of
from gv_stream.arena.log import SOURCES, Draft, Log, Message, partitions_of
from gv_stream.arena.snapshots import Shelf
from gv_stream.log.topics import apply_topics
from gv_stream.records.problems import Unavailable
from gv_stream.records.times import Week
from gv_stream.simulator.entrants import ENTRANTS
from gv_stream.simulator.season import simulate
from gv_stream.wiring import Arena, Environment, now
from ops.throwaway import Kafka

_RECORDS_A_LEAGUE = 5_900
_BATCH, _PAUSE = 100, 0.1
_MOST_TRIES = 20


def start_cluster(stack: ExitStack) -> list[Kafka]:
    brokers = [Kafka()]
    brokers += [Kafka(brokers[0].cluster_id) for _ in range(2)]
    voters = ",".join(f"{node}@127.0.0.1:{broker.controller_port}" for node, broker in enumerate(brokers, 1))
    for node, broker in enumerate(brokers, 1):
        broker.settings |= {"node.id": node, "controller.quorum.voters": voters}
        stack.push(broker)
        broker.start(wait=False)
    for broker in brokers:
        broker.wait_until_ready()
    return brokers


def send(log: Log, drafts: list[Draft]) -> tuple[list[Message], int]:
    """What was acknowledged, and how many batches had to be sent again."""
    acknowledged: list[Message] = []
    failures = 0
    for start in range(0, len(drafts), _BATCH):
        for tries in count(1):
            try:
                acknowledged += log.append(drafts[start : start + _BATCH])
                break
            except Unavailable:
                failures += 1
                if tries == _MOST_TRIES:
                    raise
        time.sleep(_PAUSE)
    return acknowledged, failures


def check(arena: Arena, brokers: list[Kafka], wanted: int) -> None:
    leagues = ceil(wanted / _RECORDS_A_LEAGUE)
    records = simulate(2, leagues=leagues, entrants=ENTRANTS[:1], actions=False, event_by_event=True).records
    signer, restarts = arena.operator.signer(), Counter[str]()
    with ThreadPoolExecutor(1) as sender:
        sending = sender.submit(
            send, arena.log, [draft_of(record, signer, time=STATED) for record in records]
        )
        for broker, how in zip(cycle(brokers), cycle(["clean", "hard"])):
            time.sleep(5)  # for the broker that came back to catch up
            if sending.done():
                break
            broker.stop(hard=how == "hard")
            broker.start()
            restarts[how] += 1
        acknowledged, failures = sending.result()

    ends = arena.log.ends(partitions_of(arena.log, *SOURCES))
    stored = [message for partition, end in ends.items() for message in arena.log.read(partition, 0, end)]
    lost = set(acknowledged) - set(stored)
    repeats = len(stored) - len({message.value for message in stored})
    print(f"{len(acknowledged):,} records acknowledged through {dict(restarts)} restarts")
    print(f"lost or moved: {len(lost)}; stored twice: {repeats}; batches that were sent again: {failures}")
    assert not lost
    assert repeats <= failures * _BATCH, "only what its sender repeated may be stored twice"

    last = close_weeks(arena.operator, Week.holding(now() - 10**12), now(), 0)[-1]
    assert last.board == gv_stream.rehearse(records), "the board is not that of each record once"
    print(
        f"{audit(arena.log, Shelf(arena.log).in_order).weeks} weeks replay, and the last equals a rehearsal"
    )


def main(wanted: int = 100_000) -> None:
    with ExitStack() as stack:
        brokers = start_cluster(stack)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arena = Arena(Environment(data=folder, kafka=",".join(broker.address for broker in brokers)))
        apply_topics(arena.kafka)
        check(stack.enter_context(closing(arena)), brokers, wanted)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
