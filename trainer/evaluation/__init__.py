"""How good a model is, and where more labels would help it."""
