"""The work on one word, from clusters through labels to its model."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sensownik.contexts import Context, Contexts
from sensownik.corpus import Corpora
from sensownik.corpus.metadata import Wanted
from sensownik.errors import SensownikError
from sensownik.files import File, Files, as_paths
from sensownik.home import Home
from sensownik.induction import options
from sensownik.induction.clustering import Clustering, cluster
from sensownik.induction.cores import OUTLIERS
from sensownik.induction.overview import digest
from sensownik.induction.results import Cluster, Induced, Trained, clusters_of
from sensownik.labels import OUTLIER, Label, Labels
from sensownik.labels.agreement import outcome
from sensownik.labels.label import (
    author_name,
    known_senses,
    new_sense,
    read_sense,
    read_verdict,
    renumbered,
    tidy,
)
from sensownik.labels.mapping import require_mapped
from sensownik.labels.notebook import Notebook
from sensownik.progress import Progress
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.encoded import encoded, encoded_as
from sensownik.wordmodels.store import CLUSTERS, MODEL, WordStore
from sensownik.wordnet import Sense, Wordnet
from sensownik.wordnet.names import SenseName, Word

if TYPE_CHECKING:
    from sensownik.induction.oracles import Oracle

# Each step imports what it alone needs: together they take seconds to load.


class Study:
    """Made by `sensownik.study`. It holds no state: all is read from the stores and committed to them."""

    def __init__(
        self,
        word: Word,
        wordnet: Wordnet,
        corpus: str | None,
        author: str | None,
        home: Home,
        progress: Progress,
    ) -> None:
        self.word, self.wordnet = word, wordnet
        self._corpus, self._author, self._home, self._progress = corpus, author, home, progress
        self._labels, self._store, self._classes = Labels(home), WordStore(home), Classes(wordnet)

    def __repr__(self) -> str:
        return f"Study({self.word.lemma!r}, {self.word.pos!r}, {self.wordnet.name!r})"

    @property
    def author(self) -> str:
        return author_name(self._author)

    def labels(self) -> list[Label]:
        return renumbered(self._labels.of(self.word), {self.wordnet.name: self.wordnet}.get)

    def senses(self) -> list[Sense]:
        """The wordnet's, and then those that the word's entry or its labels have named."""
        return known_senses(
            self.word, self.labels(), self.wordnet, Notebook(self._home).own_senses(self.word)
        )

    def induce(
        self,
        *,
        preset: str = "default",
        clusters: int | str | None = None,
        seed: int = 0,
        source: Wanted = (),
        where: Mapping[str, Wanted] | None = None,
        exclude: Files = (),
        max_contexts: int | None = None,
        encoder: File | None = None,
        device: str = "auto",
    ) -> Induced:
        """Cluster the word's uses in the corpus, and its labelled contexts, anew.

        `encoder` and `device` are those of the preset `neural`, as in `load`.
        """
        from sensownik.induction.gather import analysed, from_corpus

        preset, seed = options.one_of("preset", preset, options.PRESETS), options.checked_seed(seed)
        count = options.cluster_count(clusters, len(self.wordnet.senses(self.word.lemma, self.word.pos)))
        most = options.context_count(max_contexts, preset)
        if encoder is not None and preset != "neural":
            raise SensownikError("Only the preset neural has an encoder. Add --preset neural.")
        self._progress(f"Gathering the uses of {self.word.lemma}", None)
        corpus = Corpora(self._home).open(self._corpus)
        gathered = from_corpus(self.word, corpus, self.wordnet, source, where, most, seed)
        gathered.clean()
        gathered.require_some(self.word)
        keys = set(gathered.contexts.keys)
        if absent := [
            label.context for label in outcome(self.labels()).decided if label.context.key not in keys
        ]:
            gathered.contexts = Contexts.joined([gathered.contexts, analysed(absent, self.wordnet)])
        if paths := as_paths(exclude):
            from sensownik.induction.gold import excluded_contexts, within_any

            gathered.drop("excluded", within_any(gathered.contexts, excluded_contexts(paths, self.wordnet)))
            gathered.require_some(self.word)
        if preset == "neural":
            gathered.contexts = encoded(gathered.contexts, encoder, device, self._progress)
        self._progress(f"Clustering the uses of {self.word.lemma}", None)
        clustering = cluster(gathered.contexts, self._classes, preset, count, seed)
        self._store.save(CLUSTERS, self.word, clustering.pack())
        return Induced(self._clusters(clustering), gathered.found, gathered.dropped)

    def next_round(self, clusters: int | str | None = None, *, seed: int = 0) -> list[Cluster]:
        """Make new clusters of the doubtful contexts, and of those that hint at senses with no label."""
        from sensownik.induction.rounds import next_round
        from sensownik.induction.signatures import signatures

        old, decided = self.clustering(), self._decided()
        if old.preset == "paper":
            raise SensownikError("The paper's method has one round. Run induce without --preset paper.")
        count = (
            max(old.notes.count("") // 2, 4)
            if clusters is None
            else options.in_range("clusters", clusters, 1, options.MAX_CLUSTERS)
        )
        numbers = {
            meaning: number for number, meaning in enumerate(sorted({each.meaning for each in decided}))
        }
        answers = {
            old.rows[label.context.key]: OUTLIERS if label.verdict == OUTLIER else numbers[label.meaning]
            for label in decided
            if label.context.key in old.rows
        }
        unseen = {
            sense.name: signature
            for sense, signature in signatures(self.word, self.wordnet).items()
            if SenseName.of(sense, self.wordnet).identity not in numbers
        }
        new = next_round(old, answers, unseen, self._classes, count, options.checked_seed(seed))
        self._store.save(CLUSTERS, self.word, new.pack())
        return [each for each in self._clusters(new) if each.note and not each.labels]

    def split(self, number: int, *, version: str | None = None) -> list[Cluster]:
        """Cut a cluster in two, which get its number and the next. `version` guards that number."""
        from sensownik.induction.rounds import split

        old = self.clustering(version)
        if old.preset == "paper":
            raise SensownikError("The paper's method splits no cluster. Run induce without --preset paper.")
        at = options.in_range("The cluster", number, 1, len(old.members)) - 1
        if len(old.members[at]) < 2:
            raise SensownikError("This cluster has one use, so it cannot be split.")
        new = split(old, at, self._classes)
        self._store.save(CLUSTERS, self.word, new.pack())
        return self._clusters(new)[at : at + 2]

    def clusters(self) -> list[Cluster]:
        return self._clusters(self.clustering())

    def sense(self, reference: Sense | str) -> Sense:
        """One of `senses`, by its name, number or id."""
        return read_sense(reference, self.word, self.senses(), self.wordnet)

    def new_sense(self, name: str, definition: str = "") -> Sense:
        """A sense that the wordnet lacks. It is stored with its first label."""
        for old in self.senses():
            if old.is_own and old.name.casefold() == tidy(name).casefold():
                name, definition = old.name, definition or old.definition
        return new_sense(name, definition, self.word, self.wordnet).as_own(self.word)

    def label(
        self, context: Context, sense: Sense | str, *, settles: bool = False, replaces: str | None = None
    ) -> int | None:
        """Commit one label, and return the id of the change. `sense` may be "outlier" or "skip".

        Skipping a context that the author has labelled leaves the label. `replaces` is the `made` of the
        label that the author knows of there, or empty for none. Any other raises a `ConflictError`.
        """
        return self._labels.put(self.draft(context, sense, settles), replaces)

    def draft(self, context: Context, sense: Sense | str, settles: bool = False) -> Label:
        try:  # only a sense of one's own is worth reading all the labels for
            verdict = read_verdict(sense, self.word, self.wordnet.senses(*self.word[:2]), self.wordnet)
        except SensownikError:
            verdict = read_verdict(sense, self.word, self.senses(), self.wordnet)
        return Label(self.word, context, verdict, self.author, settles=settles)

    def ask_gold(self, *paths: File, sense_map: File | None = None) -> list[Label]:
        """Have gold files label each cluster that they have not labelled yet. Returns the new labels."""
        from sensownik.evaluation import read_gold
        from sensownik.induction.gold import samples
        from sensownik.induction.oracles import gold_oracle

        clustering, files = self.clustering(), as_paths(paths)
        gold = read_gold(files, self.wordnet, sense_map=Path(sense_map) if sense_map else None)
        if not (sample := samples(gold, self.wordnet).get(self.word)):
            raise SensownikError(f"{files[0]} has no instance of {self.word}. Check the file and --pos.")
        return self._ask(clustering, gold_oracle(files[0].resolve().name, clustering.contexts, sample))

    def ask_tagger(self, **settings: object) -> list[Label]:
        """The same with the general method, whose `settings` are as in `load`."""
        from sensownik.disambiguation import Tagger
        from sensownik.induction.oracles import tagger_oracle
        from sensownik.settings import make_settings

        clustering = self.clustering()
        if not self.wordnet.senses(self.word.lemma, self.word.pos):
            raise SensownikError(
                f"{self.wordnet.name} lacks {self.word}, so the tagger has no sense to give it."
            )
        tagger = Tagger(self.wordnet, make_settings(None, **settings), self._progress)
        return self._ask(clustering, tagger_oracle(self.word, clustering.contexts, tagger))

    def train(self, classifier: str | None = None) -> Trained:
        """Fit and store the word's model, which `tag` then uses with this wordnet."""
        from sensownik.induction.gather import analysed
        from sensownik.induction.training import Lesson

        if classifier is not None:
            classifier = options.one_of("classifier", classifier, [options.AUTO, *options.CLASSIFIERS])
        decided, packed = self._decided(), self._store.load(CLUSTERS, self.word)
        clustering = Clustering.unpack(packed) if packed else None
        rows = clustering.rows if clustering else {}
        decided.sort(key=lambda label: (label.context.key not in rows, label.context.key))
        present = [rows[label.context.key] for label in decided if label.context.key in rows]
        parts = [clustering.contexts.take(present)] if clustering else []
        if absent := [label.context for label in decided[len(present) :]]:
            encoding = clustering.contexts.encoding if clustering else None
            parts.append(encoded_as(analysed(absent, self.wordnet), encoding))
        self._progress(f"Training {self.word.lemma}", None)
        senses = [label.sense for label in decided]
        model = Lesson(self.word, clustering, Contexts.joined(parts), senses, self._classes).model(classifier)
        model = replace(model, about={**model.about, "digest": digest(decided)})
        self._store.save(MODEL, self.word, model.pack(), self.wordnet.name)
        names = [str(name.resolve(self.word, self.wordnet)) for name in model.senses] + [OUTLIER]
        examples = dict(zip(names, model.about["examples"], strict=True))
        return Trained(
            model.about["classifier"], len(decided), examples, len(outcome(self.labels()).disputed)
        )

    def remove_model(self) -> None:
        if not self._store.remove(MODEL, self.word, self.wordnet.name):
            raise SensownikError(f"{self.word} has no model for {self.wordnet.name}. See: sensownik words")

    def _decided(self) -> list[Label]:
        labels = self.labels()
        decided, disputed = outcome(labels)
        require_mapped([*decided, *(label for own in disputed for label in own)], self.wordnet)
        if not any(label.sense for label in decided):
            step = "labels settle" if disputed else "label"
            raise SensownikError(
                f"No label gives {self.word} a sense. Run: sensownik {step} {self.word.lemma}"
            )
        return decided

    def clustering(self, version: str | None = None) -> Clustering:
        if not (packed := self._store.load(CLUSTERS, self.word)):
            raise SensownikError(f"{self.word} has no clusters. Run: sensownik induce {self.word.lemma}")
        return Clustering.unpack(packed).require(version)

    def _clusters(self, clustering: Clustering) -> list[Cluster]:
        return clusters_of(clustering, self.labels())

    def _ask(self, clustering: Clustering, oracle: "Oracle") -> list[Label]:
        """The tagger passes over any cluster that has a label."""
        labels = [
            Label(self.word, clustering.contexts[answer[0]], answer[1], oracle.author, oracle.automatic)
            for own, rows in zip(self._clusters(clustering), clustering.members, strict=True)
            if own.is_open(oracle.author)
            and not (oracle.automatic and outcome(own.labels).decided)
            and (answer := oracle.answer(rows))
        ]
        self._labels.add(labels, self.author, f"{self.word.lemma}: {len(labels)} label(s) by {oracle.author}")
        return labels
