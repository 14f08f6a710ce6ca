"""What the commands share in showing things to a person."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

Progress = Callable[[str, int, int], None]
"""Takes a step's name, how much of it is done, and its total, which is 0 if unknown."""

_PIPED_WIDTH = 200
"""Rich would take a pipe for 80 columns, and break long labels in two."""
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """With a space for each character that could steer a terminal, so offsets into the text still hold."""
    return _UNPRINTABLE.sub(" ", text)


def console(*, stderr: bool = False) -> "Console":
    """Users' text is never read as markup."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        # A character that the locale lacks is no reason to stop the work that is being described.
        stream.reconfigure(errors="backslashreplace")
    width = None if stream.isatty() else _PIPED_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def say(line: str = "", style: str | None = None, *, stderr: bool = False) -> None:
    console(stderr=stderr).print(printable(line), style=style, soft_wrap=True)


def plain_table(*headings: str, numbers: tuple[str, ...] = ()) -> "Table":
    """The columns named in `numbers` are set to the right."""
    from rich.table import Column, Table

    columns = (
        Column(name, justify="right" if name in numbers else "left", overflow="fold") for name in headings
    )
    return Table(*columns, box=None, header_style="dim", padding=(0, 0, 0, 2))


@contextmanager
def progress_bars(shown: bool = True) -> Iterator[Progress]:
    """A bar a step on standard error, if that is a terminal."""
    if not (shown and sys.stderr.isatty()):
        yield lambda step, done, total: None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    steps: dict[str, progress.TaskID] = {}
    with progress.Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:

        def update(step: str, done: int, total: int) -> None:
            if step not in steps:
                steps[step] = bars.add_task(printable(step), total=None)
            bars.update(steps[step], completed=done, total=total or None)

        yield update


@contextmanager
def until_the_reader_leaves() -> Iterator[None]:
    """`tingfeng … | head` is no error."""
    try:
        yield
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
