"""Feature counts of labelled messages, and the statistics that selection and weighting are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tingfeng.models.arrays import Floats, Ints, Rows
from tingfeng.models.scanner.scan import Counts


@dataclass(frozen=True, eq=False)
class ClassCounts:
    matrix: csr_array
    """(messages, features): occurrences."""
    sizes: Ints
    """Units in each message."""
    labels: Rows
    classes: int
    words: Sequence[str] = ()
    """Each feature's spelling, in recipes whose features are words."""

    @property
    def counts(self) -> Counts:
        offsets, features = (
            np.asarray(array, np.int32) for array in (self.matrix.indptr, self.matrix.indices)
        )
        return Counts(offsets, features, np.asarray(self.matrix.data, np.float32), self.sizes)

    @cached_property
    def class_sizes(self) -> Floats:
        """(classes,): messages."""
        return np.bincount(self.labels, minlength=self.classes).astype(np.float64)

    @cached_property
    def documents(self) -> Floats:
        """(features, classes): messages that hold the feature."""
        return self.summed_by_class(np.ones(self.matrix.nnz, np.float32))

    @cached_property
    def occurrences(self) -> Floats:
        """(features, classes)."""
        return self.summed_by_class(self.matrix.data)

    def summed_by_class(self, values: np.ndarray) -> Floats:
        """(features, classes): the sums of one value for each entry of the matrix."""
        entries = csr_array((values, self.matrix.indices, self.matrix.indptr), self.matrix.shape)
        messages = np.arange(len(self.labels), dtype=np.int32)
        ones = np.ones(len(messages), np.float32)
        membership = csr_array(
            (ones, (self.labels.astype(np.int32), messages)), (self.classes, len(messages))
        )
        return np.asarray((membership @ entries).toarray().T, np.float64, order="C")


def as_matrix(counts: Counts, width: int) -> csr_array:
    return csr_array((counts.values, counts.features, counts.offsets), (len(counts.sizes), width))
