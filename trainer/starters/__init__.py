"""The recipe for the models that ship with the package: `python -m tingfeng.trainer.starters CORPORA`."""
