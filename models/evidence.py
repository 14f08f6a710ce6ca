"""Why a message got its label: the runners-up, the subjective sentences and the phrases that decided."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple, TypeVar

import numpy as np

from tingfeng.models.arrays import Bytes, Floats, Ints, Rows
from tingfeng.models.kernel import inline, kernel
from tingfeng.models.results import HMM, NONE, Evidence, Phrase, RunnerUp
from tingfeng.models.scanner.alphabet import DIGIT, IDEOGRAPH
from tingfeng.models.scanner.scan import scan
from tingfeng.models.scanner.units import Units, split_sentences
from tingfeng.models.scanner.vocabulary import Matches, Vocabulary
from tingfeng.models.stages.gate import Gate, raise_to_highest
from tingfeng.models.stages.stage import Decisions

MOST_PHRASES = 3
_STRONG = 0.4
"""A match marks a phrase when it weighs this much of the message's strongest."""
_NO_PAIR = np.iinfo(np.int32).max


class Spans(NamedTuple):
    """Weighted stretches of text, sorted by row."""

    rows: Rows
    starts: Ints
    ends: Ints
    weights: Floats


@kernel
def strongest_phrases(units: Units, matches: Matches, match_leads: Floats) -> Spans:
    """Up to `MOST_PHRASES` a row, the heaviest first."""
    bounds, kinds, spans = units.bounds, units.kinds, units.spans
    shares, reaches = _mark(bounds, kinds, matches, match_leads)
    room = len(bounds) * MOST_PHRASES + 1
    rows, starts, ends = np.empty(room, np.intp), np.empty(room, np.int32), np.empty(room, np.int32)
    weights = np.empty(room)
    count = 0
    for row in range(len(bounds)):
        kept, unit, reach = 0, bounds[row, 0], 0
        while unit < bounds[row, 1]:
            first, weight = unit, 0.0
            reach = max(reach, reaches[unit])
            while unit < reach and kinds[unit] >= DIGIT:
                weight += shares[unit]
                unit += 1
                # A neighbour that pulls the same way joins in, so 不 and 好吃 read as one phrase.
                if unit < bounds[row, 1] and (unit < reach or shares[unit] * weight > 0):
                    reach = max(reach, reaches[unit])
            if unit == first:
                unit += 1
                continue
            place = count + kept
            while place > count and abs(weight) > abs(weights[place - 1]):
                starts[place], ends[place], weights[place] = (
                    starts[place - 1],
                    ends[place - 1],
                    weights[place - 1],
                )
                place -= 1
            starts[place], ends[place], weights[place] = spans[first, 0], spans[unit - 1, 1], weight
            kept = min(kept + 1, MOST_PHRASES)
        for _ in range(kept):
            rows[count] = row
            count += 1
    return Spans(rows[:count], starts[:count], ends[:count], weights[:count])


@kernel
def _mark(bounds: Ints, kinds: Bytes, matches: Matches, match_leads: Floats) -> tuple[Floats, Ints]:
    """For each unit: its share of the lead, and the end of the longest strong match that starts there."""
    offsets, terms, firsts, lengths = matches.offsets, matches.terms, matches.firsts, matches.lengths
    steps, reaches = np.zeros(len(kinds) + 1), np.zeros(len(kinds), np.int32)
    pairs = np.full(len(kinds) + 1, _NO_PAIR, np.int32)
    shares = np.zeros(len(kinds))
    for row in range(len(bounds)):
        start, end = np.uint32(bounds[row, 0]), np.uint32(bounds[row, 1])
        strongest = 0.0
        for match in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            first, length, lead = np.uint32(firsts[match]), lengths[match], match_leads[match]
            steps[first] += lead / length
            steps[first + length] -= lead / length
            strongest = max(strongest, abs(lead))
            if length == 2:
                pairs[first] = terms[match]
        share = steps[end] = 0.0
        for unit in range(start, end):
            shares[unit] = share = share + steps[unit]
        for match in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            if abs(match_leads[match]) > _STRONG * strongest:
                left, right = np.int64(firsts[match]), np.int64(firsts[match]) + lengths[match]
                left -= left > start and _inside_word(left, kinds, pairs)
                right += right < end and _inside_word(right, kinds, pairs)
                reaches[left] = max(reaches[left], right)
    return shares, reaches


@inline
def _inside_word(unit: np.int64, kinds: Bytes, pairs: Ints) -> bool:
    """Whether a cut before this unit would split a Chinese word, as in 半小|时.

    Terms are numbered from the most frequent, and a word is a commoner pair than those that straddle it.
    """
    if kinds[unit - 1] != IDEOGRAPH or kinds[unit] != IDEOGRAPH:
        return False
    return bool(pairs[unit - 1] < min(pairs[unit - 2], pairs[unit]))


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
