"""The log on Kafka. kafka-python writes; librdkafka reads, being several times quicker at it."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import methodcaller
from typing import Any

import confluent_kafka as rdkafka
from confluent_kafka.admin import AdminClient, OffsetSpec
from kafka import KafkaProducer
from kafka.errors import KafkaError

from gv_stream.arena.log import SNAPSHOTS, Draft, Headers, Message, Partition, Position
from gv_stream.log.kafka_settings import KafkaSettings
from gv_stream.log.topics import check_topics, declared, unavailable

_BATCH = 2_000
# On a bad name, `headers` returns with an error pending. Called like this, the error is raised on the spot.
_HEADERS = methodcaller("headers")


class KafkaLog:
    def __init__(self, settings: KafkaSettings) -> None:
        check_topics(settings)
        self.settings = settings
        self.names = {topic: declaration.name(settings) for topic, declaration in declared().items()}
        self.partitions = {topic: declaration.partitions for topic, declaration in declared().items()}
        self._admin: Any = None
        self._idle_consumers: list[rdkafka.Consumer] = []
        self._producer: Any = None
        self._lock = threading.Lock()

    def append(self, drafts: Sequence[Draft]) -> list[Message]:
        if not drafts:
            return []
        places = [draft.destination(self.partitions) for draft in drafts]
        producer = None
        try:
            producer = self._open_producer()
            sent = [
                producer.send(self.names[topic], draft.value, draft.key, list(draft.headers), number)
                for draft, (topic, number) in zip(drafts, places, strict=True)
            ]
            answers = [future.get(timeout=2 * self.settings.timeout_seconds) for future in sent]
        except KafkaError as error:
            self._drop_producer(producer)
            raise unavailable(self.settings, error) from error
        return [
            Message(place, answer.offset, answer.timestamp * 1_000, draft.key, draft.value, draft.headers)
            for draft, place, answer in zip(drafts, places, answers, strict=True)
        ]

    def ends(self, partitions: Iterable[Partition]) -> Position:
        asked = {p: rdkafka.TopicPartition(self.names[p.topic], p.number) for p in partitions}
        if not asked:
            return {}
        latest = dict.fromkeys(asked.values(), OffsetSpec.latest())
        for _ in range(2):
            admin = self._admin if self._admin is not None else AdminClient(self.settings.for_librdkafka())
            self._admin = admin
            try:
                answers = admin.list_offsets(latest, request_timeout=self.settings.timeout_seconds / 2)
                admin.poll(0)  # or its queue of errors grows for ever
                return {partition: answers[name].result().offset for partition, name in asked.items()}
            except rdkafka.KafkaException as error:
                self._admin = None  # after a broker's restart it would repeat a stale leader epoch for ever
                cause = error.args[0].str()
        raise unavailable(self.settings, cause)

    def read(self, partition: Partition, start: int, stop: int) -> Iterator[Message]:
        if start >= stop:
            return
        with self._consumer({partition: start}) as consumer:
            heard_at = time.monotonic()
            while True:
                batch = self._fetch(consumer, min(_BATCH, stop - start), 0.5)
                for fetched in batch:
                    start = fetched.offset()
                    if start >= stop:
                        return
                    if not fetched.error():
                        yield _message(partition, fetched)
                        start += 1
                if start >= stop:
                    return
                if batch:
                    heard_at = time.monotonic()
                elif time.monotonic() > heard_at + self.settings.timeout_seconds:
                    raise unavailable(self.settings, f"no answer while reading {partition}")

    def tail(self, partitions: Sequence[Partition]) -> Iterator[Message]:
        """Messages as they are appended, from now on and for ever."""
        by_name = {(self.names[p.topic], p.number): p for p in partitions}
        with self._consumer(self.ends(partitions)) as consumer:
            while True:
                for fetched in self._fetch(consumer, _BATCH, 0.5):
                    if not fetched.error():
                        yield _message(by_name[fetched.topic(), fetched.partition()], fetched)

    def close(self) -> None:
        producer, self._producer = self._producer, None
        if producer:
            self._close_producer(producer)
        while self._idle_consumers:
            self._idle_consumers.pop().close()

    def _open_producer(self) -> Any:
        with self._lock:
            if self._producer is None:
                patience = int(self.settings.timeout_seconds * 1_000)
                self._producer = KafkaProducer(
                    **self.settings.for_kafka_python(),
                    enable_idempotence=True,
                    allow_auto_create_topics=False,
                    batch_size=2**19,
                    max_request_size=int(declared()[SNAPSHOTS].settings["max.message.bytes"]),
                    max_block_ms=patience,
                    request_timeout_ms=patience // 2,
                    delivery_timeout_ms=patience,
                    metrics_enabled=False,
                )
            return self._producer

    def _drop_producer(self, producer: Any) -> None:
        """Some faults leave an idempotent producer unable to send, so the next append gets a new one."""
        with self._lock:
            if producer is None or producer is not self._producer:
                return
            self._producer = None
        threading.Thread(target=self._close_producer, args=[producer], daemon=True).start()

    def _close_producer(self, producer: Any) -> None:
        with suppress(KafkaError):  # each sender has heard of its own failure
            producer.close(self.settings.timeout_seconds)

    @contextmanager
    def _consumer(self, starts: Position) -> Iterator[rdkafka.Consumer]:
        with self._lock:
            idle = self._idle_consumers.pop() if self._idle_consumers else None
        consumer = self._new_consumer() if idle is None else idle
        consumer.assign([rdkafka.TopicPartition(self.names[t], n, start) for (t, n), start in starts.items()])
        try:
            yield consumer
        except BaseException:
            consumer.close()  # it may have a fault, or a stale view of the brokers
            raise
        consumer.unassign()
        self._idle_consumers.append(consumer)

    def _new_consumer(self) -> rdkafka.Consumer:
        reading = {
            "group.id": f"{self.settings.prefix}.readers",  # required, though nothing joins or commits
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "auto.offset.reset": "error",  # missing records are a fault, never something to skip
            # Else a provider could hold deliveries in a transaction and abort the worse one with hindsight.
            "isolation.level": "read_uncommitted",
            "check.crcs": True,
            "fetch.wait.max.ms": 20,  # the next assignment waits for a fetch that is under way
            "fetch.queue.backoff.ms": 10,
            "queued.max.messages.kbytes": 16_384,
        }
        consumer = rdkafka.Consumer(self.settings.for_librdkafka() | reading)
        try:
            for name in self.names.values():  # or the first read of each topic waits a second for its leaders
                consumer.list_topics(name, self.settings.timeout_seconds)
        except rdkafka.KafkaException as error:
            consumer.close()
            raise unavailable(self.settings, error.args[0].str()) from error
        return consumer

    def _fetch(self, consumer: rdkafka.Consumer, most: int, patience: float) -> list[Any]:
        """Messages, and marks of a partition's end. `consume` alone would wait for a full batch."""
        try:
            first = consumer.poll(patience)
            batch = [first, *consumer.consume(most - 1, 0)] if first is not None else []
        except rdkafka.KafkaException as error:
            raise unavailable(self.settings, error.args[0].str()) from error
        for fetched in batch:
            if (fault := fetched.error()) and fault.code() != rdkafka.KafkaError._PARTITION_EOF:
                raise unavailable(self.settings, fault.str())
        return batch


def _message(partition: Partition, fetched: Any) -> Message:
    headers: Headers
    try:
        headers = tuple(_HEADERS(fetched) or ())
    except (UnicodeDecodeError, SystemError):  # the broker passes a header whose name is not UTF-8
        headers = ()
    appended_at = fetched.timestamp()[1] * 1_000
    return Message(
        partition, fetched.offset(), appended_at, fetched.key() or b"", fetched.value() or b"", headers
    )
