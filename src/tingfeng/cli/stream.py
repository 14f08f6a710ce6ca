"""A command's input, a batch at a time."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tingfeng.cli.terminal import progress_bars, say
from tingfeng.errors import TingfengError
from tingfeng.files.columns import Layout
from tingfeng.files.reader import Batch, Table, open_table
from tingfeng.models.text.turns import render_turns


@dataclass(slots=True)
class Stream:
    """A file's batches, under a progress bar if `step` names one. Then says what was read and skipped."""

    path: Path | None
    layout: Layout
    step: str | None = None
    texts: list[str] | None = None
    """From --text, in place of the file."""
    unreadable: int = 0

    def __iter__(self) -> Iterator[Batch]:
        if self.texts and self.path:
            raise TingfengError("Give either FILE or --text, not both.")
        return iter([_batch_of(self.texts)]) if self.texts else self._read()

    def _read(self) -> Iterator[Batch]:
        if self.path is None and sys.stdin.isatty():
            say("Type a message and press Enter. Ctrl-D ends.", "dim", stderr=True)
            self.step = None
        rows, size = 0, self.path.stat().st_size if self.path and self.path.is_file() else 0
        with (
            open_table(self.path, self.layout, render_turns) as table,
            progress_bars(bool(self.step)) as progress,
        ):
            for batch in table:
                yield batch
                rows += len(batch.texts)
                progress(self.step or "", table.bytes_read, size)
        report_reading(table, rows)
        self.unreadable = table.skipped.unreadable

    def fail_if_rows_were_unreadable(self) -> None:
        """So that a script cannot take the output for the whole of the input."""
        if self.unreadable:
            raise TingfengError(
                f"{self.unreadable:,} of the rows could not be read (see above); all the others are done. "
                "Mend those rows and run them again."
            )


def _batch_of(arguments: list[str]) -> Batch:
    # Bytes that are not in the locale's encoding could not be written out again.
    texts = [argument.encode(errors="replace").decode() for argument in arguments]
    return Batch(list(range(1, len(texts) + 1)), [{"text": text} for text in texts], list(texts))


def report_reading(table: Table, rows: int) -> None:
    columns = f"text in {table.text_column!r}" + (
        f", label in {table.label_column!r}" if table.label_column else ""
    )
    say(f"{table.name}: {rows:,} row{'s' * (rows != 1)} ({table.format}; {columns})", "dim", stderr=True)
    for line in table.skipped.describe():
        say(f"  {line}", "yellow", stderr=True)
