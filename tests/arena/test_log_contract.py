"""What every log promises."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from kafka.partitioner.default import murmur2

from gv_stream.arena.log import CONTROL, MATCHES, SNAPSHOTS, Draft, Partition, partition_for, partitions_of
from gv_stream.records.parse import MAX_RECORD_BYTES
from gv_stream.records.times import SECOND
from gv_stream.wiring import now
from tests.conftest import new_arena, open_arena


@pytest.fixture(params=["embedded", "kafka"])
def variables(request, tmp_path):
    return new_arena(tmp_path, request.getfixturevalue("kafka") if request.param == "kafka" else None)


@pytest.fixture
def log(variables):
    with closing(open_arena(variables)) as arena:
        yield arena.log


def everything(log, topic):
    ends = log.ends(partitions_of(log, topic))
    return [message for partition, end in ends.items() for message in log.read(partition, 0, end)]


def test_what_is_acknowledged_reads_back_exactly_also_from_another_handle(log, variables):
    assert everything(log, MATCHES) == log.append([]) == []
    drafts = [
        Draft(MATCHES, b"m1", "Leganés".encode(), (("gv-id", b"1"),)),
        Draft(MATCHES, b"m2", bytes(range(256)), (("other", b"\xff\x00"),)),
        Draft(MATCHES, b"", b""),
        Draft(MATCHES, b"m3", b"x" * MAX_RECORD_BYTES),
    ]
    before, acknowledged = now(), log.append(drafts)
    assert [(m.key, m.value, m.headers) for m in acknowledged] == [draft[1:4] for draft in drafts]
    assert all(before - 60 * SECOND < message.appended_at < now() + 60 * SECOND for message in acknowledged)
    with closing(open_arena(variables)) as again:
        assert everything(again.log, MATCHES) == sorted(acknowledged)


def test_one_keys_records_share_a_partition_and_keep_their_order_under_several_writers(log):
    def write(key):
        for batch in range(10):
            log.append([Draft(MATCHES, key, b"%d" % (5 * batch + index)) for index in range(5)])

    keys = [b"m%d" % number for number in range(6)]
    with ThreadPoolExecutor(6) as writers:
        list(writers.map(write, keys))
    messages = everything(log, MATCHES)
    for key in keys:
        own = [message for message in messages if message.key == key]
        assert [int(message.value) for message in own] == list(range(50))
        assert {message.partition.number for message in own} == {partition_for(key, log.partitions[MATCHES])}


def test_a_read_gives_its_range_and_no_more(log):
    stored, control = log.append([Draft(CONTROL, b"", b"%d" % n) for n in range(700)]), Partition(CONTROL, 0)
    assert log.ends([control]) == {control: 700}
    for start, stop in (0, 700), (3, 4), (699, 700), (100, 612), (5, 5), (3, 4):
        assert list(log.read(control, start, stop)) == stored[start:stop]


def test_a_draft_can_name_its_partition(log):
    places = partitions_of(log, MATCHES)
    stored = log.append([Draft(MATCHES, b"same", b"", partition=place.number) for place in places])
    assert [message.partition for message in stored] == places


def test_the_snapshot_of_a_large_arena_fits(log):
    assert log.append([Draft(SNAPSHOTS, b"s", b"x" * 10**7)]) == everything(log, SNAPSHOTS)


def test_keys_are_placed_as_kafkas_own_clients_place_them():
    chance = random.Random(1)
    for key in (chance.randbytes(length) for length in range(60)):
        assert partition_for(key, 1_000_003) == (murmur2(key) & 0x7FFFFFFF) % 1_000_003
