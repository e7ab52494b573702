"""Gives each word of a text its sense."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import chain, compress, pairwise
from typing import TYPE_CHECKING

import numpy as np

from sensownik import formats
from sensownik.arrays import Array, pointers
from sensownik.disambiguation.contexts import Batch, batches
from sensownik.disambiguation.explain import Explainer
from sensownik.disambiguation.network import Network
from sensownik.disambiguation.ranking import or_priors, order_by_score, target_cells
from sensownik.disambiguation.scorers import Scorer, make_scorer
from sensownik.disambiguation.words import Candidates, Text, Words, own_senses
from sensownik.document import Choices, Document, Given, Rankings, RawText, Sentence, anchor, in_batches
from sensownik.errors import SensownikError
from sensownik.formats.rows import Columns
from sensownik.graph import WHOLE, Queries
from sensownik.memo import Memo
from sensownik.neural.passages import with_passages
from sensownik.progress import Progress, silent
from sensownik.settings import Settings
from sensownik.tagged import TaggedText
from sensownik.text import language_for
from sensownik.wordmodels.store import MODEL, WordStore
from sensownik.wordnet import Sense, Wordnet

if TYPE_CHECKING:
    from sensownik.disambiguation.taught import Taught


class Tagger:
    """Made by `sensownik.load`. One tagger is safe to share between threads."""

    def __init__(
        self,
        wordnet: Wordnet,
        settings: Settings,
        progress: Progress = silent,
        models: WordStore | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        self.wordnet, self.settings = wordnet, settings
        self.language = language_for(wordnet)
        network = Network(wordnet, settings, progress)
        self._scorer = scorer or make_scorer(network, settings, progress)
        self.explainer = Explainer(wordnet, self._scorer, settings.method)
        usable = network.linked_units() if settings.isolated == "drop" else None
        self._candidates = partial(Candidates, wordnet, settings.sense_weights == "counts", usable)
        self._match = self.language.matcher(wordnet, progress)
        self._senses = Memo(wordnet.sense_at)
        self._taught = self._word_models(models)

    def _word_models(self, models: WordStore | None) -> "Taught | None":
        if models and (words := models.headers(MODEL, self.wordnet.name)):
            from sensownik.disambiguation.taught import Taught  # it needs SciPy, which is slow to import

            return Taught(models, words, self.wordnet, self.language, self.settings)
        return None

    def with_models(self, models: WordStore | None) -> "Tagger":
        """A tagger that shares all but its word models with this one, and so is quick to make."""
        other = copy(self)
        other._taught = self._word_models(models)
        return other

    def reporting(self, explain: bool, min_confidence: float) -> "Tagger":
        """The same for the two settings that change no score."""
        if (explain, min_confidence) == (self.settings.explain, self.settings.min_confidence):
            return self
        other = copy(self)
        other.settings = replace(self.settings, explain=explain, min_confidence=min_confidence)
        return other

    def __repr__(self) -> str:
        return f"Tagger({self.wordnet.name!r}, {self.settings})"

    def __call__(self, text: str, pins: Mapping[int, str | Sense] | None = None) -> TaggedText:
        """Tag one document. `pins` fixes the sense of the token at each character offset."""
        return next(self._pipe([(text, pins or {})]))

    def pipe(self, texts: Iterable[str]) -> Iterator[TaggedText]:
        """Tag many documents, lazily and in order. The results are those of calling the tagger on each."""
        if isinstance(texts, str):
            raise SensownikError("pipe takes a list of strings. For one string, call tagger(text).")
        yield from self._pipe((text, {}) for text in texts)

    def _pipe(self, texts: Iterable[tuple[str, Mapping[int, str | Sense]]]) -> Iterator[TaggedText]:
        waiting: deque[tuple[Document, TaggedText]] = deque()

        def documents() -> Iterator[RawText]:
            for text, pins in texts:
                if not isinstance(text, str):
                    raise SensownikError(
                        f"A text must be a str, not {type(text).__name__}. For a file, use tag_files."
                    )
                given = sorted(self._pin(text, *pin) for pin in pins.items())
                waiting.append((Document("text", given), TaggedText(text, self.wordnet, [])))
                yield RawText(waiting[-1][0], [text])

        for sentence in self.tag(documents()):
            while waiting[0][0] is not sentence.document:
                yield waiting.popleft()[1]
            waiting[0][1].sentences.append(sentence)
        yield from (result for _, result in waiting)

    def _pin(self, text: str, offset: int, sense: str | Sense) -> tuple[int, Given]:
        if not isinstance(offset, int) or not 0 <= offset < len(text) or text[offset].isspace():
            raise SensownikError(f"No token is at {offset!r}. Key a pin by its token's start, in characters.")
        if isinstance(sense, Sense):
            given = Given(sense.lemma, sense.pos, ((sense.name, 1.0),))
        else:
            given = Given(senses=((str(sense), 1.0),))
        foreign = isinstance(sense, Sense) and sense.wordnet != self.wordnet.name
        if foreign or not own_senses(self.wordnet, str(sense)):
            raise SensownikError(
                f"{sense!r} is no sense of the wordnet {self.wordnet.name}. Pin a synset id, a sense key, "
                "or one of tagger.wordnet.senses(lemma)."
            )
        return offset, given

    def tag_files(
        self,
        *paths: str | os.PathLike[str],
        input_format: str | None = None,
        encoding: str = "utf-8",
        pin_labels: bool = False,
        text_column: str | None = None,
        id_column: str | None = None,
    ) -> Iterator[Sentence]:
        """Tag files and folders as a stream of sentences."""
        files, _ = formats.find_inputs(paths)
        options = formats.ReadOptions(input_format, encoding, pin_labels, Columns(text_column, id_column))
        return self.tag(item for file in files for item in formats.read(file.path, options))

    def tag(self, items: Iterable[RawText | Sentence]) -> Iterator[Sentence]:
        """Tag raw documents and sentences that are already split, as `formats.read` yields them."""
        return self.tag_analysed(self.language.analyse(items))

    def tag_analysed(self, groups: Iterable[list[Sentence]]) -> Iterator[Sentence]:
        """Tag what `language.analyse` gave. The same objects come out, in the same order."""
        sentences = self._taught(self._tag(groups)) if self._taught else self._tag(groups)
        return map(self._abstaining, sentences) if self.settings.min_confidence else sentences

    def _abstaining(self, sentence: Sentence) -> Sentence:
        kept = [confidence >= self.settings.min_confidence for confidence in sentence.choices.confidences]
        if not all(kept):
            sentence.choices = sentence.choices.only(kept)
        return sentence

    def _tag(self, groups: Iterable[list[Sentence]]) -> Iterator[Sentence]:
        candidates = self._candidates()
        analysed: Iterator[list[Sentence]] = (list(map(anchor, group)) for group in groups)
        if self.settings.method == "neural":
            sentences = with_passages(chain.from_iterable(analysed), self.settings.context == "sentence")
            analysed = in_batches(sentences)
        matched = (
            (sentence, candidates.apply(sentence, mentions))
            for group in analysed
            for sentence, mentions in zip(group, self._match(group), strict=True)
        )
        for batch in batches(matched, self.settings):
            yield from self._choose(batch, candidates)

    def warm_up(self) -> None:
        """Load the dictionaries and compile the kernels now. Numba caches those for later processes."""
        list(self.pipe(["Start."] if self.language.reads_raw_text else []))
        places = np.arange(min(2, len(self.wordnet.entries)))
        words, ones = self._candidates().words(places), np.ones_like(places)
        queries = Queries(places, ones * WHOLE, ones * 0, ones * len(places), np.flatnonzero(words.sizes))
        self._scorer.score(words, queries)
        if self._taught:
            self._taught.warm_up()

    def meet(self, texts: Iterable[str]) -> None:
        """Analyse texts and find their entries, so that their words cost less later."""
        if self.language.reads_raw_text:
            for group in self.language.analyse(RawText(Document(""), [text]) for text in texts):
                self._match(group)

    def _choose(self, batch: Batch, candidates: Candidates) -> Iterator[Sentence]:
        numbers, sequence = np.unique(batch.queries.sequence, return_inverse=True)
        text = Text(batch.sentences, int(batch.queries.targets[:1].sum()))
        words = candidates.words(numbers)._replace(text=text)
        known = words.sizes[sequence] > 0
        wanted = known[batch.queries.targets]
        extents = list(pairwise(pointers(len(mentions.entries) for _, mentions in batch.sentences).tolist()))
        for (sentence, mentions), (first, stop) in zip(batch.sentences, extents, strict=True):
            if sentence.targets is not None and first < stop:
                wanted[first:stop] &= list(map(sentence.targets.__contains__, mentions.positions))
        queries = batch.queries._replace(
            sequence=sequence, weights=batch.queries.weights * known, targets=batch.queries.targets[wanted]
        )
        units, shares, bounds = self._rank(words, queries)
        best = list(map(self._senses.__getitem__, units[bounds[:-1]].tolist()))
        confidences = shares[bounds[:-1]].tolist()
        flags = None if wanted.all() else wanted.tolist()
        reasons = (
            self.explainer(words, queries, units[bounds[:-1]], shares[bounds[:-1]])
            if self.settings.explain
            else None
        )
        first = 0
        for (sentence, (positions, _, spans, _)), extent in zip(batch.sentences, extents, strict=True):
            if flags is not None:
                positions = list(compress(positions, flags[slice(*extent)]))
                spans = {head: span for head, span in spans.items() if head in positions}
            stop = first + len(positions)
            rankings = Rankings(units, shares, bounds[first : stop + 1], self._senses)
            sentence.choices = Choices(positions, best[first:stop], confidences[first:stop], spans, rankings)
            if reasons:
                own = {at: why for at, why in zip(positions, reasons[first:stop], strict=True) if why}
                sentence.choices = sentence.choices._replace(explanations=own)
            first = stop
            yield sentence

    def _rank(self, words: Words, queries: Queries) -> tuple[Array, Array, Array]:
        """Each target's units, best first, their shares, and where each target's begin."""
        sizes = words.sizes[queries.sequence[queries.targets]]
        scores = np.ones(sizes.sum())
        if (ambiguous := sizes > 1).any():
            asked = queries._replace(targets=queries.targets[ambiguous])
            found = self._scorer.score(words, asked)
            scores[np.repeat(ambiguous, sizes)] = or_priors(found, words.pointer, words.priors, asked)
        order, shares = order_by_score(scores, sizes, self.settings.rerank)
        return words.units[target_cells(words.pointer, queries)[order]], shares, pointers(sizes)
