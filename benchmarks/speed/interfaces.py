"""Through Python and the command line, and what the dependency parse adds."""

import csv
import json
import statistics
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

import tingfeng
from benchmarks.pages import table
from benchmarks.peer_environment import peer_python
from benchmarks.speed import loads
from benchmarks.speed.track import PEERS

COMMAND = Path(sys.executable).with_name("tingfeng")
FILE_ROWS = 1_000_000


def seconds(action, times):
    def once():
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(times))


def command_seconds(*arguments, times):
    return seconds(
        lambda: subprocess.run([COMMAND, *arguments], check=True, stdout=subprocess.DEVNULL), times
    )


def python_and_command_line(track):
    load = loads.comments(track.corpora)
    model, texts, folder = tingfeng.load(load.model), load.texts, track.peer_models(load)
    model.classify(texts, explain=True)
    (folder / "texts.json").write_text(json.dumps(texts))
    ours, theirs = [], []
    for _ in range(track.rounds):
        ours.append(seconds(lambda: model.classify(texts).labels, 3) / len(texts) * 1e6)
        theirs.append(float(subprocess.check_output([peer_python(), PEERS, "time", folder])))
    ratio = statistics.median(their / our for our, their in zip(ours, theirs, strict=True))
    explained = seconds(lambda: model.classify(texts, explain=True), 3) / len(texts)
    single = seconds(lambda: [model.classify([text])[0] for text in texts], 3) / len(texts)
    rows = [
        ["Python, a batch", f"{statistics.median(ours):.1f} µs a text, {ratio:.2f}× fastText on characters"],
        ["Python, a batch with evidence", f"{explained * 1e6:.1f} µs a text"],
        ["Python, one text a call", f"{single * 1e6:.0f} µs"],
    ]
    for path in _large_files(texts, track.folder):
        rate = FILE_ROWS / command_seconds("classify", load.model, path, times=1)
        rows.append(
            [f"`classify` on a million rows of {path.suffix}, start included", f"{rate:,.0f} rows a second"]
        )
    first = command_seconds("classify", load.model, "--text", texts[0], times=5)
    rows.append(["`classify --text`, from start to exit", f"{first:.2f} s"])
    rows.append(["`--help`", f"{command_seconds('--help', times=5):.2f} s"])
    return table(["Interface", "Time"], rows)


def _large_files(texts, folder):
    with (folder / "large.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(islice(cycle(texts), FILE_ROWS))])
    (folder / "large.jsonl").write_bytes(b"\n".join(value for _, value in loads.records(texts, FILE_ROWS)))
    return folder / "large.csv", folder / "large.jsonl"


def dependency_parse(track):
    rows = []
    for corpus in ("takeaway", "movie-polarity"):
        training, texts = (
            track.corpora.split(corpus, "train").sample(3000),
            track.corpora.split(corpus, "test").texts,
        )
        model = tingfeng.train(*training, task="sentiment", expand="dependency")
        model.warm()
        results = model.classify(texts)
        passed, parse = results.stages.count("svm"), results.seconds["parse"]
        rest = sum(results.seconds.values()) - parse
        rows.append(
            [corpus, passed / len(texts), f"{parse / passed * 1e3:.1f}", f"{rest / len(texts) * 1e6:.1f}"]
        )
    return table(["Corpus", "% passed on", "Parse, ms for each of those", "All else, µs a message"], rows)
