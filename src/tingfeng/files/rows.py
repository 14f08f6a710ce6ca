"""What every format is read into: rows that know their place, and an account of those passed over."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]
"""Cells, by the names of their columns."""
Place = int | str
"""The number of a line, row or record, from 1; or the name of a file in a folder."""
PlacedRows = Iterator[tuple[Place, Row]]
PlacedJson = Iterator[tuple[Place, bytes]]
"""JSON records stay as they are written, in UTF-8, until the reader that the worker uses gets them."""

_PLACES_SHOWN = 10


def name_places(unit: str, places: list[Place], count: int) -> str:
    """Such as `lines 3, 8 and 40 more`, where `places` are the first of `count`."""
    shown = places[:_PLACES_SHOWN]
    more = f" and {count - len(shown):,} more" if count > len(shown) else ""
    return f"{unit}{'s' * (count > 1)} {', '.join(map(str, shown))}{more}"


@dataclass(slots=True)
class Skipped:
    """How many rows were passed over for each reason, and where the first of them are."""

    unit: str = "line"
    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[Place]] = field(default_factory=dict)
    unreadable: int = 0
    """How many of them hold something that could not be read, unlike a blank row or a title."""

    def add(self, reason: str, place: Place) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= _PLACES_SHOWN:
            self.places.setdefault(reason, []).append(place)

    def add_unreadable(self, reason: str, place: Place) -> None:
        self.unreadable += 1
        self.add(reason, place)

    def describe(self) -> list[str]:
        return [
            f"Skipped {count:,} ({reason}): {name_places(self.unit, self.places[reason], count)}"
            for reason, count in self.counts.items()
        ]
