"""A command's labelled files as examples, with an account of every row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tingfeng.cli.stream import report_reading
from tingfeng.files.columns import Layout
from tingfeng.files.labelled import Labelled, read_labelled
from tingfeng.files.reader import Table, open_table
from tingfeng.files.rows import Place, name_places
from tingfeng.models.model import Model
from tingfeng.models.text.turns import render_turns
from tingfeng.trainer.data.examples import Examples, collect
from tingfeng.trainer.data.labels import LabelMap, Resolve, labels_for_model


@dataclass(frozen=True, slots=True)
class GivenRows:
    """Every row as it was read, before any was dropped or its label mapped."""

    texts: list[str | None]
    labels: list[str | None]
    origins: list[str]
    reviewed: list[bool]


@dataclass(frozen=True, slots=True)
class Data:
    examples: Examples
    origins: list[tuple[Table, Place]]
    """Of each example."""
    given: GivenRows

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
    """The usable rows of all the files."""
    places = [(file.table, place) for file in files for place in file.places]
    given = GivenRows(
        texts=[text for file in files for text in file.texts],
        labels=[label for file in files for label in file.labels],
        origins=[file.table.name for file in files for _ in file.places],
        reviewed=[file.is_review_sheet for file in files for _ in file.places],
    )
    try:
        examples = collect(given.texts, given.labels, resolve, given.origins, given.reviewed)
        for reason, rows in examples.dropped.items():
            for table, place in (places[row] for row in rows):
                table.skipped.add(reason, place)
    finally:  # What was read and skipped is the best clue to an error about labels.
        for file in files:
            report_reading(file.table, len(file.texts))
    return Data(examples, [places[row] for row in examples.rows], given)
