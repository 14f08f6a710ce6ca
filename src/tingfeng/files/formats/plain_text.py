"""Formats without columns: a text per line, fastText's labelled lines, and a folder per class."""

import re
from pathlib import Path

from tingfeng.errors import TingfengError
from tingfeng.files.rows import PlacedRows, Skipped
from tingfeng.files.text_input import MAX_RECORD_CHARS, TOO_LONG, TextInput

# Tutorials put a comma between the label and the text.
FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S*[^\s,])(?:\s*,(?!\S))?")


def text_lines(source: TextInput, skipped: Skipped) -> PlacedRows:
    for number, line in enumerate(source.lines(), 1):
        if line and not line.isspace():
            yield number, {"text": line}
        else:
            skipped.add("blank", number)


def fasttext_lines(source: TextInput, skipped: Skipped) -> PlacedRows:
    for number, row in text_lines(source, skipped):
        parts = FASTTEXT_LABEL.split(row["text"])
        labels = list(dict.fromkeys(parts[1::2]))
        label = labels[0] if len(labels) == 1 else labels or None
        yield number, {"text": "".join(parts[::2]).strip(), "label": label}


def class_folders(root: Path, encoding: str | None, skipped: Skipped) -> PlacedRows:
    """Each file is a text, and the folder under `root` that it is in is its label."""
    for path in sorted(filter(Path.is_file, root.rglob("*"))):
        relative = path.relative_to(root)
        place = relative.as_posix()
        if any(part.startswith((".", "__MACOSX")) for part in relative.parts):
            skipped.add("hidden", place)
        elif path.suffix.lower() not in (".txt", "") and not path.suffix[1:].isdecimal():
            skipped.add("not a .txt file", place)
        elif path.stat().st_size > MAX_RECORD_CHARS:
            raise TingfengError(f"{path} {TOO_LONG}. In a folder, each file is one text.")
        else:
            text = "\n".join(read_lines(path, encoding)).strip()
            label = relative.parts[0] if len(relative.parts) > 1 else None
            yield place, {"file": place, "text": text, "label": label}


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """A small file, such as a word list, in whatever encoding it has."""
    try:
        with path.open("rb") as stream:
            return list(TextInput(stream, str(path), encoding).lines())
    except OSError as error:
        raise TingfengError(f"Cannot read {path}: {error.strerror}.") from None
