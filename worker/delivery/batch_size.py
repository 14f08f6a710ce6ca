"""How many records to ask for next."""

TARGET_SECONDS = 0.1
TARGET_BYTES = 4 << 20
MOST_RECORDS = 5000


class BatchSize:
    """Starts small, then follows what records have lately cost in time and in bytes."""

    def __init__(self) -> None:
        self.records = 16

    def observe(self, records: int, size: int, seconds: float) -> None:
        affordable = records * min(TARGET_SECONDS / max(seconds, 1e-6), TARGET_BYTES / max(size, 1))
        self.records = max(1, min(int(affordable), 4 * self.records, MOST_RECORDS))
