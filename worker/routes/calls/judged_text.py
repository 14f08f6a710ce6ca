"""The part of each text that is judged: no agent's turns and no scripted phrases."""

from functools import partial
from itertools import groupby

import msgspec

from tingfeng.columnar import attempt, true_rows
from tingfeng.models.model import Model
from tingfeng.models.text.turns import blank, customer_side, is_agent
from tingfeng.worker.config.routes import RouteConfig, SubjectConfig
from tingfeng.worker.routes.alerts.words import Hit, WordSets
from tingfeng.worker.routes.decode.messages import Messages

_decode_speaker = msgspec.json.Decoder(str | None).decode


class JudgedText:
    def __init__(self, config: RouteConfig, model: Model) -> None:
        self._config = config
        self._scripted = WordSets([SubjectConfig(config.ignore_phrases)], model)
        self._customer_side = partial(customer_side, calls=True, markup=model.alphabet.reads_markup)
        self._is_intent = model.task == "intent"

    def for_model(self, messages: Messages) -> list[str]:
        """Blank what a model cannot know to leave out. Offsets into these texts hold for the originals."""
        config = self._config
        if config.calls:
            texts = self._customer_side(messages.texts)
        else:
            texts = messages.texts.copy()
            for row in messages.transcripts:
                [texts[row]] = self._customer_side([texts[row]])
        if config.calls == "live":
            speakers, _ = attempt(_decode_speaker, messages.fields[config.speaker_field], otherwise=None)
            for row in true_rows(map(is_agent, speakers)):
                texts[row] = ""

        [phrases] = self._scripted.find(texts)
        for row, found in groupby(phrases, key=lambda phrase: phrase.row):
            texts[row] = blank(texts[row], [(phrase.start, phrase.end) for phrase in found])
        return texts

    def customers_hits(self, hits: list[list[Hit]], texts: list[str]) -> list[list[Hit]]:
        """Drop the hits in what the model left out by itself. Only the texts with a hit are read again."""
        if self._config.calls or not any(hits):
            return hits
        rows = list({hit.row for found in hits for hit in found})
        sides = customer_side([texts[row] for row in rows], calls=self._is_intent)
        changed = {row: side for row, side in zip(rows, sides, strict=True) if side != texts[row]}
        return [
            [hit for hit in found if hit.row not in changed or changed[hit.row][hit.start : hit.end].strip()]
            for found in hits
        ]
