"""What a load balancer and Prometheus ask."""

from collections.abc import Iterator

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gv_stream.arena.live.metrics import StageMetrics
from gv_stream.web.access import ANYBODY
from gv_stream.web.errors import FAILURES
from gv_stream.web.office import Office, TheOffice

router = APIRouter(tags=["Health"], responses=FAILURES, dependencies=[ANYBODY])


@router.get("/health")
async def health(office: TheOffice) -> dict[str, str]:
    """Answers once this server has read the log to its end, and with 503 while it cannot."""
    await office.desk.ask(lambda _: None)
    return {"status": "ok"}


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(office: TheOffice) -> Response:
    """For Prometheus. They name no participant."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_DeskMetrics(office))
    if office.runners:
        registry.register(
            StageMetrics(lambda: [runner.stage for runner in office.runners], office.arena.clock)
        )
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


class _DeskMetrics(Collector):
    def __init__(self, office: Office) -> None:
        self._office = office

    def collect(self) -> Iterator[Metric]:
        desk = self._office.desk
        deliveries = CounterMetricFamily("gv_api_deliveries", "Answered by this server.", labels=["outcome"])
        for outcome, count in self._office.outcomes.items():
            deliveries.add_metric([outcome], count)
        yield deliveries
        yield GaugeMetricFamily("gv_api_waiting", "Requests that wait for the log.", desk.waiting)
        yield GaugeMetricFamily("gv_api_log_reachable", "1 if the last reading worked.", not desk.trouble)
