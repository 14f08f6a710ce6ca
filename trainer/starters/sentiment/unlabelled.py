"""Text for the teachers to label. They read about 600 tokens a second, so short texts go furthest."""

import re
from random import Random

from tingfeng.trainer.starters.sources import Corpora, is_held_out, likeness

_SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?]*")
_ENGLISH_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?=\s|$)|$)", re.MULTILINE)
_CLAUSE = re.compile(r"[^，,。！？!?；;\n]+")
_WEIBO_CHROME = re.compile(
    r"(?://)?@[\w-]+:?|#[^#]*#|[OL][\w-]+的(?:微博|秒拍)视频|O网页链接|[收展][起开]全文[cd]?|\?\?|[\ue000-\uf8ff]"
)

_PIECES = {
    "weibo-raw": (_SENTENCE, 50, 11_000),
    "headlines": (None, 40, 5000),
    "car-forum": (None, 45, 2500),
    "phone-brands": (None, 45, 2000),
    "weibo": (_SENTENCE, 30, 5000),
    "shopping": (_CLAUSE, 20, 12_000),
    "takeaway": (_CLAUSE, 20, 3000),
    **{f"amazon-{domain}": (_ENGLISH_SENTENCE, 130, 8000) for domain in ("electronics", "kitchen")},
    "mams": (None, 180, 3500),
    "company-news": (_ENGLISH_SENTENCE, 250, 700),
    "banking": (None, 120, 2500),
}
"""How each corpus is cut, the most characters in a piece, and the most pieces."""
UNLABELLED = tuple(_PIECES)


def pieces_of(corpora: Corpora, corpus: str) -> list[str]:
    pattern, longest, most = _PIECES[corpus]
    texts = [row["text"] for row in corpora.training_rows(corpus) if not is_held_out(row["text"])]
    if corpus.startswith("weibo"):
        texts = [_WEIBO_CHROME.sub(" ", text) for text in texts]
    cut = (piece.strip() for text in texts for piece in (pattern.findall(text) if pattern else [text]))
    distinct = {likeness(piece): piece for piece in cut if len(piece) <= longest}
    pieces = [
        piece for words, piece in distinct.items() if len(words) >= 4 and not corpora.is_in_a_test(piece)
    ]
    Random(corpus).shuffle(pieces)
    return pieces[:most]
