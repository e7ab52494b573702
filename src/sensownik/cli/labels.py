"""`sensownik labels`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sensownik import api
from sensownik.cli.completion import corpora
from sensownik.cli.label import advise_mapping, show_senses
from sensownik.cli.terminal import AuthorOption, WordnetOption, ask, counted, say, show, show_context, typed
from sensownik.corpus.metadata import pairs
from sensownik.errors import SensownikError
from sensownik.formats.table import columns
from sensownik.labels import SKIP, Label, Labels, Verdict, exchange, mapping
from sensownik.labels.agreement import agreement, outcome, paired
from sensownik.labels.label import known_senses, read_verdict
from sensownik.labels.notebook import Notebook
from sensownik.tables import table_rows

app = typer.Typer(no_args_is_help=True, help="List, undo, exchange, compare and map labels.")

Lemmas = Annotated[list[str] | None, typer.Argument(metavar="[LEMMA]...", help="By default, all words.")]
ByOption = Annotated[str | None, typer.Option("--by", metavar="AUTHOR", help="Only this author's labels.")]
CorpusOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The corpus that has the text of a file's labels.", autocompletion=corpora
    ),
]
_SIDE = 35


def _line(label: Label) -> list[str]:
    author = label.author + " (settles)" * label.settles
    return [label.word.lemma, label.word.pos, str(label.verdict), author, str(label.context.clipped(_SIDE))]


@app.command("list")
def list_(lemmas: Lemmas = None, by: ByOption = None) -> None:
    """List the labels that stand."""
    rows = list(map(_line, Labels().select(lemmas or (), by)))
    show(*columns(["word", "pos", "sense", "author", "context"], rows, 5))


@app.command()
def history(limit: Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N")] = 20) -> None:
    """List the last changes, by the numbers that undo takes."""
    changes = Labels().history()[:limit]
    rows = [[str(each.id), each.made[:16].replace("T", " "), each.author, each.summary] for each in changes]
    show(*columns(["change", "UTC", "author", "what"], rows, 4))


@app.command()
def undo(
    change: Annotated[int | None, typer.Argument(help="By default, your last.")] = None,
    author: AuthorOption = None,
) -> None:
    """Take back a label, an oracle's run, an import or a mapping."""
    undone = Labels().undo(change, author)
    show(f"Undid change {undone.id}, {undone.summary}. Run train to bring a word's model up to date.")


@app.command()
def export(
    lemmas: Lemmas = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="A .tsv or .csv file.")
    ] = None,
    by: ByOption = None,
    text: Annotated[bool, typer.Option(help="Without the text, a label keeps only its place.")] = True,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it is there.")] = False,
) -> None:
    """Write labels as a table."""
    if output is None or output == "-":
        sys.stdout.write(exchange.as_table(Labels().select(lemmas or (), by), "\t", text))
    else:
        count = api.export_labels(output, *lemmas or (), by=by, text=text, replace=replace)
        show(f"Wrote {counted(count, 'label')} to {output}.")


@app.command("import")
def import_(
    file: Annotated[
        str, typer.Argument(help="An export, or a table with lemma, sense, left, word and right.")
    ],
    corpus: CorpusOption = None,
    wordnet: WordnetOption = None,
    author: AuthorOption = None,
    encoding: Annotated[str, typer.Option(help="The file's encoding.")] = "utf-8",
) -> None:
    """Add the labels of a table: all of them, or on an error none."""
    added, known, outdated = api.import_labels(
        file, corpus=corpus, wordnet=wordnet, author=author, encoding=encoding
    )
    older = f" Left out {outdated:,} that their authors have changed since." * bool(outdated)
    show(f"Added {counted(added, 'label')}.{f' Already had {known:,}.' * bool(known)}{older}")
    advise_mapping(api.open_wordnet(wordnet))


@app.command()
def compare(
    first: Annotated[str, typer.Argument(help="An author, or a file of labels.")],
    second: Annotated[str, typer.Argument(help="Another.")],
    corpus: CorpusOption = None,
    wordnet: WordnetOption = None,
) -> None:
    """Print Cohen's kappa between two sets of labels, and where they disagree."""
    stored = [label for label in Labels().of() if not label.settles]

    def labels(name: str) -> list[Label]:
        if Path(name).is_file() and not any(label.author == name for label in stored):
            return [
                each
                for each in api.read_labels(name, corpus=corpus, wordnet=wordnet, author="file")
                if not each.settles
            ]
        return [label for label in Labels().select((), name) if not label.settles]

    both = paired(labels(first), labels(second))
    if not both:
        raise SensownikError(f"{first} and {second} have labelled no context in common.")
    for a, b in ((one.sense, other.sense) for one, other in both):
        if a and b and a.wordnet != b.wordnet and not (a.is_own or b.is_own):
            raise SensownikError(f"{a} cannot be compared with {b}. Import both sets, and run labels map.")
    rows, weighted = [], []
    for word in sorted({one.word for one, _ in both}):
        contexts, agreed, kappa = agreement([pair for pair in both if pair[0].word == word])
        rows.append(
            [word.lemma, word.pos, f"{contexts:,}", f"{agreed:,}", "-" if kappa is None else f"{kappa:.3f}"]
        )
        weighted += [kappa] * contexts if kappa is not None else []
    agreed = sum(one.meaning == other.meaning for one, other in both)
    average = f"{sum(weighted) / len(weighted):.3f}" if weighted else "-"
    rows += [["w. avg.", "", f"{len(both):,}", f"{agreed:,}", average]] * (len(rows) > 1)
    show(*columns(["word", "pos", "contexts", "agreed", "kappa"], rows, 2))
    differing = [
        [a.word.lemma, str(a.verdict), str(b.verdict), str(a.context.clipped(_SIDE))]
        for a, b in both
        if a.meaning != b.meaning
    ]
    show(*[""] * bool(differing), *columns(["word", first, second, "context"], differing, 4))


@app.command()
def disagreements(lemmas: Lemmas = None) -> None:
    """List the contexts whose labels differ and are not settled. Training leaves them out."""
    disputed = outcome(Labels().select(lemmas or ())).disputed
    rows = [[own[0].word.lemma, _opinions(own), str(own[0].context.clipped(_SIDE))] for own in disputed]
    show(*columns(["word", "labels", "context"], rows, 3))
    say(f"{counted(len(rows), 'disagreement')}.")


def _opinions(labels: list[Label]) -> str:
    return "; ".join(f"{label.author}: {label.verdict}" for label in labels)


@app.command()
def settle(
    lemmas: Lemmas = None,
    prefer: Annotated[
        str | None, typer.Option(metavar="AUTHOR", help="Take this author's label each time.")
    ] = None,
    wordnet: WordnetOption = None,
    author: AuthorOption = None,
) -> None:
    """Decide each disagreement. The authors' own labels are kept, and kappa stays as it was."""
    store = Labels()
    if prefer:
        settled = store.settle(lemmas or (), prefer, author)
    else:
        opened, settled, word = api.open_wordnet(wordnet), 0, None
        for own in outcome(store.select(lemmas or ())).disputed:
            if own[0].word.language != opened.info["language"]:
                continue
            mapping.require_mapped(own, opened)
            senses = known_senses(
                own[0].word, store.of(own[0].word), opened, Notebook().own_senses(own[0].word)
            )
            if word != own[0].word:
                word = own[0].word
                show("", f"{word}. Give a sense, o for an outlier, s to leave it open, or q to quit.")
                show_senses(senses, opened)
            show("")
            show_context(own[0].context, _opinions(own))
            verdict = _asked(partial(read_verdict, word=own[0].word, senses=senses, wordnet=opened))
            if verdict is None:
                break
            if verdict != SKIP:
                store.settle_one(own, verdict, author)
                settled += 1
    left = len(outcome(store.select(lemmas or ())).disputed)
    show(f"Settled {counted(settled, 'disagreement')}. {left:,} still open.")


def _asked(read: Callable[[str], Verdict]) -> Verdict | None:
    while (answer := ask("sense> ")) is not None and answer.lower() != "q":
        try:
            return read(answer)
        except SensownikError as error:
            if not sys.stdin.isatty():
                raise
            show(str(error))
    return None


@app.command("map")
def map_(
    lemmas: Lemmas = None,
    wordnet: WordnetOption = None,
    given: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="OLD=NEW", help="NEW is a sense, own or drop. Repeatable."),
    ] = None,
    file: Annotated[
        str | None, typer.Option("--file", metavar="FILE", help="A table of old and new senses.")
    ] = None,
    own: Annotated[bool, typer.Option("--own", help="Also ask about senses of your own.")] = False,
    author: AuthorOption = None,
) -> None:
    """Move labels on to this wordnet's senses, in one step that can be undone."""
    opened = api.open_wordnet(wordnet)
    chosen = {old: new[-1] for old, new in pairs("--set", given).items()}
    for line, cells in table_rows(Path(file), "old|from", "new|to") if file else ():
        if len(cells) != 2 or not all(cells):
            raise SensownikError(f"{file}, line {line}: a line is an old sense and a new one. Mend it.")
        chosen.setdefault(*cells)

    def interview(move: mapping.Move) -> Verdict | None:
        show("", f"{move.old}, on {counted(move.labels, 'label')}: {move.old.gloss}")
        show_senses(opened.senses(move.word.lemma, move.word.pos), opened)
        hint = f" The most alike is {move.suggestion}." * bool(move.suggestion)
        show(f"Give its sense in {opened.name}, own to keep it as yours, drop, or q to quit.{hint}")
        return _asked(lambda answer: mapping.target(move, answer, opened))

    moved = api.map_labels(chosen, *lemmas or (), wordnet=wordnet, own=own, ask=interview, author=author)
    show(*(f"{move.old} → {target} ({counted(move.labels, 'label')})" for move, target in moved))
    words = " ".join(dict.fromkeys(typed(move.word.lemma) for move, _ in moved))
    say(f"Next: sensownik train {words}" if moved else f"All labels fit {opened.name}.")
