"""From labels as people spell them to the labels of a model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tingfeng.errors import TingfengError
from tingfeng.models.results import NEUTRAL

POSITIVE, NEGATIVE = "positive", "negative"
SUBJECTIVE = "subjective"
"""An opinion of unknown polarity: it trains the gate only."""
LEFT_OUT = ""
"""In place of a label: rows with this spelling are not used."""

LabelMap = Mapping[Any, str | None]
"""The user's own word on what a spelling means. `None` or `""` leaves its rows out."""
Resolve = Callable[[list[str]], dict[str, str]]
"""From the spellings in the data to each one's label."""

_SENTIMENT_WORDS = {
    word: label
    for label, words in {
        POSITIVE: "positive pos good 好评 好評 正面 正向 积极 積極 褒义 褒 好 满意",
        NEGATIVE: "negative neg bad 差评 差評 负面 負面 负向 負向 消极 消極 贬义 贬 差 不满 不满意",
        NEUTRAL: "neutral neu objective obj 中性 中立 中评 中評 客观 客觀",
        SUBJECTIVE: "subjective subj 主观 主觀",
    }.items()
    for word in words.split()
}
# Only a zero fraction is dropped, so that the codes 1.1 and 1.10 stay apart.
_WHOLE_NUMBER = re.compile(r"(?:\+|(-))?(\d+)(?:\.0+|,00?)?(?:[eE]\+0+)?")


def labels_for_model(
    labels: Iterable[object],
    task: str,
    spellings: Mapping[str, str],
    model_labels: Iterable[str] = (),
    label_map: LabelMap | None = None,
) -> dict[str, str]:
    """Each distinct spelling's label, or `LEFT_OUT`. Raises where a sentiment's meaning is not plain.

    A spelling means what it meant when the model was trained: `spellings` is the model's `card.spellings`.
    An intent that the model lacks takes its commonest spelling.
    """
    known = {_key(label): label for label in (*model_labels, *spellings.values())}
    known |= {_key(spelling): label for spelling, label in spellings.items()}
    return _resolve(Counter(map(str, labels)), task, label_map or {}, known)


def _resolve(counts: Counter[str], task: str, label_map: LabelMap, known: dict[str, str]) -> dict[str, str]:
    keys = {spelling: _key(spelling) for spelling in sorted(counts)}
    chosen = {
        _key(str(spelling)): LEFT_OUT if label is None else str(label)
        for spelling, label in label_map.items()
    }
    if task == "sentiment":
        meanings = _sentiments(set(keys.values()), known, chosen)
    elif task == "intent":
        by_rarity = sorted(counts, key=lambda spelling: (counts[spelling], spelling))
        usual = {_key(name): _tidy(name) for name in (*by_rarity, *chosen.values())} | known
        meanings = usual | {key: usual[_key(label)] for key, label in chosen.items()}
    else:
        raise TingfengError(f"There is no task {task!r}. Choose sentiment or intent.")
    if unclear := sorted(set(keys.values()) - meanings.keys()):
        raise TingfengError(_ask_for_a_map(unclear))
    return {spelling: meanings[key] for spelling, key in keys.items()}


def _sentiments(keys: set[str], known: dict[str, str], chosen: dict[str, str]) -> dict[str, str]:
    numbers = {key for key in keys if re.fullmatch(r"-?[\d.,]+", key)}
    signs = _signs(numbers)
    agrees = signs and all(known.get(key, label) == label for key, label in signs.items())
    if not agrees and numbers - known.keys() - chosen.keys():
        # Not the scale that the model was trained on, so none of its numbers can be trusted.
        signs, known = {}, {key: label for key, label in known.items() if key not in numbers}
    return (
        _SENTIMENT_WORDS | signs | known | {key: label and _sentiment(label) for key, label in chosen.items()}
    )


def _tidy(spelling: str) -> str:
    words = " ".join(spelling.split())
    number = _WHOLE_NUMBER.fullmatch(words)
    return "".join(number.groups("")) if number else words


def _key(spelling: str) -> str:
    """What all the spellings of one label share."""
    plain = unicodedata.normalize("NFKC", spelling).casefold().replace("−", "-").replace("–", "-")
    return _tidy("".join(char for char in "".join(plain.split()) if unicodedata.category(char) != "Cf"))


def _signs(numbers: set[str]) -> dict[str, str]:
    """What the numbers mean, if they are 1/0 or 1/0/-1. On any other scale, 1 may be the worst."""
    if numbers == {"0", "1"}:
        return {"1": POSITIVE, "0": NEGATIVE}
    if "-1" in numbers and numbers <= {"-1", "0", "1"}:
        return {"1": POSITIVE, "0": NEUTRAL, "-1": NEGATIVE}
    return {}


def _sentiment(label: str) -> str:
    if _key(label) not in _SENTIMENT_WORDS:
        raise TingfengError(
            f"--label-map names {label!r}, which is not a sentiment. Choose positive, negative, neutral or "
            "subjective, or nothing after the = to leave those rows out."
        )
    return _SENTIMENT_WORDS[_key(label)]


def _ask_for_a_map(unclear: list[str]) -> str:
    shown = ", ".join(repr(key[:30]) for key in unclear[:8]) + (", …" if len(unclear) > 8 else "")
    stars = len(unclear) > 2 and set(unclear) <= set("12345")
    example = "1=negative,2=negative,3=,4=positive,5=positive" if stars else f"{unclear[0][:30]}=negative"
    return (
        f"It is not clear which sentiment these labels mean: {shown}. Say so with --label-map (label_map= in "
        f"Python), for example --label-map {example!r}. The choices are positive, negative and neutral; "
        "nothing after the = leaves those rows out. If they are topics or requests, train an intent model."
    )
