"""`starter:sentiment`: two teachers label Chinese and English text, and every stage learns from it.

The student is fitted twice. A rehearsal leaves whole corpora out, and how often it is right on them sets
the confidence, which should hold in a new domain. Then it goes on to learn from everything.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from tingfeng.models.batching import chunks
from tingfeng.models.model import Model
from tingfeng.models.model_file import Card
from tingfeng.models.stages.calibration import Calibration
from tingfeng.trainer.classifiers.assessment import Assessment, assess, numbered, readable
from tingfeng.trainer.classifiers.confidence import uncertain_threshold
from tingfeng.trainer.classifiers.net import LAYERS, WIDTH, TrainableNet
from tingfeng.trainer.classifiers.validation import HeldOut
from tingfeng.trainer.data.folds import Progress
from tingfeng.trainer.data.written import Example
from tingfeng.trainer.features.alphabet import build_alphabet
from tingfeng.trainer.starters.sentiment import student
from tingfeng.trainer.starters.sentiment.labelled import CLASSES, from_corpus
from tingfeng.trainer.starters.sentiment.lessons import FRAMED, LABELLED, WRITTEN, Lesson, all_lessons
from tingfeng.trainer.starters.sentiment.subjects import subject_lessons
from tingfeng.trainer.starters.sentiment.teachers import ENCODERS, Teachers
from tingfeng.trainer.starters.sentiment.word_vectors import chosen_words, word_vectors
from tingfeng.trainer.starters.sources import MODEL_WRITTEN, Corpora, credits

LEFT_OUT = ("comments", "takeaway", "tweets", "dynasent", "movie-polarity")
_ROWS_OF_EACH = 2500
_REHEARSED_EPOCHS, _FINAL_EPOCHS = 1.5, 3.2


def build(work: Path, corpora: Corpora, progress: Progress) -> Model:
    teachers = Teachers(work, progress)
    teachers.fine_tune(corpora)
    lessons, towards_subjects = all_lessons(corpora, teachers), subject_lessons(corpora)
    texts, lexicon = [lesson.text for lesson in lessons + towards_subjects], corpora.sentiment_words()
    words = word_vectors(
        texts, chosen_words(texts, lexicon, build_alphabet(), teachers), build_alphabet(), teachers
    )
    gate, card = (
        student.fit_gate(_rehearsed(lessons), lexicon, progress),
        _card(lessons, towards_subjects),
    )

    net = TrainableNet(words.vectors, len(CLASSES))
    net = student.fit_net(net, _rehearsed(lessons + towards_subjects), words, _REHEARSED_EPOCHS, progress)
    rehearsal = student.assemble(
        card, gate.portable, student.fit_cascade(_rehearsed(lessons), progress), net, words
    )
    unseen = [
        example
        for corpus in LEFT_OUT
        for example in Random(0).sample(from_corpus(corpora, corpus), _ROWS_OF_EACH)
    ]
    # The linear stages' is fitted without the net, where they must also answer what they are unsure of.
    on_unseen, without_net = (_assess(model, unseen) for model in (rehearsal, replace(rehearsal, net=None)))
    calibration = on_unseen.calibration | without_net.calibration

    net = student.fit_net(net, lessons + towards_subjects, words, _FINAL_EPOCHS, progress)
    model = student.assemble(card, gate.portable, student.fit_cascade(lessons, progress), net, words)
    held_out = [
        example for corpus in LABELLED for example in from_corpus(corpora, corpus, held_out=True)[:1000]
    ]
    assessment = _assess(model, held_out, calibration)
    card = replace(
        card,
        validation=assessment.figures
        | readable(gate.figures)
        | {"unseen_accuracy": on_unseen.figures["accuracy"]},
        expected_rejects=assessment.expected_rejects,
        expected_unknown_share=assessment.expected_unknown_share,
    )
    return replace(model, card=card, calibration=calibration, threshold=assessment.threshold)


def _rehearsed(lessons: Sequence[Lesson]) -> list[Lesson]:
    return [lesson for lesson in lessons if lesson.source.removeprefix("topic-") not in LEFT_OUT]


def _assess(model: Model, examples: Sequence[Example], calibration: Calibration | None = None) -> Assessment:
    texts, labels = zip(*examples, strict=True)
    held_out = HeldOut.joined(
        [HeldOut.of(model.stages(), model.scanned(chunk)) for chunk in chunks(list(texts))]
    )
    thresholds = {stage.name: stage.threshold for stage in model.stages()}
    choose = partial(uncertain_threshold, "sentiment", len(CLASSES), None)
    return assess(held_out, numbered(labels, CLASSES, len(labels)), CLASSES, thresholds, choose, calibration)


def _card(lessons: Sequence[Lesson], towards_subjects: Sequence[Lesson]) -> Card:
    corpora = [
        lesson.source for lesson in (*lessons, *towards_subjects) if lesson.source not in (WRITTEN, FRAMED)
    ]
    recipe = student.RECIPE
    return Card(
        name="sentiment",
        recipe=recipe.name,
        settings={
            "terms": f"runs of 1 to {recipe.ngrams} units, and word stems",
            "nb": str(recipe.nbs[0]),
            "svm": str(recipe.svms[0]),
            "net": f"{LAYERS} convolutions, {WIDTH} wide",
            "confidence": f"fitted on {', '.join(LEFT_OUT)}, with a student that had not seen them",
        },
        sources=[
            *credits([*corpora, "lexicons"]),
            MODEL_WRITTEN,
            *(f"teacher: {encoder.name}, fine-tuned; Apache-2.0" for encoder in ENCODERS.values()),
        ],
        rows=dict(Counter(CLASSES[lesson.target.argmax()] for lesson in lessons).most_common()),
        spellings={},
        validation={},
        expected_rejects={},
        expected_unknown_share=0.0,
        notes=["Some of its training rows are model-labelled, by the teachers. The validation rows are not."],
    )
