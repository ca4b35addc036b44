"""Two replicas behind real nginx, scraped by real Prometheus, on loopback."""

import json
import math
import re
from contextlib import ExitStack

import pytest
import yaml
from benchmarks.processes import ROOT, Server, emplite, free_port, nginx, wait_until
from tests.support import tool

pytestmark = pytest.mark.full

DEPLOY = ROOT / "deploy"
SENT = 60


def prometheus(replicas, folder):
    config = yaml.safe_load((DEPLOY / "prometheus" / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    (job,) = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [f"127.0.0.1:{each.port}" for each in replicas]}]
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    port = free_port()
    flags = [f"--config.file={folder}/config.yml", f"--storage.tsdb.path={folder}/data"]
    return Server(
        [tool("prometheus"), *flags, f"--web.listen-address=127.0.0.1:{port}"], port, "/-/ready"
    )


def every_query():
    dashboard = json.loads((DEPLOY / "grafana" / "dashboards" / "emplite.json").read_text())
    for panel in dashboard["panels"]:
        for target in panel["targets"]:
            yield target["expr"].replace("$__rate_interval", "1m")
    for group in yaml.safe_load((DEPLOY / "prometheus" / "rules.yml").read_text())["groups"]:
        for rule in group["rules"]:
            yield re.sub(r" [<>] .+$", "", rule["expr"])  # an alert, less its threshold


def test_every_query_has_data_and_every_request_is_counted(tmp_path):
    tool("nginx")
    with ExitStack() as stack:
        replicas = [stack.enter_context(emplite("--drain-seconds", "0")) for _ in range(2)]
        gateway = stack.enter_context(nginx([replica.port for replica in replicas]))
        monitor = stack.enter_context(prometheus(replicas, tmp_path))

        def values(query):
            answer = monitor.client.get("/api/v1/query", params={"query": query}).raise_for_status()
            numbers = [float(series["value"][1]) for series in answer.json()["data"]["result"]]
            return [number for number in numbers if math.isfinite(number)]

        wait_until(lambda: values("up") == [1, 1])
        for number in range(SENT):
            gateway.client.post(
                "/emphasize", content=f"Offer {number} ends soon"
            ).raise_for_status()
        counts = 'emplite_requests_total{route="/emphasize", status="200"}'
        wait_until(lambda: sum(values(counts)) >= SENT)
        assert sum(values(counts)) == SENT
        assert min(values(counts)) > 0

        wait_until(lambda: len(values('{__name__=~"job:emplite.*"}')) == 4)
        assert [query for query in every_query() if not values(query)] == []
