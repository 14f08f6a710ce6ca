"""The model file: one zip of arrays and a JSON manifest, with no pickle in it.

The manifest mirrors the dataclasses that make up a model, so their field names are part of the format.
A change to them needs a new version, and a step in `upgrade`.
"""

import hashlib
import io
import zipfile
import zlib
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec
import numpy as np

from tingfeng.atomic import replacing
from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Floats
from tingfeng.models.upgrades import upgrade

FORMAT_VERSION = 2
LARGEST_UNPACKED = 4 << 30
_MANIFEST = "manifest.json"

Stored = TypeVar("Stored")


@dataclass(frozen=True, kw_only=True)
class Card:
    name: str
    """The part of a result's `model` before the @."""
    recipe: str
    settings: dict[str, str]
    """What validation chose, for people to read."""
    sources: list[str]
    """The training data, with its licences."""
    rows: dict[str, int]
    """Training rows for each label."""
    spellings: dict[str, str]
    """The label that each spelling in the training data stands for."""
    validation: dict[str, float]
    """Figures from folds inside the training data."""
    expected_rejects: dict[str, float]
    """The shares of validation messages that were `objective`, `low_margin` and `uncertain`."""
    expected_unknown_share: float
    notes: list[str]


class _Manifest(msgspec.Struct):
    format_version: int
    content_hash: str = ""
    model: Any = None


def content_hash(model: object) -> str:
    return _hash(*_take_apart(model))


def write(model: object, path: Path) -> None:
    """Replace `path` in one step, so that a worker watching it never sees half a file."""
    tree, members = _take_apart(model)
    manifest = msgspec.json.format(msgspec.json.encode(_Manifest(FORMAT_VERSION, _hash(tree, members), tree)))
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in {_MANIFEST: manifest, **members}.items():
            # A bare ZipInfo has a fixed date, so the same model is always the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read(path: Path, kind: type[Stored]) -> tuple[Stored, str]:
    """The model and its content hash."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise ValueError(f"it unpacks to more than {LARGEST_UNPACKED >> 30} GiB")
            manifest = msgspec.json.decode(archive.read(_MANIFEST), type=_Manifest)
            if manifest.format_version > FORMAT_VERSION:
                raise TingfengError(
                    f"{path} has model format {manifest.format_version}, and this Tingfeng reads up to "
                    f"{FORMAT_VERSION}. Upgrade Tingfeng."
                )
            members = {name: archive.read(name) for name in archive.namelist() if name != _MANIFEST}
        if _hash(manifest.model, members) != manifest.content_hash:
            raise ValueError("its content does not match its hash")
        tree = upgrade(manifest.model, manifest.format_version, lambda name: _array(members[name], Floats))
        model = msgspec.convert(tree, kind, dec_hook=lambda wanted, name: _array(members[name], wanted))
        _check_fields(tree, model)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise TingfengError(
            f"{path} is not a whole Tingfeng model ({error}). "
            "Copy it again, or make one with `tingfeng train`."
        ) from None
    except OSError as error:
        raise TingfengError(f"Cannot read the model {path}: {error.strerror}. Check the path.") from None
    return model, manifest.content_hash


def _check_fields(tree: Any, part: object, above: str = "") -> None:
    """msgspec passes over unknown keys and fills in defaults, so a renamed field would change answers."""
    if is_dataclass(part):
        names = {field.name for field in fields(part)}
        if odd := names ^ tree.keys():
            raise ValueError(f"its field {above}{min(odd)} is unknown or missing")
        for name in names:
            _check_fields(tree[name], getattr(part, name), f"{above}{name}.")


def _take_apart(model: object) -> tuple[Any, dict[str, bytes]]:
    members: dict[str, bytes] = {}

    def store(array: np.ndarray) -> str:
        # The trainer rounds weights to half precision, so this loses nothing.
        if array.dtype == np.float32 and np.array_equal(array, array.astype(np.float16)):
            array = array.astype(np.float16)
        name, content = f"arrays/{len(members)}.npy", io.BytesIO()
        np.save(content, array, allow_pickle=False)
        members[name] = content.getvalue()
        return name

    return msgspec.to_builtins(model, enc_hook=store, order="sorted"), members


def _array(content: bytes, wanted: Any) -> np.ndarray:
    (element,) = get_args(get_args(wanted)[-1])
    return np.ascontiguousarray(np.load(io.BytesIO(content), allow_pickle=False), element)


def _hash(tree: Any, members: dict[str, bytes]) -> str:
    digest = hashlib.sha256(msgspec.json.encode(tree, order="sorted"))
    for name in sorted(members):
        digest.update(members[name])
    return digest.hexdigest()
