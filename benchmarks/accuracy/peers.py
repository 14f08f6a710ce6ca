"""fastText's, SnowNLP's and VADER's answers. Run as a script in the peers' environment, from JSON to JSON."""

import json
import re
import sys
import tempfile

FASTTEXT_SETTINGS = [
    ("words", {"wordNgrams": 1}),
    ("words", {"wordNgrams": 2}),
    ("words", {"wordNgrams": 2, "minn": 2, "maxn": 4}),
    ("characters", {"wordNgrams": 3}),
]
_THREADS = 10
"""With fewer, fastText 0.9.3 leaves part of its matrix uninitialised, and may end in NaN."""
_HAN = re.compile("[\u3400-\u9fff]")
_UNITS = re.compile(r"[a-z0-9']+|\S")


def tokens(text, kind):
    """Chinese as rjieba's words or as characters; English always as words."""
    import rjieba

    pieces = rjieba.cut(text) if kind == "words" and _HAN.search(text) else _UNITS.findall(text.lower())
    return " ".join(" ".join(pieces).split())


def fasttext_answers(training, texts):
    """For each of the settings, a label for each text."""
    import fasttext

    names, answers = sorted({label for _, label in training}), []
    epochs = 10 if len(training) > 20_000 else 25 if len(names) == 2 else 50
    for kind, settings in FASTTEXT_SETTINGS:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lines:
            lines.writelines(
                f"__label__{names.index(label)} {tokens(text, kind)}\n" for text, label in training
            )
            lines.flush()
            rate = 0.3 if len(names) == 2 else 1.0
            model = fasttext.train_supervised(
                lines.name,
                epoch=epochs,
                lr=rate,
                dim=50,
                bucket=1_000_000,
                thread=_THREADS,
                verbose=0,
                **settings,
            )
        found, _ = model.predict([tokens(text, kind) for text in texts])
        answers.append([names[int(labels[0].removeprefix("__label__"))] for labels in found])
    return answers


def snownlp_answers(training, texts):
    """As shipped, so without the training rows."""
    from snownlp import SnowNLP

    return [["positive" if SnowNLP(text).sentiments >= 0.5 else "negative" for text in texts]]


def three_answers(training, texts):
    """VADER for English, with its authors' neutral band. SnowNLP has none, so it gets 0.4 to 0.6."""
    from snownlp import SnowNLP
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    if sum(bool(_HAN.search(text)) for text in texts) > len(texts) / 2:
        scores, band = [SnowNLP(text).sentiments - 0.5 for text in texts], 0.1
    else:
        vader = SentimentIntensityAnalyzer()
        scores, band = [vader.polarity_scores(text)["compound"] for text in texts], 0.05
    return [["neutral" if abs(score) < band else "positive" if score > 0 else "negative" for score in scores]]


if __name__ == "__main__":
    peer = {"fasttext": fasttext_answers, "snownlp": snownlp_answers, "three": three_answers}[sys.argv[1]]
    json.dump(peer(*json.load(sys.stdin)), sys.stdout)
