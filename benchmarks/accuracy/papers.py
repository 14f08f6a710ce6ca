"""The papers' recipes as shipped, and each paper's claim beside the gain measured with its own settings."""

from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

import tingfeng
from benchmarks.accuracy.gate import gate_auc
from benchmarks.accuracy.knn import knn_accuracies
from benchmarks.pages import points, table
from tingfeng.models.stages.hmm import ROLES, Role
from tingfeng.models.stages.scorer import Transform
from tingfeng.trainer import RECIPES
from tingfeng.trainer.classifiers import NaiveBayes
from tingfeng.trainer.papers.cilin import Cilin
from tingfeng.trainer.papers.tf_iwf import CHI_TF_IDF, CHI_TF_IWF, TF_IDF
from tingfeng.trainer.papers.thesaurus import Thesaurus
from tingfeng.trainer.papers.weighted_nb import NGD_TEXTRANK, TEXTRANK, WeightedNaiveBayes
from tingfeng.trainer.selection import Top, information_gain

CORPORA = ("hotel", "takeaway", "travel", "headlines")
CILIN_FEATURES = 4000


def recipes(corpora):
    # On data without neutral rows, hmm is the cascade. The default has a table of its own.
    names = [name for name in RECIPES if name not in ("default", "hmm")]
    rows = [
        [
            f"`{name}`",
            *(
                corpora.split(corpus, "test").figures(corpora.model(corpus, name)).accuracy
                for corpus in CORPORA
            ),
        ]
        for name in names
    ]
    return table(["Recipe", *(f"`{corpus}`" for corpus in CORPORA)], rows)


def claims(corpora):
    comparisons = [*_hmm(corpora), *_weighted_nb(corpora), *_tf_iwf(corpora), *_cilin(corpora)]
    rows = [[*words, without, having, points(having - without)] for *words, without, having in comparisons]
    return table(
        ["Method", "Compared with", "Measure", "Claimed gain", "Without", "With", "Measured gain"], rows
    )


def _hmm(corpora):
    model, test = corpora.model("weibo-subjectivity", "hmm"), corpora.split("weibo-subjectivity", "test")
    clues = (np.arange(ROLES) != Role.OBJECTIVE_WORD).astype(np.float32)
    counting = replace(model.gate, hmm=replace(model.gate.hmm, role_weights=clues, eta=0.0))
    aucs = (gate_auc(model, gate, test) for gate in (counting, model.gate))
    yield (
        "HMM's sentence score",
        "counting subjective words",
        "AUC, `weibo-subjectivity`",
        "a higher F1",
        *aucs,
    )


def _weighted_nb(corpora):
    """The paper tells one intent of long calls from the rest. The nearest here is one area of complaints."""
    [(area, _)] = Counter(corpora.split("civic", "train").labels).most_common(1)
    training, test = (
        corpora.split("civic", part).relabelled(lambda label: "yes" if label == area else "no")
        for part in ("train", "test")
    )

    def auc(recipe, nbs):
        model = tingfeng.train(*training, task="intent", recipe=replace(_at_400(recipe), nbs=nbs))
        results = model.classify(test.texts, explain=True)
        leads = [
            result.evidence.runners_up[0].margin * (1 if result.label == "yes" else -1) for result in results
        ]
        return roc_auc_score(test.labels, leads)

    laplace, measure = [NaiveBayes(1.0, Transform.COUNT)], "AUC, `civic`"
    plain, weighted = (
        auc(NGD_TEXTRANK, laplace),
        auc(NGD_TEXTRANK, [WeightedNaiveBayes(1.0, Transform.COUNT)]),
    )
    yield "NGD-TextRank", "TextRank", measure, "+2", auc(TEXTRANK, laplace), plain
    yield "H·TCF·TDS weights", "Laplace NB", measure, "+7", plain, weighted
    tuned = auc(NGD_TEXTRANK, TEXTRANK.nbs), auc(NGD_TEXTRANK, NGD_TEXTRANK.nbs)
    yield "Weights in the validated form", "tuned NB", measure, None, *tuned


def _tf_iwf(corpora):
    training, test = corpora.split("hotel", "train"), corpora.split("hotel", "test")
    tf_idf, chi_tf_idf, chi_tf_iwf = (
        test.figures(tingfeng.train(*training, task="sentiment", recipe=_at_400(recipe))).macro_f1
        for recipe in (TF_IDF, CHI_TF_IDF, CHI_TF_IWF)
    )
    yield "χ² + TF-IWF", "TF-IDF on all words", "macro F1, `hotel`", "+3.7", tf_idf, chi_tf_iwf
    yield "χ² + TF-IWF", "χ² + TF-IDF", "macro F1, `hotel`", None, chi_tf_idf, chi_tf_iwf


def _cilin(corpora):
    selections = (
        None,
        Top(information_gain, CILIN_FEATURES),
        Cilin(Thesaurus(corpora.thesaurus()), CILIN_FEATURES),
    )
    (words, every_word), (_, informative), (kept, merged) = knn_accuracies(
        corpora.split("headlines", "train"), corpora.split("headlines", "test"), selections
    )
    method, measure = f"Cilin, {kept:,} features", "KNN accuracy, `headlines`"
    yield method, f"all {words:,} words", measure, "a clear gain", every_word, merged
    yield method, "as many by information gain", measure, None, informative, merged


def _at_400(recipe):
    """Each recipe's first selection is its paper's."""
    return replace(recipe, selections=recipe.selections[:1])
