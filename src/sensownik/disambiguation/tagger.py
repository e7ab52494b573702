"""Gives each word of a text its sense."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from sensownik import formats
from sensownik.arrays import Array, pointers, ragged_positions
from sensownik.disambiguation.contexts import Batch, batches
from sensownik.disambiguation.scorers import make_scorer
from sensownik.document import Choices, Document, RawText, Sentence, TaggedText
from sensownik.errors import SensownikError
from sensownik.graph import Queries
from sensownik.progress import Progress, silent
from sensownik.settings import Settings
from sensownik.text import language_for
from sensownik.text.memo import Memo
from sensownik.wordnet import Sense, Wordnet

_SCALE = 10**9  # scores that agree to nine places are a tie: the rest is rounding noise


class Tagger:
    """Made by `sensownik.load`. One tagger is safe to share between threads."""

    def __init__(self, wordnet: Wordnet, settings: Settings, progress: Progress = silent) -> None:
        self.wordnet, self.settings = wordnet, settings
        self._language = language_for(wordnet)
        self._scorer = make_scorer(wordnet, settings, progress)
        self._match = self._language.matcher(wordnet, progress)
        self._senses = Memo(wordnet.sense_at)
        self._entry_pointer, self._entry_units = (
            wordnet.arrays["entry.pointer"],
            wordnet.arrays["entry.units"],
        )
        self._sizes = np.diff(self._entry_pointer)

    def __repr__(self) -> str:
        return f"Tagger({self.wordnet.name!r}, {self.settings})"

    def __call__(self, text: str) -> TaggedText:
        """Tag one document."""
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[TaggedText]:
        """Tag many documents, lazily and in order. The results are those of calling the tagger on each."""
        if isinstance(texts, str):
            raise SensownikError("pipe takes a list of strings. For one string, call tagger(text).")
        waiting: deque[tuple[Document, TaggedText]] = deque()

        def documents() -> Iterator[RawText]:
            for text in texts:
                if not isinstance(text, str):
                    raise SensownikError(
                        f"A text must be a str, not {type(text).__name__}. For a file, use tag_files."
                    )
                waiting.append((Document("text"), TaggedText(text, self.wordnet.name, [])))
                yield RawText(waiting[-1][0], [text])

        for sentence in self.tag(documents()):
            while waiting[0][0] is not sentence.document:
                yield waiting.popleft()[1]
            waiting[0][1].sentences.append(sentence)
        yield from (result for _, result in waiting)

    def tag_files(
        self, *paths: str | os.PathLike[str], input_format: str | None = None, encoding: str = "utf-8"
    ) -> Iterator[Sentence]:
        """Tag files and folders as a stream of sentences."""
        files, _ = formats.find_inputs(paths)
        return self.tag(item for file in files for item in formats.read(file.path, input_format, encoding))

    def tag(self, items: Iterable[RawText | Sentence]) -> Iterator[Sentence]:
        """Tag raw documents and sentences that are already split, as `formats.read` yields them."""
        analysed = self._language.analyse(items)
        matched = (pair for group in analysed for pair in zip(group, self._match(group), strict=True))
        for batch in batches(matched, self.settings):
            yield from self._choose(batch)

    def warm_up(self) -> None:
        """Compile the kernels now. Numba caches them, so that later processes start quickly."""
        list(self.pipe(["Start."] if self._language.reads_raw_text else []))
        self._scorer.score(Queries(*np.array([[0], [0], [0], [1]], np.int64)))

    def _choose(self, batch: Batch) -> Iterator[Sentence]:
        sequence, targets, starts, stops = batch.queries
        sizes = self._sizes[sequence[targets]]
        ambiguous = sizes > 1
        owner = np.repeat(np.arange(len(sizes)), sizes)
        scores = np.ones(len(owner))
        if ambiguous.any():
            asked = batch.queries._replace(
                targets=targets[ambiguous], starts=starts[ambiguous], stops=stops[ambiguous]
            )
            scores[ambiguous[owner]] = self._scorer.score(asked)
        scores[np.bincount(owner, scores)[owner] == 0] = 1  # no evidence: all tie
        shares = np.rint(scores / np.bincount(owner, scores)[owner] * _SCALE).astype(np.int64)
        units = self._entry_units[ragged_positions(self._entry_pointer, sequence[targets])]
        # One stable sort ranks every mention's candidates, and a tie stays with the lowest sense number.
        order = np.argsort(owner * 2 * _SCALE - shares, kind="stable")
        units, shares, bounds = units[order], shares[order], pointers(sizes)
        best = list(map(self._senses.__getitem__, units[bounds[:-1]].tolist()))
        confidences = (shares[bounds[:-1]] / _SCALE).tolist()
        first = 0
        for sentence, (positions, _, spans) in batch.sentences:
            stop = first + len(positions)
            rankings = partial(self._rankings, units, shares, bounds[first : stop + 1])
            sentence.choices = Choices(positions, best[first:stop], confidences[first:stop], spans, rankings)
            first = stop
            yield sentence

    def _rankings(self, units: Array, shares: Array, bounds: Array) -> list[list[tuple[Sense, float]]]:
        own = slice(bounds[0], bounds[-1])
        pairs = list(
            zip(
                map(self._senses.__getitem__, units[own].tolist()),
                (shares[own] / _SCALE).tolist(),
                strict=True,
            )
        )
        return [pairs[first:stop] for first, stop in pairwise((bounds - bounds[0]).tolist())]
