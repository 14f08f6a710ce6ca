"""`tingfeng train`: from labelled files to a model file."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from tingfeng.cli.options import Encoding, LabelColumn, LabelMapOption, Sheet, TextColumn, parse_label_map
from tingfeng.cli.terminal import progress_bars
from tingfeng.errors import TingfengError
from tingfeng.trainer import RECIPES


class Task(StrEnum):
    sentiment = "sentiment"
    intent = "intent"


class Expansion(StrEnum):
    dependency = "dependency"


def _terms_option(*names: str, metavar: str = "FILE", help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Terms")


def train(
    task: Annotated[Task, typer.Argument(metavar="sentiment|intent", help="What the labels are.")],
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="Labelled files or review sheets.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    base: Annotated[str | None, typer.Option("--with", metavar="MODEL", help="Adapt this model.")] = None,
    gate: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Borrow this model's neutral gate.")
    ] = None,
    target_precision: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Set the uncertain threshold to reach it, such as 0.95."),
    ] = None,
    test: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Test data, to check for overlap.")
    ] = None,
    recipe: Annotated[
        str, typer.Option(metavar="NAME", help=f"How to choose and weigh terms: {', '.join(RECIPES)}.")
    ] = "default",
    seed: Annotated[int, typer.Option(min=0, help="The same data and seed give the same model.")] = 0,
    words: Annotated[Path | None, _terms_option(help="Your own terms, in jieba's dictionary format.")] = None,
    stopwords: Annotated[Path | None, _terms_option(help="Words to ignore, one a line.")] = None,
    lexicon: Annotated[Path | None, _terms_option(help="Sentiment words, one a line.")] = None,
    thesaurus: Annotated[Path | None, _terms_option(help="Synonyms, in Cilin's format.")] = None,
    expand: Annotated[
        Expansion | None, _terms_option(metavar="dependency", help="Add spaCy's pairs.")
    ] = None,
    pipeline: Annotated[
        list[str] | None, _terms_option(metavar="NAME_OR_PATH", help="A spaCy pipeline. Repeatable.")
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    label_map: LabelMapOption = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Check labelled data, train a model on it, and validate the model."""
    _check_output(output, [*data, test, words, stopwords, lexicon, thesaurus])
    import tingfeng
    from tingfeng.cli.command_input import CommandInput
    from tingfeng.cli.data import read_file, to_examples
    from tingfeng.cli.training_report import print_data_check, print_outcome
    from tingfeng.files.columns import Layout
    from tingfeng.files.word_lists import read_dictionary, read_entries
    from tingfeng.trainer.data.examples import resolver_for_training

    base_model, gate_model = (tingfeng.load(name) if name else None for name in (base, gate))
    known_labels, chosen = base_model.labels if base_model else (), parse_label_map(label_map)
    layout = Layout(text_column, label_column, sheet, encoding, task.value, needs_labels=True)
    files = [read_file(path, layout) for path in data]
    read = to_examples(files, resolver_for_training(task.value, chosen, known_labels))
    test_batches = CommandInput(test, Layout(text_column, None, sheet, encoding)) if test else ()
    print_data_check(read, [text for batch in test_batches for text in batch.texts if text] if test else None)
    with progress_bars() as progress:
        model = tingfeng.train(
            read.given.texts,
            read.given.labels,
            task=task.value,
            label_map=chosen,
            origins=read.given.origins,
            reviewed=read.given.reviewed,
            recipe=recipe,
            seed=seed,
            gate=gate_model,
            base=base_model,
            target_precision=target_precision,
            expand=expand.value if expand else None,
            pipelines=pipeline or (),
            words=read_dictionary(words),
            stopwords=read_entries(stopwords),
            lexicon=read_entries(lexicon),
            thesaurus=read_entries(thesaurus) if thesaurus else None,
            sources=[os.fsencode(path.resolve().name).decode(errors="replace") for path in data],
            progress=progress,
        )
    model.save(output)
    print_outcome(model, output, test)


def _check_output(output: Path, inputs: list[Path | None]) -> None:
    """Before training, so that no one waits for a model that cannot be saved."""
    from tingfeng.files.writing.destinations import refuse_writing_over

    if output.is_dir() or not output.parent.is_dir():
        raise TingfengError(f"Cannot write {output}. Give -o a file name in a folder that exists.")
    refuse_writing_over(output, inputs)
