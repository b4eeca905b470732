"""The log on Kafka, through librdkafka."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from operator import methodcaller
from typing import Any

import confluent_kafka as rdkafka
from confluent_kafka.admin import AdminClient, OffsetSpec

from gv_stream.arena.log import SNAPSHOTS, Draft, Headers, Message, Partition, Position
from gv_stream.log.kafka_settings import KafkaSettings
from gv_stream.log.topics import check_topics, declared, unavailable

_BATCH = 2_000
_POLL_SECONDS = 0.5
_READING = {
    "enable.auto.commit": False,
    "enable.partition.eof": True,
    "auto.offset.reset": "error",  # missing records are a fault, never something to skip
    # Else a provider could hold deliveries in a transaction and abort the worse one with hindsight.
    "isolation.level": "read_uncommitted",
    "check.crcs": True,
    "fetch.queue.backoff.ms": 10,
    "queued.max.messages.kbytes": 16_384,
}
_WRITING = {
    "acks": "all",
    "enable.idempotence": True,
    "allow.auto.create.topics": False,
    "batch.size": 2**19,
    "linger.ms": 0.5,  # long enough for a round of deliveries to go as one batch
    "socket.nagle.disable": True,
    # The queue only ever holds one append, which is in memory already.
    "queue.buffering.max.messages": 2**31 - 1,
    "queue.buffering.max.kbytes": 2**31 - 1,
}
# On a bad name, `headers` returns with an error pending. Called like this, the error is raised on the spot.
_HEADERS = methodcaller("headers")


class _Pool:
    """Clients that each serve one call at a time."""

    def __init__(self, connect: Callable[[], Any], discard: Callable[[Any], object]) -> None:
        self._connect, self._discard = connect, discard
        self._idle: list[Any] = []

    @contextmanager
    def borrow(self) -> Iterator[Any]:
        try:
            client = self._idle.pop()
        except IndexError:
            client = self._connect()
        try:
            yield client
        except BaseException:
            self._discard(client)  # it may have a fault, or a stale view of the brokers
            raise
        self._idle.append(client)

    def close(self) -> None:
        while self._idle:
            self._discard(self._idle.pop())


class KafkaLog:
    def __init__(self, settings: KafkaSettings) -> None:
        check_topics(settings)
        self.settings = settings
        self.names = {topic: declaration.name(settings) for topic, declaration in declared().items()}
        self.partitions = {topic: declaration.partitions for topic, declaration in declared().items()}
        self._admin: Any = None
        self._producers = _Pool(self._new_producer, methodcaller("purge", blocking=False))
        # The next read waits for a fetch that is under way, so a fetch must not linger.
        self._readers = _Pool(partial(self._new_consumer, linger_ms=5), methodcaller("close"))
        self._tails = _Pool(partial(self._new_consumer, linger_ms=500), methodcaller("close"))

    def append(self, drafts: Sequence[Draft]) -> list[Message]:
        if not drafts:
            return []
        places = [draft.destination(self.partitions) for draft in drafts]
        reports: dict[int, Any] = {}

        def note(index: int, _fault: object, report: Any) -> None:
            reports[index] = report

        with self._outages(), ExitStack() as borrowed:
            # A broker serves one connection's requests in turn, so partitions that shared one would each
            # wait for the others to reach the disk.
            numbers = {place.number for place in places}
            producers = {number: borrowed.enter_context(self._producers.borrow()) for number in numbers}
            for index, (draft, (topic, number)) in enumerate(zip(drafts, places, strict=True)):
                name, headers = self.names[topic], list(draft.headers)
                producers[number].produce(
                    name, draft.value, draft.key, number, partial(note, index), headers=headers
                )
            if any(producer.flush(2 * self.settings.timeout_seconds) for producer in producers.values()):
                raise unavailable(self.settings, "no answer to a write")
            return [
                Message(place, *self._stamp(reports[index]), draft.key, draft.value, draft.headers)
                for index, (draft, place) in enumerate(zip(drafts, places, strict=True))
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
        with self._reading(self._readers, {partition: start}) as consumer:
            heard_at = time.monotonic()
            while start < stop:
                batch = self._fetch(consumer, min(_BATCH, stop - start))
                yield from [
                    _message(partition, fetched)
                    for fetched in batch
                    if not fetched.error() and fetched.offset() < stop
                ]
                if batch:
                    # A mark of the partition's end has the offset that comes next.
                    start = batch[-1].offset() + (0 if batch[-1].error() else 1)
                    heard_at = time.monotonic()
                elif time.monotonic() > heard_at + self.settings.timeout_seconds:
                    raise unavailable(self.settings, f"no answer while reading {partition}")

    def tail(self, partitions: Sequence[Partition]) -> Iterator[Message]:
        """Messages as they are appended, from now on and for ever."""
        by_name = {(self.names[p.topic], p.number): p for p in partitions}
        with self._reading(self._tails, self.ends(partitions)) as consumer:
            while True:
                for fetched in self._fetch(consumer, _BATCH):
                    if not fetched.error():
                        yield _message(by_name[fetched.topic(), fetched.partition()], fetched)

    def close(self) -> None:
        self._producers.close()
        self._readers.close()

    def _stamp(self, report: Any) -> tuple[int, int]:
        """The offset and the time that the broker gave a record."""
        if fault := report.error():
            raise rdkafka.KafkaException(fault)
        clock, milliseconds = report.timestamp()
        # After a retry, librdkafka may know that a record is stored, but not where or when.
        if clock != rdkafka.TIMESTAMP_LOG_APPEND_TIME:
            raise unavailable(self.settings, "the broker did not give the time of a write")
        return report.offset(), milliseconds * 1_000

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except rdkafka.KafkaException as error:
            raise unavailable(self.settings, error.args[0].str()) from error

    @contextmanager
    def _reading(self, pool: _Pool, starts: Position) -> Iterator[rdkafka.Consumer]:
        places = [rdkafka.TopicPartition(self.names[t], n, start) for (t, n), start in starts.items()]
        with self._outages(), pool.borrow() as consumer:
            consumer.assign(places)
            yield consumer
            consumer.unassign()

    def _new_producer(self) -> rdkafka.Producer:
        limits = {
            "message.max.bytes": declared()[SNAPSHOTS].settings["max.message.bytes"],
            "delivery.timeout.ms": int(self.settings.timeout_seconds * 1_000),
        }
        return self._with_leaders(rdkafka.Producer(self.settings.for_librdkafka() | _WRITING | limits))

    def _new_consumer(self, linger_ms: int) -> rdkafka.Consumer:
        own = {
            "group.id": f"{self.settings.prefix}.readers",  # required, though nothing joins or commits
            "fetch.wait.max.ms": linger_ms,
        }
        return self._with_leaders(rdkafka.Consumer(self.settings.for_librdkafka() | _READING | own))

    def _with_leaders(self, client: Any) -> Any:
        """Or the first use of each topic would wait a second to learn them."""
        for name in self.names.values():
            client.list_topics(name, self.settings.timeout_seconds)
        return client

    def _fetch(self, consumer: rdkafka.Consumer, most: int) -> list[Any]:
        """Messages, and marks of a partition's end. `consume` alone would wait for a full batch."""
        first = consumer.poll(_POLL_SECONDS)
        batch = [first, *consumer.consume(most - 1, 0)] if first is not None else []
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
