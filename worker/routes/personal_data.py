"""Finding and masking phone, ID-card and bank-card numbers and e-mail addresses.

A mask is as long as what it hides, so offsets into the original text hold for the masked one.
"""

import re
import unicodedata
from collections.abc import Sequence

from tingfeng.models.turns import AGENTS, CUSTOMERS, SEPARATOR

MASK = "*"
MIN_DIGITS = 7

_SPOKEN = "零〇幺一二两兩三四五六七八九壹贰貳叁參肆伍陆陸柒捌玖洞拐"
_DIGIT = rf"[\d{_SPOKEN}①-⑨⓪⁰¹²³⁴-⁹]"
_ENGLISH_DIGIT = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple)"
# Callers give a number in pieces, with hesitations and the agent's 嗯 in between.
_FILLER = "|".join(["[嗯啊呃哦噢额唉哎对好是的呢杠]|然后|那个|就是|您说|请讲|后面", re.escape(SEPARATOR)])
_TAG = rf"(?i:{'|'.join(AGENTS + CUSTOMERS)}) ?[:：]"
_GAP = rf"(?:{_FILLER}|\s++|(?!{_DIGIT})[\W_]|{_TAG}){{0,12}}+"
_CHECK_LETTER = r"(?: ?[xXｘＸ叉](?![a-zA-Z]))?"

_RUN = re.compile(rf"{_DIGIT}(?:{_GAP}{_DIGIT}){{{MIN_DIGITS - 1},}}+{_CHECK_LETTER}")
_PIECE = re.compile(rf"{_DIGIT}(?:{_GAP}{_DIGIT}){{2,}}+(?![元块塊兆分年]|[GgMm][Bb]?\b){_CHECK_LETTER}")
_ENGLISH_RUN = re.compile(rf"\b{_ENGLISH_DIGIT}(?:[\s,.-]++{_ENGLISH_DIGIT}\b){{{MIN_DIGITS - 1},}}+", re.I)
_GROUP = re.compile(rf"{_DIGIT}+|[xXｘＸ叉]\Z")
_ANY_SPOKEN = re.compile(f"[{_SPOKEN}]")

# Matched against a run's groups of digits, joined by hyphens.
_SHAPES = re.compile(
    r"""(?<!\d) (?: (?!1[6-9]\d{11}(?!\d)) (?:0{0,2}86-?|0)? 1-?[3-9](?:-?\d){9}  # mobile, not a time in ms
                  | [3-69](?:-?\d){14} | 2[2-7](?:-?\d){14}(?!\d)                 # bank card
                  | [1-8](?:-?\d){7} -?[01]-?\d-?[0-3](?:-?\d){4}(?!\d)           # old ID card
                  | \d{3}-\d{3}-\d{4}(?!\d)                                       # North American phone
                  | 0[1-9](?:-?\d){8,10}(?!\d) )                                  # phone with a trunk prefix
        | 1[3-9]\d{9}(?!\d)                                                       # mobile ending a longer id
        | [1-9](?:-?\d){5} -?(?:1-?9|2-?0)(?:-?\d){2} -?[01]-?\d-?[0-3](?:-?\d){4} -?[\dXx叉]  # ID card""",
    re.VERBOSE,
)

_LETTER = rf"[\dA-Za-zＡ-Ｚａ-ｚÀ-ɏ{_SPOKEN}_＿\-－\u200b-\u200d]"
_AT_DOMAIN = re.compile(
    rf"(?:[@＠﹫]|艾特|%40|[(\[]at[)\]]| at (?=\w{{1,63}} dot ))"
    rf" ?{_LETTER}{{1,63}}+(?:(?: ?[.．。点點] ?| dot )[A-Za-zＡ-Ｚａ-ｚ]{_LETTER}{{0,62}}+)++"
)
# Matched backwards from the @. A name in Chinese has no clear start, so four characters are taken.
_MAILBOX_REVERSED = re.compile(rf" ?(?:(?:{_LETTER}|[.．+%'点]| tod )+|\w{{1,4}})")
_MAX_MAILBOX = 64


def mask(text: str, *, pieces: bool = False) -> str:
    """With `pieces`, three digits are enough: one turn of a live call may hold just a part of a number."""
    text = _RUN.sub(_mask_number, _mask_addresses(text))
    text = _PIECE.sub(_mask_digits, text) if pieces else text
    return _ENGLISH_RUN.sub(lambda run: MASK * len(run[0]), text)


def mask_all(texts: Sequence[str], *, pieces: bool = False) -> list[str]:
    return [mask(text, pieces=pieces) for text in texts]


def _mask_number(run: re.Match[str]) -> str:
    is_international = run.string.endswith(("+", "＋"), 0, run.start())
    if is_international or _ANY_SPOKEN.search(run[0]):
        return _mask_digits(run)
    groups = unicodedata.normalize("NFKC", "-".join(_GROUP.findall(run[0])))
    return _mask_digits(run) if _SHAPES.search(groups) else run[0]


def _mask_digits(run: re.Match[str]) -> str:
    return _GROUP.sub(lambda group: MASK * len(group[0]), run[0])


def _mask_addresses(text: str) -> str:
    pieces, done = [], 0
    for domain in _AT_DOMAIN.finditer(text):
        before = text[max(domain.start() - _MAX_MAILBOX, done) : domain.start()]
        mailbox = _MAILBOX_REVERSED.match(before[::-1])
        start = domain.start() - (mailbox.end() if mailbox else 0)
        pieces += [text[done:start], MASK * (domain.end() - start)]
        done = domain.end()
    return "".join(pieces) + text[done:]
