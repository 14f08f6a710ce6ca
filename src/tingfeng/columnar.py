"""Working on whole columns, so that no Python code runs for a record that needs nothing special."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from itertools import compress, count
from typing import Any, TypeVar

T = TypeVar("T")


def attempt(
    function: Callable[..., T], *columns: Iterable[Any], otherwise: T
) -> tuple[list[T], dict[int, str]]:
    """Map a decoder over columns. A row that it refuses gets `otherwise`, and its error is kept by row."""
    done: list[T] = []
    errors: dict[int, str] = {}
    rest = map(function, *columns)
    while True:
        try:
            done.extend(rest)  # Keeps what came before a failure; `rest` resumes after it.
        except (ValueError, RecursionError) as error:
            errors[len(done)] = str(error)
            done.append(otherwise)
        else:
            return done, errors


def true_rows(flags: Iterable[object]) -> list[int]:
    return list(compress(count(), flags))


class Kept:
    """The rows that remain of `size` when some are dropped."""

    def __init__(self, size: int, dropped: Collection[int]) -> None:
        self._flags = [True] * size
        for row in dropped:
            self._flags[row] = False
        self.rows = true_rows(self._flags)

    def of(self, column: Iterable[T]) -> list[T]:
        return list(compress(column, self._flags))

    def renumbered(self, rows: Iterable[int]) -> list[int]:
        """Where these rows, which must all remain, now stand."""
        return [bisect_left(self.rows, row) for row in rows]
