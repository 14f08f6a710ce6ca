"""An output never takes the place of an input."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from tingfeng.errors import TingfengError

File = Path | IO[Any]


def refuse_writing_over(output: File, inputs: Iterable[File | None]) -> None:
    """Files are compared as the system knows them, so another spelling, a link or a redirection counts."""
    identity = _identity(output)
    if identity and identity in (_identity(file) for file in inputs if file):
        raise TingfengError(
            f"{output if isinstance(output, Path) else 'Standard output'} is a data file that this command "
            "reads, and would be destroyed. Write to a file with another name."
        )


def _identity(file: File) -> tuple[int, int] | None:
    try:
        found = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None
