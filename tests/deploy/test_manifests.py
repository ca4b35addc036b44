import json
import shutil
import subprocess

import pytest
import yaml
from benchmarks.processes import ROOT
from tests.support import run, tool

KUBERNETES = ROOT / "deploy" / "kubernetes"
RESOURCES = yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())["resources"]


def compose():
    plugin = ["docker", "compose"]
    if (
        shutil.which("docker")
        and not subprocess.run([*plugin, "version"], capture_output=True).returncode
    ):
        return plugin
    return [tool("docker-compose")]


@pytest.mark.full
def test_compose_accepts_the_file_and_it_opens_nothing_to_the_network():
    services = json.loads(run(*compose(), "config", "--format", "json", cwd=ROOT))[
        "services"
    ].values()
    assert {port["host_ip"] for each in services for port in each.get("ports", [])} == {"127.0.0.1"}
    assert all(each["read_only"] for each in services)
    mounts = [mount for each in services for mount in each.get("volumes", [])]
    assert all((ROOT / mount["source"]).exists() for mount in mounts if mount["type"] == "bind")


def test_grafana_makes_no_calls_home():
    settings = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["grafana"]
    off = "REPORTING_ENABLED", "CHECK_FOR_UPDATES", "CHECK_FOR_PLUGIN_UPDATES"
    assert {settings["environment"][f"GF_ANALYTICS_{name}"] for name in off} == {"false"}
    assert settings["environment"]["GF_PLUGINS_PREINSTALL_DISABLED"] == "true"


@pytest.mark.full
def test_promtool_accepts_the_configuration_and_the_alerts_fire():
    folder = ROOT / "deploy" / "prometheus"
    # Not kubernetes.yml: Debian builds promtool without that discovery.
    assert "SUCCESS" in run(tool("promtool"), "check", "config", folder / "prometheus.yml")
    assert "SUCCESS" in run(tool("promtool"), "test", "rules", folder / "rules.test.yml")


def test_the_pods_need_their_key_and_fit_the_scrape_configuration():
    pod = yaml.safe_load((KUBERNETES / "deployment.yaml").read_text())["spec"]["template"]
    [container] = pod["spec"]["containers"]
    [key] = [each for each in container["env"] if each["name"] == "EMPLITE_API_KEY"]
    assert not key["valueFrom"]["secretKeyRef"].get("optional")
    [job] = yaml.safe_load((ROOT / "deploy/prometheus/kubernetes.yml").read_text())[
        "scrape_configs"
    ]
    label, value = job["kubernetes_sd_configs"][0]["selectors"][0]["label"].split("=")
    assert pod["metadata"]["labels"][label] == value
    assert job["relabel_configs"][0]["regex"] == container["ports"][0]["name"]


# The validator's own dependencies warn.
@pytest.mark.full
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", RESOURCES)
def test_kubernetes_manifests_match_the_schemas(name):
    import kubernetes_validate

    manifest = yaml.safe_load((KUBERNETES / name).read_text())
    assert kubernetes_validate.validate(manifest, "1.33", strict=True) == "1.33"
