"""The `tingfeng` command. Each command parses its arguments and imports what does the work only when run."""

import sys

import typer

from tingfeng.errors import TingfengError

app = typer.Typer(
    help="Label comments and hotline calls by sentiment and intent, from Kafka or from files.",
    no_args_is_help=True,
    add_completion=False,
    # Tracebacks with local variables would print message text and passwords.
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app(prog_name="tingfeng")
    except TingfengError as error:
        sys.exit(f"Error: {error}")
