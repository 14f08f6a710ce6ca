"""`tingfeng demo`: the real worker, on a broker inside this process."""

from contextlib import suppress
from typing import Annotated

import typer

from tingfeng.cli.terminal import say, until_the_reader_leaves


def demo(
    seconds: Annotated[int, typer.Option(min=1, help="How long to send samples for.")] = 20,
    stay: Annotated[
        bool, typer.Option("--stay", help="Go on until Ctrl-C, to try the page or your own producer.")
    ] = False,
) -> None:
    """Watch sample comments and calls being labelled through Kafka. Needs no broker and no config."""
    with suppress(KeyboardInterrupt), until_the_reader_leaves():
        say("Starting an embedded Kafka broker and a worker…", "dim", stderr=True)
        from tingfeng.cli.demo.runner import run_demo

        run_demo(None if stay else seconds)
