"""Real secured listeners, set up the same way for both clients."""

import random
import ssl
import subprocess
from collections import Counter

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)

from tests.support.certificates import KEY_PASSWORD
from tests.support.pipeline import comment, comments
from tests.support.shared_kafka import PASSWORD
from tests.support.workers import until


@pytest.fixture
def secure(kafka, pipeline):
    def connect(listener, host="127.0.0.1", **tls):
        pipeline.kafka["bootstrap_servers"] = f"{host}:{kafka.ports[listener]}"
        pipeline.kafka["tls"] = {"ca_file": kafka.certificates / "ca.crt"} | tls

    pipeline.create_all()
    pipeline.send(comments(4))
    return connect


def log_in(pipeline, username="admin", password=PASSWORD, mechanism="PLAIN"):
    pipeline.kafka["sasl"] = {"mechanism": mechanism, "username": username, "password": password}


def allow(pipeline, grants):
    acls = [
        AclBinding(
            kind, name, ResourcePatternType.PREFIXED, "User:limited", "*", operation, AclPermissionType.ALLOW
        )
        for kind, name, operation in grants
    ]
    for created in pipeline.admin.create_acls(acls).values():
        created.result(60)


def needed(pipeline):
    """The ACLs that docs/configuration.md lists."""
    return {
        "read": (ResourceType.TOPIC, pipeline.input, AclOperation.READ),
        "write": (ResourceType.TOPIC, pipeline.output, AclOperation.WRITE),
        "group": (ResourceType.GROUP, pipeline.group, AclOperation.READ),
        "transaction": (ResourceType.TRANSACTIONAL_ID, pipeline.group, AclOperation.WRITE),
    }


def test_mutual_tls_with_an_encrypted_key(kafka, pipeline, secure, tmp_path):
    (tmp_path / "secret").write_text(f"{KEY_PASSWORD}\n")
    files = {"cert_file": kafka.certificates / "client.crt", "key_file": kafka.certificates / "client.key"}
    secure("MTLS", **files, key_password=f"${{file:{tmp_path / 'secret'}}}")
    pipeline.run()
    assert pipeline.ids() == Counter(range(4))


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_sasl_over_tls(pipeline, secure, mechanism, monkeypatch):
    monkeypatch.setenv("KAFKA_PASSWORD", PASSWORD)
    secure("SASL")
    log_in(pipeline, password="${KAFKA_PASSWORD}", mechanism=mechanism)
    pipeline.run()
    assert pipeline.ids() == Counter(range(4))


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-512"])
def test_a_wrong_password_is_named_and_not_printed(pipeline, secure, mechanism, caplog):
    secure("SASL")
    log_in(pipeline, password="wrong-s3cret", mechanism=mechanism)
    error = pipeline.start().error()
    assert "refused the login" in error
    assert "s3cret" not in error + caplog.text


def test_certificates_and_host_names_are_verified(kafka, pipeline, secure, tingfeng):
    secure("TLS", ca_file=kafka.certificates / "other-ca.crt")
    assert "TLS with Kafka" in pipeline.start().error()
    secure("TLS", host="localhost")
    assert "TLS with Kafka" in pipeline.start().error()
    secure("TLS", host="localhost", verify_hostname=False)
    assert tingfeng("check").exit_code == 0


@pytest.mark.parametrize("client", ["kafka-python"])
def test_a_certificate_that_only_strict_checks_refuse_is_explained(kafka, pipeline, secure, monkeypatch):
    def as_in_python_3_13(make=ssl.create_default_context, **arguments):
        context = make(**arguments)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    plain = pipeline.folder / "plain-ca.crt"
    request = ["openssl", "req", "-x509", "-key", kafka.certificates / "ca.key", "-subj", "/CN=ca"]
    subprocess.run([*request, "-out", plain], check=True, timeout=60)
    secure("TLS", ca_file=plain)
    error = pipeline.start().error()
    assert "key usage extension" in error
    assert "From Python 3.13" in error


def test_a_listener_that_wants_a_client_certificate_says_so(pipeline, secure):
    secure("MTLS")
    pipeline.kafka["timeout_seconds"] = 2
    assert "[kafka.tls]" in pipeline.start().error()


@pytest.mark.parametrize("delivery", ["exactly-once"])
def test_the_documented_acls_are_enough(pipeline, secure):
    """Without DescribeConfigs, the output's size limit has to be found by trying."""
    secure("SASL")
    log_in(pipeline, "limited")
    allow(pipeline, needed(pipeline).values())
    pipeline.alter(pipeline.output, "max.message.bytes", 600_000)
    pipeline.send([comment(4, random.Random(0).randbytes(450_000).hex())])
    pipeline.run()
    until(lambda: pipeline.ids() == Counter(range(5)))


@pytest.mark.parametrize(
    ("missing", "delivery"),
    [
        ("read", "at-least-once"),
        ("write", "at-least-once"),
        ("group", "at-least-once"),
        ("write", "exactly-once"),
        ("transaction", "exactly-once"),
    ],
)
def test_a_missing_acl_ends_the_worker_and_says_so(pipeline, secure, missing):
    secure("SASL")
    log_in(pipeline, "limited")
    grants = needed(pipeline)
    kind, name, _ = grants.pop(missing)
    allow(pipeline, [*grants.values(), (kind, name, AclOperation.DESCRIBE)])
    error = pipeline.start().error(20)
    assert "not authorized" in error
    assert name in error
    assert pipeline.committed() == 0
