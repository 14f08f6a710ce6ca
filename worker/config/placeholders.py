"""`${NAME}`, `${NAME:-default}` and `${file:PATH}` inside the config's strings."""

import os
import re
from pathlib import Path
from typing import Any

from tingfeng.errors import TingfengError

_PLACEHOLDER = re.compile(
    r"\$(?P<escaped>\$\{)|\$\{(?:file:(?P<path>[^}]+)|(?P<name>\w+)(?::-(?P<default>[^}]*))?)\}"
)


def fill(value: Any, key: str = "") -> Any:
    """Fill in parsed TOML. Filling after parsing means that no value can change the file's structure."""
    if isinstance(value, dict):
        return {name: fill(item, f"{key}.{name}".lstrip(".")) for name, item in value.items()}
    if isinstance(value, list):
        return [fill(item, f"{key}[{index}]") for index, item in enumerate(value)]
    if isinstance(value, str):
        return _PLACEHOLDER.sub(lambda placeholder: _look_up(placeholder, key), value)
    return value


def _look_up(placeholder: re.Match[str], key: str) -> str:
    escaped, path, name, default = placeholder.groups()
    if escaped:
        return "${"
    if path:
        try:
            return Path(path).read_text("utf-8").rstrip("\r\n")
        except (OSError, UnicodeDecodeError):
            raise TingfengError(f"`{key}` needs the text file {path}, which cannot be read") from None
    if default is not None:
        return os.environ.get(name) or default
    if name not in os.environ:
        raise TingfengError(
            f"`{key}` needs the environment variable {name}; set it, or write ${{{name}:-default}}"
        )
    return os.environ[name]
