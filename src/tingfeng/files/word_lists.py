"""Small files with an entry a line: dictionaries, stop words, lexicons and thesauri."""

import re
from pathlib import Path

from tingfeng.files.formats.plain_text import read_lines

# In jieba's format a word may be followed by a frequency and a part of speech. "apple pay" has neither.
_AFTER_THE_WORD = re.compile(r"\s+\d+(\s+[a-z]+)?$|(?<=[^\x00-\x7f])\s+[a-z]{1,4}$")


def read_entries(path: Path | None) -> list[str]:
    return [line.strip() for line in read_lines(path) if line.strip()] if path else []


def read_dictionary(path: Path | None) -> list[str]:
    """The words of a dictionary in jieba's format."""
    return [_AFTER_THE_WORD.sub("", entry) for entry in read_entries(path)]
