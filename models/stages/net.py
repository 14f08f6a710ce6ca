"""The net: a small neural network that reads what n-grams cannot, such as the scope of a negation.

Each unit starts as the sum of the embeddings of the terms that begin there. Residual convolutions of
width 3 follow, each reaching twice as far as the last. The units are pooled by attention and by maximum,
and a linear layer scores the classes, so every unit has an exact part in each score.
"""

from dataclasses import dataclass
from math import exp, inf
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tingfeng.models.arrays import Floats, Ints, Rows, Weights
from tingfeng.models.kernel import kernel, subroutine
from tingfeng.models.results import NET, StageName
from tingfeng.models.scanner.scan import Scan
from tingfeng.models.scanner.vocabulary import Matches
from tingfeng.models.stages.cascade import Cascade
from tingfeng.models.stages.scorer import weight_of
from tingfeng.models.stages.stage import Decisions, Scanned, leads, record_scores
from tingfeng.models.stages.tiles import TILE_COLUMNS, TILE_ROWS, add_tile_product
from tingfeng.models.text.subjects import subject_places

LONGEST = 512
"""Units. A longer message keeps the SVM's answer, since its many n-grams seldom mislead."""
_NO_RIVALS, _NO_LEADS, _NO_PLACES = np.empty((2, 0), np.int32), np.empty(0), np.empty(0, np.int32)


class _Layers(NamedTuple):
    embedding_of_term: Ints
    embeddings: NDArray[np.int8]
    embedding_scales: Weights
    place_embeddings: Weights
    filters: Weights
    filter_biases: Weights
    attention: Weights
    heads: Weights
    bias: Floats


@dataclass(frozen=True, eq=False)
class Net:
    embedding_of_term: Ints
    """-1, or a term past its end, has none."""
    embeddings: NDArray[np.int8]
    """(embeddings, width), each times its scale."""
    embedding_scales: Weights
    place_embeddings: Weights
    """(places, width): where a unit stands to the subject. Place 0 is for judging the whole text."""
    filters: Weights
    """(layers, 3, width, width)."""
    filter_biases: Weights
    attention: Weights
    """(width,)."""
    heads: Weights
    """(2, width, classes): for the units pooled by attention, and by maximum."""
    bias: Floats
    svm_share: float
    """The stage's scores are the net's, plus this much of the SVM's."""
    threshold: float
    """The SVM passes on a message whose label leads by less."""
    short: int
    """NB and the SVM pass on a message of at most this many units: it is cheap, and one word turns it."""

    def score(self, found: Scan, rows: Rows, *, towards_subject: bool = False) -> Floats:
        """(len(rows), classes). For `towards_subject`, the texts are those of `mark_subject`."""
        places = subject_places(found.units) if towards_subject else _NO_PLACES
        return _run(self._layers(), found.units.bounds, found.matches, places, rows, _NO_RIVALS, _NO_LEADS)

    def unit_leads(self, found: Scan, rows: Rows, rivals: Ints) -> Floats:
        """For each unit in the given rows, what it gives class `rivals[0, row]` over `rivals[1, row]`."""
        unit_leads = np.zeros(len(found.units.keys))
        _run(self._layers(), found.units.bounds, found.matches, _NO_PLACES, rows, rivals, unit_leads)
        return unit_leads

    def _layers(self) -> _Layers:
        return _Layers._make(getattr(self, name) for name in _Layers._fields)


@dataclass(frozen=True, eq=False)
class NetStage:
    name: ClassVar[StageName] = "net"
    threshold: ClassVar[float] = 0.0
    net: Net
    cascade: Cascade

    def scores(self, scanned: Scanned, rows: Rows) -> Floats:
        """A message that is too long has the SVM's."""
        scores, read = self.cascade.final_scores(scanned.counts, rows), scanned.counts.sizes[rows] <= LONGEST
        scores[read] = self.net.score(scanned.found, rows[read]) + self.net.svm_share * scores[read]
        return scanned.corrected(scores, rows)

    def answer(self, scanned: Scanned, rows: Rows, decisions: Decisions) -> Floats:
        read = rows[scanned.counts.sizes[rows] <= LONGEST]
        record_scores(decisions, read, self.scores(scanned, read), NET)
        return leads(decisions, rows)

    def add_leads(self, match_leads: Floats, scanned: Scanned, rows: Rows, decisions: Decisions) -> None:
        self.cascade.add_final_leads(match_leads, scanned, rows, decisions, self.net.svm_share)
        unit_leads = self.net.unit_leads(scanned.found, rows, decisions.labels)
        _hand_to_matches(unit_leads, scanned.found.matches, rows, match_leads)


@kernel
def _run(
    layers: _Layers,
    bounds: Ints,
    matches: Matches,
    places: Ints,
    rows: Rows,
    rivals: Ints,
    unit_leads: Floats,
) -> Floats:
    width, classes = len(layers.attention), len(layers.bias)
    # Rows of zeros on both sides stand for what lies beyond the message.
    margin, longest = 1 << len(layers.filters), 0
    for row in rows:
        longest = max(longest, bounds[row, 1] - bounds[row, 0])
    states = np.zeros((longest + 2 * margin + TILE_ROWS, width), np.float32)
    sums, shares = np.empty_like(states), np.empty(longest, np.float32)
    pooled, scores = np.empty((2, width), np.float32), np.empty((len(rows), classes))
    for index, row in enumerate(rows):
        first, size = bounds[row, 0], bounds[row, 1] - bounds[row, 0]
        own = states[margin : margin + size]
        _embed(layers, matches, places, row, first, own)
        for layer in range(len(layers.filters)):
            _convolve(
                layers.filters[layer], layers.filter_biases[layer], 1 << layer, states, margin, size, sums
            )
        _pool(layers.attention, own, shares, pooled)
        for label in range(classes):
            scores[index, label] = layers.bias[label]
            for column in range(width):
                scores[index, label] += pooled[0, column] * layers.heads[0, column, label]
                scores[index, label] += pooled[1, column] * layers.heads[1, column, label]
        if len(unit_leads):
            _unpool(layers.heads, rivals[0, row], rivals[1, row], own, shares, unit_leads[first:])
        own[:] = 0
    return scores


@subroutine
def _embed(layers: _Layers, matches: Matches, places: Ints, row: int, first: int, states: Weights) -> None:
    for unit in range(len(states)):
        place = places[first + unit] if len(places) else 0
        for column in range(states.shape[1]):
            states[unit, column] = layers.place_embeddings[place, column]
    for match in range(matches.offsets[row], matches.offsets[row + 1]):
        term, unit = matches.terms[match], matches.firsts[match] - first
        embedding = layers.embedding_of_term[term] if term < len(layers.embedding_of_term) else -1
        if embedding >= 0:
            scale = layers.embedding_scales[embedding]
            for column in range(states.shape[1]):
                states[unit, column] += scale * np.float32(layers.embeddings[embedding, column])


@subroutine
def _convolve(
    taps: Weights, bias: Weights, reach: int, states: Weights, margin: int, size: int, sums: Weights
) -> None:
    """states += relu(bias + the three taps' products), for the `size` rows from `margin` on."""
    for unit in range(size + TILE_ROWS):
        for column in range(len(bias)):
            sums[unit, column] = bias[column]
    for tap in range(3):
        for column in range(0, len(bias), TILE_COLUMNS):
            for unit in range(0, size, TILE_ROWS):
                add_tile_product(sums, unit, states, margin + unit + (tap - 1) * reach, taps[tap], column)
    for unit in range(size):
        for column in range(len(bias)):
            states[np.uint32(margin + unit), column] += max(sums[unit, column], np.float32(0))


@subroutine
def _pool(attention: Weights, states: Weights, shares: Weights, pooled: Weights) -> None:
    """Fill `shares` with the softmax of attention, and `pooled` with the weighted mean and the maximum."""
    highest, total = -inf, 0.0
    for unit in range(len(states)):
        share = np.float32(0)
        for column in range(len(attention)):
            share += attention[column] * states[unit, column]
        shares[unit], highest = share, max(highest, float(share))
    for unit in range(len(states)):
        shares[unit] = exp(shares[unit] - highest)
        total += shares[unit]
    for column in range(len(attention)):
        pooled[0, column], pooled[1, column] = 0, states[0, column] if len(states) else 0
    for unit in range(len(states)):
        shares[unit] = share = np.float32(shares[unit] / total)
        for column in range(len(attention)):
            pooled[0, column] += share * states[unit, column]
            pooled[1, column] = max(pooled[1, column], states[unit, column])


@subroutine
def _unpool(
    heads: Weights, winner: int, loser: int, states: Weights, shares: Weights, unit_leads: Floats
) -> None:
    for column in range(states.shape[1]):
        by_attention, top = weight_of(heads[0], column, winner) - weight_of(heads[0], column, loser), 0
        for unit in range(len(states)):
            unit_leads[unit] += shares[unit] * states[unit, column] * by_attention
            top = unit if states[unit, column] > states[top, column] else top
        unit_leads[top] += states[top, column] * (
            weight_of(heads[1], column, winner) - weight_of(heads[1], column, loser)
        )


@kernel
def _hand_to_matches(unit_leads: Floats, matches: Matches, rows: Rows, match_leads: Floats) -> None:
    """A unit's lead goes to the first term that is that unit alone. An unknown unit's is in no phrase."""
    for row in rows:
        for match in range(matches.offsets[row], matches.offsets[row + 1]):
            if matches.lengths[match] == 1:
                match_leads[match] += unit_leads[matches.firsts[match]]
                unit_leads[matches.firsts[match]] = 0
