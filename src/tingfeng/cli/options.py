"""The arguments and options that several commands take."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tingfeng.errors import TingfengError

_FILES = "Reading files"


def _as_text(argument: str | None) -> str | None:
    """In an ASCII locale, Python hands over each byte of a Chinese argument as a surrogate."""
    try:
        return argument and argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise typer.BadParameter("It is not UTF-8. Set your terminal or script to UTF-8.") from None


def _as_texts(arguments: list[str] | None) -> list[str] | None:
    return arguments and [_as_text(argument) or "" for argument in arguments]


def _name_option(help: str) -> Any:
    return typer.Option(metavar="NAME", help=help, rich_help_panel=_FILES, callback=_as_text)


ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A model file, or starter:sentiment, :hotline or :banking.")
]
InputFile = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="Any data file. Standard input unless given.")
]
Texts = Annotated[
    list[str] | None, typer.Option("--text", help="A text, in place of FILE. Repeatable.", callback=_as_texts)
]
EffortOption = Annotated[
    Literal["full", "fast"], typer.Option(help="fast stops after the SVM, without the net.")
]
RouteName = Annotated[str | None, typer.Option(metavar="NAME", help="Which of the config's routes.")]
TextColumn = Annotated[str | None, _name_option("By name or path, or by number if there is no header.")]
LabelColumn = TextColumn
IdColumn = TextColumn
Sheet = Annotated[str | None, _name_option("Where several sheets hold data.")]
Encoding = Annotated[str | None, _name_option("Such as gb18030. Detected unless given.")]
LabelMapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--label-map",
        metavar="FROM=TO,...",
        help="Such as 1=negative,3=,5=positive. Nothing after = leaves those rows out.",
        rich_help_panel=_FILES,
        callback=_as_texts,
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
