"""`starter:banking`: 77 intents of bank customers, in English."""

from tingfeng.models.model import Model
from tingfeng.trainer.data.folds import Progress
from tingfeng.trainer.starters.sources import Corpora, credits
from tingfeng.trainer.training import train


def build(corpora: Corpora, progress: Progress) -> Model:
    texts, labels = zip(
        *((row["text"], row["label"]) for row in corpora.training_rows("banking")), strict=True
    )
    return train(texts, labels, task="intent", sources=credits(["banking"]), progress=progress)
