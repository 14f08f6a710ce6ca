"""`starter:hotline`: telecom intents, from model-written requests and whole calls composed of them."""

from dataclasses import replace
from random import Random

from tingfeng.models.model import Model
from tingfeng.trainer.data.folds import FOLDS, Progress
from tingfeng.trainer.data.written import TEXTS, written
from tingfeng.trainer.starters.sources import MODEL_WRITTEN, Corpora
from tingfeng.trainer.training import train

_NO_INTENT = "other"
_CALLS_AN_INTENT = 16
_ALL = slice(None)
_NOTES = [
    "For trying Tingfeng, not for production: it is trained on model-written examples only, and your "
    "hotline's intents and callers differ. Its validation figures are on model-written text too, and it "
    "is right far less often on real calls.",
    "Train your own from a sheet of calls and their intents: "
    "tingfeng train intent calls.xlsx -o hotline.tingfeng",
]


def build(corpora: Corpora, progress: Progress) -> Model:
    random = Random(0)
    intents = sorted(path.stem for path in TEXTS.glob("hotline/*.txt"))
    # A call is composed within one fold, so that no validation call holds a line that was trained on.
    rows = []
    for fold in range(FOLDS):
        own = slice(fold, None, FOLDS)
        rows += [(text, _NO_INTENT, fold) for text in written(f"hotline/agent/{_NO_INTENT}.txt")[own]]
        for intent in intents:
            calls = [composed_call(intent, random, own) for _ in range(_CALLS_AN_INTENT // FOLDS)]
            rows += [(text, intent, fold) for text in written(f"hotline/{intent}.txt")[own] + calls]
    texts, labels, folds = zip(*(row for row in rows if not corpora.is_in_a_test(row[0])), strict=True)
    model = train(texts, labels, task="intent", groups=folds, sources=[MODEL_WRITTEN], progress=progress)
    return replace(model, card=replace(model.card, notes=_NOTES))


def composed_call(intent: str, random: Random, lines: slice = _ALL) -> str:
    """As in real transcripts, no speaker is named and most turns say nothing of the intent."""
    turns = random.sample(written(f"hotline/{intent}.txt")[lines], random.randint(1, 3))
    turns += random.sample(written(f"hotline/agent/{intent}.txt")[lines], random.randint(1, 3))
    turns += random.sample(written(f"hotline/{_NO_INTENT}.txt")[lines], random.randint(2, 8))
    turns += random.sample(written(f"hotline/agent/{_NO_INTENT}.txt")[lines], random.randint(2, 6))
    return "\n".join(random.sample(turns, len(turns)))
