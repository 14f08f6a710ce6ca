"""Fitting the net with PyTorch, to probabilities from people's labels or from a teacher."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tingfeng.models.arrays import Floats, Ints, Rows, Weights
from tingfeng.models.scanner.scan import Scan
from tingfeng.models.stages.net import LONGEST, Net
from tingfeng.models.text.subjects import PLACES_TO_A_SUBJECT, subject_places
from tingfeng.trainer.classifiers import rounded
from tingfeng.trainer.data.folds import Progress

WIDTH, LAYERS = 64, 4
_UNITS_A_STEP = 3000
_LEARNING_RATE, _WARM_UP = 3e-3, 0.03
_DROPPED_MATCHES, _DROPPED_OWN_VECTORS, _DROPPED_POOLED = 0.07, 0.3, 0.1


@dataclass(frozen=True, eq=False)
class Lessons:
    """Scanned with the net's vocabulary. A row that holds a subject's mark is judged towards it."""

    found: Scan
    targets: Weights
    """(rows, classes): probabilities."""
    weights: Floats
    """How many times an epoch each row is drawn, on average."""


class _Padded(NamedTuple):
    terms: Tensor
    """The distinct ones."""
    term_of_match: Tensor
    cell_of_match: Tensor
    places: Tensor
    """(rows, units)."""
    inside: Tensor
    """(rows, units, 1): false in the padding."""


class TrainableNet(nn.Module):
    """A term's embedding is a projection of its pretrained vector, plus a vector of its own. So a word that
    no lesson holds is still read like its neighbours."""

    def __init__(self, pretrained: Weights, classes: int, seed: int = 0) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.pretrained = torch.from_numpy(pretrained)
        self.projection = nn.Linear(pretrained.shape[1], WIDTH, bias=False)
        self.own = nn.Embedding(len(pretrained), WIDTH, sparse=True)
        nn.init.normal_(self.own.weight, std=0.03)
        self.places = nn.Parameter(torch.zeros(PLACES_TO_A_SUBJECT, WIDTH))
        self.filters = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(LAYERS))
        self.attention = nn.Parameter(torch.zeros(WIDTH))
        self.head = nn.Linear(2 * WIDTH, classes)

    def forward(self, padded: _Padded) -> Tensor:
        """The same sums as `models/stages/net.py`."""
        own = self.own(padded.terms) * self._kept(len(padded.terms), _DROPPED_OWN_VECTORS)
        embeddings = self.projection(self.pretrained[padded.terms]) + own
        matched = embeddings.index_select(0, padded.term_of_match) * self._kept(
            len(padded.term_of_match), _DROPPED_MATCHES
        )
        states = self.places.index_select(0, padded.places.ravel()).index_add(
            0, padded.cell_of_match, matched
        )
        states, units = states.view(*padded.places.shape, WIDTH) * padded.inside, padded.places.shape[1]
        for layer, linear in enumerate(self.filters):
            reach = 1 << layer
            wide = functional.pad(states, (0, 0, reach, reach))
            taps = torch.cat([wide[:, :units], states, wide[:, 2 * reach :]], 2)
            states = states + linear(taps).relu() * padded.inside
        outside = (padded.inside - 1) * 1e4
        shares = ((states @ self.attention)[..., None] + outside).softmax(1)
        pooled = torch.cat([(shares * states).sum(1), (states + outside).max(1).values], 1)
        scores: Tensor = self.head(functional.dropout(pooled, _DROPPED_POOLED, self.training))
        return scores

    def _kept(self, rows: int, dropped: float) -> Tensor:
        return functional.dropout(torch.ones(rows, 1), dropped, self.training)

    def fit(self, lessons: Lessons, epochs: float, progress: Progress, seed: int = 0) -> "TrainableNet":
        """Goes on from the weights that it has."""
        torch.manual_seed(seed)
        dense = [part for part in self.parameters() if part is not self.own.weight]
        optimizers = (
            torch.optim.AdamW(dense, weight_decay=0.05, fused=True),
            torch.optim.SparseAdam([self.own.weight]),
        )
        places = subject_places(lessons.found.units)
        steps = list(_steps(lessons, epochs, np.random.default_rng(seed)))
        usual_rows = sum(map(len, steps)) / len(steps)
        self.train()
        for done, rows in enumerate(steps):
            if done % 500 == 0:
                progress("Fitting the net", done, len(steps))
            scores, targets = self(pad(lessons.found, places, rows)), torch.from_numpy(lessons.targets[rows])
            # A step of short texts has more of them, and each text should count alike.
            loss = functional.cross_entropy(scores, targets, reduction="sum") / usual_rows
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(dense, 3.0)
            share = (done + 1) / len(steps)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(share / _WARM_UP, 1.02 - share)
                optimizer.step()
                optimizer.zero_grad()
        return self.eval()

    @torch.no_grad()
    def served(self, embedding_of_term: Ints, scale: float) -> Net:
        """With its scores times `scale`, centred, and nothing passed on to it yet."""
        embeddings = (self.projection(self.pretrained) + self.own.weight).numpy()
        scales = rounded(np.abs(embeddings).max(1).clip(min=0.01) / 126)
        layers = [(part["weight"], part["bias"]) for part in map(nn.Module.state_dict, self.filters)]
        heads, bias = (scale * (part - part.mean(0)).numpy() for part in (self.head.weight, self.head.bias))
        return Net(
            embedding_of_term=embedding_of_term,
            embeddings=np.rint(embeddings / scales[:, None]).astype(np.int8),
            embedding_scales=scales,
            place_embeddings=rounded(self.places.detach().numpy()),
            filters=rounded(np.array([weight.T.reshape(3, WIDTH, WIDTH).numpy() for weight, _ in layers])),
            filter_biases=rounded(np.array([own.numpy() for _, own in layers])),
            attention=rounded(self.attention.detach().numpy()),
            heads=rounded(heads.T.reshape(2, WIDTH, -1)),
            bias=bias.astype(np.float64).round(4),
            svm_share=0.0,
            threshold=0.0,
            short=0,
        )


def _steps(lessons: Lessons, epochs: float, random: np.random.Generator) -> Iterator[Rows]:
    """Rows of like length, so that little is padding."""
    sizes = lessons.found.counts.sizes
    weights = lessons.weights * ((sizes > 0) & (sizes <= LONGEST))
    while epochs > 0:
        drawn = np.repeat(
            np.arange(len(sizes)), (weights * min(epochs, 1) + random.random(len(sizes))).astype(np.intp)
        )
        drawn = drawn[np.argsort(sizes[drawn] * random.uniform(0.9, 1.1, len(drawn)))]
        steps = np.split(drawn, np.diff(np.cumsum(sizes[drawn] + 10) // _UNITS_A_STEP).nonzero()[0] + 1)
        yield from (steps[step] for step in random.permutation(len(steps)))
        epochs -= 1


def pad(found: Scan, places: Ints, rows: Rows) -> _Padded:
    units, matches, counts = found
    firsts, sizes = units.bounds[rows, 0], counts.sizes[rows]
    inside = np.arange(sizes.max()) < sizes[:, None]
    own_places = places[np.where(inside, firsts[:, None] + np.arange(sizes.max()), 0)]
    many = np.diff(matches.offsets[np.stack([rows, rows + 1])], axis=0)[0]
    owners = np.repeat(np.arange(len(rows)), many)
    own_matches = np.arange(many.sum()) + (matches.offsets[rows] - np.cumsum(many) + many)[owners]
    terms, term_of_match = np.unique(matches.terms[own_matches], return_inverse=True)
    cells = owners * inside.shape[1] + matches.firsts[own_matches] - firsts[owners]
    numbers = (
        torch.from_numpy(array.astype(np.int64)) for array in (terms, term_of_match, cells, own_places)
    )
    return _Padded._make([*numbers, torch.from_numpy(inside[..., None].astype(np.float32))])
