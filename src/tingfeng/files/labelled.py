"""A whole file's texts and labels, as they are spelled in it."""

from dataclasses import dataclass, field
from typing import Any

from tingfeng.errors import TingfengError
from tingfeng.files.batches import column
from tingfeng.files.reader import DataFile
from tingfeng.files.rows import Place
from tingfeng.files.writing.review_sheet import is_checked, is_from_review_sheet


@dataclass(slots=True)
class Labelled:
    file: DataFile
    texts: list[str] = field(default_factory=list)
    labels: list[str | None] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    is_review_sheet: bool = False


def read_labelled(file: DataFile) -> Labelled:
    """Of a review sheet, only the rows that a person confirmed or corrected."""
    data = Labelled(file)
    for batch in file:
        data.is_review_sheet = is_from_review_sheet(batch.records[0])
        labels = column(batch.records, file.columns.label or "")
        for place, record, text, label in zip(batch.places, batch.records, batch.texts, labels, strict=True):
            if data.is_review_sheet and not is_checked(record, label):
                file.skipped.add("neither confirmed nor corrected", place)
            else:
                data.texts.append(text)
                data.labels.append(_one_label(label, file, place))
                data.places.append(place)
    return data


def _one_label(value: Any, file: DataFile, place: Place) -> str | None:
    if isinstance(value, list) and len(value) <= 1:
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise TingfengError(
            f"{file.name}, {file.skipped.unit} {place} has several labels: {str(value)[:80]}. A model "
            "gives each text one label, so it learns from one. Keep the main label of each row."
        )
    return None if value is None else str(value)
