"""Regenerate the tables of docs/accuracy.md.

    python -m benchmarks.accuracy CORPORA [--only NAME ...]

CORPORA has a folder for each corpus, as that page lists them.
"""

from benchmarks.accuracy import adaptation, amazon, awkward, default, gate, hotline, papers, scope, starters
from benchmarks.corpora import Corpora
from benchmarks.pages import regenerate, section_arguments

SECTIONS = {
    "default": default.against_peers,
    "default-amazon": amazon.default_recipe,
    "precision": default.target_precision,
    "scope": scope.out_of_scope,
    "off-topic": scope.confident_off_topic,
    "awkward": awkward.awkward_data,
    "adaptation": adaptation.new_domains,
    "sentiment": starters.three_answers,
    "sentiment-peers": starters.beside_peers,
    "starters": starters.other_text,
    "corrections": adaptation.five_corrections,
    "hotline": hotline.on_real_calls,
    "gate": gate.parts,
    "gate-lengths": gate.by_length,
    "recipes": papers.recipes,
    "claims": papers.claims,
    "amazon": amazon.papers_recipe,
}


if __name__ == "__main__":
    arguments = section_arguments(__doc__, SECTIONS).parse_args()
    regenerate("accuracy.md", SECTIONS, arguments.only, Corpora(arguments.corpora))
