"""What Prometheus is told. It is read from the stages when asked for, so counting costs them nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gv_stream.arena.live.ratings import RatingsScorer
from gv_stream.arena.live.stage import Stage
from gv_stream.arena.log import Partition
from gv_stream.records.times import SECOND


class StageMetrics(Collector):
    def __init__(self, stages: Callable[[], Iterable[Stage]], clock: Callable[[], int]) -> None:
        self._stages, self._clock = stages, clock

    def collect(self) -> Iterator[Metric]:
        stages = list(self._stages())
        yield from _progress(stages)
        yield _refusals(stages)
        alarms = sum(stage.alarms for stage in stages if isinstance(stage, RatingsScorer))
        yield CounterMetricFamily("gv_count_alarms", "Closes at which live counts differed.", alarms)
        waiting = max((stage.follower.seconds_since_check for stage in stages), default=0)
        yield GaugeMetricFamily("gv_seconds_since_caught_up", "Since all of the log was last read.", waiting)
        if closes := [at for stage in stages for at, _ in stage.gate.registry.checkpoints[-1:]]:
            since = (self._clock() - max(closes)) / SECOND
            yield GaugeMetricFamily("gv_seconds_since_last_close", "Since a close last finished.", since)


def _progress(stages: list[Stage]) -> list[Metric]:
    """Of a partition that several stages follow, the slowest speaks."""
    read: dict[Partition, int] = {}
    ends: dict[Partition, int] = {}
    for stage in stages:
        for partition, offset in stage.follower.position.items():
            read[partition] = min(offset, read.get(partition, offset))
            ends[partition] = max(stage.follower.ends[partition], ends.get(partition, 0))
    labels = ["topic", "partition"]
    position = GaugeMetricFamily("gv_position", "The next offset to be folded.", labels=labels)
    lag = GaugeMetricFamily("gv_lag_records", "Records in the log and not yet folded.", labels=labels)
    for partition, offset in read.items():
        position.add_metric([partition.topic, str(partition.number)], offset)
        lag.add_metric([partition.topic, str(partition.number)], max(0, ends[partition] - offset))
    return [position, lag]


def _refusals(stages: list[Stage]) -> Metric:
    total: Counter[tuple[str, str]] = Counter()
    for stage in stages:
        total += stage.refusals.copy()  # its own thread may be adding to it
    refusals = CounterMetricFamily("gv_refusals", "Records set aside.", labels=["topic", "code"])
    for labels, count in total.items():
        refusals.add_metric(labels, count)
    return refusals
