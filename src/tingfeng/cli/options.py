"""The arguments and options that several commands take."""

import re
from pathlib import Path
from typing import Annotated

import typer

from tingfeng.errors import TingfengError

_FILES = "Reading files"

ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A model file, or starter:sentiment, :hotline or :banking.")
]
InputFile = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="Any data file. Standard input unless given.")
]
Texts = Annotated[list[str] | None, typer.Option("--text", help="A text, in place of FILE. Repeatable.")]
RouteName = Annotated[str | None, typer.Option(metavar="NAME", help="Which of the config's routes.")]
TextColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="By name, or by number if there is no header.", rich_help_panel=_FILES),
]
LabelColumn = TextColumn
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where several sheets hold data.", rich_help_panel=_FILES)
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Such as gb18030. Detected unless given.", rich_help_panel=_FILES),
]
LabelMapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--label-map",
        metavar="FROM=TO,...",
        help="Such as 1=negative,3=,5=positive. Nothing after = leaves those rows out.",
        rich_help_panel=_FILES,
    ),
]


def parse_label_map(options: list[str] | None) -> dict[str, str]:
    pairs = [pair for option in options or () for pair in re.split("[,，]", option) if pair.strip()]
    for pair in pairs:
        if "=" not in pair:
            raise TingfengError(
                f"--label-map has no = in {pair!r}. Write it as 1=negative,2=negative,5=positive."
            )
    return {
        spelling.strip(): label.strip() for spelling, _, label in (pair.rpartition("=") for pair in pairs)
    }
