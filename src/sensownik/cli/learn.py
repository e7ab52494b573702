"""`sensownik learn` and `fit`."""

from typing import Annotated, Any

import typer

from sensownik import api
from sensownik.cli.completion import corpora
from sensownik.cli.corpus import SourceOption, WhereOption
from sensownik.cli.evaluate import GoldEncodingOption, KeysOption, SenseMapOption
from sensownik.cli.induce import ExcludeOption
from sensownik.cli.options import with_settings
from sensownik.cli.terminal import ForgetOption, WordnetOption, counted, show, showing_progress
from sensownik.corpus.metadata import pairs
from sensownik.errors import SensownikError
from sensownik.settings import make_settings


def learn(
    corpus: Annotated[
        str | None, typer.Argument(help="A stored corpus. By default, the only one.", autocompletion=corpora)
    ] = None,
    wordnet: WordnetOption = None,
    source: SourceOption = None,
    where: WhereOption = None,
    exclude: ExcludeOption = None,
    forget: ForgetOption = False,
) -> None:
    """Learn sense priors and context evidence from a corpus, with no labels. From then on, tag uses them."""
    if forget:
        api.forget("corpus", wordnet=wordnet)
        return show("Forgot what was learnt from the corpus.")
    with showing_progress() as progress:
        learned = api.learn(
            corpus,
            wordnet=wordnet,
            source=source or (),
            where=pairs("--where", where),
            exclude=exclude or (),
            progress=progress,
        )
    return show(
        f"Learnt {counted(learned.known, 'lemma')} from {counted(learned.words, 'word')} of {learned.corpus}."
    )


@with_settings
def fit(
    gold: Annotated[
        list[str] | None, typer.Argument(metavar="GOLD...", help="Files or folders, as for eval.")
    ] = None,
    wordnet: WordnetOption = None,
    keys: KeysOption = None,
    sense_map: SenseMapOption = None,
    encoding: GoldEncodingOption = "utf-8",
    forget: ForgetOption = False,
    *,
    chosen: dict[str, Any],
) -> None:
    """Fit blend or neural to gold senses. From then on, tag uses the fit."""
    method = make_settings(**chosen).method
    if bool(gold) == forget:
        raise SensownikError("Either name the gold files, or pass --forget.")
    if not gold:
        api.forget(method, wordnet=wordnet)
        return show(f"Forgot the fit of {method}.")
    with showing_progress() as progress:
        fitted = api.fit(
            *gold,
            wordnet=wordnet,
            keys=keys or (),
            sense_map=sense_map,
            encoding=encoding,
            progress=progress,
            **chosen,
        )
    return show(
        f"Fitted {method} to {counted(fitted.instances, 'ambiguous instance')}.",
        f"Right before: {fitted.before:.1f}%. Now, by cross-validation over documents: {fitted.after:.1f}%.",
    )
