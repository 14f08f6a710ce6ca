"""The default recipe on the nine corpora: beside its peers, and with a target precision."""

import json
import subprocess
from pathlib import Path

import numpy as np
from joblib import Memory

from benchmarks.corpora import task_of
from benchmarks.pages import table
from benchmarks.peer_environment import CACHE, REQUIREMENTS, peer_python

# Earlier measurements on the same splits, which this benchmark does not repeat: fastText, and "Linear".
REFERENCE = {
    "hotel": (0.887, 0.903),
    "takeaway": (0.895, 0.901),
    "weibo": (0.892, 0.900),
    "shopping": (0.929, 0.938),
    "civic": (0.844, 0.886),
    "travel": (0.930, 0.945),
    "banking": (0.891, 0.911),
    "clinc": (0.903, 0.924),
    "headlines": (0.843, 0.873),
}
TARGET_PRECISION = 0.95
SNOWNLP_ROWS = 500
_PEERS = Path(__file__).with_name("peers.py")


def against_peers(corpora):
    rows = []
    for task in ("sentiment", "intent"):
        measured = [_measure(corpora, corpus) for corpus in REFERENCE if task_of(corpus) == task]
        columns = list(zip(*measured, strict=True))[3:]
        means = [None if None in column else np.mean(column) for column in columns]
        rows += [*measured, [f"**{task}, mean**", np.mean([row[1] for row in measured]), None, *means]]
    header = ["Corpus", "Default", "95% interval", "Settled by NB", "Calibration error", "SnowNLP"]
    return table([*header, "fastText", "fastText, reference", "Linear, reference"], rows)


def _measure(corpora, corpus):
    training, test = corpora.split(corpus, "train"), corpora.split(corpus, "test")
    figures = _figures(corpora, corpus)
    snownlp = None
    if task_of(corpus) == "sentiment":
        snownlp = best_accuracy("snownlp", [], test.sample(SNOWNLP_ROWS))
    return [
        f"`{corpus}`",
        figures.accuracy,
        "–".join(f"{100 * bound:.1f}" for bound in figures.accuracy_interval),
        figures.stages["nb"].share,
        figures.calibration_error,
        snownlp,
        # fastText learns in the order given, and some files are sorted by label.
        best_accuracy("fasttext", training.sample(len(training.texts)).rows, test),
        *REFERENCE[corpus],
    ]


def target_precision(corpora):
    rows = []
    for corpus in REFERENCE:
        figures = _figures(corpora, corpus)
        rows.append([f"`{corpus}`", f"{figures.threshold:.2f}", figures.precision, figures.coverage])
    return table(["Corpus", "Threshold", "Precision", "Coverage"], rows)


def _figures(corpora, corpus):
    """The target moves only the threshold, so one model serves both tables."""
    return corpora.split(corpus, "test").figures(corpora.model(corpus, target_precision=TARGET_PRECISION))


def best_accuracy(peer, training, test):
    version = _PEERS.read_text(encoding="utf-8") + REQUIREMENTS.read_text()
    answers = _answers(peer, json.dumps([training, test.texts]), version)
    return (np.array(answers) == test.labels).mean(1).max()


@Memory(CACHE / "peer-answers", verbose=0).cache
def _answers(peer, request, version):
    """Kept until the data or the `version` of the peers changes."""
    command = [peer_python(), _PEERS, peer]
    return json.loads(subprocess.check_output(command, input=request, text=True))
