"""The `tingfeng` command. Each command parses its arguments and imports what does the work only when run."""

import errno
import os
import sys
from typing import Annotated

import typer

from tingfeng.cli import dead_letters
from tingfeng.cli.audit import audit
from tingfeng.cli.check import check
from tingfeng.cli.classify import classify
from tingfeng.cli.compare import compare
from tingfeng.cli.demo import demo
from tingfeng.cli.evaluate import evaluate
from tingfeng.cli.inspect import inspect
from tingfeng.cli.review import review
from tingfeng.cli.run import run
from tingfeng.cli.send import send
from tingfeng.cli.tail import tail
from tingfeng.cli.topics import topics
from tingfeng.cli.train import train
from tingfeng.errors import TingfengError

app = typer.Typer(
    help="Label comments and hotline calls by sentiment and intent, from Kafka or from files.",
    no_args_is_help=True,
    add_completion=False,
    # Tracebacks with local variables would print message text and passwords.
    pretty_exceptions_enable=False,
)
app.command(rich_help_panel="Kafka")(demo)
app.command(rich_help_panel="Kafka")(run)
app.command(rich_help_panel="Kafka")(check)
app.command(rich_help_panel="Kafka")(topics)
app.command(rich_help_panel="Kafka")(audit)
app.add_typer(dead_letters.app, name="dead-letters", rich_help_panel="Kafka")
app.command(rich_help_panel="Kafka")(send)
app.command(rich_help_panel="Kafka")(tail)
app.command(rich_help_panel="Files and models")(classify)
app.command(rich_help_panel="Files and models")(train)
app.command(rich_help_panel="Files and models")(evaluate)
app.command(rich_help_panel="Files and models")(inspect)
app.command(rich_help_panel="Files and models")(review)
app.command(rich_help_panel="Files and models")(compare)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tingfeng {version('tingfeng')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        try:
            app(prog_name="tingfeng")
        finally:
            _flush_output()
    except TingfengError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        sys.exit(f"Error: cannot write the output: {error.strerror}. Make room, or write it elsewhere.")


def _flush_output() -> None:
    """Python would do it as it exits, too late to report a failure as an ordinary error."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise
