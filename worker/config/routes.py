"""A `[[routes]]` table: where records come from, how they are judged and what is published."""

from collections import Counter
from itertools import combinations
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Topic = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9._-]{1,249}\Z")]
Word = Annotated[str, Meta(pattern=r"\S", max_length=200)]
Words = Annotated[tuple[Word, ...], Meta(min_length=1)]
Probability = Annotated[float, Meta(ge=0, le=1)]

MIN_SECRET_LENGTH = 16


class AlertConfig(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A rule fires when one of its words is said and the result has one of its labels, where it lists any."""

    name: Name
    topic: Topic
    words: tuple[Word, ...] = ()
    except_words: tuple[Word, ...] = ()
    skip_denied: bool = False
    labels: tuple[Name, ...] = ()
    min_confidence: Probability = 0.0

    def __post_init__(self) -> None:
        if not self.words and not self.labels:
            raise ValueError(f"alert {self.name!r} needs `words`, `labels` or both")
        if self.min_confidence and not self.labels:
            raise ValueError(f"alert {self.name!r} has `min_confidence` but no `labels` for it to apply to")
        if (self.except_words or self.skip_denied) and not self.words:
            raise ValueError(f"alert {self.name!r} needs `words` for `except_words` or `skip_denied`")


class SubjectConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of `mentions`. One without exceptions may be written as just its words."""

    words: Words
    except_words: tuple[Word, ...] = ()


class RouteConfig(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys are described in docs/routes.md."""

    name: Name
    input: Annotated[tuple[Topic, ...], Meta(min_length=1)]
    output: Topic
    dead_letter: Topic | None = None
    model: str

    format: Literal["json", "text"] = "json"
    encoding: str = "utf-8"
    text_field: Name = "text"
    id_field: Name = "id"

    include_input: bool = True
    threshold: Probability | None = None
    explain: bool = False
    effort: Literal["full", "fast"] = "full"

    calls: Literal["whole", "live"] | None = None
    speaker_field: Name = "speaker"
    ignore_phrases: tuple[Word, ...] = ()

    alerts: tuple[AlertConfig, ...] = ()
    mentions: dict[Name, Words | SubjectConfig] = {}

    redact: bool = False
    redact_secret: str | None = None
    keep_fields: tuple[Name, ...] = ()
    keep_headers: tuple[Name, ...] = ()

    def __post_init__(self) -> None:
        self._check_encoding()
        self._check_fields()
        self._check_redaction()
        for name, count in Counter(alert.name for alert in self.alerts).items():
            if count > 1:
                raise ValueError(f"two alerts are named {name!r}; give each its own name")

    def __repr__(self) -> str:
        return f"RouteConfig(name={self.name!r})"  # The generated one would print the secret.

    @property
    def dead_letter_topic(self) -> str:
        return self.dead_letter or f"{self.output}.dead"

    @property
    def subjects(self) -> list[SubjectConfig]:
        return [
            SubjectConfig(entry) if isinstance(entry, tuple) else entry for entry in self.mentions.values()
        ]

    def _check_encoding(self) -> None:
        try:
            " ".encode(self.encoding)
        except (LookupError, ValueError):
            raise ValueError(
                f'`encoding` {self.encoding!r} is unknown; use a name such as "utf-8", "gbk" or "big5"'
            ) from None

    def _check_fields(self) -> None:
        for key, paths in {"text_field": [self.text_field], "keep_fields": self.keep_fields}.items():
            if any("" in path.split(".") for path in paths):
                raise ValueError(f'`{key}` has an empty step; write a path as in "post.text"')
        speaker = [self.speaker_field] if self.calls == "live" else []
        for other in (self.id_field, *speaker, *self.keep_fields):
            if _overlap(self.text_field, other):
                raise ValueError(f"`text_field` {self.text_field!r} overlaps the field {other!r}")
        for first, second in combinations(self.keep_fields, 2):
            if _overlap(first, second):
                raise ValueError(f"`keep_fields` lists both {first!r} and {second!r}; keep one")

    def _check_redaction(self) -> None:
        if not self.redact and (self.redact_secret is not None or self.keep_fields or self.keep_headers):
            raise ValueError("`redact_secret`, `keep_fields` and `keep_headers` need `redact = true`")
        if self.redact_secret is not None and len(self.redact_secret) < MIN_SECRET_LENGTH:
            raise ValueError(
                f"`redact_secret` needs {MIN_SECRET_LENGTH} characters or more; try `openssl rand -hex 16`"
            )


def _overlap(path: str, other: str) -> bool:
    return f"{path}.".startswith(f"{other}.") or f"{other}.".startswith(f"{path}.")
