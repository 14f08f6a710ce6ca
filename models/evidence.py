"""Why a message got its label: runners-up, subjective sentences, and the phrases that decided.

Each match's part in the winner's lead is spread over its units. The strongest matches, merged where they
overlap, become the phrases, and a phrase weighs what its units do. So the weights are true contributions.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from tingfeng.models.alphabet import DIGIT
from tingfeng.models.arrays import Floats, Ints, Rows
from tingfeng.models.decisions import Decisions
from tingfeng.models.gate import Gate
from tingfeng.models.kernel import kernel
from tingfeng.models.results import HMM, NONE, Evidence, Phrase, RunnerUp
from tingfeng.models.units import Units
from tingfeng.models.vocabulary import Matches, Vocabulary

MOST_PHRASES = 4
_SEED_SHARE = 0.4
"""A match helps to mark a phrase when it weighs this much of the message's strongest."""

Item = TypeVar("Item")


class Spans(NamedTuple):
    """Weighted stretches of text, sorted by row."""

    rows: Rows
    starts: Ints
    ends: Ints
    weights: Floats


@kernel
def strongest_phrases(units: Units, matches: Matches, match_leads: Floats) -> Spans:
    room = len(units.bounds) * MOST_PHRASES
    rows, starts, ends = np.empty(room, np.intp), np.empty(room, np.int32), np.empty(room, np.int32)
    weights = np.empty(room)
    shares, reaches = np.zeros(len(units.keys)), np.zeros(len(units.keys), np.int32)
    count = 0
    for row in range(len(units.bounds)):
        strongest = 0.0
        for match in range(matches.offsets[row], matches.offsets[row + 1]):
            strongest = max(strongest, abs(match_leads[match]))
        for match in range(matches.offsets[row], matches.offsets[row + 1]):
            first, length, lead = matches.firsts[match], matches.lengths[match], match_leads[match]
            for unit in range(first, first + length):
                shares[unit] += lead / length
            if abs(lead) > _SEED_SHARE * strongest:
                reaches[first] = max(reaches[first], first + length)
        kept, unit, row_end, reach = 0, units.bounds[row, 0], units.bounds[row, 1], 0
        while unit < row_end:
            first, weight = unit, 0.0
            reach = max(reach, reaches[unit])
            while unit < reach and units.kinds[unit] >= DIGIT:
                weight += shares[unit]
                unit += 1
                # A neighbour that pulls the same way joins in, so 不 and 好吃 read as one phrase.
                if unit < row_end and (unit < reach or shares[unit] * weight > 0):
                    reach = max(reach, reaches[unit])
            if unit == first:
                unit += 1
                continue
            place = count + kept
            while place > count and abs(weight) > abs(weights[place - 1]):
                place -= 1
                if place + 1 < count + MOST_PHRASES:
                    starts[place + 1], ends[place + 1], weights[place + 1] = (
                        starts[place],
                        ends[place],
                        weights[place],
                    )
            if place < count + MOST_PHRASES:
                starts[place], ends[place], weights[place] = (
                    units.spans[first, 0],
                    units.spans[unit - 1, 1],
                    weight,
                )
            kept = min(kept + 1, MOST_PHRASES)
        rows[count : count + kept] = row
        count += kept
    return Spans(rows[:count], starts[:count], ends[:count], weights[:count])


def subjective_sentences(gate: Gate, units: Units, rows: Rows, vocabulary: Vocabulary) -> Spans:
    """Of messages that passed the gate: the sentences that would pass alone, or else the nearest to it."""
    sentences = gate.sentences(units, rows, vocabulary)
    scores = gate.sentence_scores(sentences)
    highest = np.full(len(rows), -np.inf)
    np.maximum.at(highest, sentences.owners, scores)
    chosen = scores >= np.minimum(highest, gate.threshold)[sentences.owners]
    firsts, ends = sentences.scan.units.bounds[chosen].T
    return Spans(
        rows[sentences.owners[chosen]], units.spans[firsts, 0], units.spans[ends - 1, 1], scores[chosen]
    )


def assemble(
    texts: Sequence[str], labels: Sequence[str], decisions: Decisions, phrases: Spans, sentences: Spans | None
) -> list[Evidence | None]:
    messages = len(texts)
    starts, ends, weights = phrases.starts.tolist(), phrases.ends.tolist(), phrases.weights.round(4)
    quoted = [
        texts[row][start:end] for row, start, end in zip(phrases.rows.tolist(), starts, ends, strict=True)
    ]
    phrase_lists = _by_row(list(map(Phrase, quoted, starts, ends, weights.tolist())), phrases.rows, messages)

    # The gate knows no polarity: what loses to `neutral` is an opinion of any kind.
    losers = decisions.labels[1:].T.copy()
    losers[decisions.stages == HMM, 0] = len(labels)
    margins = (decisions.scores[0] - decisions.scores[1:]).T.round(4)
    ranked = losers != NONE
    names = map((*labels, "subjective").__getitem__, losers[ranked].tolist())
    runner_up_lists = _by_row(
        list(map(RunnerUp, names, margins[ranked].tolist())), ranked.nonzero()[0], messages
    )

    rests = (margins[:, 0] - np.bincount(phrases.rows, weights, messages)).round(4).tolist()
    sentence_lists: list[list[tuple[int, int]]] = [[] for _ in texts]
    if sentences is not None:
        spans = list(zip(sentences.starts.tolist(), sentences.ends.tolist(), strict=True))
        sentence_lists = _by_row(spans, sentences.rows, messages)
    evidence: list[Evidence | None] = list(
        map(Evidence, runner_up_lists, phrase_lists, rests, sentence_lists)
    )
    for row in (decisions.stages == NONE).nonzero()[0].tolist():
        evidence[row] = None
    return evidence


def _by_row(items: list[Item], rows: Rows, messages: int) -> list[list[Item]]:
    return [
        items[start:end] for start, end in pairwise(np.searchsorted(rows, np.arange(messages + 1)).tolist())
    ]
