"""Words and their parts of speech, from jieba. Only training segments text."""

import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from tingfeng.models.arrays import Rows
from tingfeng.models.scanner.alphabet import EMOJI, IDEOGRAPH, LETTER, PUNCTUATION, STOP, Alphabet
from tingfeng.models.scanner.units import split_sentences, split_units

_TAG_OF_KIND = {PUNCTUATION: "w", STOP: "w", EMOJI: "emoji", LETTER: "eng"}


class Word(NamedTuple):
    text: str
    tag: str
    """jieba's part of speech, or w for punctuation, emoji, eng for a spelled word and m for a number."""


class Segmenter:
    """Cuts runs of Chinese characters with jieba; every other unit is a word as it stands."""

    def __init__(self, alphabet: Alphabet, own_words: Iterable[str] = ()) -> None:
        self.alphabet = alphabet
        self.own_words = [alphabet.fold(word).strip() for word in own_words if word.strip()]

    def sentences(self, texts: Sequence[str]) -> Iterator[tuple[int, list[Word]]]:
        """Each sentence's words, with the index of its text."""
        tagger = _tagger(tuple(self.own_words))
        folded = [self.alphabet.fold(text) for text in texts]
        units, owners = split_sentences(split_units(folded, self.alphabet), np.arange(len(texts)))
        for row, (start, end) in zip(owners.tolist(), units.bounds.tolist(), strict=True):
            words: list[Word] = []
            pieces = zip(units.kinds[start:end].tolist(), units.spans[start:end].tolist(), strict=True)
            for kind, run in groupby(pieces, key=lambda piece: piece[0]):
                spelled = [folded[row][first:last] for _, (first, last) in run]
                if kind == IDEOGRAPH:
                    words += [Word(*pair) for pair in tagger.cut("".join(spelled), HMM=False)]
                else:
                    words += [Word(text, _TAG_OF_KIND.get(kind, "m")) for text in spelled]
            yield row, words

    def distinct_words(self, texts: Sequence[str]) -> list[str]:
        return sorted({word.text for _, words in self.sentences(texts) for word in words})


def sample_rows(texts: Sequence[str], characters: int, seed: int) -> Rows:
    """Random rows with about this many characters: jieba is a hundred times slower than the scanner."""
    order = np.random.default_rng(seed).permutation(len(texts))
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))[order]
    return np.sort(order[np.cumsum(lengths) - lengths < characters])


@cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        # jieba's source has invalid escapes and imports pkg_resources.
        warnings.simplefilter("ignore")
        import jieba.posseg
    jieba.setLogLevel(logging.CRITICAL)
    return jieba


@cache
def _tagger(own_words: tuple[str, ...]) -> Any:
    jieba = _jieba()
    if not own_words:
        return jieba.posseg.dt
    tokenizer = jieba.Tokenizer()
    for word in own_words:
        tokenizer.add_word(word)
    return jieba.posseg.POSTokenizer(tokenizer)


def dictionary_words() -> list[str]:
    """jieba's, the commonest first."""
    tokenizer = _jieba().dt
    tokenizer.check_initialized()
    return sorted(
        (word for word, count in tokenizer.FREQ.items() if count), key=lambda word: -tokenizer.FREQ[word]
    )
