"""The one place where the environment decides which log and which view an arena has."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from gv_stream.arena.intake import Operator
from gv_stream.arena.log import Log
from gv_stream.log.kafka_settings import KafkaSettings
from gv_stream.records.problems import InputError, Problem
from gv_stream.records.signing import Signer
from gv_stream.records.times import SECOND

if TYPE_CHECKING:
    from gv_stream.arena.live.view import View

_LOG_FILE = "log.sqlite"


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GV_", env_ignore_empty=True)

    data: Path = Path("gv-data")
    kafka: str | None = None
    redis: str | None = Field(default=None, repr=False)
    prefix: str = Field(default="gv", pattern=r"^[A-Za-z0-9_-]{1,100}$")
    grace_seconds: int = Field(default=60, ge=0)
    session_seconds: int = Field(default=10, ge=1)


class _KafkaEnvironment(BaseSettings, KafkaSettings):
    model_config = SettingsConfigDict(env_prefix="GV_KAFKA_", env_ignore_empty=True)


def now() -> int:
    return time.time_ns() // 1_000


def crash() -> None:
    """End the process at once. All that it held is rebuilt from the log when it is started again."""
    os._exit(70)


class Arena:
    """Opens each part when it is first used."""

    def __init__(self, environment: Environment | None = None, clock: Callable[[], int] = now) -> None:
        self.clock = clock  # only an embedded log can keep another time than the machine's
        try:
            self.environment = environment or Environment()
        except ValidationError as error:
            raise misconfigured("GV_", error) from None
        self.grace = self.environment.grace_seconds * SECOND

    @property
    def embedded(self) -> bool:
        return self.environment.kafka is None

    @property
    def exists(self) -> bool:
        return not self.embedded or (self.environment.data / _LOG_FILE).exists()

    @cached_property
    def kafka(self) -> KafkaSettings:
        if self.environment.kafka is None:
            raise InputError.of(
                "GV_KAFKA", "is not set", "set it to a broker's host:port, and GV_REDIS to a URL"
            )
        try:
            return _KafkaEnvironment(servers=self.environment.kafka, prefix=self.environment.prefix)
        except ValidationError as error:
            raise misconfigured("GV_KAFKA_", error) from None

    @cached_property
    def log(self) -> Log:
        if self.embedded:
            from gv_stream.log.sqlite import SqliteLog

            return SqliteLog(self.environment.data / _LOG_FILE, self.clock)
        from gv_stream.log.kafka import KafkaLog

        return KafkaLog(self.kafka)

    @cached_property
    def view(self) -> "View":
        """Embedded, it is empty until `arena.live.embedded` fills it."""
        if self.embedded:
            from gv_stream.views.memory import MemoryView

            return MemoryView()
        if self.environment.redis is None:
            raise InputError.of("GV_REDIS", "is not set", "set it to a URL such as redis://127.0.0.1:6379")
        from gv_stream.views.redis import RedisView

        return RedisView(self.environment.redis, self.environment.prefix)

    @cached_property
    def operator(self) -> Operator:
        return Operator(self.log, _arena_key(self.environment.data / "arena.key"))

    def close(self) -> None:
        if "log" in vars(self):
            self.log.close()


def _arena_key(path: Path) -> Signer:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linked into place whole, so that two processes starting at once end up with the same key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as file:
            print(Signer().secret, file=file, flush=True)
            os.fsync(file.fileno())
            with suppress(FileExistsError):
                os.link(file.name, path)
    return Signer.from_secret(path.read_text(errors="replace"), str(path))


def misconfigured(prefix: str, error: ValidationError) -> InputError:
    return InputError(
        Problem(f"{prefix}{detail['loc'][0]}".upper(), detail["msg"], "correct or unset it")
        for detail in error.errors()
    )
