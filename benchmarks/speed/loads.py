"""Real messages to measure with, all from test splits, and the peers' models for them."""

import json
from random import Random
from typing import NamedTuple


class Load(NamedTuple):
    name: str
    texts: list[str]
    model: str
    training_corpus: str
    """What the peers' models are trained on."""
    records: int
    """Enough to keep the fastest contender busy for some seconds."""


def _texts(corpora, *names):
    texts = [text for name in names for text in corpora.split(name, "test").texts]
    return Random(0).sample(texts, len(texts))


def _cut(texts, characters):
    joined = "".join(texts)
    return [joined[start : start + characters] for start in range(0, len(joined) - characters, characters)]


def comments(corpora):
    texts = _texts(corpora, "shopping", "takeaway", "weibo", "weibo-emotion")
    return Load("Chinese comments", texts, "starter:sentiment", "shopping", 1_000_000)


def english(corpora):
    texts = _texts(corpora, "reddit", "movie-polarity")
    return Load("English comments", texts, "starter:sentiment", "reddit", 600_000)


def banking(corpora):
    return Load("Bank queries, 77 labels", _texts(corpora, "banking"), "starter:banking", "banking", 600_000)


def calls(corpora):
    texts = _cut(_texts(corpora, "calls"), 400)
    return Load("400-character calls", texts, "starter:hotline", "calls", 200_000)


def long_texts(corpora):
    return Load("10 KB texts", _cut(comments(corpora).texts, 3400), "starter:sentiment", "shopping", 30_000)


def records(texts, count):
    """(key, value) for each, going round the texts."""
    encoded = [json.dumps(text, ensure_ascii=False).encode() for text in texts]
    for number in range(count):
        yield (
            b"user%d" % (number % 5000),
            b'{"id":"c%d","text":%s}' % (number, encoded[number % len(encoded)]),
        )


def watch_words(corpora, count):
    """Real words of four characters or more. Of ten thousand, about one comment in ten holds one."""
    words = sorted({word for line in corpora.thesaurus() for word in line.split()[1:] if len(word) >= 4})
    return Random(0).sample(words, count)
