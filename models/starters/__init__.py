"""The models that ship with the package."""

from os import PathLike, fspath
from pathlib import Path

from tingfeng.errors import TingfengError

NAMES = ("sentiment", "hotline", "banking")
_PREFIX = "starter:"


def locate(model: str | PathLike[str]) -> Path:
    """The file behind a starter's name. Anything else is a path already."""
    given = fspath(model)
    if not given.startswith(_PREFIX):
        return Path(given).expanduser()
    if given.removeprefix(_PREFIX) not in NAMES:
        choices = ", ".join(_PREFIX + name for name in NAMES)
        raise TingfengError(
            f"There is no model {given}. Choose from {choices}, or give the path of a model file."
        )
    return Path(__file__).with_name(f"{given.removeprefix(_PREFIX)}.tingfeng")
