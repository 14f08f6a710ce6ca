"""Training and the other commands at two sizes, to show that none grows faster than its input."""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from random import Random

from benchmarks.pages import table
from benchmarks.speed import loads
from benchmarks.speed.interfaces import COMMAND
from tests.support.workers import resident_megabytes, until
from tingfeng.trainer import RECIPES


def measure(*arguments):
    """The command's seconds, and the peak of the memory that it and its children hold together."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen([COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while process.poll() is None:
        with suppress(OSError, TypeError):
            children = Path(f"/proc/{process.pid}/task").glob("*/children")
            family = [process.pid, *(pid for file in children for pid in file.read_text().split())]
            peak = max(peak, sum(map(resident_megabytes, family)))
        time.sleep(0.05)
    if process.returncode:
        raise SystemExit(process.stderr.read().decode())
    return time.perf_counter() - started, peak


def _data(track, size):
    """Rows of `shopping`. Past its end, halves of two rows are spliced, so that new n-grams keep coming."""
    path, random = track.folder / f"{size}.jsonl", Random(0)
    rows = track.corpora.split("shopping", "train").sample(size).rows
    by_label = {label: [text for text, own in rows if own == label] for _, label in dict.fromkeys(rows[:100])}
    while len(rows) < size:
        label = random.choice(list(by_label))
        first, second = random.choices(by_label[label], k=2)
        rows.append((first[: random.randint(1, len(first))] + second[random.randrange(len(second)) :], label))
    path.write_text("".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows))
    return path


def _row(name, size, small, large):
    cells = [f"{seconds:.1f} s, {megabytes:,.0f} MB" for seconds, megabytes in (small, large)]
    return [name, f"{size:,}", *cells, f"{large[0] / small[0]:.1f}×"]


def growth(track):
    files = {size: _data(track, size) for size in (5000, 50_000, 500_000)}
    model, rows = track.folder / "model.tingfeng", []
    for recipe in RECIPES:
        size = 50_000 if recipe == "default" else 5000
        options = ["--thesaurus", track.corpora.folder / "lexicons/cilin.txt"] if recipe == "cilin" else []
        runs = [
            measure("train", "sentiment", files[n], "-o", model, "--recipe", recipe, *options)
            for n in (size, 10 * size)
        ]
        rows.append(_row(f"`train --recipe {recipe}`", size, *runs))
    for name, options in {"evaluate": ["--report", track.folder / "report.html"], "review": []}.items():
        runs = []
        for size in (50_000, 500_000):
            output = ["-o", track.folder / f"review{size}.xlsx"] if name == "review" else []
            runs.append(measure(name, "starter:sentiment", files[size], *options, *output))
        rows.append(_row(f"`{name}`", 50_000, *runs))
    rows.append(_row("`audit`", 100_000, *(_audit(track, size) for size in (100_000, 1_000_000))))
    return table(["Command", "Rows", "At that size", "At ten times", "Time ratio"], rows)


def _audit(track, size):
    load = loads.comments(track.corpora)._replace(name=f"audit {size}", records=size)
    with track.running(track.tingfeng(load), track.input_for(load)) as ((process,), target):
        until(lambda: track.written(target) >= size)
        process.terminate()
        process.wait()
        return measure("audit", track.folder / f"{target}.toml")
