import pytest

import tingfeng


@pytest.fixture(scope="module")
def weak_model(calls, tmp_path_factory):
    """It has never heard of cancelling, and spells its labels in capitals."""
    path = tmp_path_factory.mktemp("weak") / "weak.tingfeng"
    known = [(text, label.upper()) for text, label in calls if label != "cancel"]
    tingfeng.train(*zip(*known, strict=True), task="intent").save(path)
    return path


def test_the_exit_status_gates_a_deploy(command, calls, calls_model, weak_model, write_csv):
    data = write_csv("a.csv", calls)
    better = command("compare", weak_model, calls_model, data, "--require-gain")
    assert better.status == 0
    assert "30 of 90 labels flip" in better.out
    assert "mends 30 and breaks 0" in better.out
    assert "better beyond chance" in better.out
    assert command("compare", calls_model, weak_model, data).status == 1
    assert command("compare", calls_model, calls_model, data).status == 0
    assert command("compare", calls_model, calls_model, data, "--require-gain").status == 1


def test_without_labels_only_flips_can_gate(command, calls, calls_model, weak_model, write_csv):
    data = write_csv("a.csv", [(text,) for text, _ in calls], header=["text"])
    assert command("compare", calls_model, weak_model, data).status == 0
    assert command("compare", calls_model, weak_model, data, "--max-flips", 0.3).status == 1
    assert "--label-column" in command("compare", calls_model, weak_model, data, "--require-gain").err
