"""Texts to units, and units to the terms that a model knows. Training and serving share it."""
