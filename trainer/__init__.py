"""Labelled texts to a model: features, fitting, calibration and reports."""
