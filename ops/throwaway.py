"""A real Kafka and a real Redis on free loopback ports. What is missing is installed."""

import base64
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Self

KAFKA_VERSION = "4.1.1"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gv-stream"
# For each program, its package in Debian and in conda-forge.
_PACKAGES = {
    "java": ("openjdk-17-jre-headless", "openjdk=17"),
    "mvn": ("maven", "maven"),
    "redis-server": ("redis-server", "redis-server"),
    "chromium": ("chromium", None),
    "curl": ("curl", "curl"),
    "sqlite3": ("sqlite3", "sqlite"),
}
_POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>gv-stream</groupId><artifactId>broker</artifactId><version>1</version><dependencies>
<dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
<version>{KAFKA_VERSION}</version></dependency>
<dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId>
<version>1.7.36</version></dependency>
</dependencies></project>"""
_STARTS_WITHIN = 120  # seconds


class Missing(Exception):
    """A program that is not there and could not be installed."""


def program(name: str) -> str:
    """Its path. Installed from Debian for root, and otherwise from conda-forge into the cache."""
    debian, conda = _PACKAGES[name]
    own = CACHE / "programs" / name
    if not (found := _find(name, own)):
        print(f"Installing {name}. This happens once.", file=sys.stderr)
        if shutil.which("apt-get") and os.geteuid() == 0:
            quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run(["apt-get", "update", "-qq"], stdout=sys.stderr)
            subprocess.run(["apt-get", "install", "-qqy", debian], stdout=subprocess.DEVNULL, env=quietly)
        if not _find(name, own) and conda and shutil.which("micromamba"):
            subprocess.run(
                ["micromamba", "create", "-qy", "-p", own, "-c", "conda-forge", conda], stdout=sys.stderr
            )
    if not (found := found or _find(name, own)):
        raise Missing(f"{name} is missing and could not be installed. Install {debian}, or its like.")
    return found


def _find(name: str, own: Path) -> str | None:
    found = shutil.which(name, path=f"{own / 'bin'}{os.pathsep}{os.environ['PATH']}")
    if found and name == "java":
        said = subprocess.run([found, "-version"], capture_output=True, text=True).stderr
        version = re.search(r'version "(\d+)', said)
        return found if version and int(version[1]) >= 17 else None
    return found


def kafka_libraries() -> Path:
    """Apache's own artifacts, resolved by Maven."""
    libraries = CACHE / f"kafka-{KAFKA_VERSION}"
    if not libraries.exists():
        print(f"Fetching Kafka {KAFKA_VERSION}. This happens once.", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            Path(folder, "pom.xml").write_text(_POM)
            maven = [program("mvn"), "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=libs"]
            path = f"{Path(program('java')).parent}{os.pathsep}{os.environ['PATH']}"
            if subprocess.run(
                maven, cwd=folder, stdout=sys.stderr, env=os.environ | {"PATH": path}
            ).returncode:
                raise Missing("Maven could not fetch Kafka; its reason is above.")
            if not libraries.exists():
                Path(folder, "libs").rename(libraries)
    return libraries


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """A process with a folder of its own. It can be killed and started again on the same port and data."""

    READY: str

    def __init__(self) -> None:
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="gv-service-")), free_port()
        self._process: subprocess.Popen[bytes] | None = None

    def command(self) -> list[str]:
        raise NotImplementedError

    def start(self, *, wait: bool = True) -> None:
        command = self.command()
        with (self.folder / "output").open("wb") as output:
            self._process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        if wait:
            self.wait_until_ready()

    def wait_until_ready(self) -> None:
        gives_up_at = time.monotonic() + _STARTS_WITHIN
        while self.READY not in (output := (self.folder / "output").read_text(errors="replace")):
            if self._process is None or self._process.poll() is not None or time.monotonic() > gives_up_at:
                raise RuntimeError(f"{type(self).__name__} did not start:\n{output[-3000:]}")
            time.sleep(0.05)

    def stop(self, *, hard: bool = True) -> None:
        """Hard is kill -9."""
        if self._process:
            self._process.kill() if hard else self._process.terminate()
            self._process.wait()
            self._process = None

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Redis(Server):
    READY = "Ready to accept connections"

    @property
    def address(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


def broker_settings(port: int, controller_port: int, host: str = "127.0.0.1") -> dict[str, object]:
    """One KRaft node that is both broker and controller."""
    return {
        "process.roles": "broker,controller",
        "node.id": 1,
        "controller.quorum.voters": f"1@127.0.0.1:{controller_port}",
        "controller.listener.names": "CONTROLLER",
        "listeners": f"CLIENTS://{host}:{port},CONTROLLER://127.0.0.1:{controller_port}",
        "advertised.listeners": f"CLIENTS://127.0.0.1:{port}",
        "inter.broker.listener.name": "CLIENTS",
        "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,CLIENTS:PLAINTEXT",
        "offsets.topic.replication.factor": 1,
        "offsets.topic.num.partitions": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
        "transaction.state.log.num.partitions": 1,
        "auto.create.topics.enable": "false",
        "group.initial.rebalance.delay.ms": 0,
        # Short, so that tests of dead workers and brokers do not mostly wait.
        "group.min.session.timeout.ms": 1_000,
        "broker.session.timeout.ms": 4_000,
        "broker.heartbeat.interval.ms": 500,
    }


class Kafka(Server):
    READY = "Kafka Server started"

    def __init__(self, cluster_id: str = "") -> None:
        super().__init__()
        self.controller_port = free_port()
        self.cluster_id = cluster_id or base64.b64encode(uuid.uuid4().bytes, b"Ab").decode().rstrip("=")
        self.settings = broker_settings(self.port, self.controller_port) | {"log.dirs": self.folder / "data"}

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        java = [program("java"), "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
        java += ["-cp", f"{kafka_libraries()}/*"]
        properties = self.folder / "server.properties"
        properties.write_text(_as_properties(self.settings))
        if not (self.folder / "data").exists():
            storage = ["kafka.tools.StorageTool", "format", "-t", self.cluster_id, "-c", str(properties)]
            formatted = subprocess.run([*java, *storage], capture_output=True, text=True)
            if formatted.returncode:
                raise RuntimeError(f"Kafka could not format its folder:\n{formatted.stderr}")
        return [*java, "kafka.Kafka", str(properties)]


def _as_properties(settings: Mapping[str, object]) -> str:
    return "".join(f"{name}={value}\n" for name, value in settings.items())
