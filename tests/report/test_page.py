"""The report as Chromium shows it."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace

import pytest

import tingfeng
from tests.support.browser import chromium, visit
from tingfeng.models.results import Phrase
from tingfeng.trainer.evaluation.figures import Evaluation
from tingfeng.trainer.evaluation.report.confusion import MOST_LABELS
from tingfeng.trainer.evaluation.report.mistakes import excerpt
from tingfeng.trainer.evaluation.report.page import Origin, render

pytestmark = pytest.mark.xdist_group("report")


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and checks afterwards that it asked for nothing else and raised no error."""
    path, visits = tmp_path / "report.html", []

    def open_report(model, texts, labels, name="test.csv"):
        origin = Origin(name, [], lambda rows: f"line {rows[0] + 1}")
        path.write_bytes(render(Evaluation(model, texts, labels), origin))
        visits.append(stack.enter_context(visit(browser, path.as_uri())))
        return visits[0].page

    with ExitStack() as stack:
        yield open_report
        assert (visits[0].requests, visits[0].errors) == ([path.as_uri()], [])


def test_the_page_shows_the_models_real_answers(show, intents, requests):
    page, (texts, labels) = show(intents, *requests), requests
    results = intents.classify(texts)
    pairs = Counter(zip(labels, results.labels, strict=True))
    accuracy = sum(pairs[label, label] for label in intents.labels) / len(texts)
    assert page.inner_text("h1") == f"Right on {accuracy:.1%} of 400 messages"
    assert page.locator("svg:has(polyline)").count() == 4
    assert page.locator(".labels tr:has(.bar)").count() == 5

    read_by_position = """cells => cells.map(cell => {
        const labels = kind => [...document.querySelectorAll(`.matrix .${kind}`)];
        return [
            labels("row").find(row => Math.abs(row.offsetTop - cell.offsetTop) < 3).innerText,
            labels("column").find(column => Math.abs(column.offsetLeft - cell.offsetLeft) < 3).innerText,
            Number(cell.innerText),
        ];
    })"""
    cells = page.locator(".matrix i").evaluate_all(read_by_position)
    assert {(truth, answer): rows for truth, answer, rows in cells} == pairs

    wrong = [row for row in range(len(texts)) if results[row].label != labels[row]]
    surest = texts[max(wrong, key=lambda row: results[row].confidence)]
    message, phrases = (
        page.locator(".message").first,
        intents.classify([surest], explain=True)[0].evidence.phrases,
    )
    assert message.inner_text() == surest
    assert (
        sorted(message.locator("mark").all_inner_texts()) == sorted(phrase.text for phrase in phrases) != []
    )


def test_texts_labels_and_file_names_stay_text(show, requests):
    markup = '"></svg></title><img src=x.png>_<script>throw 1</script>{{7*7}}&amp;'
    labels = [markup if label == "账单" else label.replace("sim_card", "漫游") for label in requests[1]]
    model = tingfeng.train(requests[0], labels, task="intent")
    texts = [f"话费，账单{markup}\ud83d", "断网，宽带", "话费"]
    page = show(model, texts, ["故障", markup, "\udc00<img src=y.png>"], name=markup)

    assert page.locator("img, script").count() == 0
    assert f"话费，账单{markup}\ufffd" in page.locator(".message").all_inner_texts()
    assert markup in page.locator(".labels bdi").all_inner_texts()
    assert markup in page.locator(".matrix .row").all_inner_texts()
    assert "\ufffd<img src=y.png>" in page.inner_text(".warning")
    assert any(markup in legend for legend in page.locator("svg .note").all_text_contents())
    assert page.title().endswith(markup)


def test_77_labels_fit_the_page(show):
    model = tingfeng.load("starter:banking")
    page = show(model, [label.replace("_", " ") for label in model.labels], model.labels)
    assert set(page.locator(".matrix .row").all_inner_texts()) == set(model.labels)
    too_wide = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    assert page.locator("html, .scrolling").evaluate_all(too_wide) == 0


@pytest.mark.parametrize(("absent", "only"), [("nb", "an SVM"), ("svm", "naive Bayes")])
def test_a_model_with_one_classifier_has_a_roc_but_no_passing_curve(show, intents, requests, absent, only):
    page = show(replace(intents, cascade=replace(intents.cascade, **{absent: None})), *requests)
    assert f"only classifier is {only}" in page.inner_text("#classifiers")
    assert page.locator("#classifiers svg").count() == 1


@pytest.mark.parametrize(("text", "accuracy"), [("话费，账单", "100.0%"), ("https://example.com/a", "0.0%")])
def test_one_message_makes_a_page(show, intents, text, accuracy):
    page = show(intents, [text], ["账单"])
    assert page.inner_text("h1") == f"Right on {accuracy} of 1 message"
    assert "nan" not in page.inner_html("body")


def test_a_label_for_every_row_makes_a_bounded_page(show, intents):
    page = show(intents, ["话费"] * 5000, [f"order {number}" for number in range(5000)])
    assert page.locator(".matrix .row").count() == MOST_LABELS
    assert "lacks 5,000 of the data's labels" in page.inner_text(".warning")


def test_a_long_text_is_cut_down_to_its_phrases():
    pieces = list(excerpt("嗯" * 9000 + "我要投诉" + "啊" * 9000, [Phrase("投诉", 9002, 9004, 1.5)]))
    shown = "".join(piece.text for piece in pieces)
    assert [piece.text for piece in pieces if piece.weight] == ["投诉"]
    assert "嗯我要投诉啊" in shown
    assert len(shown) < 400
