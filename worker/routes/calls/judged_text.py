"""The part of each text that is judged: no agent's turns and no scripted phrases."""

from itertools import groupby

import msgspec

from tingfeng.models.model import Model
from tingfeng.models.text.turns import blank, customer_side, is_agent
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.routes.alerts.watching import WordSets
from tingfeng.worker.routes.columns import attempt, true_rows
from tingfeng.worker.routes.decode.messages import Messages

_decode_speaker = msgspec.json.Decoder(str | None).decode


class JudgedText:
    def __init__(self, config: RouteConfig, model: Model) -> None:
        self._config = config
        self._scripted = WordSets([config.ignore_phrases], model)
        self._calls = config.calls is not None or model.task == "intent"

    def heard(self, messages: Messages) -> list[str]:
        """Offsets into these texts hold for the original ones."""
        config = self._config
        # The model finds the customer's side itself, which is enough unless words are looked for too.
        if config.calls or config.alerts or config.mentions:
            texts = customer_side(messages.texts, calls=self._calls)
        else:
            texts = messages.texts.copy()
        if not config.calls:
            for row in messages.transcripts:
                [texts[row]] = customer_side([messages.texts[row]], calls=True)
        if config.calls == "live":
            speakers, _ = attempt(_decode_speaker, messages.fields[config.speaker_field], otherwise=None)
            for row in true_rows(map(is_agent, speakers)):
                texts[row] = ""

        [phrases] = self._scripted.find(texts)
        for row, found in groupby(phrases, key=lambda phrase: phrase.row):
            texts[row] = blank(texts[row], [(phrase.start, phrase.end) for phrase in found])
        return texts
