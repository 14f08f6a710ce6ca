"""From the manifest of an older model file to today's. The model's answers must not change."""

from collections.abc import Callable
from typing import Any

from tingfeng.models.arrays import Floats

_FORMAT_1_PARTS = ("hmm", "nb", "svm", "in_scope")
_FORMAT_1_SIGNALS = (
    *("constant", "log_size", "lead", "root_lead", "lead_by_root_size"),
    *("root_distance", "score", "familiarity", "subjectivity"),
)


def upgrade(model: dict[str, Any], version: int, array: Callable[[str], Floats]) -> dict[str, Any]:
    """Changes `model` in place. `array` reads a member of the file."""
    if version < 2:
        model["net"] = model["correction"] = None
        if model["gate"]:
            model["gate"]["threshold_alone"] = model["gate"]["threshold"]
        model["alphabet"]["reads_markup"] = False
        model["calibration"] = {
            part: dict(zip(_FORMAT_1_SIGNALS, weights, strict=True))
            for part, weights in zip(_FORMAT_1_PARTS, array(model["calibration"]).tolist(), strict=True)
        }
    return model
