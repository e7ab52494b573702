"""`sensownik eval`."""

import json
from typing import Annotated, Any

import typer

from sensownik import api
from sensownik.cli.options import with_settings
from sensownik.cli.terminal import WordnetOption, showing_progress
from sensownik.settings import METHODS


def _files(help_: str) -> Any:
    return typer.Option(metavar="FILE", help=f"{help_} Repeatable.")


KeysOption = Annotated[list[str] | None, _files("The gold labels, by instance id.")]
SenseMapOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="The wordnet's senses for the corpus's own labels.")
]
GoldEncodingOption = Annotated[str, typer.Option(help="The encoding of gold files that declare none.")]


@with_settings
def evaluate(
    gold: Annotated[
        list[str],
        typer.Argument(
            metavar="GOLD...",
            help="Files or folders: CCL, CoNLL-U, all-words, Senseval or SemCor XML, UKB, or a table.",
        ),
    ],
    wordnet: WordnetOption = None,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(METHODS)}. Repeat it to compare methods."),
    ] = None,
    compare: Annotated[list[str] | None, _files("Also test the settings of this TOML file.")] = None,
    answers: Annotated[list[str] | None, _files("Also score this key file or UKB output.")] = None,
    keys: KeysOption = None,
    sense_map: SenseMapOption = None,
    own_lemmas: Annotated[
        bool, typer.Option("--own-lemmas", help="Do not tell the method each target's lemma.")
    ] = False,
    encoding: GoldEncodingOption = "utf-8",
    words: Annotated[int, typer.Option(min=0, metavar="N", help="How many words the table shows.")] = 15,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Score methods against gold senses, beside the first-sense baseline."""
    from sensownik.evaluation.layout import as_table

    with showing_progress() as progress:
        report = api.evaluate(
            *gold,
            wordnet=wordnet,
            method=[name.strip() for names in method or () for name in names.split(",")],
            compare=compare or (),
            answers=answers or (),
            keys=keys or (),
            sense_map=sense_map,
            own_lemmas=own_lemmas,
            encoding=encoding,
            progress=progress,
            **chosen,
        )
    print(json.dumps(report, ensure_ascii=False, indent=1) if as_json else as_table(report, words))
