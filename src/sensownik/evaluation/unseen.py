"""Keeps the text of test sets out of what is learnt from a corpus."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from sensownik.document import Sentence
from sensownik.evaluation.inputs import gold_text
from sensownik.memo import Memo
from sensownik.text import language_for
from sensownik.wordnet import Wordnet

_RUN = 7  # tokens


class Unseen:
    """Passes the sentences that share no run of tokens with any of some gold files, which need no labels."""

    def __init__(self, paths: Iterable[Path], wordnet: Wordnet) -> None:
        self._lower = Memo(str.lower)
        text = chain.from_iterable(language_for(wordnet).analyse(gold_text(paths, wordnet)))
        self._runs = {run for _, runs in self._with_runs(text) for run in runs}

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        if not self._runs:
            return iter(sentences)
        return (sentence for sentence, runs in self._with_runs(sentences) if self._runs.isdisjoint(runs))

    def _with_runs(
        self, sentences: Iterable[Sentence]
    ) -> Iterator[tuple[Sentence, Iterable[tuple[str, ...]]]]:
        """A run belongs to the sentence in which it ends."""
        words: list[str] = []
        for sentence in sentences:
            words = words[1 - _RUN :] + [self._lower[reading.text] for reading in sentence.readings]
            yield sentence, zip(*(words[first:] for first in range(_RUN)), strict=False)
