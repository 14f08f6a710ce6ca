"""A whole table's texts and labels, as they are spelled in it."""

from dataclasses import dataclass, field
from typing import Any

from tingfeng.errors import TingfengError
from tingfeng.files.reader import Table, column
from tingfeng.files.review_sheet import is_checked, is_from_review_sheet
from tingfeng.files.rows import Place


@dataclass(slots=True)
class Labelled:
    table: Table
    texts: list[str | None] = field(default_factory=list)
    labels: list[str | None] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    is_review_sheet: bool = False


def read_labelled(table: Table) -> Labelled:
    """Of a review sheet, only the rows that a person confirmed or corrected."""
    data = Labelled(table)
    for batch in table:
        data.is_review_sheet = is_from_review_sheet(batch.records[0])
        labels = column(batch.records, table.label_column or "")
        for place, record, text, label in zip(batch.places, batch.records, batch.texts, labels, strict=True):
            if data.is_review_sheet and not is_checked(record, label):
                table.skipped.add("neither confirmed nor corrected", place)
            else:
                data.texts.append(text)
                data.labels.append(_one_label(label, table, place))
                data.places.append(place)
    return data


def _one_label(value: Any, table: Table, place: Place) -> str | None:
    if isinstance(value, list) and len(value) <= 1:
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise TingfengError(
            f"{table.name}, {table.skipped.unit} {place} has several labels: {str(value)[:80]}. A model "
            "gives each text one label, so it learns from one. Keep the main label of each row."
        )
    return None if value is None else str(value)
