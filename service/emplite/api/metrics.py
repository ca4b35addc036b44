"""Prometheus metrics, added up over all workers. No label ever comes from a request."""

import logging
import os
import re
import time
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path

import prometheus_client as prometheus
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emplite.api.errors import CLIENT_LEFT
from emplite.model.bundle import MODEL_FILE, Bundle
from emplite.model.scorer import Measurement

log = logging.getLogger("emplite.api.requests")
DROPPED_LOG_LINES = prometheus.Counter("emplite_log_lines_dropped", "Not written.", registry=None)

_SECONDS = [float(f"{digits}e{power}") for power in range(-5, 1) for digits in (1, 2.5, 5)] + [10]
_SAFE_ID = re.compile(rb"[\w.:-]{1,64}")
_HEADERS = (b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-cache")


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = prometheus.CollectorRegistry()
        self._folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
        own = None if self._folder else registry  # workers' values are read from their files
        counter = partial(prometheus.Counter, registry=own)
        histogram = partial(prometheus.Histogram, registry=own, buckets=_SECONDS)
        self._gauge = partial(prometheus.Gauge, registry=own, multiprocess_mode="max")
        if self._folder:
            MultiProcessCollector(registry, self._folder)  # type: ignore[no-untyped-call]
            registry.register(self)
            # A sum over the living workers would fall when one dies.
            self._cpu, self._cpu_counted = counter("process_cpu_seconds", "Of all workers."), 0.0
        else:
            prometheus.ProcessCollector(registry=registry)
            registry.register(DROPPED_LOG_LINES)
        requests = counter("emplite_requests", "Requests.", ["route", "status"])
        durations = histogram("emplite_request_duration_seconds", "Time to answer.", ["route"])
        self._requests, self._durations = cache(requests.labels), cache(durations.labels)
        stages = histogram("emplite_stage_duration_seconds", "For each scoring pass.", ["stage"])
        self._stages = [stages.labels(stage) for stage in ("tokenize", "tag", "infer")]
        self._lengths = histogram("emplite_text_words", "Words.", buckets=[2**n for n in range(12)])
        self._words = counter("emplite_words", "Words scored.")
        self._unknown_words = counter("emplite_unknown_words", "Those outside the vocabulary.")
        # Prometheus's rate() misses a series' first increase unless the series began at zero.
        for route in ("/emphasize", "/emphasize/batch", "/emphasize/document"):
            self._durations(route)
            for status in (200, 429, 500):
                self._requests(route, status)

    def set_models(self, bundles: Sequence[Bundle]) -> None:
        self._gauge("emplite_model_size_bytes", "The ONNX file.").set(bundles[0].model_bytes)
        self._gauge("emplite_bundle_size_bytes", "With the tagger.").set(bundles[0].total_bytes)
        info = self._gauge("emplite_model_info", "The models.", ["version", "sha256"])
        for bundle in bundles:
            info.labels(bundle.manifest.name, bundle.manifest.files[MODEL_FILE]).set(1)

    def observe_request(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._durations(route).observe(seconds)
        if self._folder:
            before, self._cpu_counted = self._cpu_counted, time.process_time()
            self._cpu.inc(self._cpu_counted - before)

    def observe_scoring(self, measured: Measurement) -> None:
        for stage, seconds in zip(self._stages, measured[:3], strict=True):
            stage.observe(seconds)
        for words in measured.words_per_text:
            self._lengths.observe(words)
        self._words.inc(sum(measured.words_per_text))
        self._unknown_words.inc(measured.unknown_words)

    def collect(self) -> Iterable[prometheus.Metric]:
        """The process gauges of the living workers, which multiprocess mode would leave out."""
        totals: dict[str, prometheus.Metric] = {}
        for path in Path(self._folder or "").glob("counter_*.db"):
            pid = partial(str, path.stem.removeprefix("counter_"))
            for metric in prometheus.ProcessCollector(pid=pid, registry=None).collect():
                if metric.type == "gauge" and totals.setdefault(metric.name, metric) is not metric:
                    [total], [more] = totals[metric.name].samples, metric.samples
                    combine = min if metric.name.endswith(("seconds", "max_fds")) else sum
                    value = combine([total.value, more.value])
                    totals[metric.name].samples = [total._replace(value=value)]
        return totals.values()


class MetricsMiddleware:
    """Gives each request an id, a log line and its metrics."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status, finished = time.perf_counter(), 500, True
        given = dict(scope["headers"]).get(b"x-request-id", b"")
        request_id = given.decode() if _SAFE_ID.fullmatch(given) else os.urandom(8).hex()
        scope["emplite.request_id"] = request_id

        async def send_with_id(message: Message) -> None:
            nonlocal status, finished
            finished = "status" not in message and not message.get("more_body")
            if message["type"] == "http.response.start":
                status, own = message["status"], (b"x-request-id", request_id.encode())
                message["headers"] = [*message.get("headers", ()), own, *_HEADERS]
            await send(message)

        try:
            return await self._app(scope, receive, send_with_id)
        finally:
            seconds, status = time.perf_counter() - started, status if finished else CLIENT_LEFT
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.observe_request(route, status, seconds)
            fields = {"request_id": request_id, "method": scope["method"], "route": route}
            fields |= {"status": status, "duration_ms": int(seconds * 1e6) / 1e3}
            log.info("request", extra={"fields": fields})
