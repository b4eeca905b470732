import os
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ops import throwaway

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real seasons and feeds, which is not part of the project."""
    folder = os.environ.get("GV_TEST_DATA")
    if not folder:
        pytest.skip("GV_TEST_DATA does not name the folder of real seasons")
    return Path(folder).resolve()


def gv_process(*arguments, **variables):
    """What `subprocess` needs to run the command as a user would, with only the given GV_ variables."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GV_")}
    return {
        "args": [sys.executable, "-m", "gv_stream", *map(str, arguments)],
        "env": inherited | {name: str(value) for name, value in variables.items()},
    }


def run_gv(*arguments, cwd=None, **variables):
    return subprocess.run(
        **gv_process(*arguments, **variables), capture_output=True, text=True, cwd=cwd, timeout=300
    )


@contextmanager
def required():
    """A program that cannot be installed skips its tests for a newcomer, and fails them in CI."""
    try:
        yield
    except throwaway.Missing as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def kafka():
    from tests import containers

    with (
        required(),
        (containers.KafkaContainer if containers.engine_answers() else throwaway.Kafka)() as server,
    ):
        yield server


@pytest.fixture(scope="session")
def redis():
    from tests import containers

    with (
        required(),
        (containers.RedisContainer if containers.engine_answers() else throwaway.Redis)() as server,
    ):
        yield server


def new_arena(folder, kafka=None, redis=None):
    """The variables of an empty arena: embedded, or on these services with topics of its own."""
    variables = {"GV_DATA": str(folder)}
    if kafka:
        from gv_stream.log.kafka_settings import KafkaSettings
        from gv_stream.log.topics import apply_topics

        prefix = f"test-{uuid.uuid4().hex[:8]}"
        apply_topics(KafkaSettings(servers=kafka.address, prefix=prefix))
        variables |= {"GV_KAFKA": kafka.address, "GV_PREFIX": prefix, "GV_SESSION_SECONDS": "3"}
    return variables | ({"GV_REDIS": redis.address} if redis else {})


def open_arena(variables):
    from gv_stream.wiring import Arena, Environment

    unset = {"kafka": None, "redis": None}
    return Arena(Environment(**unset | {name[3:].lower(): value for name, value in variables.items()}))


def eventually(check, seconds=90):
    """Wait until `check` passes its assertions and returns nothing false. The limit only ends a hang."""
    from gv_stream.records.problems import InputError, Unavailable

    gives_up_at = time.monotonic() + seconds
    while True:
        try:
            result = check()
            assert result is None or result
            return result
        except (AssertionError, InputError, Unavailable):
            if time.monotonic() > gives_up_at:
                raise
        time.sleep(0.1)
