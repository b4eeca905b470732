"""Each test sends the next stretch of one live season to two workers while something goes wrong."""

import json
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import confluent_kafka
import pytest
from kafka import KafkaProducer
from redis import Redis

from gv_stream.arena.closer import close_weeks
from gv_stream.arena.envelope import draft_of
from gv_stream.arena.fold import Fold
from gv_stream.arena.log import PROVIDERS_WRITE, RATINGS, Draft
from gv_stream.arena.reader import Reader
from gv_stream.records.models import Entry
from gv_stream.records.problems import Unavailable
from gv_stream.records.signing import Signer
from gv_stream.records.times import NEVER, Week
from gv_stream.wiring import now
from tests.arena.cluster import Cluster
from tests.arena.helpers import QUICK, small_season, unstamped, use_quick_settings
from tests.conftest import eventually, new_arena, run_gv

STRETCHES = 15


class Season(Cluster):
    """Its matches are dated ahead, so that deliveries timed by the broker are all on time."""

    def __init__(self, variables):
        super().__init__(variables)
        use_quick_settings(self.arena.operator)
        records = small_season(start=datetime.now(UTC) + timedelta(days=30), rounds=30)
        self.records, self.acknowledged = list(map(unstamped, records)), 0
        self.keys = {record.participant: None for record in records if record.type == "ratings"}
        for participant in self.keys:
            self.arena.operator.add_participant(participant)
            self.keys[participant] = self.arena.operator.issue_key(participant)

    def draft(self, number):
        record = self.records[number]
        return draft_of(record, self.keys.get(getattr(record, "participant", None)), delivery_id=str(number))

    def stream_through(self, fault):
        """Like any careful sender, it repeats what was not acknowledged."""
        first, stop = self.acknowledged, self.acknowledged + len(self.records) // STRETCHES

        def send():
            while self.acknowledged < stop:
                drafts = [self.draft(n) for n in range(self.acknowledged, min(stop, self.acknowledged + 5))]
                self.acknowledged += len(eventually(lambda drafts=drafts: self.arena.log.append(drafts)))
                time.sleep(0.02)

        with ThreadPoolExecutor(1) as sender:
            sending = sender.submit(send)
            eventually(lambda: self.acknowledged > first + 20)
            fault()
            sending.result()
        self.wait_until_shared_out()
        self.assert_whole()

    def assert_whole(self):
        sent, fold = self.records[: self.acknowledged], Fold(QUICK, now())
        fold.extend(Entry(record, number, False) for number, record in enumerate(sent))

        def same_board():
            live = self.board()
            expected = fold.board(fold.choose_season(None), Week.parse(live.week))
            assert (live.matches, live.player, live.coach) == (
                expected.matches,
                expected.player,
                expected.coach,
            )

        eventually(same_board)
        counted = Counter(
            entry.record.model_dump_json()
            for entry in eventually(lambda: list(Reader(self.arena.log).read_to()))
        )
        assert counted.keys() == {record.model_dump_json() for record in sent}
        assert all(
            counted[record.model_dump_json()] == 1 for record in sent if record.type in PROVIDERS_WRITE
        )

    def refusals(self):
        return json.loads(run_gv("refusals", "--json", **self.variables).stdout)["refusals"]


@pytest.fixture(scope="module")
def season(kafka, redis, tmp_path_factory):
    with closing(Season(new_arena(tmp_path_factory.mktemp("faults"), kafka, redis))) as season:
        season.add_workers(2)
        season.wait_until_shared_out()
        season.stream_through(lambda: None)
        season.stream_through(lambda: None)
        assert season.board().player[0].segments > 0
        yield season


def test_kill_9_of_a_worker_and_another_joining(season):
    season.stream_through(season.remove_worker)
    season.stream_through(lambda: season.add_workers(1))


def test_a_worker_leaving_as_another_joins(season):
    def replace():
        season.add_workers(1)
        assert season.remove_worker(signal.SIGTERM) == 0

    season.stream_through(replace)


def test_a_worker_paused_until_it_is_replaced_and_then_woken(season):
    sleeper = season.workers.pop()
    try:
        season.stream_through(lambda: sleeper.process.send_signal(signal.SIGSTOP))
        current = season.board()
    finally:
        season.workers.append(sleeper)
        sleeper.process.send_signal(signal.SIGCONT)
    season.wait_until_shared_out()
    assert eventually(season.board).player == current.player
    season.assert_whole()


def test_redis_flushed(season, redis):
    with Redis.from_url(redis.address) as client:
        season.stream_through(client.flushall)
        client.flushall()  # and with nothing arriving to prompt the workers
        season.assert_whole()
        eventually(lambda: client.keys(f"{season.variables['GV_PREFIX']}:v1:windows:*"))


def test_redis_down_for_a_while(season, redis):
    def outage():
        redis.stop()
        try:
            with pytest.raises(Unavailable):
                season.board()
            time.sleep(2)
        finally:
            redis.start()

    season.stream_through(outage)


def test_kill_9_of_the_broker(season, kafka):
    season.stream_through(lambda: (kafka.stop(), kafka.start()))


def test_garbage_and_oversized_records_on_every_topic(season, kafka):
    log = season.arena.log
    values = [b"\xff\xfe", b"", b"[" * 100_000, b'{"type":"events"}', b" " * 1_000_000]

    def litter():
        log.append([Draft(topic, b"k", value) for topic in log.names for value in values])
        producer = confluent_kafka.Producer({"bootstrap.servers": kafka.address, "compression.type": "zstd"})
        for topic in log.names.values():
            producer.produce(topic, None, b"k", headers=[("gv-id", None)])
        assert producer.flush(30) == 0
        with pytest.raises(Unavailable):
            log.append([Draft(RATINGS, b"k", b" " * 2_000_000)])

    season.stream_through(litter)
    refused = season.refusals()
    by_topic = Counter(
        refusal["partition"].split("-")[0]
        for refusal in refused
        if refusal["code"] in ("malformed", "too_large", "unsigned")
    )
    assert all(by_topic[topic] >= 6 for topic in log.names if topic != "segments")
    eventually(lambda: season.total("gv_refusals_total") >= 5 * 6)


def test_a_header_whose_name_is_not_text_stops_nobody(season, kafka):
    class NotText(str):
        def encode(self, *_):
            return b"\xff"

    def send():
        with closing(KafkaProducer(bootstrap_servers=kafka.address)) as producer:
            for number in range(4):
                producer.send(
                    season.arena.log.names[RATINGS], b"{}", b"k", [(NotText("x"), b"")], number
                ).get(30)

    season.stream_through(send)


def test_forged_deliveries(season):
    honest = next(
        record
        for record in reversed(season.records[: season.acknowledged // 2])
        if getattr(record, "participant", "") == "oracle"
    )
    forged = honest.model_copy(update={"ratings": dict.fromkeys(honest.ratings, -9_000.0)})
    back_dated = forged.model_copy(update={"received_at": datetime.now(UTC)})
    drafts = {
        "unknown_key": draft_of(forged, Signer(), delivery_id="a"),
        "not_yours": draft_of(forged, season.keys["dice"], delivery_id="b"),
        "stated_time": draft_of(back_dated, season.keys["oracle"], delivery_id="c"),
        "bad_signature": draft_of(honest, season.keys["oracle"], delivery_id="d")._replace(
            value=forged.model_dump_json().encode()
        ),
    }
    season.stream_through(lambda: season.arena.log.append(list(drafts.values())))
    assert [refusal["code"] for refusal in season.refusals() if refusal["delivery_id"]] == list(drafts)


def test_a_delivery_in_an_aborted_transaction_counts_so_that_it_cannot_be_taken_back(season, kafka):
    number = next(
        n for n in range(season.acknowledged, len(season.records)) if season.records[n].type == "ratings"
    )
    season.arena.log.append([season.draft(n) for n in range(season.acknowledged, number)])
    draft = season.draft(number)
    settings = {"bootstrap.servers": kafka.address, "transactional.id": "t", "partitioner": "murmur2_random"}
    producer = confluent_kafka.Producer(settings)
    producer.init_transactions(60)
    producer.begin_transaction()
    producer.produce(
        season.arena.log.names[RATINGS], draft.value, draft.key, headers=list(draft.headers), timestamp=1
    )
    producer.flush(30)
    producer.abort_transaction(30)
    season.acknowledged = number + 1
    season.assert_whole()
    deliveries = [
        entry for entry in Reader(season.arena.log).read_to() if entry.record == season.records[number]
    ]
    assert now() - 600_000_000 < deliveries[0].received_at < NEVER  # the broker's time, not the sender's


def test_markers_in_mid_stream_do_not_hold_records_up(season):
    last_week = Week.holding(now() - 8 * 86_400_000_000)
    season.stream_through(lambda: close_weeks(season.arena.operator, last_week, now(), 0))
    assert season.total("gv_count_alarms_total") == 0
