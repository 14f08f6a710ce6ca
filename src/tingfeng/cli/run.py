"""`tingfeng run`."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tingfeng.errors import TingfengError

ConfigPath = Annotated[Path, typer.Argument(metavar="CONFIG", help="The worker's TOML file.")]


class LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def run(
    config: ConfigPath,
    log_format: Annotated[
        LogFormat, typer.Option(envvar="TINGFENG_LOG_FORMAT", help="How logs are written to standard error.")
    ] = LogFormat.TEXT,
) -> None:
    """Run the worker: label records from Kafka until SIGTERM or Ctrl-C."""
    from tingfeng.worker.clients.deadlines import any_left_behind
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.monitoring.logs import configure_logs

    configure_logs(as_json=log_format is LogFormat.JSON)
    # While the models load there is nothing to commit.
    _on_signal(lambda: sys.exit(0))
    status = 0
    try:
        settings = load_config(config)
        from tingfeng.worker.worker import Worker

        worker = Worker(settings)
        _on_signal(worker.stop)
        # Every batch makes thousands of short-lived objects, and each few hundred would start a collection.
        gc.freeze()
        gc.set_threshold(100_000)
        worker.run()
    except TingfengError as error:
        logging.getLogger("tingfeng").error("%s", error)
        status = 1
    if any_left_behind():
        os._exit(status)
    raise typer.Exit(status)


def _on_signal(stop: Callable[[], None]) -> None:
    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C does not wait.
        stop()

    signal.signal(signal.SIGTERM, handle)
    signal.signal(signal.SIGINT, handle)
