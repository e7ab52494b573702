"""`sensownik experiment`."""

import json
import re
from typing import Annotated

import typer

from sensownik import api
from sensownik.cli.induce import ClustersOption, DeviceOption, EncoderOption, ExcludeOption
from sensownik.cli.terminal import WordnetOption, showing_progress


def experiment(
    gold: Annotated[list[str], typer.Argument(metavar="GOLD...", help="Files or folders, as for eval.")],
    wordnet: WordnetOption = None,
    corpus: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Induce on this corpus, with your labels. By default, on the gold."
        ),
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="FILE", help="Take the labels from this export.")
    ] = None,
    exclude: ExcludeOption = None,
    tables: Annotated[str, typer.Option(metavar="N,N", help="Which of the tables to make.")] = "2,3,4,5",
    clusters: ClustersOption = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", help="Runs of each word. By default 5, or 1 on a corpus.")
    ] = None,
    resplit: Annotated[bool, typer.Option("--resplit", help="Hold out another quarter in each run.")] = False,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="For Table 2. 0 is leave-one-out for a word of any size.")
    ] = None,
    neural: Annotated[bool, typer.Option("--neural", help="Test the preset neural too.")] = False,
    encoder: EncoderOption = None,
    device: DeviceOption = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print the tables as JSON.")] = False,
) -> None:
    """Measure LexCSD on gold data, as Tables 2 to 5 of its paper do. Nothing is stored."""
    with showing_progress() as progress:
        result = api.experiment(
            *gold,
            wordnet=wordnet,
            corpus=corpus,
            labels=labels,
            exclude=exclude or (),
            tables=re.split(r"[,\s]+", tables.strip()),
            clusters=clusters,
            seeds=seeds,
            resplit=resplit,
            folds=folds,
            neural=neural,
            encoder=encoder,
            device=device,
            progress=progress,
        )
    print(json.dumps(result, ensure_ascii=False, indent=1) if as_json else result)
