"""Prometheus metrics, added up over all workers. No label ever comes from a request."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from emplite.model.bundle import MODEL_FILE, Bundle
from emplite.model.scorer import Measurement

_STAGES = ("tokenize", "tag", "infer")
_SECONDS = [float(f"{digits}e{power}") for power in range(-5, 1) for digits in (1, 2.5, 5)] + [10]
_WORDS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048)
_NOT_ADDITIVE = ("process_start_time_seconds", "process_max_fds")


class Metrics:
    def __init__(self, bundle: Bundle) -> None:
        self._registry = CollectorRegistry()
        own: CollectorRegistry | None = self._registry
        if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
            own = None
            MultiProcessCollector(self._registry, folder)  # type: ignore[no-untyped-call]
            self._registry.register(_WorkersCollector(Path(folder)))
        else:
            ProcessCollector(registry=self._registry)
        self._registry.register(_ModelCollector(bundle))

        requests = Counter("emplite_requests", "Requests.", ["route", "status"], registry=own)
        durations = Histogram(
            "emplite_request_duration_seconds",
            "Time from a request's headers to its response.",
            ["route"],
            buckets=[bound for bound in _SECONDS if bound >= 1e-4],
            registry=own,
        )
        stages = Histogram(
            "emplite_stage_duration_seconds",
            "Time in a stage for each scoring pass, which requests that arrive together share.",
            ["stage"],
            buckets=_SECONDS,
            registry=own,
        )
        # `labels` takes a lock and builds a tuple, which costs more than the counting.
        self._requests, self._durations = cache(requests.labels), cache(durations.labels)
        self._stages = [stages.labels(stage) for stage in _STAGES]
        self._text_words = Histogram(
            "emplite_text_words", "Words in a text.", buckets=_WORDS, registry=own
        )
        self._words = Counter("emplite_words", "Words scored.", registry=own)
        self._unknown_words = Counter(
            "emplite_unknown_words", "Words scored that are not in the vocabulary.", registry=own
        )
        self.dropped_log_lines = Counter(
            "emplite_log_lines_dropped", "Lines that standard error did not take.", registry=own
        )

    def start_at_zero(self, routes: Iterable[str]) -> None:
        """Prometheus's rate() misses a series' first increase unless the series began at zero."""
        for route in routes:
            self._durations(route)
            for status in (200, 429, 500):
                self._requests(route, status)

    def observe_request(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._durations(route).observe(seconds)

    def observe_scoring(self, measured: Measurement) -> None:
        seconds = measured.tokenize_seconds, measured.tag_seconds, measured.infer_seconds
        for stage, elapsed in zip(self._stages, seconds, strict=True):
            stage.observe(elapsed)
        for words in measured.words_per_text:
            self._text_words.observe(words)
        self._words.inc(sum(measured.words_per_text))
        self._unknown_words.inc(measured.unknown_words)

    def exposition(self) -> bytes:
        return generate_latest(self._registry)


class _ModelCollector(Collector):
    """Constant, so that no worker's death can leave a stale copy."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def collect(self) -> Iterator[Metric]:
        bundle = self._bundle
        yield GaugeMetricFamily("emplite_model_size_bytes", "The ONNX file.", bundle.model_bytes)
        yield GaugeMetricFamily(
            "emplite_bundle_size_bytes", "Model, vocabulary and tagger.", bundle.total_bytes
        )
        info = GaugeMetricFamily("emplite_model_info", "The model.", labels=["version", "sha256"])
        info.add_metric([bundle.manifest.name, bundle.manifest.files[MODEL_FILE]], 1)
        yield info


class _WorkersCollector(Collector):
    """The process metrics of the living workers, which multiprocess mode would leave out."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def collect(self) -> Iterable[Metric]:
        totals: dict[str, Metric] = {}
        for path in self._folder.glob("counter_*.db"):
            pid = path.stem.removeprefix("counter_")
            for metric in ProcessCollector(pid=pid.__str__, registry=None).collect():
                total = totals.setdefault(metric.name, metric)
                if total is not metric:
                    values = total.samples[0].value, metric.samples[0].value
                    value = min(values) if metric.name in _NOT_ADDITIVE else sum(values)
                    total.samples = [total.samples[0]._replace(value=value)]
        return totals.values()
