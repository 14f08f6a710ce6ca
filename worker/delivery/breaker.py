"""Notices when a topic has turned bad as a whole, as when its producer changes the schema."""

from collections.abc import Sequence


class Breaker:
    """Counts one route's dead letters in a row on one topic. A limit of 0 never trips."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._run = 0

    def trips_at(self, dead_rows: Sequence[int], batch_size: int) -> int | None:
        """If a run of bad records reaches the limit in this batch, the first of its rows here."""
        if not self._limit:
            return None
        previous = -1
        for row in dead_rows:
            self._run = self._run + 1 if row == previous + 1 else 1
            if self._run >= self._limit:
                return max(0, row + 1 - self._run)
            previous = row
        if previous != batch_size - 1:
            self._run = 0
        return None
