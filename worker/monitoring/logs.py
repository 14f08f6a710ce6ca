"""Logs on standard error, for people or as JSON Lines."""

import json
import logging
from datetime import UTC, datetime

REPEAT_SECONDS = 30


def configure_logs(*, as_json: bool) -> None:
    handler = logging.StreamHandler()
    readable = logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_JsonFormatter() if as_json else readable)
    handler.addFilter(_LibraryRepeats())
    # Below this level kafka-python logs whole records and its settings, passwords included.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("tingfeng").setLevel(logging.INFO)
    logging.captureWarnings(True)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": super().format(record),
        }
        return json.dumps(line, ensure_ascii=False)


class _LibraryRepeats(logging.Filter):
    """A client logs every failed reconnection. Let each of its log statements through only now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._shown_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name.startswith("tingfeng"):
            return True
        statement = (record.pathname, record.lineno)
        if record.created - self._shown_at.get(statement, 0) < REPEAT_SECONDS:
            return False
        self._shown_at[statement] = record.created
        return True
