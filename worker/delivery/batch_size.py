"""How many records to ask for next."""

TARGET_CPU_SECONDS = 0.1
# Much looser, because on a crowded machine small batches would only make a slow worker slower.
TARGET_WALL_SECONDS = 1
TARGET_BYTES = 4 << 20
MOST_RECORDS = 5000


class BatchSize:
    """Starts small, then follows what records have lately cost in time and in bytes."""

    def __init__(self) -> None:
        self.records = 16

    def observe(self, records: int, size: int, cpu_seconds: float, wall_seconds: float) -> None:
        spent = max(size / TARGET_BYTES, cpu_seconds / TARGET_CPU_SECONDS, wall_seconds / TARGET_WALL_SECONDS)
        affordable = records / max(spent, 1e-6)
        self.records = max(1, min(int(affordable), 4 * self.records, MOST_RECORDS))
