"""How many labels `tingfeng review` saves against random picks.

    python -m benchmarks.label_savings CORPORA

Both ways begin with the same random rows. Each round adds rows of the training file with their true labels,
as a person would.
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np

import tingfeng
from benchmarks.corpora import Corpora, Split, task_of
from tingfeng.trainer.evaluation.review import worth_labelling

SIZES = {"banking": (400, 200), "takeaway": (100, 100)}
"""The first random rows, and the rows that a round adds."""
ROUNDS = 8
SEEDS = 3
RANDOM_ROUNDS = (1, 2, 4, 6, 8, 11, 15, 20, 28)
"""Random picks must go on for longer to reach the same accuracy."""


def accuracies_by_review(first: list, pool: Split, test: Split, task: str, step: int) -> list[float]:
    """After each round."""
    batches = [(pool.texts, [str(row) for row in range(len(pool.texts))])]
    rows, accuracies = list(first), []
    model = tingfeng.train(*Split.of(rows), task=task)
    for _ in range(ROUNDS):
        picks = worth_labelling(model, batches, step, known=[text for text, _ in rows])
        rows += [(pick.text, pool.labels[int(pick.source)]) for pick in picks]
        model = tingfeng.train(*Split.of(rows), task=task)
        accuracies.append(test.figures(model).accuracy)
    return accuracies


def measure(corpora: Corpora, name: str, first: int, step: int) -> None:
    pool, test, task = corpora.split(name, "train"), corpora.split(name, "test"), task_of(name)
    orders = [Random(seed).sample(pool.rows, len(pool.texts)) for seed in range(SEEDS)]
    reviewed = np.mean(
        [accuracies_by_review(rows[:first], pool, test, task, step) for rows in orders], axis=0
    )
    budgets = [first + step * rounds for rounds in RANDOM_ROUNDS]
    random = [
        np.mean([test.figures(tingfeng.train(*Split.of(rows[:size]), task=task)).accuracy for rows in orders])
        for size in budgets
    ]
    for rounds in range(2, ROUNDS + 1, 2):
        size, accuracy = first + step * rounds, reviewed[rounds - 1]
        needed = np.interp(accuracy, np.maximum.accumulate(random), budgets)
        over = "over " if accuracy > max(random) else ""
        print(
            f"| `{name}` | {size:,} | {random[budgets.index(size)]:.1%} | {accuracy:.1%} "
            f"| {over}{round(needed, -1):,.0f} | {over}{1 - size / needed:.0%} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    corpora = Corpora(parser.parse_args().corpora)
    print("| Corpus | Labels | Random picks | `review` | Random picks need | Labels saved |")
    print("|---|---|---|---|---|---|")
    for name, (first, step) in SIZES.items():
        measure(corpora, name, first, step)


if __name__ == "__main__":
    main()
