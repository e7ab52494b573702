"""`sensownik wordnet`."""

from collections import Counter
from typing import Annotated

import typer

from sensownik import api
from sensownik.api import FIRST_WORDNET, add_wordnet, open_wordnet
from sensownik.cli.completion import wordnets
from sensownik.cli.label import advise_mapping
from sensownik.cli.terminal import ForgetOption, say, showing_progress
from sensownik.errors import SensownikError
from sensownik.formats.table import printable
from sensownik.wordnet import Catalog, Wordnet
from sensownik.wordnet.learnt import VECTORS, Learnt, in_words

app = typer.Typer(no_args_is_help=True, help="Add, list, choose and remove wordnets.")
NameArgument = Annotated[
    str | None, typer.Argument(help="By default, the default wordnet.", autocompletion=wordnets)
]
InstalledArgument = Annotated[str, typer.Argument(autocompletion=wordnets)]


def _summary(wordnet: Wordnet) -> str:
    info, counts = wordnet.info, wordnet.counts
    title = " ".join(filter(None, (info.get("title"), info.get("version"), f"from {info['source']}")))
    english = f" ({counts['foreign_units']:,} English)" if counts["foreign_units"] else ""
    sizes = f"{counts['synsets']:,} synsets, {counts['units']:,} units{english}"
    concepts = f", {len(wordnet.concepts):,} SUMO concepts" if wordnet.concepts else ""
    learnt = "".join(f"; {each}" for each in in_words(Learnt(wordnet).sources()))
    return printable(f"{title}: {sizes}, {counts['relations']:,} relations{concepts}{learnt}")


@app.command()
def add(
    source: Annotated[
        str,
        typer.Argument(
            help="plwordnet to download it, a URL, Princeton's folder, or a file: plWordNet's XML or MySQL "
            "dump, WN-LMF, an OMW tab file, a UKB dictionary or TOML."
        ),
    ],
    name: Annotated[str | None, typer.Option(help="What to call it. By default, the file's name.")] = None,
    sha256: Annotated[
        str | None, typer.Option(help="The hash that the file must have. A URL needs one.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a wordnet of the same name.")] = False,
    base: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The wordnet that it was built on, such as Princeton's."),
    ] = None,
    edges: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="More edges: a UKB graph or a table. Repeatable.")
    ] = None,
    sumo: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A KIF file of SUMO. Repeatable.")
    ] = None,
    sumo_mapping: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Its synsets' SUMO concepts. Repeatable.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Its language, where the file does not say: pl, en...")
    ] = None,
    vectors: Annotated[
        bool | None,
        typer.Option(
            help="Fetch an encoder and compute word vectors, for blend. By default, only for plwordnet."
        ),
    ] = None,
) -> None:
    """Compile and index a wordnet, and make it the default."""
    with showing_progress(at_once=True) as progress:
        wordnet = add_wordnet(
            source,
            name=name,
            sha256=sha256,
            replace=replace,
            base=base,
            edges=edges or (),
            sumo=sumo or (),
            sumo_mapping=sumo_mapping or (),
            language=language,
            vectors=vectors,
            progress=progress,
        )
    print(f"Added {wordnet.name}, now the default. {_summary(wordnet)}.")
    units, relations = wordnet.counts["dropped_units"], wordnet.counts["dropped_relations"]
    if units or relations:
        print(f"Left out {units:,} units in no synset and {relations:,} repeated or dangling relations.")
    for remark in wordnet.remarks:
        print(printable(remark))
    if vectors is None and not Learnt(wordnet).sources():
        say(f"For better answers, add word vectors: sensownik wordnet vectors {wordnet.name}")
    advise_mapping(wordnet)


@app.command("vectors")
def vectors_(
    name: NameArgument = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Another BERT model: its name on the Hugging Face hub, or a folder."
        ),
    ] = None,
    forget: ForgetOption = False,
) -> None:
    """Give a wordnet the word vectors that blend does best with. This fetches an encoder of 470 MB, once."""
    if forget:
        api.forget(VECTORS, wordnet=name)
    else:
        with showing_progress(at_once=True) as progress:
            api.add_vectors(name, encoder=encoder, progress=progress)
    print("Forgot the word vectors." if forget else "Added word vectors.")


@app.command("list")
def list_() -> None:
    """List the wordnets. A star marks the default."""
    catalog = Catalog()
    installed = catalog.names()
    names = sorted({*installed, FIRST_WORDNET})
    default = catalog.default() or FIRST_WORDNET
    for name in names:
        try:
            summary = _summary(catalog.open(name)) if name in installed else "Built in; compiled on first use"
        except SensownikError as error:
            summary = str(error)
        print(f"{'*' if name == default else ' '} {name:{max(map(len, names))}}  {summary}")


@app.command()
def relations(name: NameArgument = None) -> None:
    """List a wordnet's relations, by the names that --relation-weights takes."""
    with showing_progress() as progress:
        wordnet = open_wordnet(name, progress=progress)
    names = {type_.id: type_.name for type_ in wordnet.relation_types}
    counts = Counter(
        row for table in ("synset", "unit") for row in wordnet.arrays[f"{table}.links"][2].tolist()
    )
    print("links\tid\tname\tparent")
    for row, count in counts.most_common():
        type_ = wordnet.relation_types[row]
        print(count, *map(printable, (type_.id, type_.name, names.get(type_.parent, ""))), sep="\t")


@app.command()
def use(name: InstalledArgument) -> None:
    """Make a wordnet the default."""
    with showing_progress() as progress:
        wordnet = open_wordnet(name, progress=progress)
        Catalog().use(wordnet.name)
    print(f"{name} is now the default.")
    advise_mapping(wordnet)


@app.command()
def remove(name: InstalledArgument) -> None:
    """Delete a compiled wordnet and its indexes. Its source file stays."""
    catalog = Catalog()
    was_default = name == catalog.default()
    catalog.remove(name)
    print(f"Removed {name}.")
    if was_default:
        say(f"The default is now {FIRST_WORDNET}. Choose another with: sensownik wordnet use NAME")
