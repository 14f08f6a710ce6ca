"""Fine-tuning a pretrained encoder into a text classifier, on a CPU, with checkpoints."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from tingfeng.trainer.data.folds import Progress

_ROWS_A_STEP = 16
_ROWS_A_CHECKPOINT = 1024
_LONGEST = 72
"""Tokens of a text that are learnt from."""
_LEARNING_RATE = 6e-5
_WARM_UP = 0.04


@dataclass(frozen=True)
class Encoder:
    """Dropping the top layers and freezing the bottom ones halves the time, for about a point."""

    name: str
    """On the Hugging Face hub, or a folder."""
    layers: int
    trained_layers: int


def fine_tune(
    encoder: Encoder, texts: Sequence[str], labels: Sequence[str], folder: Path, progress: Progress
) -> None:
    """One pass over the rows, in their order. A second call goes on where the first was stopped."""
    if (folder / "config.json").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    names, checkpoint = sorted(set(labels)), folder / "checkpoint.pt"
    tokenizer, model = AutoTokenizer.from_pretrained(encoder.name), _classifier(encoder, names)
    optimizer = torch.optim.AdamW([part for part in model.parameters() if part.requires_grad], fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    tokens = tokenizer(list(texts), truncation=True, max_length=_LONGEST)["input_ids"]
    while done < len(texts):
        progress(f"Fine-tuning {encoder.name}", done, len(texts))
        torch.manual_seed(done)
        for rows in _batches(tokens, done):
            done += len(rows)
            share = done / len(texts)
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(share / _WARM_UP, 1, 1.5 * (1 - share))
            batch = tokenizer.pad({"input_ids": [tokens[row] for row in rows]}, return_tensors="pt")
            model(**batch, labels=torch.tensor([names.index(labels[row]) for row in rows])).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        torch.save((done, model.state_dict(), optimizer.state_dict()), checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    checkpoint.unlink()


def _classifier(encoder: Encoder, names: list[str]) -> Any:
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(
        encoder.name, num_hidden_layers=encoder.layers, id2label=dict(enumerate(names))
    )
    # One pass cannot overfit, and drawing dropout's masks is slow on a CPU.
    config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.0
    model = AutoModelForSequenceClassification.from_pretrained(encoder.name, config=config)
    model.base_model.embeddings.requires_grad_(False)
    model.base_model.encoder.layer[: encoder.layers - encoder.trained_layers].requires_grad_(False)
    return model.train()


def _batches(tokens: list[list[int]], start: int) -> list[list[int]]:
    """The rows up to the next checkpoint, with like lengths together so that little is padding."""
    rows = sorted(
        range(start, min(start + _ROWS_A_CHECKPOINT, len(tokens))), key=lambda row: len(tokens[row])
    )
    batches = [rows[first : first + _ROWS_A_STEP] for first in range(0, len(rows), _ROWS_A_STEP)]
    return Random(start).sample(batches, len(batches))
