"""Finding and masking phone, ID-card and bank-card numbers and e-mail addresses.

A mask is as long as what it hides, so offsets into the original text hold for the masked one.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from tingfeng.models.text.turns import AGENTS, CUSTOMERS, SEPARATOR
from tingfeng.worker.routes.privacy.clues import Clues

MASK = "*"
_NUMBER_DIGITS = 7
_PIECE_DIGITS = 3

_SPOKEN_DIGITS = (
    "零〇洞",
    "一幺壹",
    "二两兩贰貳",
    "三叁參",
    "四肆",
    "五伍",
    "六陆陸",
    "七柒拐",
    "八捌",
    "九玖",
)
_SPOKEN = "".join(_SPOKEN_DIGITS)
_AS_WRITTEN = {ord(name): str(digit) for digit, names in enumerate(_SPOKEN_DIGITS) for name in names}
_DIGIT = rf"[\d{_SPOKEN}①-⑨⓪⁰¹²³⁴-⁹]"
_DIGIT_NAME = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double)"

# Callers give a number in pieces, with hesitations, the agent's 嗯, and 三个六 for 666.
_FILLER = rf"[嗯恩啊呃哦噢额唉哎对好是的呢杠个]|然后|那个|就是|您说|请讲|后面|{re.escape(SEPARATOR)}"
_TAG = rf"(?i:{'|'.join(AGENTS + CUSTOMERS)}) ?[:：]"
_MARK = r"(?!:\d\d(?!\d))[\W_]"  # Any but the colon of a time of day.
_GAP = rf"(?:{_FILLER}|\s++|{_MARK}|(?=\w{{2,9}}+ ?[:：]){_TAG}){{1,12}}+"
_NEXT_DIGIT = rf"(?:{_DIGIT}|{_GAP}{_DIGIT})"
_CHECK_LETTER = "[xXｘＸ叉](?![a-zA-Z])"
_RUN = re.compile(rf"{_DIGIT}{_NEXT_DIGIT}{{{_PIECE_DIGITS - 1},}}+(?: ?{_CHECK_LETTER})?")
_GROUP = re.compile(rf"\d+|[{_SPOKEN}]+|{_DIGIT}|{_CHECK_LETTER}\Z")
_NAMED_RUN = re.compile(rf"\b{_DIGIT_NAME}(?:[\s,.-]++{_DIGIT_NAME}\b){{{_PIECE_DIGITS - 1},}}+", re.I | re.A)
_UNIT = re.compile("[元块塊兆分年]|[GgMm][Bb]?(?![a-zA-Z])")
_SPOKEN_MOBILE_START = re.compile(f"幺[三四五六七八九][{_SPOKEN}]")
_MOBILE = re.compile(r"1[3-9]\d{9}")
_CARRIER_HOTLINE = re.compile("100(?:86|10|00)(?:11)?")

# Matched against a run's groups of digits, joined by hyphens.
_SHAPES = re.compile(
    r"""(?<!\d) (?: (?!1[6-9]\d{11}(?!\d)) (?:0{0,2}86-?|0)? 1-?[3-9](?:-?\d){9}  # mobile, not a time in ms
                  | [3-69](?:-?\d){14} | 2[2-7](?:-?\d){14}(?!\d)                 # bank card
                  | (?=\d{20}) \d*? 1[3-9]\d{9}                                   # mobile inside a long id
                  | [1-8](?:-?\d){7} -?[01]-?\d-?[0-3](?:-?\d){4}(?!\d)           # old ID card
                  | \d{3}-\d{3}-\d{4}(?!\d)                                       # North American phone
                  | 0[1-9]\d{1,3}-?\d{3,4}-?\d{3,4}(?!\d) )                       # phone with a trunk prefix
        | 1[3-9]\d{9}(?!\d)                                                       # mobile ending a longer id
        | [1-9](?:-?\d){5} -?(?:1-?9|2-?0)(?:-?\d){2} -?[01]-?\d-?[0-3](?:-?\d){4} -?[\dXx叉]  # ID card""",
    re.VERBOSE,
)

_LETTER = rf"[\dA-Za-zＡ-Ｚａ-ｚÀ-ɏ{_SPOKEN}_＿\-－\u200b-\u200d]"
_SPACE = r"[^\S\n]{0,2}+"
_LABEL = rf"(?:{_LETTER} (?={_LETTER})){{0,63}}+{_LETTER}{{1,63}}+"  # Whole, or spelt out letter by letter.
_DOT = rf"{_SPACE}(?:[.．。点點]|dot ){_SPACE}"
_AT_DOMAIN = re.compile(
    r"(?:[@＠﹫]|艾特|%40|[(\[]at[)\]]| at (?=\w{1,63} dot ))"
    rf"{_SPACE}(?:{_LABEL}{_DOT}){{1,8}}(?=[A-Za-zＡ-Ｚａ-ｚ]){_LABEL}"
)
# Matched backwards from the @. A name in Chinese has no clear start, so four characters are taken.
_MAILBOX_REVERSED = re.compile(
    rf"{_SPACE}(?:(?:{_LETTER}|[.．+%'点]| tod | (?={_LETTER}(?!{_LETTER})))+|\w{{1,4}})"
)
_MAX_MAILBOX = 64


def mask_all(texts: Sequence[str], *, calls: bool = False) -> list[str]:
    """In `calls` three digits in a row are masked too, since a turn may hold just a piece of a number."""
    masked = list(texts)
    digits, digit_names, at_signs, spoken_ones = _clues().count(texts).T
    fewest = _PIECE_DIGITS if calls else _NUMBER_DIGITS
    for row in at_signs.nonzero()[0].tolist():
        masked[row] = _mask_addresses(masked[row])
    for row in (digits >= fewest).nonzero()[0].tolist():
        in_pieces = calls or (spoken_ones[row] and _SPOKEN_MOBILE_START.search(texts[row]))
        masked[row] = _RUN.sub(_mask_piece if in_pieces else _mask_number, masked[row])
    for row in (digit_names >= fewest).nonzero()[0].tolist():
        masked[row] = _NAMED_RUN.sub(lambda run: _mask_named(run[0], fewest), masked[row])
    return masked


@cache
def _clues() -> Clues:
    digit_names = [name.rjust(3) for name in re.findall("[a-z]+", _DIGIT_NAME)]
    return Clues((_DIGIT, ()), ("", digit_names), ("[@＠﹫艾%]", [" at"]), ("幺", ()))


def _mask_number(run: re.Match[str]) -> str:
    if len(run[0]) < _NUMBER_DIGITS:
        return run[0]
    if _MOBILE.fullmatch(run[0]):  # The usual key or call id needs no closer look.
        return MASK * len(run[0])
    groups = _GROUP.findall(run[0])
    written = unicodedata.normalize("NFKC", "-".join(groups).translate(_AS_WRITTEN))
    digits = written.replace("-", "")
    if len(digits) < _NUMBER_DIGITS or _CARRIER_HOTLINE.fullmatch(digits):
        return run[0]
    # Speech recognition drops and doubles digits, so a spoken number need not have the right shape.
    is_spoken = not run[0].isascii() and sum(map(_SPOKEN.__contains__, run[0])) >= _PIECE_DIGITS
    is_international = run.string.endswith(("+", "＋"), 0, run.start())
    return _hide(run[0]) if is_spoken or is_international or _SHAPES.search(written) else run[0]


def _mask_piece(run: re.Match[str]) -> str:
    is_amount = _UNIT.match(run.string, run.end()) and len(run[0]) < _NUMBER_DIGITS
    return run[0] if is_amount or _CARRIER_HOTLINE.fullmatch(run[0].translate(_AS_WRITTEN)) else _hide(run[0])


def _mask_named(run: str, fewest: int) -> str:
    return MASK * len(run) if len(re.findall(r"\w+", run)) >= fewest else run


def _hide(run: str) -> str:
    return _GROUP.sub(lambda group: MASK * len(group[0]), run)


def _mask_addresses(text: str) -> str:
    pieces, done = [], 0
    for domain in _AT_DOMAIN.finditer(text):
        before = text[max(domain.start() - _MAX_MAILBOX, done) : domain.start()]
        mailbox = _MAILBOX_REVERSED.match(before[::-1])
        start = domain.start() - (mailbox.end() if mailbox else 0)
        pieces += [text[done:start], MASK * (domain.end() - start)]
        done = domain.end()
    return "".join(pieces) + text[done:]
