"""From a TOML file to a `Config`, or to an error that names the key and the valid choices."""

import difflib
import re
import tomllib
from pathlib import Path

import msgspec
from msgspec import inspect

from tingfeng.errors import TingfengError
from tingfeng.worker.config.placeholders import fill
from tingfeng.worker.config.settings import Config


def load_config(path: str | Path) -> Config:
    try:
        tables = tomllib.loads(Path(path).read_text("utf-8-sig"))
        # Not strict, because a number that comes from the environment is a string.
        return msgspec.convert(fill(tables), Config, strict=False)
    except OSError as error:
        raise TingfengError(f"cannot read the config {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TingfengError(f"{path} is not UTF-8; save it in that encoding") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TingfengError(f"{path} is not valid TOML: {error}") from None
    except msgspec.ValidationError as error:
        raise TingfengError(f"{path}: {_explain(error)}") from None


def _explain(error: msgspec.ValidationError) -> str:
    problem, _, location = str(error).partition(" - at ")
    key = location.rpartition("$")[2].strip(".`")
    expected = _type_at(key)
    unknown = re.fullmatch("Object contains unknown field `(.*)`", problem)
    missing = re.fullmatch("Object missing required field `(.*)`", problem)
    if unknown and isinstance(expected, inspect.StructType):
        choices = [field.name for field in expected.fields]
        guess = "".join(
            f" (did you mean `{near}`?)" for near in difflib.get_close_matches(unknown[1], choices, 1)
        )
        return f"unknown key `{_within(key, unknown[1])}`{guess}; choose from: {', '.join(choices)}"
    if missing:
        return f"`{_within(key, missing[1])}` is missing"
    if isinstance(expected, inspect.LiteralType):
        return f"`{key}` must be one of: {', '.join(map(str, expected.values))}"
    return f"`{key}`: {problem}" if key else problem


def _within(table: str, name: str) -> str:
    return f"{table}.{name}" if table else name


def _type_at(key: str) -> inspect.Type:
    """The type declared for a key such as `routes[0].format`."""
    found = inspect.type_info(Config)
    for step in re.findall(r"\w+", key):
        if isinstance(found, inspect.StructType):
            found = next(field.type for field in found.fields if field.name == step)
        elif isinstance(found, inspect.CollectionType):
            found = found.item_type
        if isinstance(found, inspect.UnionType):
            found = next(option for option in found.types if not isinstance(option, inspect.NoneType))
    return found
