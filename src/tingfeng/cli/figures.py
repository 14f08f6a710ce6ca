"""A card's validation figures, in words."""

_FIGURES = {
    "accuracy": ("accuracy", ".1%"),
    "unseen_accuracy": ("  on corpora left out", ".1%"),
    "macro_f1": ("macro F1", ".1%"),
    "nb_share": ("settled by naive Bayes", ".1%"),
    "net_share": ("decided by the net", ".1%"),
    "coverage": ("coverage: not uncertain", ".1%"),
    "precision": ("precision of those", ".1%"),
    "calibration_error": ("calibration error", ".3f"),
    "gate_opinion_recall": ("opinions past the gate", ".1%"),
    "gate_neutral_recall": ("neutral rows stopped", ".1%"),
    "gate_auc": ("gate AUC", ".3f"),
    "gate_auc_hmm_alone": ("  of its HMM alone", ".3f"),
    "gate_auc_terms_alone": ("  of its terms alone", ".3f"),
}


def figure_lines(figures: dict[str, float]) -> list[str]:
    return [f"{name:26}{figures[key]:6{form}}" for key, (name, form) in _FIGURES.items() if key in figures]
