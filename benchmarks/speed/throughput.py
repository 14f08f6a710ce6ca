"""Kafka to Kafka: against the peers, on other loads, with each feature, and with two workers."""

import statistics

from benchmarks.pages import DOCS, table
from benchmarks.speed import loads
from benchmarks.speed.chart import bar_chart
from benchmarks.speed.track import median, median_ratio

WORDS = "confluent-kafka + orjson + rjieba + fastText"
FAST = 'Tingfeng with `effort = "fast"`'
CLASSIC = "kafka-python + jieba + scikit-learn"


def _figures(laps):
    lap = median(laps)
    return [f"{lap.rate:,.0f}", f"{lap.cpu:.1f}", f"{lap.megabytes:.0f}"]


def _ratios(ours, theirs):
    return [f"{median_ratio(ours, theirs, 'rate'):.2f}×", f"{median_ratio(theirs, ours, 'cpu'):.2f}×"]


def against_peers(track):
    load, on_kafka_python = loads.comments(track.corpora), "Tingfeng on kafka-python"
    laps = track.race(
        load,
        {
            WORDS: track.peer("words", load),
            "Tingfeng": track.tingfeng(load),
            FAST: track.tingfeng(load, effort="fast"),
            "confluent-kafka + orjson + fastText on characters": track.peer("characters", load),
            "Quix Streams + rjieba + fastText": track.peer("quix", load),
            CLASSIC: track.peer("kafka-python", load),
            on_kafka_python: track.tingfeng(load, kafka={"client": "kafka-python"}),
            "A bare copy loop": track.peer("copy", load),
        },
    )
    ours, fast = laps.pop("Tingfeng"), laps.pop(FAST)
    rows = [["**Tingfeng**", *_figures(ours), *[None] * 3], [f"**{FAST}**", *_figures(fast), *[None] * 3]]
    for name, own in laps.items():
        if name == on_kafka_python:
            rows.append(
                [f"{name}, against the row above", *_figures(own), *_ratios(own, laps[CLASSIC]), None]
            )
        else:
            rows.append([name, *_figures(own), *_ratios(ours, own), _ratios(fast, own)[0]])
    rates = {
        name: median(own).rate
        for name, own in ({"Tingfeng": ours, "Tingfeng, fast": fast} | laps).items()
        if "copy" not in name
    }
    (DOCS / "images" / "speed.svg").write_text(bar_chart(rates), encoding="utf-8")
    return table(
        ["", "Messages a second", "CPU µs each", "Peak MB", "Tingfeng's rate", "CPU saved", "`fast`'s rate"],
        rows,
    )


def other_loads(track):
    rows = []
    for make in (loads.comments, loads.english, loads.banking, loads.calls, loads.long_texts):
        load = make(track.corpora)
        ours, theirs = track.race(
            load, {"Tingfeng": track.tingfeng(load), WORDS: track.peer("words", load)}
        ).values()
        characters = statistics.mean(map(len, load.texts))
        per_character = f"{median(ours).cpu / characters * 1000:.0f}"
        rows.append([load.name, f"{characters:.0f}", *_figures(ours), per_character, *_ratios(ours, theirs)])
    header = ["Load", "Characters", "Messages a second", "CPU µs each", "Peak MB", "CPU ns a character"]
    return table([*header, "Rate against rjieba + fastText", "CPU saved"], rows)


def features(track):
    load = loads.comments(track.corpora)
    laps = track.race(
        load,
        {
            "Default settings": track.tingfeng(load),
            "An alert with 10 watch words": track.tingfeng(load, words=loads.watch_words(track.corpora, 10)),
            "An alert with 10,000": track.tingfeng(load, words=loads.watch_words(track.corpora, 10_000)),
            "Exactly-once": track.tingfeng(load, kafka={"delivery": "exactly-once"}),
            "Evidence": track.tingfeng(load, explain=True),
            "Redaction": track.tingfeng(load, redact=True),
            "Two workers in the group": track.tingfeng(load, workers=2),
        },
    )
    rows = [
        [name, *_figures(own), median_ratio(own, laps["Default settings"], "rate")]
        for name, own in laps.items()
    ]
    return table(["", "Messages a second", "CPU µs each", "Peak MB", "% of the default's rate"], rows)
