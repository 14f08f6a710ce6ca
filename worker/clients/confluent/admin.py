"""The part of `Cluster` that only confluent-kafka's admin client can answer."""

import struct
from collections.abc import Collection
from functools import cached_property

from confluent_kafka import KafkaError, KafkaException, TopicCollection
from confluent_kafka.admin import AdminClient, ConfigResource, NewTopic  # type: ignore[attr-defined]

from tingfeng.worker import faults
from tingfeng.worker.clients import deadlines
from tingfeng.worker.clients.confluent.errors import translate, translated
from tingfeng.worker.clients.confluent.settings import build
from tingfeng.worker.clients.interface import Member, spell_topic_id
from tingfeng.worker.config.kafka import KafkaConfig

_NO_MEMBERS = {KafkaError.GROUP_ID_NOT_FOUND, KafkaError._UNSUPPORTED_FEATURE, KafkaError.UNSUPPORTED_VERSION}
_LONGEST_TIMEOUT = 3600


class Admin:
    def __init__(self, kafka: KafkaConfig) -> None:
        self._kafka = kafka
        self._timeout = kafka.query_seconds

    def _connect(self) -> AdminClient:
        return build(AdminClient, self._kafka, {"log_level": 0}, {"allow.auto.create.topics": False})

    @cached_property
    def _client(self) -> AdminClient:
        return self._connect()

    def topic_ids(self, topics: Collection[str]) -> dict[str, str]:
        def ask(timeout: float) -> dict[str, str]:
            ids = {}
            answers = self._client.describe_topics(TopicCollection(list(topics)), request_timeout=timeout)
            for topic, answer in answers.items():
                try:
                    uuid = answer.result().topic_id
                except KafkaException as error:
                    if error.args[0].code() != KafkaError.UNKNOWN_TOPIC_OR_PART:
                        raise translate(error.args[0], f"describe topic {topic!r}") from None
                else:
                    halves = uuid.get_most_significant_bits(), uuid.get_least_significant_bits()
                    ids[topic] = spell_topic_id(struct.pack(">qq", *halves))
            return ids

        return deadlines.persistently(self._timeout, ask) if topics else {}

    def members(self, group: str) -> list[Member]:
        """librdkafka can end the process when this question times out, so a client of its own is dropped."""
        client, action = self._connect(), f"describe group {group!r}"
        with translated(action):
            answer = client.describe_consumer_groups([group], request_timeout=_LONGEST_TIMEOUT)[group]
            try:
                found = deadlines.awaited(self._timeout, action, answer)
            except KafkaException as error:
                if error.args[0].code() in _NO_MEMBERS:
                    return []
                raise
        return [Member(each.client_id, each.host) for each in found.members]

    def size_limit(self, topic: str) -> int | None:
        question = ConfigResource(ConfigResource.Type.TOPIC, topic)
        try:
            found = self._client.describe_configs([question], request_timeout=self._timeout)[
                question
            ].result()
        except KafkaException:
            return None
        return int(found["max.message.bytes"].value) if "max.message.bytes" in found else None

    def create_topic(self, topic: str, partitions: int, replicas: int) -> None:
        wanted = NewTopic(topic, partitions, replicas)
        try:
            self._client.create_topics([wanted], request_timeout=self._kafka.timeout_seconds)[topic].result()
        except KafkaException as error:
            if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                raise faults.not_created(topic, error.args[0].str()) from None
