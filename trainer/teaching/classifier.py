"""A fine-tuned text classifier as a teacher. Its answers are kept on disk, so a stopped run goes on."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from tingfeng.models.arrays import Weights
from tingfeng.trainer.data.folds import Progress

_LONGEST = 128
_TOKENS_A_BATCH = 1024
_TEXTS_A_CHECKPOINT = 2048


class ClassifierTeacher:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress

    def probabilities(self, texts: Sequence[str]) -> Weights:
        """(texts, labels), with the labels in the classifier's order."""
        return self._ask("probabilities", texts, lambda output, own: output.logits.softmax(-1))

    def vectors(self, words: Sequence[str]) -> Weights:
        """(words, 2 · hidden size + labels): each word as it enters the encoder, as it leaves it, and the
        probabilities of the word alone."""

        def pooled(output: Any, own: torch.Tensor) -> torch.Tensor:
            shares = (own / own.sum(1, keepdim=True).clamp(min=1))[..., None]
            means = [(output.hidden_states[layer] * shares).sum(1) for layer in (0, -1)]
            return torch.cat([*means, output.logits.softmax(-1)], 1)

        return self._ask("vectors", words, pooled)

    def whole_words(self) -> list[str]:
        """Those that the tokenizer keeps in one piece after a space, in lower case."""
        pieces = self._tokenizer.batch_decode([[number] for number in range(len(self._tokenizer))])
        return sorted(
            {piece[1:] for piece in pieces if piece[0] == " " and piece[1:].isalpha() and piece.islower()}
        )

    @cached_property
    def _tokenizer(self) -> Any:
        return AutoTokenizer.from_pretrained(self._folder)

    @cached_property
    def _model(self) -> Any:
        return AutoModelForSequenceClassification.from_pretrained(
            self._folder, output_hidden_states=True
        ).eval()

    def _ask(
        self, kind: str, texts: Sequence[str], read: Callable[[Any, torch.Tensor], torch.Tensor]
    ) -> Weights:
        with closing(sqlite3.connect(self._folder / f"{kind}.sqlite")) as store:
            store.execute("CREATE TABLE IF NOT EXISTS answers (text PRIMARY KEY, answer)")
            known = dict(store.execute("SELECT * FROM answers"))
            new = list(dict.fromkeys(text for text in texts if text not in known))
            for start in range(0, len(new), _TEXTS_A_CHECKPOINT):
                self._progress(f"Asking {self._folder.name} for {kind}", start, len(new))
                answers = self._answers(new[start : start + _TEXTS_A_CHECKPOINT], read)
                with store:
                    store.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", answers.items())
                known |= answers
        return np.array([np.frombuffer(known[text], np.float16) for text in texts], np.float32)

    @torch.inference_mode()
    def _answers(
        self, texts: list[str], read: Callable[[Any, torch.Tensor], torch.Tensor]
    ) -> dict[str, bytes]:
        encoded = self._tokenizer(
            texts, truncation=True, max_length=_LONGEST, return_special_tokens_mask=True
        )
        waiting = sorted(range(len(texts)), key=lambda row: -len(encoded["input_ids"][row]))
        answers = {}
        while waiting:
            size = _TOKENS_A_BATCH // len(encoded["input_ids"][waiting[0]])
            rows, waiting = waiting[:size], waiting[size:]
            batch = self._tokenizer.pad(
                {key: [encoded[key][row] for row in rows] for key in encoded}, return_tensors="pt"
            )
            own = 1 - batch.pop("special_tokens_mask")
            for row, answer in zip(rows, read(self._model(**batch), own).half().numpy(), strict=True):
                answers[texts[row]] = answer.tobytes()
        return answers
