"""Texts and labels as a user hands them over, made fit to train on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any

from tingfeng.errors import TingfengError
from tingfeng.trainer.data.labels import LabelMap, canonical_labels


@dataclass(frozen=True, slots=True)
class Examples:
    """The rows that have both a text and a label."""

    texts: list[str]
    labels: list[str]
    spellings: dict[str, str]
    """The label of each spelling in the data; `""` where the label map leaves it out."""
    rows: list[int]
    """Where each example stood in the input, from 0."""
    dropped: dict[str, list[int]]
    """The other rows, by reason."""


def prepare(
    texts: Iterable[Any], labels: Iterable[Any], task: str, label_map: LabelMap | None = None
) -> Examples:
    """Examples to train on, from lists, arrays or pandas columns. Raises if no model can be made of them."""
    examples = collect(texts, labels, lambda spellings: canonical_labels(spellings, task, label_map))
    if len(set(examples.labels)) < 2:
        raise TingfengError(
            f"Every row is labelled {examples.labels[0]!r}, and a model needs at least two labels to tell "
            "apart. Add examples of another label."
        )
    return examples


def collect(
    texts: Iterable[Any], labels: Iterable[Any], resolve: Callable[[list[str]], dict[str, str]]
) -> Examples:
    """The usable rows, with the labels that `resolve` gives their spellings. Raises if there are none."""
    all_texts, all_labels = _column(texts, "text"), _column(labels, "label")
    if len(all_texts) != len(all_labels):
        raise TingfengError(
            f"There are {len(all_texts):,} texts but {len(all_labels):,} labels. Give each text one label."
        )
    pairs = list(zip(all_texts, all_labels, strict=True))
    spellings = resolve([label for text, label in pairs if text and label])
    rows: list[int] = []
    dropped: dict[str, list[int]] = {}
    for row, (text, label) in enumerate(pairs):
        if text and spellings.get(label):
            rows.append(row)
        else:
            reason = "no text" if not text else "left out by the label map" if label else "no label"
            dropped.setdefault(reason, []).append(row)
    if not rows:
        raise TingfengError("No row has both a text and a label. Check that these are the right columns.")
    kept_labels = [spellings[all_labels[row]] for row in rows]
    return Examples([all_texts[row] for row in rows], kept_labels, spellings, rows, dropped)


def _column(values: Iterable[Any], name: str) -> list[str]:
    """Every value as a string, with `""` for one that is missing or blank."""
    is_flat = isinstance(values, Iterable) and getattr(values, "ndim", 1) == 1
    if not is_flat or isinstance(values, str | bytes | Mapping | set):
        raise TingfengError(
            f"The {name}s must be one list, array or pandas column, not this {type(values).__name__}."
        )
    return [_string(value, name, row) for row, value in enumerate(values)]


def _string(value: Any, name: str, row: int) -> str:
    if isinstance(value, str):
        return "" if value.isspace() else str(value)
    # pandas is not a dependency, so its missing values are known by name.
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return ""
    if isinstance(value, Number) or getattr(value, "dtype", None) == "bool":
        return str(value) if value == value else ""
    raise TingfengError(
        f"The {name} at index {row} is of type {type(value).__name__}. Give one string or number a row."
    )
