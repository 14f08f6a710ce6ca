"""`tingfeng topics`."""

from typing import Annotated

import typer

from tingfeng.cli.run import ConfigPath
from tingfeng.cli.terminal import say


def topics(
    config: ConfigPath,
    partitions: Annotated[int, typer.Option(min=1, max=10_000, help="For each new topic.")] = 4,
    replicas: Annotated[
        int | None,
        typer.Option(min=1, max=100, help="3 unless given, or one on each broker if there are fewer."),
    ] = None,
) -> None:
    """Create the config's input, output, alert and dead-letter topics, where they are missing."""
    from tingfeng.worker.config.loading import load_config
    from tingfeng.worker.tools.create_topics import create_topics

    for topic, count, created in create_topics(load_config(config), partitions, replicas):
        say(f"{'created' if created else 'exists':<8} {topic}: {count} partitions")
    say(f"Next: tingfeng check {config}", "bold")
