"""The report as Chromium shows it."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import replace

import pytest

import tingfeng
from tests.support.browser import PHONE, chromium, unreadable, visit
from tingfeng.models.results import STAGES, Phrase
from tingfeng.trainer.evaluation.figures import Evaluation, StageFigures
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

    def open_report(model, texts, labels, name="test.csv", **figures):
        origin = Origin(name, [], lambda rows: f"line {rows[0] + 1}")
        evaluation = Evaluation(model, texts, labels)
        evaluation.figures = replace(evaluation.figures, **figures)
        path.write_bytes(render(evaluation, origin))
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


def cells_of(rows):
    return [[cell.strip() for cell in row.locator("td").all_inner_texts()] for row in rows.all()]


def test_each_goals_threshold_does_what_its_row_says(show, intents, requests):
    # No threshold labels the added texts, so they count in no row.
    texts, labels = requests[0] + ["https://example.com/a", "ξψ"] * 20, requests[1] + ["账单"] * 40
    rows = cells_of(show(intents, texts, labels).locator("#goals tr:has(td)"))
    assert [row[0] for row in rows] == ["70%", "80%", "90%", "95%", "98%", "99%"]
    reached = [row for row in rows if row[1] != "out of reach"]
    assert len(reached) >= 3
    for goal, threshold, *shown in reached:
        served = Evaluation(intents, texts, labels, float(threshold)).figures
        assert shown == [f"{served.coverage:.1%}", f"{served.coverage * 440:.0f}", f"{served.precision:.1%}"]
        assert served.precision >= int(goal[:-1]) / 100
        wider = Evaluation(intents, texts, labels, 0).figures
        assert wider.precision < int(goal[:-1]) / 100 or wider.coverage == served.coverage


def test_a_goal_that_only_a_few_messages_meet_is_out_of_reach(show, intents):
    page = show(intents, ["话费，账单，余额，扣费"] * 5 + ["话费，宽带"] * 50, ["账单"] * 5 + ["漫游"] * 50)
    assert {row[1] for row in cells_of(page.locator("#goals tr:has(td)"))} == {"out of reach"}


def test_each_label_says_what_it_is_taken_for_and_no_count_is_blank(show):
    model = tingfeng.load("starter:banking")
    texts = [label.replace("_", " ") for label in model.labels]
    first, second, third = dict.fromkeys(model.classify(texts[:3]).labels)
    page = show(model, texts + [texts[1]] * 150 + [texts[2]] * 7, [*model.labels, *[first] * 157])
    row = page.locator(".labels tr", has=page.locator(".title").get_by_text(first, exact=True))
    assert row.locator(".taken-for").inner_text().split() == [second, "×150", third, "×7"]
    counts = page.locator(".matrix i").all_inner_texts()
    assert sum(map(int, counts)) == len(texts) + 157


def test_every_stage_that_decided_has_a_row(show, intents, requests):
    names = list(dict.fromkeys([*STAGES, "net", "later"]))
    page = show(intents, *requests, stages=dict.fromkeys(names, StageFigures(0.2, 0.9)))
    rows = [row[0].partition(": ") for row in cells_of(page.locator("#stages tr:has(td)"))]
    assert [name.lower() for name, _, _ in rows] == names
    assert all(description for _, _, description in rows[:-1])


@pytest.mark.parametrize("starter", ["banking", "sentiment"])
def test_it_reads_on_a_phone(show, starter):
    model = tingfeng.load(f"starter:{starter}")
    texts = [f"{label.replace('_', ' ')}, and nobody has told me why it happened" for label in model.labels]
    page = show(model, texts * 2, [*model.labels, *reversed(model.labels)])
    page.evaluate("document.querySelector('details')?.setAttribute('open', '')")
    assert page.locator(".message").count() > 0
    for width in (PHONE, 768, 1000):
        page.set_viewport_size({"width": width, "height": 800})
        assert unreadable(page, but=".matrix") == []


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
    assert any(markup in legend for legend in page.locator(".legend li").all_text_contents())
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
