"""A command's labelled files as examples, with an account of every row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tingfeng.cli.command_input import report_reading
from tingfeng.files.columns import Layout
from tingfeng.files.labelled import Labelled, read_labelled
from tingfeng.files.reader import DataFile, open_data_file
from tingfeng.files.rows import Place, name_places
from tingfeng.models.model import Model
from tingfeng.trainer.data.examples import Examples, collect
from tingfeng.trainer.data.labels import LabelMap, Resolve, labels_for_model


@dataclass(frozen=True, slots=True)
class GivenRows:
    """Every row as it was read, before any was dropped or its label mapped."""

    texts: list[str]
    labels: list[str | None]
    origins: list[str]
    reviewed: list[bool]


@dataclass(frozen=True, slots=True)
class LabelledData:
    examples: Examples
    places: list[tuple[DataFile, Place]]
    """Of each example."""
    given: GivenRows

    def locate(self, indices: Sequence[int]) -> str:
        """Such as `a.csv lines 3, 8; b.xlsx row 2`."""
        places: dict[DataFile, list[Place]] = {}
        for file, place in (self.places[index] for index in indices):
            places.setdefault(file, []).append(place)
        return "; ".join(
            f"{Path(file.name).name} {name_places(file.skipped.unit, found, len(found))}"
            for file, found in places.items()
        )


def read_file(path: Path, layout: Layout) -> Labelled:
    with open_data_file(path, layout) as file:
        return read_labelled(file)


def read_examples_for(
    model: Model, paths: Sequence[Path], layout: Layout, label_map: LabelMap
) -> LabelledData:
    layout = replace(layout, task=model.task, needs_labels=True)
    return to_examples([read_file(path, layout) for path in paths], resolver_for(model, label_map))


def resolver_for(model: Model, label_map: LabelMap) -> Resolve:
    """A spelling means what it meant when `model` was trained."""
    return lambda labels: labels_for_model(labels, model.task, model.card.spellings, model.labels, label_map)


def to_examples(files: list[Labelled], resolve: Resolve) -> LabelledData:
    """The usable rows of all the files."""
    places = [(each.file, place) for each in files for place in each.places]
    given = GivenRows(
        texts=[text for each in files for text in each.texts],
        labels=[label for each in files for label in each.labels],
        origins=[each.file.name for each in files for _ in each.places],
        reviewed=[each.is_review_sheet for each in files for _ in each.places],
    )
    try:
        examples = collect(given.texts, given.labels, resolve, given.origins, given.reviewed)
        for reason, rows in examples.dropped.items():
            for file, place in (places[row] for row in rows):
                file.skipped.add(reason, place)
    finally:  # What was read and skipped is the best clue to an error about labels.
        for each in files:
            report_reading(each.file, len(each.texts))
    return LabelledData(examples, [places[row] for row in examples.rows], given)
