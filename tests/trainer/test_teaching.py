"""Fine-tuning a real encoder, and asking it."""

import numpy as np
import pytest

from tests.support.tiny_corpora import ENGLISH

torch = pytest.importorskip("torch")
from huggingface_hub import snapshot_download  # noqa: E402

from tingfeng.trainer.teaching import fine_tuning  # noqa: E402
from tingfeng.trainer.teaching.classifier import ClassifierTeacher  # noqa: E402

pytestmark = pytest.mark.xdist_group("torch")
NAME = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS, LABELS = zip(
    *(ENGLISH[row] for row in np.random.default_rng(0).integers(len(ENGLISH), size=640)), strict=True
)


class Stopped(Exception):
    pass


@pytest.fixture(scope="module")
def encoder():
    torch.set_num_threads(1)
    try:
        folder = snapshot_download(NAME, allow_patterns=["*.json", "vocab.txt", "model.safetensors"])
    except OSError:
        pytest.skip(f"{NAME} cannot be fetched from the Hugging Face hub")
    return fine_tuning.Encoder(folder, layers=3, trained_layers=2)


def quietly(step, done, total):
    pass


@pytest.fixture(scope="module")
def teacher(encoder, tmp_path_factory):
    """Stopped once on the way."""
    folder, seen = tmp_path_factory.mktemp("teacher"), []

    def stopping(step, done, total):
        seen.append(done)
        if seen == [0, 320]:
            raise Stopped

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fine_tuning, "_ROWS_A_CHECKPOINT", 320)
        patch.setattr(fine_tuning, "_LEARNING_RATE", 5e-4)
        with pytest.raises(Stopped):
            fine_tuning.fine_tune(encoder, TEXTS, LABELS, folder, stopping)
        fine_tuning.fine_tune(encoder, TEXTS, LABELS, folder, stopping)
    assert seen == [0, 320, 320]
    return folder


def test_a_teacher_labels_words_that_it_was_not_taught(teacher):
    texts = [
        "the room was wonderful",
        "what a horrible meal, truly",
        "this is a fantastic phone",
        "it was disgusting",
    ]
    assert ClassifierTeacher(teacher, quietly).probabilities(texts).argmax(1).tolist() == [1, 0, 1, 0]


def test_it_is_never_asked_the_same_twice(teacher):
    asked = []
    first = ClassifierTeacher(teacher, quietly).vectors(["good", "bad"])
    again = ClassifierTeacher(teacher, lambda step, done, total: asked.append(total)).vectors(
        ["bad", "new", "good", "new"]
    )
    assert asked == [1]
    assert again[[2, 0]].tolist() == first.tolist()
    assert again.shape == (4, 2 * 384 + 2)
