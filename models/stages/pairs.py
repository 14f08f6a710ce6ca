"""Child–head word pairs from spaCy's dependency parse, as further features for the SVM."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Ints, Keys, Rows
from tingfeng.models.kernel import kernel
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.models.scanner.scan import Counts, count
from tingfeng.models.scanner.units import PAIR, extend, split_units
from tingfeng.models.scanner.vocabulary import Vocabulary, term_keys

LONGEST_PARSE = 5000
"""Characters of a message that are parsed. It bounds the parser's time and memory."""
_HAN = re.compile("[\u3400-\u9fff]")
_UNBROKEN = re.compile(r"[^\s\u3400-\u9fff]{40}")
"""spaCy's tokenizer takes quadratic time over a run such as !!!!…, so a space is put after each of these."""


@dataclass(frozen=True, eq=False)
class Pairs:
    pipelines: dict[str, str]
    """A spaCy pipeline's name or path for each language, "zh" or "en", that the model was trained on."""
    vocabulary: Vocabulary
    first_feature: int
    """The feature number of the vocabulary's first pair."""

    def warm(self, alphabet: Alphabet) -> None:
        """Load the pipelines, or say how to install them."""
        parse_pairs(["房间很干净", "the room is clean"], self.pipelines, alphabet)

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
    cleaned = list(_as_scanned([text[:LONGEST_PARSE] for text in texts], alphabet))
    links: list[list[Link]] = [[] for _ in texts]
    for language, pipeline in pipelines.items():
        rows = [row for row, text in enumerate(cleaned) if language_of(text) == language]
        for row, found in zip(rows, links_of([cleaned[row] for row in rows], pipeline), strict=True):
            links[row] = found
    words = [word for found in links for link in found for word in link]
    owners = np.repeat(np.arange(len(texts)), np.fromiter(map(len, links), np.intp, len(links)))
    return owners, _pair_keys(term_keys(split_units(words, alphabet))[0])


def _as_scanned(texts: Sequence[str], alphabet: Alphabet) -> Iterator[str]:
    """Folded, with one space for whatever the scanner skips, so that no link or @mention sways the parse."""
    units = split_units(texts, alphabet)
    for text, (first, last) in zip(texts, units.bounds.tolist(), strict=True):
        pieces, previous = [], 0
        for start, end in units.spans[first:last].tolist():
            pieces += [" " if alphabet.fold(text[previous:start]) else "", text[start:end]]
            previous = end
        yield _UNBROKEN.sub(r"\g<0> ", alphabet.fold("".join(pieces)).strip())


@kernel
def _pair_keys(words: Keys) -> Keys:
    keys = np.empty(len(words) // 2, np.uint64)
    for pair in range(len(keys)):
        keys[pair] = extend(extend(PAIR, words[2 * pair]), words[2 * pair + 1])
    return keys


PIPELINES = {"zh": "zh_core_web_sm", "en": "en_core_web_sm"}
"""The languages that can be parsed, each with its usual pipeline."""

_CHARACTERS_A_BATCH = 10_000
_UNUSED = ["ner", "lemmatizer", "tagger", "attribute_ruler", "senter"]
_INSTALL = "In Tingfeng's checkout, run: pip install '.[parse]'"
_PARSING = Lock()
"""A memory zone frees the words of every thread that uses its pipeline."""

Link = tuple[str, str]
"""A word and its head."""


def links_of(texts: Sequence[str], pipeline: str) -> list[list[Link]]:
    """Each text's links, without punctuation."""
    parser, links = load_pipeline(pipeline), list[list[Link]]()
    for batch in _batches(texts):
        # Outside a memory zone, spaCy keeps every new word for ever.
        with _PARSING, parser.memory_zone():
            links += map(_links, parser.pipe(batch))
    return links


def _links(document: Any) -> list[Link]:
    return [(word.text, word.head.text) for word in document if word.head.i != word.i and not word.is_punct]


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = characters = 0
    for end, text in enumerate(texts, 1):
        characters += len(text)
        if characters >= _CHARACTERS_A_BATCH or end == len(texts):
            yield texts[start:end]
            start, characters = end, 0


@cache
def load_pipeline(pipeline: str) -> Any:
    """By the name of an installed pipeline, or by the path of its folder."""
    try:
        import spacy
    except ImportError:
        download = "" if is_path(pipeline) else f" && python -m spacy download {pipeline}"
        raise TingfengError(f"Dependency pairs need spaCy. {_INSTALL}{download}") from None
    # Given any other package's name, spaCy would import it and call its `load`.
    if not is_path(pipeline) and pipeline not in spacy.util.get_installed_models():
        raise TingfengError(
            f"The spaCy pipeline {pipeline} is not installed. Run: python -m spacy download {pipeline} "
            f"(or install conda-forge's spacy-model-{pipeline}). Do not take it from PyPI."
        )
    try:
        parser = spacy.load(Path(pipeline) if is_path(pipeline) else pipeline, exclude=_UNUSED)
    except ImportError as error:
        raise TingfengError(f"The spaCy pipeline {pipeline} lacks a library. {_INSTALL}\n{error}") from None
    except (OSError, ValueError) as error:
        raise TingfengError(
            f"Cannot load a spaCy pipeline from {pipeline}. Put one there, in the folder that holds its "
            f"config.cfg, or train with one by name: python -m spacy download {PIPELINES['zh']} "
            f"(or {PIPELINES['en']})\n{error}"
        ) from None
    if not parser.has_pipe("parser") or parser.lang not in PIPELINES:
        raise TingfengError(
            f"The spaCy pipeline {pipeline} has no dependency parser for Chinese or English. "
            f"Choose one that has, such as {' or '.join(PIPELINES.values())}."
        )
    return parser


def is_path(pipeline: str) -> bool:
    return not pipeline.isidentifier() or Path(pipeline, "config.cfg").is_file()
