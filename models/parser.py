"""spaCy's dependency parser: loading a pipeline, and the child–head links that it finds."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from tingfeng.errors import TingfengError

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
