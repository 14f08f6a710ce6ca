"""Reading a command's data files, with an account of every row. Commands import it only when run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from tingfeng.cli.terminal import progress_bars, say
from tingfeng.errors import TingfengError
from tingfeng.files.columns import Layout
from tingfeng.files.labelled import Labelled, read_labelled
from tingfeng.files.reader import Batch, Table, open_table
from tingfeng.files.rows import Place, name_places
from tingfeng.models.turns import render_turns
from tingfeng.trainer.data_check import fingerprint
from tingfeng.trainer.examples import Examples, collect

Resolve = Callable[[list[str]], dict[str, str]]
"""From the spellings in the data to each one's label."""


@dataclass(frozen=True, slots=True)
class Data:
    examples: Examples
    origins: list[tuple[Table, Place]]
    """Of each example."""

    def locate(self, indices: Sequence[int]) -> str:
        """Such as `a.csv lines 3, 8; b.xlsx row 2`."""
        places: dict[Table, list[Place]] = {}
        for table, place in (self.origins[index] for index in indices):
            places.setdefault(table, []).append(place)
        return "; ".join(
            f"{Path(table.name).name} {name_places(table.skipped.unit, found, len(found))}"
            for table, found in places.items()
        )


def open_data(path: Path | None, layout: Layout) -> AbstractContextManager[Table]:
    return open_table(path, layout, render_turns)


def stream(path: Path | None, layout: Layout, step: str, *, show_progress: bool = True) -> Iterator[Batch]:
    """A file's batches under a progress bar. Afterwards, says what was read and skipped."""
    rows = 0
    with open_data(path, layout) as table, progress_bars(shown=show_progress) as progress:
        size = path.stat().st_size if path and path.is_file() else 0
        for batch in table:
            yield batch
            rows += len(batch.texts)
            progress(step, table.bytes_read, size)
    report_reading(table, rows)


def read_examples(paths: Sequence[Path], layout: Layout, resolve: Resolve) -> Data:
    """The usable rows of all the files. A row checked in a review sheet overrules those of other files."""
    files = []
    for path in paths:
        with open_data(path, layout) as table:
            files.append(read_labelled(table))
    _overrule_by_reviews(files)
    origins = [(file.table, place) for file in files for place in file.places]
    try:
        texts = [text for file in files for text in file.texts]
        examples = collect(texts, [label for file in files for label in file.labels], resolve)
        for reason, rows in examples.dropped.items():
            for table, place in (origins[row] for row in rows):
                table.skipped.add(reason, place)
    finally:  # What was read and skipped is the best clue to an error about labels.
        for file in files:
            report_reading(file.table, len(file.texts))
    _refuse_two_meanings_of_zero(files, examples, resolve)
    return Data(examples, [origins[row] for row in examples.rows])


def report_reading(table: Table, rows: int) -> None:
    columns = f"text in {table.text_column!r}" + (
        f", label in {table.label_column!r}" if table.label_column else ""
    )
    say(f"{table.name}: {rows:,} row{'s' * (rows != 1)} ({table.format}; {columns})", "dim", stderr=True)
    for line in table.skipped.describe():
        say(f"  {line}", "yellow", stderr=True)


def _overrule_by_reviews(files: list[Labelled]) -> None:
    """Of two sheets that hold one text, the later wins."""
    judges = {
        fingerprint(text): file
        for file in files
        if file.is_review_sheet
        for text, label in zip(file.texts, file.labels, strict=True)
        if text and label
    }
    for file in files if judges else ():
        rows = list(zip(file.texts, file.labels, file.places, strict=True))
        file.texts, file.labels, file.places = [], [], []
        for text, label, place in rows:
            if text and judges.get(fingerprint(text), file) is not file:
                file.table.skipped.add("replaced by a reviewed row", place)
            else:
                file.texts.append(text)
                file.labels.append(label)
                file.places.append(place)


def _refuse_two_meanings_of_zero(files: list[Labelled], examples: Examples, resolve: Resolve) -> None:
    """A file of 1/0 beside a file of 1/0/-1 would have its negative rows taken for neutral ones."""
    for file in files if len(files) > 1 else ():
        try:
            alone = resolve([label for label in file.labels if label in examples.spellings])
        except TingfengError:
            continue  # Its labels are plain only beside the others'.
        for spelling, label in alone.items():
            if {label, examples.spellings[spelling]} == {"negative", "neutral"}:
                raise TingfengError(
                    f"The label {spelling} looks {label} in {file.table.name} but not in another file. If it "
                    "means one thing, say which with --label-map; otherwise write one file's labels as words."
                )
