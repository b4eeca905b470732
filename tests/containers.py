"""Kafka and Redis in containers, with the same handles as the processes of `ops/throwaway.py`."""

import time

import docker
from testcontainers.core.container import DockerContainer

from ops.throwaway import KAFKA_VERSION, Kafka, Redis, broker_settings, free_port


def engine_answers():
    try:
        return docker.from_env(timeout=3).ping()
    except Exception:
        return False


class Contained:
    def __init__(self, image, inner_port, ready):
        self._ready, self._starts = ready, 0
        # A fixed port on the host, so that it is the same after a kill.
        self._container = DockerContainer(image).with_bind_ports(inner_port, ("127.0.0.1", self.port))

    def start(self):
        (self._container.get_wrapped_container() if self._starts else self._container).start()
        self._starts += 1
        gives_up_at = time.monotonic() + 120
        while b"".join(self._container.get_logs()).count(self._ready.encode()) < self._starts:
            assert time.monotonic() < gives_up_at, self._container.get_logs()
            time.sleep(0.2)

    def stop(self):
        self._container.get_wrapped_container().kill()
        self._container.get_wrapped_container().wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._container.stop()


class KafkaContainer(Contained):
    def __init__(self):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        super().__init__(f"apache/kafka:{KAFKA_VERSION}", self.port, Kafka.READY)
        for name, value in broker_settings(self.port, 9093, host="").items():
            self._container.with_env(f"KAFKA_{name.upper().replace('.', '_')}", str(value))


class RedisContainer(Contained):
    def __init__(self):
        self.port = free_port()
        self.address = f"redis://127.0.0.1:{self.port}"
        super().__init__("redis:7-alpine", 6379, Redis.READY)
