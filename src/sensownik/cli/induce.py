"""`sensownik induce`, `train` and `words`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from sensownik import api
from sensownik.cli.completion import corpora
from sensownik.cli.corpus import SourceOption, WhereOption
from sensownik.cli.terminal import PosOption, WordnetOption, counted, say, show, showing_progress, typed
from sensownik.corpus.metadata import pairs
from sensownik.errors import SensownikError
from sensownik.formats.table import columns
from sensownik.induction import options
from sensownik.settings import SPECS
from sensownik.wordnet import Wordnet

if TYPE_CHECKING:
    from sensownik.induction.results import Cluster
    from sensownik.induction.study import Study

Lemmas = Annotated[list[str], typer.Argument(metavar="LEMMA...", help="Put a multiword unit in quotes.")]
ClustersOption = Annotated[
    str | None, typer.Option(metavar="N|gap", help="By default, twice as many as the word has senses.")
]
ExcludeOption = Annotated[
    list[str] | None, typer.Option(metavar="GOLD", help="Leave out this test set's contexts. Repeatable.")
]
EncoderOption = Annotated[str | None, typer.Option(metavar="NAME", help=SPECS["encoder"].help)]
DeviceOption = Annotated[str, typer.Option(metavar="NAME", help=SPECS["device"].help)]
_SIDE = 45  # characters of an example


def _for_each(
    lemmas: Sequence[str],
    pos: str | None,
    wordnet: str | None,
    corpus: str | None,
    job: Callable[["Study"], list[str]],
) -> None:
    """A word that fails is reported, and the others are done."""
    failed = []
    for lemma in lemmas:
        try:
            with showing_progress() as progress:
                lines = job(api.study(lemma, pos, corpus=corpus, wordnet=wordnet, progress=progress))
            show(*lines)
        except SensownikError as error:
            if len(lemmas) == 1:
                raise
            say(f"Error: {error}")
            failed.append(lemma)
    if failed:
        raise SensownikError(f"Not done: {', '.join(failed)}.")


def _listing(clusters: Sequence["Cluster"], wordnet: Wordnet) -> list[str]:
    lines = []
    for cluster in clusters:
        names = dict.fromkeys(label.shown_in(wordnet) for label in cluster.labels if label.name != "skip")
        remarks = "; ".join(filter(None, (cluster.note, ", ".join(names))))
        words = f": {', '.join(cluster.collocates)}" * bool(cluster.collocates)
        lines.append(
            f"{cluster.number:3}. {counted(cluster.size, 'use')}{f' ({remarks})' * bool(remarks)}{words}"
        )
        lines.append(f"     {cluster.example.clipped(_SIDE)}")
    return lines


def induce(
    lemmas: Lemmas,
    corpus: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, the only one.", autocompletion=corpora)
    ] = None,
    wordnet: WordnetOption = None,
    pos: PosOption = None,
    preset: Annotated[
        str, typer.Option(metavar="default|neural|paper", help="The features and the method.")
    ] = "default",
    clusters: ClustersOption = None,
    next_round: Annotated[
        bool, typer.Option("--next", help="Another round, on doubtful uses and senses with no label.")
    ] = False,
    source: SourceOption = None,
    where: WhereOption = None,
    exclude: ExcludeOption = None,
    max_contexts: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help=f"Of more, take a sample. By default {options.CONTEXTS:,}, "
            f"or {options.ENCODED_CONTEXTS:,} for neural.",
        ),
    ] = None,
    encoder: EncoderOption = None,
    device: DeviceOption = "auto",
    seed: Annotated[int, typer.Option(metavar="N", help="Another gives other clusters.")] = 0,
) -> None:
    """Cluster a word's uses in a corpus, ready for labelling."""
    if next_round and (source or where or exclude or preset != "default" or max_contexts or encoder):
        raise SensownikError(
            "--next works on the uses that are clustered already. It takes --clusters and --seed."
        )

    def job(study: "Study") -> list[str]:
        if next_round:
            found = study.next_round(clusters, seed=seed)
            return [f"{study.word}: {counted(len(found), 'new cluster')}", *_listing(found, study.wordnet)]
        induced = study.induce(
            preset=preset,
            clusters=clusters,
            seed=seed,
            source=source or (),
            where=pairs("--where", where),
            exclude=exclude or (),
            max_contexts=max_contexts,
            encoder=encoder,
            device=device,
        )
        uses = counted(sum(cluster.size for cluster in induced.clusters), "use")
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in induced.dropped.items())
        heading = f"{study.word}: {uses} in {counted(len(induced.clusters), 'cluster')}"
        return [
            heading + f". Left out: {dropped}" * bool(dropped),
            *_listing(induced.clusters, study.wordnet),
        ]

    _for_each(lemmas, pos, wordnet, corpus, job)
    say(f"Next: sensownik label {typed(lemmas[0])}")


def train(
    lemmas: Lemmas,
    wordnet: WordnetOption = None,
    pos: PosOption = None,
    classifier: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"auto, {', '.join(options.CLASSIFIERS)}. By default, the preset's."
        ),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Delete the model instead. Labels stay.")] = False,
) -> None:
    """Train a word's model on its labels and clusters. From then on, tag uses it."""

    def job(study: "Study") -> list[str]:
        if remove:
            study.remove_model()
            return [f"Removed the model of {study.word}."]
        trained = study.train(classifier)
        lines = [f"{study.word}: {trained.classifier}, from {counted(trained.labels, 'label')}"]
        lines += [
            f"  {name}: {counted(count, 'example')}" for name, count in trained.examples.items() if count
        ]
        left_out = (
            f"  Left out: {counted(trained.disputed, 'disputed context')}. See: sensownik labels settle"
        )
        return lines + [left_out] * bool(trained.disputed)

    _for_each(lemmas, pos, wordnet, None, job)


def words(wordnet: WordnetOption = None) -> None:
    """List the words that have clusters, labels or a model."""
    from sensownik.induction.overview import overview

    rows = []
    for each in overview(api.open_wordnet(wordnet)):
        counts = (f"{count:,}" for count in (each.contexts, each.clusters, each.labels))
        rows.append([each.word.lemma, each.word.pos, each.classifier, each.next_step, *counts])
    show(*columns(["word", "pos", "model", "next", "uses", "clusters", "labels"], rows, 4))
    if not rows:
        say("There is none yet. Begin with: sensownik induce LEMMA")
