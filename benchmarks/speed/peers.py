"""What a team would assemble instead of Tingfeng. It runs in the peers' own environment.

    python peers.py train FOLDER                      from FOLDER/train.jsonl
    python peers.py time FOLDER                       µs a text of FOLDER/texts.json, on characters
    python peers.py LOOP FOLDER ADDRESS INPUT OUTPUT  until it is killed

Each loop gives at-least-once delivery and writes the fields that Tingfeng writes, with its client tuning.
"""

import gc
import pickle
import sys
import time
from pathlib import Path

import orjson

BATCH, BATCH_BYTES = 5000, 4 << 20
COMMIT_SECONDS = 0.5
CONSUMER = {
    "check.crcs": True,
    "fetch.max.bytes": 1 << 20,
    "fetch.wait.max.ms": 100,
    "queued.min.messages": 20_000,
    "queued.max.messages.kbytes": 16_384,
    "fetch.queue.backoff.ms": 10,
    "isolation.level": "read_committed",
    "socket.nagle.disable": True,
}
PRODUCER = {
    "enable.idempotence": True,
    "compression.type": "lz4",
    "linger.ms": 5,
    "batch.size": 1_000_000,
    "partitioner": "murmur2_random",
    "delivery.report.only.error": True,
    "socket.nagle.disable": True,
}


def splitter(name):
    if name == "characters":
        return lambda text: " ".join(text.replace("\n", ""))
    from rjieba import cut

    return lambda text: " ".join(cut(text.replace("\n", " ")))


def train(folder):
    import fasttext
    import jieba
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    rows = [orjson.loads(line) for line in (folder / "train.jsonl").open("rb")]
    for name in ("words", "characters"):
        split = splitter(name)
        (folder / "train.txt").write_text(
            "".join(f"__label__{label} {split(text)}\n" for text, label in rows)
        )
        # A small model, since speed is measured. With few threads, fastText leaves weights uninitialised.
        settings = {"dim": 16, "wordNgrams": 2, "bucket": 200_000, "epoch": 5, "lr": 0.3, "thread": 12}
        model = fasttext.train_supervised(str(folder / "train.txt"), verbose=0, **settings)
        model.save_model(str(folder / f"{name}.bin"))
    texts, labels = zip(*rows[:10_000], strict=True)
    pipeline = make_pipeline(TfidfVectorizer(analyzer=str.split), MultinomialNB())
    pipeline.fit([" ".join(jieba.cut(text)) for text in texts], labels)
    (folder / "sklearn.pickle").write_bytes(pickle.dumps(pipeline))


def fasttext_labeller(folder, name):
    import fasttext

    predict, split = fasttext.load_model(str(folder / f"{name}.bin")).f.multilinePredict, splitter(name)

    def label(texts):
        labels, probabilities = predict([split(text) + "\n" for text in texts], 1, 0.0, "strict")
        return [(best[0][9:], float(chance[0])) for best, chance in zip(labels, probabilities, strict=True)]

    return label


def result(record, answer, source, timestamp):
    return {
        "id": record.get("id"),
        "status": "labelled",
        "label": answer[0],
        "confidence": answer[1],
        "stage": "ft",
        "model": "sentiment@00000000",
        "route": "speed",
        "source": source,
        "timestamp": timestamp,
        "input": record,
    }


def confluent_loop(address, source, target, label):
    """The next batch is labelled while the last one's acknowledgements arrive."""
    from confluent_kafka import Consumer, Producer

    failures = []
    group = {"group.id": target, "auto.offset.reset": "earliest", "enable.auto.commit": False}
    consumer = Consumer({"bootstrap.servers": address, "enable.auto.offset.store": False} | group | CONSUMER)
    producer = Producer(
        {"bootstrap.servers": address, "on_delivery": lambda *e: failures.append(e)} | PRODUCER
    )
    consumer.subscribe([source])
    produce, loads, dumps = producer.produce, orjson.loads, orjson.dumps
    sent, committed_at, limit = [], 0, 100
    while True:
        messages = consumer.consume(limit, 0) or consumer.consume(1, 0.1)
        values = [message.value() for message in messages]
        if values:
            limit = min(BATCH, BATCH_BYTES // len(values[0] + values[-1]) * 2)
        if label:
            records = list(map(loads, values))
            answers = label([record["text"] for record in records])
            values = [
                dumps(result(record, answer, f"{source}/{m.partition()}/{m.offset()}", m.timestamp()[1]))
                for m, record, answer in zip(messages, records, answers, strict=True)
            ]
        while producer.flush(0.001):
            pass
        assert not failures
        if sent and time.monotonic() - committed_at > COMMIT_SECONDS:
            consumer.commit(offsets=sent)
            committed_at = time.monotonic()
        for message, value in zip(messages, values, strict=True):
            produce(target, value, message.key())
        sent = [position for position in consumer.position(consumer.assignment()) if position.offset >= 0]


def quix(folder, address, source, target):
    from quixstreams import Application

    label = fasttext_labeller(folder, "words")
    application = Application(
        address,
        consumer_group=target,
        auto_offset_reset="earliest",
        consumer_extra_config=CONSUMER,
        producer_extra_config=PRODUCER,
        state_dir=folder / "state",
        loglevel="WARNING",
    )
    stream = application.dataframe(application.topic(source)).apply(
        lambda record, key, timestamp, headers: result(record, label([record["text"]])[0], source, timestamp),
        metadata=True,
    )
    stream.to_topic(application.topic(target))
    application.run()


def kafka_python(folder, address, source, target):
    import jieba
    from kafka import KafkaConsumer, KafkaProducer

    pipeline = pickle.loads((folder / "sklearn.pickle").read_bytes())
    jieba.initialize()
    reading = {"auto_offset_reset": "earliest", "enable_auto_commit": False, "max_poll_records": BATCH}
    consumer = KafkaConsumer(source, bootstrap_servers=address, group_id=target, **reading)
    writing = {"acks": "all", "compression_type": "lz4", "linger_ms": 5, "batch_size": 500_000}
    producer = KafkaProducer(bootstrap_servers=address, **writing)
    while True:
        if not (messages := [message for part in consumer.poll(100).values() for message in part]):
            continue
        records = [orjson.loads(message.value) for message in messages]
        chances = pipeline.predict_proba([" ".join(jieba.cut(record["text"])) for record in records])
        answers = zip(pipeline.classes_[chances.argmax(1)].tolist(), chances.max(1).tolist(), strict=True)
        futures = [
            producer.send(
                target,
                orjson.dumps(result(record, answer, f"{source}/{m.partition}/{m.offset}", m.timestamp)),
                m.key,
            )
            for m, record, answer in zip(messages, records, answers, strict=True)
        ]
        producer.flush()
        assert all(future.succeeded() for future in futures)
        consumer.commit_async()


def time_batches(folder):
    label, texts = fasttext_labeller(folder, "characters"), orjson.loads((folder / "texts.json").read_bytes())
    for _ in range(2):
        started = time.perf_counter()
        label(texts)
    print((time.perf_counter() - started) / len(texts) * 1e6)


def main(command, folder, *kafka):
    folder = Path(folder)
    gc.set_threshold(100_000)
    if command in ("words", "characters", "copy"):
        confluent_loop(*kafka, None if command == "copy" else fasttext_labeller(folder, command))
    else:
        {"train": train, "time": time_batches, "quix": quix, "kafka-python": kafka_python}[command](
            folder, *kafka
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
