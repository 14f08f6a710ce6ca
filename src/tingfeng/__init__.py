"""Tingfeng labels comments and hotline calls by sentiment and intent.

>>> import tingfeng
>>> tingfeng.load("starter:sentiment").classify(["送餐太慢了"])[0].label
'negative'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tingfeng.errors import TingfengError

if TYPE_CHECKING:
    from tingfeng.models.model import Model, load
    from tingfeng.models.results import Evidence, Result, Results
    from tingfeng.trainer.training import train

__all__ = ["Evidence", "Model", "Result", "Results", "TingfengError", "load", "train"]

# Imported on first use: `--help` must not wait for Numba, nor a worker for scikit-learn.
_HOMES = {
    "Evidence": "models.results",
    "Model": "models.model",
    "Result": "models.results",
    "Results": "models.results",
    "load": "models.model",
    "train": "trainer.training",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'tingfeng' has no attribute {name!r}")
        return getattr(import_module(f"tingfeng.{_HOMES[name]}"), name)
