import json
import shutil
import subprocess

import kubernetes_validate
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


def test_promtool_accepts_the_configuration_and_the_alerts_fire():
    folder = ROOT / "deploy" / "prometheus"
    assert "SUCCESS" in run(tool("promtool"), "check", "config", folder / "prometheus.yml")
    assert "SUCCESS" in run(tool("promtool"), "test", "rules", folder / "rules.test.yml")


# The validator's own dependencies warn.
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", RESOURCES)
def test_kubernetes_manifests_match_the_schemas(name):
    manifest = yaml.safe_load((KUBERNETES / name).read_text())
    assert kubernetes_validate.validate(manifest, "1.33", strict=True) == "1.33"
