"""A running arena on real Kafka and Redis, with workers in processes of their own."""

import signal
import subprocess
from contextlib import suppress

import httpx
from prometheus_client.parser import text_string_to_metric_families

from gv_stream.arena.live.board import LiveBoards
from gv_stream.wiring import now
from ops.throwaway import free_port
from tests.conftest import eventually, gv_process, open_arena


class Worker:
    def __init__(self, variables):
        self._port = free_port()
        self.process = subprocess.Popen(**gv_process("worker", "--metrics-port", self._port, **variables))

    def samples(self, name):
        assert self.process.poll() is None, "the worker has stopped"
        with suppress(httpx.TransportError):
            text = httpx.get(f"http://127.0.0.1:{self._port}/metrics", trust_env=False).text
            return [
                s for family in text_string_to_metric_families(text) for s in family.samples if s.name == name
            ]
        return []

    @property
    def share(self):
        return {
            sample.labels["partition"]
            for sample in self.samples("gv_position")
            if sample.labels["topic"] == "ratings"
        }


class Cluster:
    def __init__(self, variables):
        self.variables, self.arena, self.workers = variables, open_arena(variables), []
        self._boards = LiveBoards(self.arena.view, self.arena.log.partitions)

    def add_workers(self, count):
        self.workers += [Worker(self.variables) for _ in range(count)]

    def remove_worker(self, how=signal.SIGKILL):
        worker = self.workers.pop(0)
        worker.process.send_signal(how)
        return worker.process.wait()

    def wait_until_shared_out(self):
        def check():
            shares = [worker.share for worker in self.workers]
            assert all(shares)
            assert sorted(number for share in shares for number in share) == ["0", "1", "2", "3"]

        eventually(check)

    def total(self, name):
        return sum(sample.value for worker in self.workers for sample in worker.samples(name))

    def board(self):
        board = self._boards.board(None, now())
        assert not board.stalled
        assert not board.updating
        return board

    def close(self):
        while self.workers:
            self.remove_worker()
        self.arena.close()
