"""Some rows of a file, in columns, with their texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Raw

from tingfeng.columnar import Kept
from tingfeng.decoding import json_records
from tingfeng.decoding.fields import UNREACHABLE_KEY
from tingfeng.decoding.json_records import FaultKind, JsonRecords
from tingfeng.decoding.json_repair import MAX_DEPTH, to_python
from tingfeng.files.rows import Place, Row, Skipped
from tingfeng.models.text.turns import customer_side

_REASONS: dict[FaultKind, str] = {
    "invalid_json": "not valid JSON",
    "not_an_object": "not a JSON object",
    "missing_text": "no field for the text",
    "wrong_text_type": "the text is neither a string nor a list of turns",
    "wrong_encoding": "not in the file's encoding; see --encoding",
    "too_deep": f"nested more than {MAX_DEPTH} deep",
}


@dataclass
class FileBatch:
    places: Sequence[Place]
    inputs: Sequence[Row] | Sequence[Raw]
    """Each row's cells, or each JSON record as it is written."""
    texts: list[str]
    """Empty where there is none."""
    text_column: str = "text"
    id_column: str = "id"
    transcripts: list[int] = field(default_factory=list)
    """Rows whose text came as a list of turns."""

    @cached_property
    def records(self) -> list[Row]:
        return [to_python(each) if isinstance(each, Raw) else each for each in self.inputs]

    @property
    def ids(self) -> Sequence[object]:
        """Those of JSON records stay raw, digit for digit."""
        inputs: Any = self.inputs
        if inputs and isinstance(inputs[0], Raw):
            return json_records.field(inputs, self.id_column)
        return column(inputs, self.id_column)

    @property
    def judged_texts(self) -> list[str]:
        """A list of turns is a call whatever the model, as it is in the worker. Offsets into `texts` hold."""
        texts = self.texts.copy()
        for row in self.transcripts:
            [texts[row]] = customer_side([texts[row]], calls=True)
        return texts


def batch_of_rows(
    places: list[Place], rows: list[Any], text_column: str, id_column: str, skipped: Skipped
) -> FileBatch:
    """`rows` are cells or JSON records. Those whose text cannot be read go to `skipped`."""
    if isinstance(rows[0], dict) and text_column in rows[0]:
        return FileBatch(places, rows, [str(row[text_column]) for row in rows], text_column, id_column)

    read = JsonRecords(text_column).read(as_json(rows))
    inputs = rows if isinstance(rows[0], dict) else list(map(Raw, read.values))
    for row, fault in sorted(read.faults.items()):
        skipped.add_unreadable(_REASONS[fault.kind], places[row])
    kept = Kept(len(rows), read.faults)
    transcripts = kept.renumbered(read.transcripts)
    return FileBatch(
        kept.of(places), kept.of(inputs), kept.of(read.texts), text_column, id_column, transcripts
    )


def column(rows: list[Row], name: str) -> list[Any]:
    """Each row's value, or `None`. A name with dots is a path, as in a route's `text_field`."""
    if "." not in name or UNREACHABLE_KEY.search(name):
        return [row.get(name) for row in rows]
    return list(map(to_python, json_records.field(as_json(rows), name)))


def as_json(rows: list[Any]) -> list[bytes]:
    return rows if rows and isinstance(rows[0], bytes) else list(map(msgspec.json.encode, rows))
