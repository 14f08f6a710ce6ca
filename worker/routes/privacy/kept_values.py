"""Masking what travels beside the text: keys, ids, headers and kept fields."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, repeat
from operator import add, ne

import msgspec
from msgspec import Raw

from tingfeng.columnar import true_rows
from tingfeng.worker.routes.privacy.personal_data import mask_all

_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+)')
_NOT_PLAIN = re.compile(r"[{\\]|\A[^\"].*\d[eE]", re.DOTALL)
_INTRODUCTIONS = {
    "phone|mobile|(?<![a-z])(?:tel|cell|fax|ani)(?![a-z])|caller|callee|msisdn": "tel:",
    "电话|手机|座机|主叫|被叫": "tel:",
    "card|account.?(?:no|num)|ssn|卡号|账号": "card:",
    "passport|(?<!tem)plate|licen[cs]e|id.?(?:no|num)|hkid|护照|车牌|证": "passport:",
    "wechat|weixin|(?<![a-z])(?:wx|qq)|微信": "wechat:",
    "birth|(?<![a-z])dob|生日|出生": "dob:",
}
"""By a field's name, the words that would introduce its value in a text."""


def masked_values(values: list[str], names: Iterable[str]) -> dict[int, str]:
    """The masked form of each value that has personal data, which the name of its field may show."""
    introductions = list(map(_introduction, islice(names, len(values))))
    texts = list(map(add, introductions, values))
    masked = mask_all(texts, ids=True)
    return {row: masked[row][len(introductions[row]) :] for row in true_rows(map(ne, texts, masked))}


def mask_json_column(values: Sequence[Raw], name: str) -> list[Raw]:
    """Mask the strings and numbers inside each value. One with nothing to mask stays the same object."""
    texts = list(map(str, values, repeat("utf-8")))
    # An object has names of its own, and an escape or an exponent may hide anything.
    suspects = set(masked_values(list(map(str.strip, texts, repeat('"'))), repeat(name)))
    suspects.update(true_rows(map(_NOT_PLAIN.search, texts)))
    parts = {row: _JSON_TOKEN.split(texts[row]) for row in suspects}
    tokens, names = [], []
    for row, some in parts.items():
        nearest_name = name
        for place in range(1, len(some), 2):
            is_name = some[place + 1].lstrip().startswith(":")
            nearest_name = _plain(some[place]) if is_name else nearest_name
            tokens.append((row, place))
            names.append("" if is_name else f"{name}.{nearest_name[:100]}")

    masked = masked_values([_plain(parts[row][place]) for row, place in tokens], names)
    for index, text in masked.items():
        row, place = tokens[index]
        parts[row][place] = msgspec.json.encode(text).decode()
    public = list(values)
    for row in {tokens[index][0] for index in masked}:
        public[row] = Raw("".join(parts[row]))
    return public


def _plain(token: str) -> str:
    if token[0] == '"':
        return msgspec.json.decode(token, type=str) if "\\" in token else token[1:-1]
    # A spreadsheet may have made 1.3812345678E10 of a phone number.
    return token if token.isdigit() else f"{float(token):.0f}"


@lru_cache(1024)
def _introduction(name: str) -> str:
    return next(
        (f"{words} " for names, words in _INTRODUCTIONS.items() if re.search(names, name.lower())), ""
    )
