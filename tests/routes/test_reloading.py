import pytest
from prometheus_client import generate_latest

from tests.support.routes import BLAME, RunningRoute, rule
from tingfeng.models.model import load


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name in ("sentiment", "hotline"):
        load(f"starter:{name}").save(folder / name)
    return folder


@pytest.fixture
def path(files, tmp_path):
    (tmp_path / "model.tingfeng").symlink_to(files / "hotline")
    return tmp_path / "model.tingfeng"


def point(link, target):
    link.with_name("new").symlink_to(target)
    link.with_name("new").replace(link)


def test_a_swapped_link_changes_the_model_and_its_series(files, path):
    route = RunningRoute(model=str(path), mentions={"us": ["失望"]})
    old = route.send(BLAME).results[0]["model"]
    point(path, files / "sentiment")
    route.route.refresh()
    [result] = route.send(BLAME).results
    assert (result["label"], result["mentions"]) == ("negative", ["us"])
    assert route.metric("model_info", model=result["model"]) == 1
    scrape = generate_latest(route.metrics.registry).decode()
    assert old not in scrape
    assert "complaint" not in scrape


def test_a_truncated_file_is_refused_once_and_taken_when_whole(files, path, caplog):
    route = RunningRoute(model=str(path))
    old, whole = route.route.model, (files / "sentiment").read_bytes()
    path.unlink()
    route.route.refresh()
    path.write_bytes(whole[: len(whole) // 2])
    route.route.refresh()
    route.route.refresh()
    assert route.send(BLAME).results[0]["model"] == old.name
    assert route.metric("model_reload_failures_total") == 1
    assert old.name in caplog.text

    path.write_bytes(whole)
    route.route.refresh()
    assert route.send(BLAME).results[0]["label"] == "negative"


def test_a_model_without_a_rules_label_is_refused(files, path):
    route = RunningRoute(model=str(path), alerts=[rule(labels=["complaint"])])
    point(path, files / "sentiment")
    route.route.refresh()
    assert "complaint" in route.route.model.labels
    assert route.metric("model_reload_failures_total") == 1
