"""A command's labelled files as examples, with an account of every row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tingfeng.cli.stream import report_reading
from tingfeng.errors import TingfengError
from tingfeng.files.columns import Layout
from tingfeng.files.labelled import Labelled, read_labelled
from tingfeng.files.reader import Table, open_table
from tingfeng.files.rows import Place, name_places
from tingfeng.models.model import Model
from tingfeng.models.text.turns import render_turns
from tingfeng.trainer.data.checks import fingerprint
from tingfeng.trainer.data.examples import Examples, collect
from tingfeng.trainer.data.labels import LabelMap, labels_for_model

Resolve = Callable[[list[str]], dict[str, str]]
"""From the spellings in the data to each one's label."""


@dataclass(frozen=True, slots=True)
class Data:
    examples: Examples
    origins: list[tuple[Table, Place]]
    """Of each example."""
    given_texts: list[str | None]
    given_labels: list[str | None]
    """Every row as it was read, before any was dropped or its label mapped."""

    def locate(self, indices: Sequence[int]) -> str:
        """Such as `a.csv lines 3, 8; b.xlsx row 2`."""
        places: dict[Table, list[Place]] = {}
        for table, place in (self.origins[index] for index in indices):
            places.setdefault(table, []).append(place)
        return "; ".join(
            f"{Path(table.name).name} {name_places(table.skipped.unit, found, len(found))}"
            for table, found in places.items()
        )


def read_file(path: Path, layout: Layout) -> Labelled:
    with open_table(path, layout, render_turns) as table:
        return read_labelled(table)


def read_examples_for(model: Model, paths: Sequence[Path], layout: Layout, label_map: LabelMap) -> Data:
    layout = replace(layout, task=model.task, needs_labels=True)
    return to_examples([read_file(path, layout) for path in paths], resolver_for(model, label_map))


def resolver_for(model: Model, label_map: LabelMap) -> Resolve:
    """A spelling means what it meant when `model` was trained."""
    return lambda labels: labels_for_model(labels, model.task, model.card.spellings, model.labels, label_map)


def to_examples(files: list[Labelled], resolve: Resolve) -> Data:
    """The usable rows of all the files. A row checked in a review sheet overrules those of other files."""
    _overrule_by_reviews(files)
    origins = [(file.table, place) for file in files for place in file.places]
    texts = [text for file in files for text in file.texts]
    labels = [label for file in files for label in file.labels]
    try:
        examples = collect(texts, labels, resolve)
        for reason, rows in examples.dropped.items():
            for table, place in (origins[row] for row in rows):
                table.skipped.add(reason, place)
    finally:  # What was read and skipped is the best clue to an error about labels.
        for file in files:
            report_reading(file.table, len(file.texts))
    _refuse_two_meanings_of_zero(files, examples, resolve)
    return Data(examples, [origins[row] for row in examples.rows], texts, labels)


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
