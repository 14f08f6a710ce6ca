"""Labelled texts to a model: features, fitting, calibration and reports."""

RECIPES = (
    *("default", "hmm", "cascade", "ngd-textrank", "textrank", "nb"),
    *("chi-tf-iwf", "chi-tf-idf", "tf-idf", "cilin"),
)
"""Only the names, so that `--help` need not wait for scikit-learn."""
