import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tingfeng.models.model import Model
from tingfeng.models.starters import NAMES, locate
from tingfeng.trainer.data.folds import Progress
from tingfeng.trainer.starters import WORK, banking, hotline, sentiment
from tingfeng.trainer.starters.sources import Corpora


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the starter models in place.")
    parser.add_argument("corpora", type=Path, help="a folder for each corpus, as docs/models.md lists them")
    parser.add_argument("--only", choices=NAMES)
    parser.add_argument(
        "--work",
        type=Path,
        default=WORK,
        help="for teachers and checkpoints; a stopped run goes on from them",
    )
    arguments = parser.parse_args()
    corpora = Corpora(arguments.corpora)
    builders: dict[str, Callable[[Corpora, Progress], Model]] = {
        "sentiment": partial(sentiment.build, arguments.work),
        "hotline": hotline.build,
        "banking": banking.build,
    }
    for name in [arguments.only] if arguments.only else NAMES:
        model = builders[name](
            corpora, lambda step, done, total: print(f"  {step}: {done} of {total}", flush=True)
        )
        model, path = replace(model, card=replace(model.card, name=name)), locate(f"starter:{name}")
        model.save(path)
        print(f"{model.name}: {path.stat().st_size / 1e6:.1f} MB, {model.card.validation}")


if __name__ == "__main__":
    main()
