"""Who said what in a call transcript. Only the customer is judged, in training and in serving alike."""

import re
from collections.abc import Iterable, Mapping

AGENTS = (
    *("客服", "客服人员", "人工客服", "坐席", "座席", "话务员", "話務員", "接线员", "机器人"),
    *("agent", "operator", "assistant", "bot", "ivr"),
)
# "speaker" stands for someone whose role is not known, and who is therefore judged.
CUSTOMERS = (
    "客户",
    "客戶",
    "用户",
    "用戶",
    "顾客",
    "顧客",
    "customer",
    "caller",
    "client",
    "user",
    "speaker",
)
SEPARATOR = "[SEP]"

_NUMBERED = re.compile(r"\d\d?")
_NAME = rf"(?:(?P<agent>{'|'.join(AGENTS)})|{'|'.join(CUSTOMERS)})"
_TIME = r"(?:[\[(（【]\d[\d :.,/~>ms-]{2,40}+[\])）】]|[\d/-]{8,10} (?=\d)|\d++:\d[\d:.,]*+)[^\S\n]*+"
_PLAIN_TAG = re.compile(rf"\n[^\S\n]*+{_NAME}(?: #\d\d?)? ?[:：]", re.I)
_TAG = re.compile(rf"\n[^\S\n]*+(?:{_TIME}){{0,2}}{_NAME}(?:[ _]?#?\d{{1,6}})? ?(?:{_TIME})?[:：]", re.I)
"""Also as recognisers write it, with a time or a number: [00:01] 客服：, Speaker 0:."""


def is_agent(speaker: object) -> bool:
    return isinstance(speaker, str) and speaker.strip().lower() in AGENTS


def render_turns(turns: Iterable[Mapping[str, object]]) -> str:
    """Turn a list of `{"speaker", "text"}` into tagged lines, one a turn."""
    lines = []
    for turn in turns:
        speaker = str(turn.get("speaker")).strip()
        # A number tells speakers apart. Anything else may be a person's name.
        unknown = f"Speaker #{speaker}" if _NUMBERED.fullmatch(speaker) else "Speaker"
        tag = speaker if speaker.lower() in AGENTS + CUSTOMERS else unknown
        said = str(turn.get("text") or "").replace("\n", " ").replace(SEPARATOR, " " * len(SEPARATOR))
        lines.append(f"{tag}: {said}")
    return "\n".join(lines)


def customer_side(texts: list[str], *, calls: bool = False, markup: bool = True) -> list[str]:
    """Blank the agent's turns, speaker tags and `[SEP]`. Every other character keeps its offset.

    A review may begin a line with 客服： too, so tags count only beside a customer's tag, unless `calls`
    says that the texts are calls. `markup` is the model's `Alphabet.reads_markup`.
    """
    tag = _TAG if markup else _PLAIN_TAG
    if calls:
        return [
            _customer_side(text, calls, tag) if "：" in text or ":" in text or "[" in text else text
            for text in texts
        ]
    # Looking for one character is several times faster than looking for a word.
    return [
        _customer_side(text, calls, tag) if "\n" in text or ("[" in text and SEPARATOR in text) else text
        for text in texts
    ]


def blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace each (start, end) with as much whitespace, led by a line break so that no term bridges it."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        if start < end:
            pieces += [text[done:start], "\n".ljust(end - start)]
            done = end
    return "".join(pieces) + text[done:]


def _customer_side(text: str, calls: bool, pattern: re.Pattern[str]) -> str:
    text = text.replace(SEPARATOR, "\n".ljust(len(SEPARATOR)))
    if "：" not in text and ":" not in text:
        return text
    lines = f"\n{text}\n"
    tags = list(pattern.finditer(lines))
    tags_customer = not all(tag["agent"] for tag in tags)
    if not tags or not (calls or tags_customer):
        return text

    spans = []
    for tag, following in zip(tags, [*(tag.start() for tag in tags[1:]), len(lines)], strict=True):
        if not tag["agent"]:
            end = tag.end()
        elif tags_customer:
            end = following
        else:  # Only the agent is tagged, so the next line may be the customer's.
            end = lines.index("\n", tag.end())
        spans.append((tag.start(), end))
    return blank(lines, spans)[1:-1]
