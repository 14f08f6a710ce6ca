"""What the files in deploy/ must agree on, which their own validators cannot see."""

import os
import re
import subprocess
import sys
from importlib import import_module

import yaml

from tests.support.prometheus import DEPLOY, program
from tingfeng.worker.config.loading import load_config
from tingfeng.worker.worker import STOP_SECONDS

COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def test_compose_publishes_on_loopback_only():
    ports = [port for service in COMPOSE.values() for port in service.get("ports", ())]
    assert {port.partition(":")[0] for port in ports} == {"127.0.0.1"}


def test_compose_mounts_what_exists():
    mounts = [mount for service in COMPOSE.values() for mount in service.get("volumes", ())]
    assert mounts
    assert [mount for mount in mounts if not (DEPLOY / mount.partition(":")[0]).exists()] == []


def test_compose_creates_the_topics_of_its_worker():
    topics, worker = COMPOSE["topics"], COMPOSE["worker"]
    assert topics["volumes"] == worker["volumes"]
    assert topics["command"] == ["topics", worker["volumes"][0].split(":")[1]]
    assert worker["depends_on"]["topics"]["condition"] == "service_completed_successfully"


def test_the_image_build_imports_what_exists():
    (module, name), *_ = re.findall(
        r"from (tingfeng\S+) import (\w+)", (DEPLOY / "docker/Dockerfile").read_text()
    )
    assert callable(getattr(import_module(module), name))


def test_kubernetes_probes_and_scales_the_worker_that_it_configures():
    config = load_config(DEPLOY / "kubernetes/config.toml")
    deployment, scaler = (
        yaml.safe_load((DEPLOY / f"kubernetes/{name}.yaml").read_text())
        for name in ("deployment", "autoscaling")
    )
    pod = deployment["spec"]["template"]["spec"]
    assert config.http.address == ("0.0.0.0", pod["containers"][0]["ports"][0]["containerPort"])
    assert pod["terminationGracePeriodSeconds"] > STOP_SECONDS
    assert f"USER {pod['securityContext']['runAsUser']}:" in (DEPLOY / "docker/Dockerfile").read_text()

    assert scaler["spec"]["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
    watched = [trigger["metadata"] for trigger in scaler["spec"]["triggers"]]
    assert [(each["bootstrapServers"], each["consumerGroup"], each["topic"]) for each in watched] == [
        (config.kafka.bootstrap_servers, config.kafka.group, topic) for topic in config.inputs
    ]


def test_systemd_has_nothing_to_say_about_the_unit(tmp_path):
    unit = (DEPLOY / "systemd/tingfeng@.service").read_text()
    (tmp_path / "tingfeng@.service").write_text(unit.replace("/opt/tingfeng", sys.prefix))
    command = [program("systemd-analyze"), "verify", tmp_path / "tingfeng@.service"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "tingfeng" not in done.stderr  # An unknown key is only a warning.


def test_the_entrypoint_hands_the_worker_a_copy_of_the_kernels(tmp_path):
    image = tmp_path / "image"
    (image / "kernels").mkdir(parents=True)
    (image / "kernels/scan.nbi").write_text("compiled")
    (image / "entrypoint.sh").write_text((DEPLOY / "docker/entrypoint.sh").read_text())
    (image / "tingfeng").write_text(
        '#!/bin/sh\necho "$1" "$NUMBA_CACHE_DIR"; cat "$NUMBA_CACHE_DIR/scan.nbi"'
    )
    (image / "tingfeng").chmod(0o755)
    environment = {"PATH": f"{image}:{os.defpath}", "TMPDIR": str(tmp_path)}
    said = subprocess.check_output(
        ["sh", image / "entrypoint.sh", "run"], env=environment, text=True, timeout=60
    )
    assert said.split() == ["run", f"{tmp_path}/tingfeng-kernels", "compiled"]
