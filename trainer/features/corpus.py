"""Training texts, scanned once for every term that a recipe proposes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from tingfeng.errors import TingfengError
from tingfeng.models.arrays import Flags, Ints, Keys, Rows
from tingfeng.models.batching import chunks
from tingfeng.models.scanner.alphabet import Alphabet
from tingfeng.models.scanner.scan import Scan, scan
from tingfeng.models.scanner.units import split_units
from tingfeng.models.scanner.vocabulary import Vocabulary
from tingfeng.models.stages.cascade import Cascade
from tingfeng.models.stages.pairs import PIPELINES, is_path, language_of, load_pipeline, parse_pairs
from tingfeng.models.stages.stage import Scanned
from tingfeng.trainer.data.folds import Progress
from tingfeng.trainer.features.class_counts import as_matrix
from tingfeng.trainer.features.terms import Terms, ngrams, spelled
from tingfeng.trainer.features.words import Segmenter
from tingfeng.trainer.gate.roles import ROLE_WORDS

_TEXTS_A_PARSE = 200
_FEW_MESSAGES = 2000
"""Below this, even a term that occurs once is worth keeping."""


@dataclass(frozen=True, eq=False)
class Parse:
    pipelines: dict[str, str]
    rows: Rows
    keys: Keys

    def of(self, rows: Rows) -> tuple[Rows, Keys]:
        """The pairs of the given sorted rows, each with its index in them."""
        chosen = np.isin(self.rows, rows)
        return np.searchsorted(rows, self.rows[chosen]), self.keys[chosen]


@dataclass(frozen=True, eq=False)
class Corpus:
    texts: Sequence[str]
    alphabet: Alphabet
    terms: Terms
    least: Rows
    """For each term, the occurrences it needs to become a feature; 0 for one that never does."""
    words: Sequence[str]
    """Each term's spelling, in recipes whose features are words."""
    matrix: csr_array
    """(texts, terms): occurrences."""
    sizes: Ints
    parse: Parse | None = None

    def scan(self, rows: Rows, vocabulary: Vocabulary) -> Scan:
        """The given rows as a model with this vocabulary would see them."""
        return scan(split_units([self.texts[row] for row in rows.tolist()], self.alphabet), vocabulary)

    def scanned(self, rows: Rows, vocabulary: Vocabulary, cascade: Cascade) -> Scanned:
        """The same for a cascade's stages, with the pairs that were parsed before."""
        found = self.scan(rows, vocabulary)
        counts = cascade.features(found)
        if cascade.pairs is not None and self.parse is not None:
            counts = cascade.pairs.joined(counts, *self.parse.of(rows))
        texts = [self.texts[row] for row in rows.tolist()]
        return Scanned(texts, self.alphabet, vocabulary, found, counts, parsed=True)


def build_corpus(
    texts: Sequence[str],
    alphabet: Alphabet,
    segmenter: Segmenter,
    *,
    longest: int,
    least: int,
    stopwords: Iterable[str] = (),
) -> Corpus:
    """Terms are runs of up to `longest` units, or with 0 jieba's words; the user's own words either way."""
    least = least if len(texts) >= _FEW_MESSAGES else 1
    own_words = segmenter.own_words
    words = own_words + (segmenter.distinct_words(texts) if longest == 0 else [])
    word_terms, word_keys = spelled(words, alphabet)
    runs = ngrams(split_units(texts if longest else [], alphabet), longest, least)
    terms = runs.joined(word_terms)

    needed = np.where(terms.lengths > 1, least, 1)
    needed[np.isin(terms.keys, word_keys[: len(own_words)])] = 1
    proposed: Flags = np.isin(terms.keys, word_keys) | (np.arange(len(terms.keys)) < len(runs.keys))
    unwanted = [word for word in map(alphabet.fold, stopwords) if word.strip() not in ROLE_WORDS]
    needed[~proposed | np.isin(terms.keys, spelled(unwanted, alphabet)[1])] = 0
    if not needed.any():
        raise TingfengError("The texts hold no words to learn from. Check that this is the right column.")

    spelling = dict(zip(word_keys.tolist(), words, strict=True))
    spellings = [spelling.get(key, "") for key in terms.keys.tolist()] if longest == 0 else []
    return Corpus(
        texts, alphabet, terms, needed, spellings, *count_terms(texts, alphabet, terms.vocabulary())
    )


def count_terms(texts: Sequence[str], alphabet: Alphabet, vocabulary: Vocabulary) -> tuple[csr_array, Ints]:
    """The (texts, terms) matrix of occurrences, and each text's number of units."""
    parts = [scan(split_units(chunk, alphabet), vocabulary).counts for chunk in chunks(list(texts))]
    matrix = vstack([as_matrix(counts, vocabulary.size) for counts in parts], format="csr")
    return matrix, np.concatenate([counts.sizes for counts in parts])


def parse_corpus(
    texts: Sequence[str], alphabet: Alphabet, pipelines: Iterable[str], progress: Progress
) -> Parse:
    """Parse with a pipeline for each language in the texts: the user's, or else spaCy's small one."""
    given = {
        load_pipeline(name).lang: str(Path(name).resolve()) if is_path(name) else name for name in pipelines
    }
    languages = [language_of(text) for text in texts]
    # A stray line in the other language is no reason to need its pipeline wherever the model runs.
    usual = {
        language: name for language, name in PIPELINES.items() if languages.count(language) > len(texts) / 50
    }
    rows, keys = [], []
    for start in range(0, len(texts), _TEXTS_A_PARSE):
        progress("Parsing", start, len(texts))
        found = parse_pairs(texts[start : start + _TEXTS_A_PARSE], usual | given, alphabet)
        rows.append(start + found[0])
        keys.append(found[1])
    progress("Parsing", len(texts), len(texts))
    return Parse(usual | given, np.concatenate(rows), np.concatenate(keys))
