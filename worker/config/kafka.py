"""The `[kafka]` table: where the cluster is and how to log in, the same for both clients."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

NonEmpty = Annotated[str, Meta(min_length=1)]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    def __repr__(self) -> str:
        return f"{type(self).__name__}(...)"  # The generated one would print passwords.


class TlsConfig(Section, frozen=True, kw_only=True):
    ca_file: NonEmpty | None = None
    cert_file: NonEmpty | None = None
    key_file: NonEmpty | None = None
    key_password: str | None = None
    verify_hostname: bool = True

    def __post_init__(self) -> None:
        if (self.cert_file is None) != (self.key_file is None):
            raise ValueError("mutual TLS needs both `cert_file` and `key_file`")
        for key in ("ca_file", "cert_file", "key_file"):
            path = getattr(self, key)
            if path and not Path(path).is_file():
                raise ValueError(f"`{key}` names {path}, which is not a file")


class SaslConfig(Section, frozen=True, kw_only=True):
    mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]
    username: NonEmpty
    password: NonEmpty


class KafkaConfig(Section, frozen=True, kw_only=True):
    bootstrap_servers: NonEmpty = "localhost:9092"
    group: NonEmpty = "tingfeng"
    client: Literal["confluent", "kafka-python"] = "confluent"
    delivery: Literal["at-least-once", "exactly-once"] = "at-least-once"
    timeout_seconds: Annotated[float, Meta(ge=1, le=900)] = 30
    tls: TlsConfig | None = None
    sasl: SaslConfig | None = None
    options: dict[str, Any] = {}

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "options", _flatten(self.options))

    @property
    def security_protocol(self) -> str:
        transport = "SSL" if self.tls else "PLAINTEXT"
        return f"SASL_{transport}" if self.sasl else transport

    @property
    def timeout_ms(self) -> int:
        return round(self.timeout_seconds * 1000)

    @property
    def query_seconds(self) -> float:
        """How long a question to the cluster may take. A wrong address should not cost a full timeout."""
        return min(self.timeout_seconds, 10)

    @property
    def publish_seconds(self) -> float:
        """The longest that one turn of the loop may wait for the broker: for two writes and a commit."""
        return 3 * (self.timeout_seconds + 2)


def _flatten(options: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `linger.ms = 5` as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in options.items():
        flat |= _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
