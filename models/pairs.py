"""Child–head word pairs from spaCy's dependency parse, as further features for the SVM."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.models.alphabet import Alphabet
from tingfeng.models.arrays import Ints, Keys, Rows
from tingfeng.models.kernel import kernel
from tingfeng.models.keys import PAIR, extend
from tingfeng.models.scan import Counts, count
from tingfeng.models.units import split_units
from tingfeng.models.vocabulary import Vocabulary, term_keys

LONGEST_PARSE = 5000
"""Characters of a message that are parsed. It bounds the parser's time and memory."""
_CHARACTERS_A_BATCH = 10_000
_HAN = re.compile("[\u3400-\u9fff]")


@dataclass(frozen=True, eq=False)
class Pairs:
    pipelines: dict[str, str]
    """A spaCy pipeline's name or path for each language, "zh" or "en", that the model was trained on."""
    vocabulary: Vocabulary
    first_feature: int
    """The feature number of the vocabulary's first pair."""

    def added_to(self, counts: Counts, texts: Sequence[str], rows: Rows, alphabet: Alphabet) -> Counts:
        """`counts` with the pairs of the given rows, which are the only ones parsed."""
        owners, keys = parse_pairs([texts[row] for row in rows.tolist()], self.pipelines, alphabet)
        return self.joined(counts, rows[owners], keys)

    def joined(self, counts: Counts, pair_rows: Rows, pair_keys: Keys) -> Counts:
        """`counts` with the known ones of these pairs, which are sorted by row."""
        every_row = np.arange(len(counts.offsets))
        offsets = np.searchsorted(pair_rows, every_row).astype(np.int32)
        no_bounds = np.zeros((len(counts.sizes), 2), np.int32)
        pairs = count(offsets, self.vocabulary.find(pair_keys), no_bounds, self.vocabulary.size)
        own = counts.features < self.first_feature
        owners = np.concatenate([_owners(counts.offsets)[own], _owners(pairs.offsets)])
        order = np.argsort(owners, kind="stable")
        return Counts(
            np.searchsorted(owners[order], every_row).astype(np.int32),
            np.concatenate([counts.features[own], pairs.features + np.int32(self.first_feature)])[order],
            np.concatenate([counts.values[own], pairs.values])[order],
            counts.sizes,
        )


def _owners(offsets: Ints) -> Rows:
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def language_of(text: str) -> str:
    return "zh" if _HAN.search(text) else "en"


def parse_pairs(texts: Sequence[str], pipelines: dict[str, str], alphabet: Alphabet) -> tuple[Rows, Keys]:
    """The row and key of every pair, sorted by row. A text in a language without a pipeline has none."""
    rows, keys = [np.empty(0, np.intp)], [np.empty(0, np.uint64)]
    folded = [alphabet.fold(text[:LONGEST_PARSE]) for text in texts]
    for language, name in pipelines.items():
        parser = load_pipeline(name)
        for batch in _batches(
            [row for row, text in enumerate(folded) if language_of(text) == language], folded
        ):
            # Outside a memory zone, spaCy keeps every new word for ever.
            with parser.memory_zone():
                documents = parser.pipe(folded[row] for row in batch)
                links = [
                    (row, token.text, token.head.text)
                    for row, document in zip(batch, documents, strict=True)
                    for token in document
                    if token.head.i != token.i and not (token.is_punct or token.is_space)
                ]
            rows.append(np.array([link[0] for link in links], np.intp))
            keys.append(
                _pair_keys(term_keys(split_units([w for link in links for w in link[1:]], alphabet))[0])
            )
    order = np.argsort(np.concatenate(rows), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(keys)[order]


def _batches(rows: list[int], texts: Sequence[str]) -> Iterator[list[int]]:
    batch: list[int] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += len(texts[row])
        if characters >= _CHARACTERS_A_BATCH or row == rows[-1]:
            yield batch
            batch, characters = [], 0


@kernel
def _pair_keys(words: Keys) -> Keys:
    keys = np.empty(len(words) // 2, np.uint64)
    for pair in range(len(keys)):
        keys[pair] = extend(extend(PAIR, words[2 * pair]), words[2 * pair + 1])
    return keys


@cache
def load_pipeline(name: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise TingfengError(
            "Dependency pairs need spaCy, which is not installed. In Tingfeng's checkout, run: "
            f"pip install '.[parse]' && python -m spacy download {name}"
        ) from None
    try:
        return spacy.load(name, exclude=["ner", "lemmatizer", "tagger", "attribute_ruler"])
    except OSError:
        raise TingfengError(
            f"The spaCy pipeline {name} is not installed. Run: python -m spacy download {name} "
            f"(or install conda-forge's spacy-model-{name}). PyPI's packages of that name are not spaCy's."
        ) from None
