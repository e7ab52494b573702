"""What a worker does with a shard: it tags each part, and writes it as far as it can alone."""

import hashlib
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from sensownik.disambiguation import Tagger
from sensownik.document import Sentence
from sensownik.errors import SensownikError, SensownikWarning
from sensownik.files import compressed, sha256_of
from sensownik.formats import OUTPUT_FORMATS
from sensownik.formats.sheet import Gaps, Sheet
from sensownik.settings import Settings
from sensownik.sharding.mapping import worker_wordnet
from sensownik.sharding.parts import BadInputError, Part
from sensownik.wordmodels.store import MODEL, WordStore
from sensownik.wordnet import Wordnet
from sensownik.wordnet.learnt import Learnt
from sensownik.wordnet.store import METADATA

_ONE_AT_A_TIME = threading.Lock()  # a Dask worker may have threads, and warnings are caught for them all


class Written(NamedTuple):
    content: bytes
    """It is compressed already, unless it has gaps."""
    gaps: Gaps


class Done(NamedTuple):
    parts: list[Written | str]
    """A message where the part could not be read."""
    warnings: list[str]


@dataclass
class Job:
    """It travels without its tagger. A worker maps the same stores, and keeps them from shard to shard."""

    tagger: Tagger
    home: Path
    format: str
    ranking: bool
    compression: str

    @cached_property
    def fingerprint(self) -> str:
        return _fingerprint(self.home, self.tagger.wordnet, self.tagger.settings)

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self.tagger.settings
        absolute: dict[str, Any] = {
            name: str(Path(place).absolute())
            for name, place in {"domains": settings.domains, "encoder": settings.encoder}.items()
            if place and Path(place).exists()
        }
        recipe = self.home, self.tagger.wordnet.name, replace(settings, **absolute), self.fingerprint
        return _Sent, (recipe, self.format, self.ranking, self.compression)

    def __call__(self, shard: list[Part]) -> Done:
        with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SensownikWarning)
            parts = [part.error or self._written(part) for part in shard]
        return Done(parts, [str(each.message) for each in caught])

    def _written(self, part: Part) -> Written | str:
        format_ = OUTPUT_FORMATS[self.format]

        def margin(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
            for sentence in () if format_.quotes_neighbours else sentences:
                sentence.targets = ()
            yield from [sentences] * bool(sentences)

        def until(stream: Iterator[Sentence], rest: list[Sentence]) -> Iterable[Sentence]:
            for sentence in stream:
                if rest and sentence is rest[0]:
                    break
                yield sentence
            deque(stream, 0)

        try:
            before, own, after = part.analysed(self.tagger.language)
            stream = self.tagger.tag_analysed(chain(margin(before), own, margin(after)))
            sheet = Sheet(False, list(islice(stream, len(before))), after)
            content = b"".join(format_.pieces(until(stream, after), self.tagger.wordnet, self.ranking, sheet))
        except BadInputError as error:
            return str(error)
        return Written(content if sheet.gaps.mark else compressed(content, self.compression), sheet.gaps)


class _Sent(NamedTuple):
    recipe: tuple[Path, str, Settings, str]
    format: str
    ranking: bool
    compression: str

    def __call__(self, shard: list[Part]) -> Done:
        with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):  # the sender has had them
            tagger = _loaded(*self.recipe)
        return Job(tagger, self.recipe[0], self.format, self.ranking, self.compression)(shard)


@lru_cache(1)
def _loaded(home: Path, name: str, settings: Settings, fingerprint: str) -> Tagger:
    wordnet = worker_wordnet(home, name)
    if _fingerprint(home, wordnet, settings) != fingerprint:
        raise SensownikError(
            f"A worker finds another wordnet {name}, or other word models, in {home}. If they have "
            "changed, run the command again. On a cluster, every machine must see the same SENSOWNIK_HOME."
        )
    return Tagger(wordnet, settings, models=None if settings.word_models is False else WordStore(home))


def _fingerprint(home: Path, wordnet: Wordnet, settings: Settings) -> str:
    """Of all that is stored and bears on a tagger's answers."""
    stored = (
        sha256_of(wordnet.folder / METADATA),
        Learnt(wordnet).headers(),
        settings.word_models is not False and WordStore(home).digest(MODEL, wordnet.name),
        settings.domains and sha256_of(Path(settings.domains)),
    )
    return hashlib.sha256(repr(stored).encode()).hexdigest()
