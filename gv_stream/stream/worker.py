"""Faust keeps the consumer group and streams the records. It holds no state: the stages follow the log."""

import asyncio
import logging
import sys
from pathlib import Path
from typing import Any

import faust
from faust.transport.drivers.aiokafka import Consumer
from prometheus_client import CollectorRegistry, start_http_server

from gv_stream.arena.live.metrics import StageMetrics
from gv_stream.arena.log import Message, Partition
from gv_stream.log.kafka import KafkaLog
from gv_stream.log.kafka_settings import KafkaSettings
from gv_stream.stream.crew import SHARED_OUT, Crew
from gv_stream.wiring import Arena, now


class _SkippingConsumer(Consumer):  # type: ignore[misc]
    """aiokafka cannot get past a header whose name is not UTF-8, and any provider could send one."""

    async def _getmany(self, active_partitions: Any, timeout: float) -> Any:
        try:
            return await super()._getmany(active_partitions, timeout)
        except UnicodeDecodeError:
            # The stages read what is skipped from the log, and refuse that record there.
            await self._thread.call_thread(self._thread._ensure_consumer().seek_to_end)
            return {}


def run_worker(arena: Arena, metrics_address: tuple[str, int] | None) -> None:
    # A whistle passes through five threads, and by default each could wait 5 ms for its turn.
    sys.setswitchinterval(0.001)
    log = KafkaLog(arena.kafka)
    arena.environment.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    arena.log = log
    crew = Crew(arena, log)
    if metrics_address:
        registry = CollectorRegistry()
        registry.register(StageMetrics(crew.stages, now))
        start_http_server(metrics_address[1], metrics_address[0], registry)

    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    app = _faust_app(
        f"{arena.kafka.prefix}.workers",
        arena.kafka,
        arena.environment.session_seconds,
        arena.environment.data / "faust",
    )
    partitions = {
        (log.names[topic], number): Partition(topic, number)
        for topic in SHARED_OUT
        for number in range(log.partitions[topic])
    }
    names = (log.names[topic] for topic in SHARED_OUT)
    topics = app.topic(*names, key_serializer="raw", value_serializer="raw", allow_empty=True)

    async def follow(stream: Any) -> None:
        async for event in stream.events():
            sent = event.message
            crew.offer(_message(partitions[sent.topic, sent.partition], sent))

    async def assigned(_app: Any, given: set[Any], **_: Any) -> None:
        ours = [partition for name, partition in partitions.items() if name in given]
        crew.assign(ours, app.consumer_generation_id)

    app.transport.Consumer = _SkippingConsumer
    app.agent(topics, name="follow")(follow)
    app.on_partitions_assigned.connect(assigned)
    worker = faust.Worker(app, loop=loop, quiet=True, loglevel=logging.WARNING, override_logging=False)
    worker.spinner = None
    worker.execute_from_commandline()


def _message(partition: Partition, sent: Any) -> Message:
    appended_at = round(sent.timestamp * 1_000) * 1_000  # Faust gives the broker's milliseconds as a float
    headers = tuple(sent.headers or ())
    return Message(partition, sent.offset, appended_at, sent.key or b"", sent.value or b"", headers)


def _faust_app(group: str, kafka: KafkaSettings, session_seconds: int, scratch: Path) -> Any:
    return faust.App(
        group,
        broker=[f"kafka://{server.strip()}" for server in kafka.servers.split(",")],
        broker_credentials=_credentials(kafka),
        broker_session_timeout=session_seconds,
        broker_heartbeat_interval=session_seconds / 10,
        broker_request_timeout=max(40, 2 * session_seconds),
        consumer_auto_offset_reset="latest",  # what came before is read in bulk
        stream_buffer_maxsize=100_000,  # a full buffer stalls the stream for most of a second
        stream_wait_empty=False,
        table_standby_replicas=0,
        datadir=scratch,  # it makes folders for tables, though there are none
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,  # it would listen on every interface
        worker_redirect_stdouts=False,
    )


def _credentials(kafka: KafkaSettings) -> Any:
    context = kafka.ssl_context()
    if kafka.username:
        login = {"username": kafka.username, "password": kafka.password.get_secret_value()}
        return faust.SASLCredentials(**login, mechanism=kafka.sasl_mechanism, ssl_context=context)
    return faust.SSLCredentials(context) if context else None
