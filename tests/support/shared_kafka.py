"""One Apache Kafka broker for a whole test run, however many processes pytest uses.

The first process to ask starts a keeper, which runs the broker until pytest ends. Beside its open listener
it has secured ones, where `admin` and the client certificate may do anything and `limited` needs ACLs.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from confluent_kafka.admin import (
    AdminClient,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)

from tests.support.apache_kafka import ROOT, ApacheKafka, KafkaUnavailable, jars
from tests.support.certificates import make_certificates

PASSWORD = "login-s3cret"
_LISTENERS = {"TLS": "SSL", "MTLS": "SSL", "SASL": "SASL_SSL"}
_keepers = []  # They outlive this process, and Python warns of one that is dropped while it runs.


@dataclass
class SharedKafka:
    address: str
    ports: dict
    certificates: Path

    def __post_init__(self):
        self.admin = AdminClient({"bootstrap.servers": self.address, "log_level": 0})


def require_kafka():
    try:
        jars()
    except KafkaUnavailable as reason:
        pytest.skip(str(reason))


def shared_kafka(tmp_path_factory):
    require_kafka()
    if not shutil.which("openssl"):
        pytest.skip("the test broker's certificates need `openssl`")
    in_xdist = "PYTEST_XDIST_WORKER" in os.environ
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if in_xdist else base) / "kafka"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            command = [sys.executable, "-m", __name__, folder, str(os.getppid() if in_xdist else os.getpid())]
            with (folder / "keeper.log").open("w") as log:
                keeper = subprocess.Popen(
                    command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
                )
            _keepers.append(keeper)
            with keeper.stdout:
                announcement = keeper.stdout.readline()
            assert announcement, (folder / "keeper.log").read_text()
            (folder / "ready").write_bytes(announcement)
    return SharedKafka(*json.loads((folder / "ready").read_text()), folder)


def _settings(folder):
    security = "org.apache.kafka.common.security"
    users = f'user_admin="{PASSWORD}" user_limited="{PASSWORD}"'
    return {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "broker.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.crt",
        "listener.name.mtls.ssl.client.auth": "required",
        "listener.name.sasl.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
        "listener.name.sasl.plain.sasl.jaas.config": f"{security}.plain.PlainLoginModule required {users};",
        "listener.name.sasl.scram-sha-256.sasl.jaas.config": f"{security}.scram.ScramLoginModule required;",
        "listener.name.sasl.scram-sha-512.sasl.jaas.config": f"{security}.scram.ScramLoginModule required;",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:admin;User:CN=client",
    }


def _keep(folder, pytest_pid):
    make_certificates(folder)
    with ApacheKafka(settings=_settings(folder), listeners=_LISTENERS) as kafka:
        admin = kafka.admin()
        for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
            login = UserScramCredentialUpsertion(
                "admin", ScramCredentialInfo(mechanism, 4096), PASSWORD.encode()
            )
            admin.alter_user_scram_credentials([login])["admin"].result(90)
        print(json.dumps([kafka.address, kafka.ports]), flush=True)
        while True:
            time.sleep(0.5)
            try:
                os.kill(pytest_pid, 0)
            except ProcessLookupError:
                return


if __name__ == "__main__":
    _keep(Path(sys.argv[1]), int(sys.argv[2]))
