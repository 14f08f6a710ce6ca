"""A command's input, a batch at a time."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tingfeng.cli.terminal import progress_bars, say
from tingfeng.errors import TingfengError
from tingfeng.files.batches import FileBatch
from tingfeng.files.columns import Layout
from tingfeng.files.reader import DataFile, open_data_file


@dataclass(slots=True)
class CommandInput:
    """A file's batches, under a progress bar if `step` names one. Then says what was read and skipped."""

    path: Path | None
    layout: Layout
    step: str | None = None
    texts: list[str] | None = None
    """From --text, in place of the file."""
    unreadable: int = 0

    def __iter__(self) -> Iterator[FileBatch]:
        if not self.texts:
            return self._read()
        if self.path:
            raise TingfengError("Give either FILE or --text, not both.")
        return iter(
            [FileBatch(range(1, len(self.texts) + 1), [{"text": text} for text in self.texts], self.texts)]
        )

    def _read(self) -> Iterator[FileBatch]:
        if self.path is None and sys.stdin.isatty():
            say("Type a message and press Enter. Ctrl-D ends.", "dim", stderr=True)
            self.step = None
        rows, size = 0, self.path.stat().st_size if self.path and self.path.is_file() else 0
        with open_data_file(self.path, self.layout) as file, progress_bars(bool(self.step)) as progress:
            for batch in file:
                yield batch
                rows += len(batch.texts)
                progress(self.step or "", file.bytes_read, size)
        report_reading(file, rows)
        self.unreadable = file.skipped.unreadable

    def fail_if_rows_were_unreadable(self) -> None:
        """So that a script cannot take the output for the whole of the input."""
        if self.unreadable:
            raise TingfengError(
                f"{self.unreadable:,} of the rows could not be read (see above); all the others are done. "
                "Mend those rows and run them again."
            )


def report_reading(file: DataFile, rows: int) -> None:
    text, label, _ = file.columns
    columns = f"text in {text!r}" + (f", label in {label!r}" if label else "")
    say(f"{file.name}: {rows:,} row{'s' * (rows != 1)} ({file.format}; {columns})", "dim", stderr=True)
    for line in file.skipped.describe():
        say(f"  {line}", "yellow", stderr=True)
