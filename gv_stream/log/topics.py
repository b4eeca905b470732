"""The topics as `topics/` declares them: making them, and refusing a broker that would lose records."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType
from kafka.errors import KafkaError, TopicAlreadyExistsError

from gv_stream.log.kafka_settings import KafkaSettings
from gv_stream.records.problems import InputError, Problem, Unavailable

# What decides whether a record is kept and who times it. An operator may tune the rest.
_VITAL = "cleanup.policy", "retention.ms", "retention.bytes", "message.timestamp.type"
_MOST_REPLICAS = 3


class Topic(NamedTuple):
    suffix: str
    partitions: int
    settings: dict[str, str]

    def name(self, kafka: KafkaSettings) -> str:
        return f"{kafka.prefix}.{self.suffix}"


@cache
def declared() -> dict[str, Topic]:
    declaration = tomllib.loads((files("gv_stream_topics") / "topics.toml").read_text(encoding="utf-8"))
    return {
        name: Topic(
            f"{name}.v{declaration['version']}",
            topic["partitions"],
            declaration["settings"][topic["kind"]] | topic.get("settings", {}),
        )
        for name, topic in declaration["topics"].items()
    }


def apply_topics(kafka: KafkaSettings) -> list[str]:
    """Make the missing topics and put right the settings of the others. Returns what was done."""
    done = []
    with _admin(kafka) as admin:
        replicas = min(_MOST_REPLICAS, len(admin.describe_cluster()["brokers"]))
        # A write must outlive one machine: on two disks, or synced to the only one.
        durable = {"min.insync.replicas": "2"} if replicas > 1 else {"flush.messages": "1"}
        existing = _settings_in_force(admin, kafka)
        for topic in declared().values():
            name = topic.name(kafka)
            if name not in existing:
                shape = {"num_partitions": topic.partitions, "replication_factor": replicas}
                try:
                    admin.create_topics(
                        {name: shape | {"configs": durable | topic.settings}}, wait_for_metadata=True
                    )
                    done.append(f"made {name}")
                except TopicAlreadyExistsError:
                    pass
            elif wrong := {
                key: value for key, value in topic.settings.items() if existing[name].get(key) != value
            }:
                admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, name, wrong)])
                done.append(f"set {', '.join(wrong)} on {name}")
    return done


def check_topics(kafka: KafkaSettings) -> None:
    problems = []
    with _admin(kafka) as admin:
        existing = _settings_in_force(admin, kafka)
        described = admin.describe_topics(list(existing)) if existing else []
    partitions = {topic["name"]: len(topic["partitions"]) for topic in described}
    for topic in declared().values():
        name = topic.name(kafka)
        if name not in existing:
            problems.append(Problem(name, "does not exist", "run gv topics"))
            continue
        if partitions[name] != topic.partitions:
            cause = f"has {partitions[name]} partitions where {topic.partitions} are declared"
            problems.append(Problem(name, cause, "restore the broker's data from a backup"))
        for key in _VITAL:
            if (has := existing[name].get(key)) != topic.settings.get(key, has):
                cause = f"has {key}={has}, so it could lose records or let senders time them"
                problems.append(Problem(name, cause, "run gv topics"))
    if problems:
        raise InputError(problems)


@contextmanager
def _admin(kafka: KafkaSettings) -> Iterator[Any]:
    try:
        with KafkaAdminClient(**kafka.for_kafka_python()) as admin:
            yield admin
    except KafkaError as error:
        raise unavailable(kafka, error) from error


def unavailable(kafka: KafkaSettings, cause: object) -> Unavailable:
    mend = "Check that it runs, and GV_KAFKA with its TLS and SASL settings, then try again"
    return Unavailable(f"Kafka at {kafka.servers}: {cause}. {mend}.")


def _settings_in_force(admin: Any, kafka: KafkaSettings) -> dict[str, dict[str, str]]:
    names = {topic.name(kafka) for topic in declared().values()} & set(admin.list_topics())
    resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in names]
    described = admin.describe_configs(resources, config_filter="all")["topic"] if names else {}
    return {
        name: {key: entry["value"] for key, entry in entries.items()} for name, entries in described.items()
    }
