"""`starter:hotline`: telecom intents, from model-written requests and whole calls composed of them."""

from dataclasses import replace
from random import Random

from tingfeng.models.model import Model
from tingfeng.trainer.data.folds import Progress
from tingfeng.trainer.starters.sources import MODEL_WRITTEN, TEXTS, Corpora, Example, written
from tingfeng.trainer.training import train

_NO_INTENT = "other"
_CALLS_AN_INTENT = 16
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
    examples = [Example(text, intent) for intent in intents for text in written(f"hotline/{intent}")]
    examples += [Example(text, _NO_INTENT) for text in written(f"hotline/agent/{_NO_INTENT}")]
    for intent in intents:
        examples += [Example(_call(intent, random), intent) for _ in range(_CALLS_AN_INTENT)]
    texts, labels = zip(*corpora.without_test_texts(examples), strict=True)
    model = train(texts, labels, task="intent", sources=[MODEL_WRITTEN], progress=progress)
    return replace(model, card=replace(model.card, notes=_NOTES))


def _call(intent: str, random: Random) -> str:
    """As in real transcripts, no speaker is named and most turns say nothing of the intent."""
    turns = random.sample(written(f"hotline/{intent}"), random.randint(1, 3))
    turns += random.sample(written(f"hotline/agent/{intent}"), random.randint(1, 4))
    turns += random.sample(written(f"hotline/{_NO_INTENT}"), random.randint(2, 8))
    turns += random.sample(written(f"hotline/agent/{_NO_INTENT}"), random.randint(2, 6))
    return "\n".join(random.sample(turns, len(turns)))
