"""Regenerate the tables of docs/accuracy.md.

    python -m benchmarks.accuracy CORPORA [--only NAME ...]

CORPORA has a folder for each corpus, as that page lists them.
"""

import argparse
import time
from pathlib import Path

from benchmarks.accuracy import amazon, awkward, default, gate, papers, scope, starters
from benchmarks.accuracy.corpora import Corpora
from benchmarks.accuracy.page import rewrite

SECTIONS = {
    "default": default.against_peers,
    "default-amazon": amazon.default_recipe,
    "precision": default.target_precision,
    "scope": scope.out_of_scope,
    "strays": scope.confident_strays,
    "awkward": awkward.awkward_data,
    "starters": starters.against_targets,
    "gate": gate.parts,
    "gate-lengths": gate.by_length,
    "recipes": papers.recipes,
    "claims": papers.claims,
    "amazon": amazon.papers_recipe,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "--only", nargs="+", action="extend", choices=SECTIONS, metavar="NAME", help=", ".join(SECTIONS)
    )
    arguments = parser.parse_args()
    corpora = Corpora(arguments.corpora)
    for name in arguments.only or SECTIONS:
        started = time.monotonic()
        table = SECTIONS[name](corpora)
        rewrite(name, table)
        print(f"{name} ({time.monotonic() - started:.0f} s)\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
