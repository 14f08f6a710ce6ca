import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.prometheus import DEPLOY, program

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "config", DEPLOY / "prometheus/prometheus.yml"),
        ("test", "rules", HERE / "rules_test.yml"),
        ("test", "rules", HERE / "alerts_test.yml"),
    ],
    ids=lambda arguments: arguments[2].name,
)
def test_promtool_passes(arguments):
    done = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_alert_says_what_to_do_and_is_tested_and_documented():
    groups = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    for rule in (rule for group in groups for rule in group["rules"]):
        assert rule["annotations"].keys() == {"summary", "action"}
        assert f'"{rule["alert"]}"' in (HERE / "alerts_test.yml").read_text()
        assert f"`{rule['alert']}`" in (DEPLOY.parent / "docs/dashboards.md").read_text("utf-8")
