"""What a clone and pip are given. `make wheel-check` installs it, at the pins and at the lower bounds."""

import shutil
import subprocess
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.wheel_check import ROOT, lower_bounds


@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_every_dependency_has_a_lower_bound_and_one_pin_that_it_allows(system, machine):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    platform = {"sys_platform": system, "platform_machine": machine}
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(platform)]
    for requirement in map(Requirement, project["dependencies"]):
        (version,) = (
            exact.version for pin in pins if pin.name == requirement.name for exact in pin.specifier
        )
        assert version in requirement.specifier
        assert requirement.name in lower_bounds()


def test_a_checkout_with_autocrlf_changes_no_byte(tmp_path):
    patterns = ["deploy/docker/*", "deploy/systemd/*", ".ci/run", "Makefile", "models/starters/*.tingfeng"]
    names = [path.relative_to(ROOT) for pattern in patterns for path in ROOT.glob(pattern)]
    for name in (".gitattributes", *names):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    for command in ("init", "add --force .", "checkout-index --all --prefix=clone/"):
        git = ["git", "-c", "core.autocrlf=true", *command.split()]
        subprocess.run(git, cwd=tmp_path, check=True, capture_output=True, timeout=60)
    changed = [
        name for name in names if (tmp_path / "clone" / name).read_bytes() != (ROOT / name).read_bytes()
    ]
    assert (changed, len(names) > len(patterns)) == ([], True)
