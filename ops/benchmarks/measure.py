"""What the benchmarks share: timing, whole processes, and the analyst's script that is the peer."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.stats import kendalltau

from gv_stream.boards.segments import SegmentTable

GV = [sys.executable, "-m", "gv_stream"]
# Started from a small process, because Linux counts a parent's memory in its child's peak.
_WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
assert subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL) in (0, 3)  # 3: delivered, but late
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def seconds_of(work: Callable[[], object], runs: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def cost_of(command: list[object], runs: int = 1, variables: Mapping[str, str] | None = None) -> Cost:
    """The median wall time and peak memory of a whole process."""
    # An installed package has its bytecode.
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    watcher = [sys.executable, "-c", _WATCHER, *map(str, command)]
    costs = [subprocess.check_output(watcher, env=inherited | dict(variables or {})) for _ in range(runs)]
    return Cost(*np.median([list(map(float, cost.split())) for cost in costs], axis=0))


def judge(claim: str, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'} {claim}", flush=True)


def peer_interval(table: SegmentTable, replicates: int = 2_000) -> tuple[float, float]:
    """Resample fixtures within competitions, then `kendalltau` in each stratum for both signals."""
    random = np.random.default_rng(1)
    fixtures, first, unit = np.unique(table.fixture, return_index=True, return_inverse=True)
    leagues = [np.flatnonzero(table.competition[first] == league) for league in np.unique(table.competition)]
    strata = [np.flatnonzero(table.stratum == stratum) for stratum in np.unique(table.stratum)]
    skills = []
    for _ in range(replicates):
        drawn = np.concatenate([random.choice(league, len(league)) for league in leagues])
        copies = np.bincount(drawn, minlength=len(fixtures))[unit]
        net, decided = np.zeros(2), 0
        for stratum in strata:
            rows = np.repeat(stratum, copies[stratum])
            outcome = table.outcome[rows]
            untied = _untied(outcome)
            for column in range(2):
                signal = table.signals[rows, column]
                if scale := untied * _untied(signal):
                    net[column] += kendalltau(signal, outcome).statistic * scale**0.5
            decided += untied
        skills.append((net[0] - net[1]) / decided)
    low, high = np.percentile(skills, [2.5, 97.5])
    return low, high


def _untied(values: np.ndarray) -> int:
    counts = np.unique(values, return_counts=True)[1]
    return int(len(values) ** 2 - (counts**2).sum()) // 2
