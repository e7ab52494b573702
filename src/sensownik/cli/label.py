"""`sensownik label`: a person at the terminal, or another oracle."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from sensownik import api
from sensownik.cli.corpus import place_of
from sensownik.cli.senses import described
from sensownik.cli.terminal import (
    AuthorOption,
    PosOption,
    WordnetOption,
    ask,
    counted,
    say,
    show,
    show_context,
    showing_progress,
    typed,
)
from sensownik.errors import ConflictError, SensownikError
from sensownik.labels import SKIP, Label, Labels
from sensownik.wordnet import Sense, Wordnet, describe, summarise

if TYPE_CHECKING:
    from sensownik.induction.results import Cluster
    from sensownik.induction.study import Study

_KEYS = (
    "A number or name gives that sense.  o: outliers  s: skip  m: another example  u: undo  q: quit",
    "n NAME: DEFINITION makes a new sense.  ?: the senses again  ? NUMBER: one in full",
)


def label(
    lemma: Annotated[list[str], typer.Argument(help="A word that has been induced.")],
    oracle: Annotated[
        list[str] | None, typer.Option(metavar="tagger|GOLD", help="Have the tagger or gold files answer.")
    ] = None,
    sense_map: Annotated[
        str | None, typer.Option(metavar="FILE", help="The wordnet's senses for the gold's own labels.")
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also ask about the clusters you have labelled.")
    ] = False,
    wordnet: WordnetOption = None,
    pos: PosOption = None,
    author: AuthorOption = None,
) -> None:
    """Give one example of each cluster its sense. Each answer is saved at once."""
    with showing_progress() as progress:
        study = api.study(" ".join(lemma), pos, wordnet=wordnet, author=author, progress=progress)
        labels: list[Label] | None = None
        if oracle == ["tagger"]:
            labels = study.ask_tagger()
        elif oracle and oracle != ["person"]:
            labels = study.ask_gold(*oracle, sense_map=sense_map)
    if labels is None:
        _Interview(study).run(again)
    else:
        names = Counter(each.name for each in labels)
        show(
            f"{study.word}: {counted(len(labels), 'new label')}",
            *(f"  {name}: {n}" for name, n in names.most_common()),
        )
        if own := sorted({each.name for each in labels if each.sense and each.sense.is_own}):
            say(f"{study.wordnet.name} lacks {', '.join(own)}, which are kept as senses of your own.")
    clusters = study.clusters()
    done = sum(any(each.verdict != SKIP for each in cluster.labels) for cluster in clusters)
    show(f"{done} of {counted(len(clusters), 'cluster')} labelled.")
    advise_mapping(study.wordnet)
    if done:
        say(f"Next: sensownik train {typed(study.word.lemma)}")


def advise_mapping(wordnet: Wordnet) -> None:
    labels = (label for label in Labels().of() if label.word.language == wordnet.info["language"])
    if count := sum(label.is_foreign(wordnet) for label in labels):
        say(f"{wordnet.name} lacks the senses of {counted(count, 'label')}. Run: sensownik labels map")


def show_senses(senses: Sequence[Sense], wordnet: Wordnet) -> None:
    width = max((len(sense.name) for sense in senses), default=0)
    for sense in senses:
        own, parts = describe(wordnet, sense), [summarise(wordnet, sense)]
        if not own.gloss:  # a hypernym alone seldom tells two senses apart
            parts += [f"> {', '.join(own.hyponyms[:3])}"] * bool(own.hyponyms)
            parts += [f"[{text.partition(' (')[0]}]" for text in own.english[:1]]
        show(f"  {sense.number or '':>2}  {sense.name:{width}}  {'  '.join(parts)}".rstrip())


class _Interview:
    """Other authors' labels are not shown, so that a second opinion is one's own."""

    def __init__(self, study: "Study") -> None:
        self._study = study
        self._done: list[tuple[int, int | None]] = []
        """The place of each cluster that has been answered, and the change that this made."""
        self._seen: dict[str, str] = {}
        """The labels made elsewhere that a conflict has shown, by their contexts' keys."""

    def run(self, again: bool) -> None:
        study, clusters = self._study, self._study.clusters()
        waiting = [cluster for cluster in clusters if again or cluster.is_open(study.author)]
        if waiting:
            show(f"{study.word} in {study.wordnet.name}, labelled by {study.author}")
            self._help()
        place: int | None = 0
        while place is not None and (place < len(waiting) or (self._done and sys.stdin.isatty())):
            place = (
                self._ask(waiting[place], place, len(waiting)) if place < len(waiting) else self._last_word()
            )

    def _help(self) -> None:
        show_senses(self._study.senses(), self._study.wordnet)
        show(*_KEYS)

    def _last_word(self) -> int | None:
        return (
            self._undo()
            if (ask("\nThat was the last. Enter ends, u undoes: ") or "").lower() == "u"
            else None
        )

    def _undo(self) -> int:
        place, change = self._done.pop()
        if change is not None:
            show(f"Undid {Labels().undo(change).summary}")
        return place

    def _ask(self, cluster: "Cluster", place: int, total: int) -> int | None:
        """The place of the cluster to ask about next, or None to stop."""
        own = [label for label in cluster.labels if label.author == self._study.author]
        unseen = cluster.questions(self._study.author)
        example = next(unseen, cluster.example)
        facts = [
            counted(cluster.size, "use"),
            cluster.note,
            *(f"was {each.shown_in(self._study.wordnet)}" for each in own if each.verdict != SKIP),
        ]
        show("", f"Cluster {cluster.number} ({place + 1} of {total}): {', '.join(filter(None, facts))}")
        show(*[f"  with: {', '.join(cluster.collocates)}"] * bool(cluster.collocates))
        show_context(example, place_of(example))
        while (answer := ask("sense> ")) is not None and (key := answer.lower()) != "q":
            try:
                if key == "m":
                    example = next(unseen, example)
                    show_context(example, place_of(example))
                elif key == "u" and self._done:
                    return self._undo()
                elif key == "u":
                    show("Nothing here to undo. For earlier work, see: sensownik labels history")
                elif key in ("", "?"):
                    self._help()
                elif key.startswith("?"):
                    show(*described(self._study.wordnet, self._study.sense(answer[1:])))
                else:
                    seen = cluster.label_of(self._study.author, example)
                    replaces = self._seen.get(example.key, seen.made if seen else "")
                    self._done.append(
                        (place, self._study.label(example, self._sense(answer), replaces=replaces))
                    )
                    return place + 1
            except SensownikError as error:
                if not sys.stdin.isatty():  # the answers after it would go to the wrong clusters
                    raise
                show(str(error))
                if isinstance(error, ConflictError):
                    self._seen[example.key] = error.found
        return None

    def _sense(self, answer: str) -> Sense | str:
        key, _, rest = answer.partition(" ")
        if key.lower() == "n":
            return self._study.new_sense(*rest.partition(":")[::2])
        return answer
