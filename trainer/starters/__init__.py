"""The recipe for the models that ship with the package: `python -m tingfeng.trainer.starters CORPORA`."""

from pathlib import Path

WORK = Path.home() / ".cache" / "tingfeng" / "starters"
"""Where the teachers and the checkpoints are kept, unless `--work` names another folder."""
