"""Why a message got its label: the runners-up, the subjective sentences and the phrases that decided."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np

from tingfeng.models.arrays import Rows
from tingfeng.models.decisions import Decisions
from tingfeng.models.gate import Gate, raise_to_highest
from tingfeng.models.phrases import Spans
from tingfeng.models.results import HMM, NONE, Evidence, Phrase, RunnerUp
from tingfeng.models.scan import scan
from tingfeng.models.units import Units, split_sentences
from tingfeng.models.vocabulary import Vocabulary

Item = TypeVar("Item")


def subjective_sentences(gate: Gate, units: Units, rows: Rows, vocabulary: Vocabulary) -> Spans:
    """Of messages that passed the gate: the sentences that would pass alone, or else the nearest to it."""
    sentences, owners = split_sentences(units, rows)
    # The only sentence of a message has passed already.
    unsettled = (np.bincount(owners)[owners] > 1).nonzero()[0]
    found = scan(units._replace(bounds=sentences.bounds[unsettled]), vocabulary)
    scores, highest = np.full(len(owners), gate.threshold), np.full(len(rows), -np.inf)
    scores[unsettled] = gate.subjectivity(found, np.arange(len(unsettled)), vocabulary)
    raise_to_highest(highest, owners, scores)
    chosen = scores >= np.minimum(highest, gate.threshold)[owners]
    firsts, ends = sentences.bounds[chosen].T
    return Spans(rows[owners[chosen]], units.spans[firsts, 0], units.spans[ends - 1, 1], scores[chosen])


def assemble(
    texts: Sequence[str], labels: Sequence[str], decisions: Decisions, phrases: Spans, sentences: Spans | None
) -> list[Evidence | None]:
    messages = len(texts)
    starts, ends, weights = phrases.starts.tolist(), phrases.ends.tolist(), phrases.weights.round(4)
    quoted = [
        texts[row][start:end] for row, start, end in zip(phrases.rows.tolist(), starts, ends, strict=True)
    ]
    own_phrases = _by_row(map(Phrase, quoted, starts, ends, weights.tolist()), phrases.rows, messages)

    # The gate knows no polarity: what loses to `neutral` is an opinion of any kind.
    losers = decisions.labels[1:].T.copy()
    losers[decisions.stages == HMM, 0] = len(labels)
    margins = (decisions.scores[0] - decisions.scores[1:]).T.round(4)
    ranked = losers != NONE
    names = np.array([*labels, "subjective"], object)[losers[ranked]].tolist()
    runners_up = _by_row(map(RunnerUp, names, margins[ranked].tolist()), ranked.nonzero()[0], messages)

    rests = (margins[:, 0] - np.bincount(phrases.rows, weights, messages)).round(4).tolist()
    own_sentences: Iterable[tuple[tuple[int, int], ...]] = repeat(())
    if sentences is not None:
        spans = zip(sentences.starts.tolist(), sentences.ends.tolist(), strict=True)
        own_sentences = _by_row(spans, sentences.rows, messages)
    evidence: list[Evidence | None] = list(map(Evidence, runners_up, own_phrases, rests, own_sentences))
    for row in (decisions.stages == NONE).nonzero()[0].tolist():
        evidence[row] = None
    return evidence


def _by_row(items: Iterable[Item], rows: Rows, messages: int) -> Iterator[tuple[Item, ...]]:
    """Tuples, which the garbage collector soon stops tracking; lists would cost more than the rest."""
    everything, cuts = tuple(items), np.searchsorted(rows, np.arange(messages + 1)).tolist()
    return map(everything.__getitem__, map(slice, cuts, cuts[1:]))
