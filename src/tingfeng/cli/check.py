"""`tingfeng check`."""

import typer

from tingfeng.cli.run import ConfigPath
from tingfeng.cli.terminal import say

_STYLES = {"ok": None, "warning": "yellow", "failed": "red"}


def check(config: ConfigPath) -> None:
    """Check a config, its models, the cluster and the topics. Changes nothing; exits 1 on a failure."""
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools import check as checking

    failures = 0
    for verdict, subject, detail in checking.check(load_config(config)):
        say(f"{verdict:<8} {subject}: {detail}", _STYLES[verdict])
        failures += verdict == "failed"
    if failures:
        say(f"{failures} failed.", "bold")
        raise typer.Exit(1)
    say(f"Ready. Next: tingfeng run {config}", "bold")
