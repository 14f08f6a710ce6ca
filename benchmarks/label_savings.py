"""How many labels `tingfeng review` saves against random picks.

    python benchmarks/label_savings.py CORPORA

CORPORA holds banking/ and takeaway/, each with train.jsonl and test.jsonl. Both ways begin with the same
random rows. Each round adds rows of the training file with their true labels, as a person would.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import tingfeng
from tingfeng.trainer.review import worth_labelling

# The task, the first random rows, and the rows that a round adds.
CORPORA = {"banking": ("intent", 400, 200), "takeaway": ("sentiment", 100, 100)}
ROUNDS = 8
SEEDS = 3
RANDOM_BUDGETS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40)
"""In rounds. Random picks must go on for longer to reach the same accuracy."""


class Corpus:
    def __init__(self, folder: Path, task: str) -> None:
        self.task = task
        self.texts, self.labels = read(folder / "train.jsonl")
        self.test_texts, self.test_labels = read(folder / "test.jsonl")

    def train(self, rows: list[int]) -> tingfeng.Model:
        return tingfeng.train([self.texts[i] for i in rows], [self.labels[i] for i in rows], task=self.task)

    def accuracy(self, model: tingfeng.Model) -> float:
        return float(np.mean(np.array(model.classify(self.test_texts).labels) == self.test_labels))

    def by_review(self, rows: list[int], step: int) -> list[float]:
        """The accuracy after each round."""
        pool = [(self.texts, [str(row) for row in range(len(self.texts))])]
        model, accuracies = self.train(rows), []
        for _ in range(ROUNDS):
            picks = worth_labelling(model, pool, step, known=[self.texts[row] for row in rows])
            rows = rows + [int(pick.source) for pick in picks]
            model = self.train(rows)
            accuracies.append(self.accuracy(model))
        return accuracies


def read(path: Path) -> tuple[list[str], list[str]]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    return [row["text"] for row in rows], [row["label"] for row in rows]


def measure(name: str, corpus: Corpus, first: int, step: int) -> None:
    orders = [np.random.default_rng(seed).permutation(len(corpus.texts)).tolist() for seed in range(SEEDS)]
    reviewed = np.mean([corpus.by_review(order[:first], step) for order in orders], axis=0)
    budgets = [first + step * rounds for rounds in RANDOM_BUDGETS]
    random = [np.mean([corpus.accuracy(corpus.train(order[:size])) for order in orders]) for size in budgets]
    for rounds in range(2, ROUNDS + 1, 2):
        size, accuracy = first + step * rounds, reviewed[rounds - 1]
        needed = np.interp(accuracy, np.maximum.accumulate(random), budgets)
        over = "over " if accuracy > max(random) else ""
        print(
            f"| `{name}` | {size:,} | {np.interp(size, budgets, random):.1%} | {accuracy:.1%} "
            f"| {over}{round(needed, -1):,.0f} | {over}{1 - size / needed:.0%} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    print("| Corpus | Labels | Random picks | `review` | Random picks need | Labels saved |")
    print("|---|---|---|---|---|---|")
    for name, (task, first, step) in CORPORA.items():
        measure(name, Corpus(folder / name, task), first, step)


if __name__ == "__main__":
    main()
