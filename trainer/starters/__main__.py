import argparse
from dataclasses import replace
from pathlib import Path

from tingfeng.models.starters import locate
from tingfeng.trainer.starters import banking, hotline, sentiment
from tingfeng.trainer.starters.sources import Corpora

BUILDERS = {"sentiment": sentiment.build, "hotline": hotline.build, "banking": banking.build}


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the starter models in place.")
    parser.add_argument("corpora", type=Path, help="a folder for each corpus, as docs/models.md lists them")
    parser.add_argument("--only", choices=BUILDERS)
    arguments = parser.parse_args()
    corpora = Corpora(arguments.corpora)
    for name in [arguments.only] if arguments.only else BUILDERS:
        model = BUILDERS[name](corpora, lambda step, done, total: print(f"  {step}: {done} of {total}"))
        model, path = replace(model, card=replace(model.card, name=name)), locate(f"starter:{name}")
        model.save(path)
        print(f"{model.name}: {path.stat().st_size / 1e6:.1f} MB, {model.card.validation}")


if __name__ == "__main__":
    main()
