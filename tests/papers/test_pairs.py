"""`--expand dependency`, on spaCy's real pipelines."""

import sys
from dataclasses import replace
from importlib.util import find_spec

import pytest

import tingfeng
from tests.support.routes import RunningRoute
from tests.support.tiny_corpora import CHINESE, ENGLISH, THESAURUS
from tingfeng.errors import TingfengError
from tingfeng.models.stages import pairs
from tingfeng.models.stages.pairs import PIPELINES, links_of, load_pipeline
from tingfeng.trainer import RECIPES
from tingfeng.trainer.features.alphabet import build_alphabet

pytestmark = pytest.mark.xdist_group("spacy")
TEXTS = [
    "早餐非常出色啊",
    "the meal was great",
    "房间",
    "the room",
    "位置挺糟糕的",
    "what a dirty room",
    "",
    "\ud83d好",
]


@pytest.fixture(scope="module", autouse=True)
def _pipelines():
    if not all(map(find_spec, ["spacy", *PIPELINES.values()])):
        pytest.skip("spaCy with zh_core_web_sm and en_core_web_sm is not installed")


def expanded(rows, task="sentiment", **options):
    return tingfeng.train(*zip(*rows, strict=True), task=task, expand="dependency", **options)


def with_cascade(model, **changes):
    return replace(model, cascade=replace(model.cascade, **changes))


@pytest.fixture(scope="module")
def model():
    return expanded(CHINESE["sentiment"] + ENGLISH, recipe="cascade")


def test_links_join_a_word_to_its_head():
    assert ("terrible", "was") in links_of(["the room near the lift was terrible."], PIPELINES["en"])[0]
    assert ("非常", "干净") in links_of(["房间非常干净。"], PIPELINES["zh"])[0]


def test_only_what_nb_passes_on_is_parsed(model, monkeypatch):
    parsed = []
    monkeypatch.setattr(pairs, "links_of", lambda texts, name: parsed.extend(texts) or links_of(texts, name))
    texts = [*TEXTS[:-1], "会议于周一在三楼举行。"]
    stages = with_cascade(model, threshold=0.02).classify(texts).stages
    assert set(stages) == {"hmm", "nb", "svm", None}
    assert sorted(parsed) == sorted(text for text, stage in zip(texts, stages, strict=True) if stage == "svm")


def test_pairs_change_the_svms_score_and_a_batch_does_not(model, tmp_path):
    passing_all = replace(with_cascade(model, threshold=2.0), gate=None)
    passing_all.save(tmp_path / "m.tingfeng")
    results = tingfeng.load(tmp_path / "m.tingfeng").classify(TEXTS, explain=True)
    assert list(results) == [passing_all.classify([text], explain=True)[0] for text in TEXTS]
    unparsed = with_cascade(passing_all, pairs=replace(model.cascade.pairs, pipelines={}))
    for result, without in zip(results[:2], unparsed.classify(TEXTS[:2], explain=True), strict=True):
        assert result.evidence.runners_up != without.evidence.runners_up


@pytest.mark.parametrize(
    ("noisy", "clean"),
    [
        ("@小王 THE room was great https://example.com/a", "the room was great"),
        ("房間非\u200b常乾淨", "房间非常干净"),
    ],
)
def test_the_parser_reads_what_the_scanner_reads(noisy, clean):
    rows, keys = pairs.parse_pairs([noisy, clean], PIPELINES, build_alphabet())
    assert keys[rows == 0].tolist() == keys[rows == 1].tolist() != []


@pytest.mark.parametrize(("language", "frame"), [("zh", "订单 {} 还没到"), ("en", "order {} is late")])
def test_new_words_are_not_kept(language, frame):
    vocabulary = load_pipeline(PIPELINES[language]).vocab
    links_of([frame.format("first")], PIPELINES[language])
    before = len(list(vocabulary)), len(vocabulary.strings)
    links_of([frame.format(f"x{number}y") for number in range(50)], PIPELINES[language])
    assert (len(list(vocabulary)), len(vocabulary.strings)) == before


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_can_be_expanded_and_served(recipe, tmp_path):
    model = expanded(ENGLISH, "intent", recipe=recipe, thesaurus=THESAURUS if recipe == "cilin" else None)
    assert model.cascade.nb is not None
    assert len(model.cascade.svm.weights) > len(model.cascade.nb.weights)
    with_cascade(model, threshold=2.0).save(tmp_path / "m.tingfeng")
    [result] = (
        RunningRoute(model=str(tmp_path / "m.tingfeng"), explain=True).send("the meal was awful").results
    )
    assert (result["stage"], result["label"]) == ("svm", "negative")


def test_a_pipeline_by_relative_path_is_found_from_another_folder(tmp_path, monkeypatch):
    (tmp_path / "mine").symlink_to(load_pipeline(PIPELINES["en"]).path)
    monkeypatch.chdir(tmp_path)
    model = expanded(ENGLISH, recipe="cascade", pipelines=["mine"])
    monkeypatch.chdir(tmp_path.parent)
    assert "parse" in with_cascade(model, threshold=2.0).classify(["a lovely room"]).seconds


@pytest.mark.parametrize(
    ("pipeline", "advice"),
    [
        ("zh_core_web_none", "python -m spacy download zh_core_web_none"),
        ("json", "python -m spacy download json"),
        ("/no/such/folder", "Cannot load a spaCy pipeline from /no/such/folder"),
    ],
)
def test_a_missing_pipeline_stops_the_start(model, pipeline, advice, tmp_path):
    with_cascade(model, pairs=replace(model.cascade.pairs, pipelines={"zh": pipeline})).save(tmp_path / "m")
    with pytest.raises(TingfengError, match=advice):
        RunningRoute(model=str(tmp_path / "m"))


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    import spacy

    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(TingfengError, match="has no dependency parser"):
        expanded(ENGLISH, pipelines=[str(tmp_path)])


def test_without_spacy_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(
        TingfengError, match=r"pip install '\.\[parse\]' && python -m spacy download zh_core_web_md"
    ):
        load_pipeline("zh_core_web_md")


def test_a_pipeline_without_expand_is_refused():
    with pytest.raises(TingfengError, match="Add --expand dependency"):
        tingfeng.train(*zip(*ENGLISH, strict=True), task="sentiment", pipelines=[PIPELINES["en"]])
