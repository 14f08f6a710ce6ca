"""Masking the personal data in texts.

A mask is as long as what it hides, so offsets into the original text hold for the masked one.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress

import numpy as np

from tingfeng.models.arrays import Flags
from tingfeng.worker.routes.prefilter import Keywords, Prefilter, fold
from tingfeng.worker.routes.privacy import digit_groups, escapes, identifiers
from tingfeng.worker.routes.privacy.number_shapes import NUMBER_DIGITS, id_has_number
from tingfeng.worker.routes.privacy.numbers import PIECE_DIGITS, personal_numbers

MASK = "*"

_SPREAD_DIGITS = 10
"""Only a number this long is looked for with several words between its groups."""
_ID = re.compile(r"[\w.:/+=-]+", re.ASCII)
_DIGITS = re.compile(r"\d{6}")
_MOBILE = re.compile(r"(?:tel: )?(1[3-9]\d{9})", re.ASCII)
# Random ids, whose digits now and then fall into the shape of a phone number.
_RANDOM_ID = re.compile(
    r"""[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}    # UUID
      | 00-[\da-f]{32}-[\da-f]{16}-0\d              # W3C trace context
      | (?=(?:\d*+[a-f]){4})[\da-f]{24,64}          # digest""",
    re.IGNORECASE | re.VERBOSE,
)
_TELLING_WORDS = re.compile("one|two|three|four|five|six|seven|eight|nine|zero|tel|qq|phone", re.I)


def mask_all(texts: Sequence[str], *, calls: bool = False, ids: bool = False) -> list[str]:
    """In `calls` a piece of a number is masked too. With `ids`, a text of one word is read as an id."""
    masked, readings = list(texts), []
    for row in np.flatnonzero(_suspects(texts, calls).any(axis=0)).tolist():
        text = texts[row]
        if mobile := _MOBILE.fullmatch(text):  # The usual key or field needs no closer look.
            masked[row] = _hide(text, [mobile.span(1)])
        elif not (ids and _ID.fullmatch(text)) or _is_personal_id(text):
            readings += [(row, *reading) for reading in escapes.readings(text)]
    if not readings:
        return masked

    suspects = _suspects([reading for _, reading, _ in readings], calls).T.tolist()
    for (row, reading, offsets), (has_digits, _, *has_keywords) in zip(readings, suspects, strict=True):
        folded = fold(reading)
        spans = [*personal_numbers(folded, calls=calls)] if has_digits else []
        if has_digits and (spans or _DIGITS.search(folded)):
            spans += identifiers.lettered_numbers(folded)
        for _, find in compress(identifiers.FINDERS, has_keywords):
            spans += find(folded)
        if spans:
            masked[row] = _hide(masked[row], [(offsets[start], offsets[end]) for start, end in spans])
    return masked


def _suspects(texts: Sequence[str], calls: bool) -> Flags:
    """Which texts may hold a number, which an escape, and which each kind of identifier."""
    counts = _prefilter().count(texts)
    close, spread = counts[:2]
    suspects = counts[1:] > 0
    suspects[0] = spread >= PIECE_DIGITS if calls else (close >= NUMBER_DIGITS) | (spread >= _SPREAD_DIGITS)
    return suspects


def _is_personal_id(id_: str) -> bool:
    if _RANDOM_ID.fullmatch(id_):
        return False
    return (
        id_has_number(id_) or identifiers.id_has_identifier(id_.lower()) or bool(_TELLING_WORDS.search(id_))
    )


def _hide(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], MASK * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]


@cache
def _prefilter() -> Prefilter:
    return Prefilter(
        Keywords(digit_groups.DIGIT_COUNTS, reach=15),
        Keywords(digit_groups.DIGIT_COUNTS, reach=36),
        Keywords.of(escapes.KEYWORDS),
        *(Keywords.of(keywords) for keywords, _ in identifiers.FINDERS),
    )
