"""The coarse layer above the senses: SUMO's concepts, the wordnet's domains, or a user's."""

import re
import warnings
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np

from sensownik.arrays import Array, Strings, numbered, owners, pointers, ragged_positions
from sensownik.disambiguation.words import Words
from sensownik.errors import SensownikError, SensownikWarning
from sensownik.files import sha256_of
from sensownik.graph import Groups
from sensownik.settings import Settings
from sensownik.tables import table_rows
from sensownik.wordnet import Wordnet, find_senses


class Layer:
    """Concepts `0 .. size - 1`, and those of each unit. `key` names the layer in caches."""

    def __init__(self, key: str, units: int, read: Callable[[], Array], links: Array | None = None) -> None:
        """`read` gives the (unit, concept) pairs, unit by unit. Domains have no `links`, shape (n, 2)."""
        self.key, self.links = key, links
        self._units, self._read = units, read

    @cached_property
    def mapping(self) -> Array:
        return self._read()

    @cached_property
    def size(self) -> int:
        return 1 + int(max(self.mapping[:, 1].max(), 0 if self.links is None else self.links.max(initial=0)))

    @cached_property
    def _pointer(self) -> Array:
        return pointers(np.bincount(self.mapping[:, 0], minlength=self._units))

    def pairs(self, units: Array) -> tuple[Array, Array]:
        """Each concept of each of `units`: the unit's place among them, and the concept."""
        counts = self._pointer[units + 1] - self._pointer[units]
        return owners(counts), self.mapping[ragged_positions(self._pointer, units), 1]

    def groups(self, words: Words) -> Groups:
        """Each word's concepts, in the order of its senses. A concept weighs as its heaviest sense does."""
        cells, concepts = self.pairs(words.units)
        word = owners(words.sizes)[cells]
        _, first, which = np.unique(word * self.size + concepts, return_index=True, return_inverse=True)
        heaviest = np.zeros(len(first))
        np.maximum.at(heaviest, which, words.priors[cells])
        order = np.argsort(first)
        kept = first[order]
        sizes = np.bincount(word[kept], minlength=len(words.sizes))
        return Groups(pointers(sizes), concepts[kept], heaviest[order])


def make_layer(wordnet: Wordnet, settings: Settings, default: str) -> Layer:
    units = wordnet.counts["units"]
    if settings.domains:
        path = Path(settings.domains)
        return Layer(f"domains-{sha256_of(path)[:16]}", units, lambda: _read_domains(wordnet, path))
    if (settings.coarse or default) == "domains":
        return Layer("domains", units, lambda: _own_domains(wordnet))
    return sumo_layer(wordnet)


def sumo_layer(wordnet: Wordnet) -> Layer:
    if not wordnet.concepts:
        raise SensownikError(
            f"These settings need SUMO, and the wordnet {wordnet.name} was added without it. Add it again "
            "with --sumo and --sumo-mapping, or use its domains with --coarse domains."
        )
    return Layer("sumo", wordnet.counts["units"], lambda: _sumo(wordnet), wordnet.arrays["concept.links"].T)


def _sumo(wordnet: Wordnet) -> Array:
    pointer, concepts = wordnet.concept_mapping
    of_unit = wordnet.arrays["unit.synset"]
    return np.column_stack([owners(np.diff(pointer)[of_unit]), concepts[ragged_positions(pointer, of_unit)]])


def _own_domains(wordnet: Wordnet) -> Array:
    foreign = wordnet.arrays["unit.foreign"].tolist()
    domains = Strings(wordnet.arrays, "unit.domain").tolist()
    pairs = [(unit, domain) for unit, domain in enumerate(domains) if domain and not foreign[unit]]
    if not pairs:
        raise SensownikError(f"The wordnet {wordnet.name} has no domains. Give your own with --domains FILE.")
    return _mapping(pairs)


def _read_domains(wordnet: Wordnet, path: Path) -> Array:
    pairs: set[tuple[int, str]] = set()
    unknown, rows = [], 0
    for number, cells in table_rows(path, "id|synset.*|sense|unit", "domains?|dziedzin[ay]"):
        rows += 1
        if len(cells) < 2:
            raise SensownikError(
                f"{path}, line {number}: a line is a synset or a sense, a tab, and its domains. Mend it."
            )
        senses = find_senses(wordnet, cells[0])
        domains = re.findall(r"[^\s,;]+", " ".join(cells[1:]).lower())
        pairs.update((sense.row, domain) for sense in senses for domain in domains)
        if not senses and cells[0] not in wordnet.synset_rows:
            unknown.append(f"{cells[0]!r} on line {number}")
    if not pairs or unknown:
        found = f", such as {unknown[0]}" if unknown else ""
        trouble = f"{path}: the wordnet {wordnet.name} lacks {len(unknown):,} of its {rows:,} ids{found}."
        if not pairs or len(unknown) > rows / 2:  # WordNet Domains, for one, is for an older WordNet
            raise SensownikError(f"{trouble} List this wordnet's synset ids or senses, each with a domain.")
        warnings.warn(f"{trouble} They are left out.", SensownikWarning, stacklevel=1)
    return _mapping(sorted(pairs))


def _mapping(pairs: list[tuple[int, str]]) -> Array:
    units, names = zip(*pairs, strict=True)
    return np.column_stack([units, numbered(names)])
