"""Edge files: UKB's graph format, or a table of source, target, relation and weight."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from sensownik.errors import SensownikError
from sensownik.files import file_lines
from sensownik.tables import table_rows
from sensownik.wordnet.draft import Draft, Synset
from sensownik.wordnet.gwa import relation_type
from sensownik.wordnet.store import RelationType

UKB_LINE = re.compile(r"\s*(?:[a-z]:\S*\s+)*[uv]:\S+\s+(?:[a-z]:\S*\s+)*[uv]:\S")
_MAX_WEIGHT = 1e12

Row = tuple[int, str, str, str, str, bool]
"""The line, both ends, the relation, the weight, and whether the edge is directed."""


def add_edges(draft: Draft, path: Path) -> None:
    """The file's name, up to its first dot, is the parent of its relation types."""
    family = path.name.partition(".")[0] or path.name
    draft.relation_types.setdefault(family, RelationType(family, family))
    synsets = draft.synset_aliases()
    types = {"": family}
    added = directed = 0
    unknown: list[str] = []
    for number, source, target, name, weight, one_way in _rows(path):
        if draft.bare:  # UKB's graph defines the nodes, and its dictionary names only some
            for end in (source, target):
                if end not in synsets:
                    synsets[end], draft.synsets[end] = end, Synset()
        if source not in synsets or target not in synsets:
            unknown.append(f"{target if source in synsets else source} on line {number}")
            continue
        if name not in types:
            types[name] = f"{family}:{name}"
            type_ = relation_type(name)
            reverse = type_.reverse and f"{family}:{type_.reverse}"
            draft.relation_types[types[name]] = type_._replace(id=types[name], parent=family, reverse=reverse)
        edge = (synsets[source], synsets[target], types[name])
        draft.synset_relations.append(edge)
        if weight:
            draft.weights[edge] = _weight(weight, f"{path}, line {number}")
        added, directed = added + 1, directed + one_way
    if not added:
        found = f", such as {unknown[0]}" if unknown else ""
        raise SensownikError(
            f"{path}: no edge in it joins two synsets of this wordnet{found}. Use the wordnet's own ids."
        )
    if unknown:
        draft.remarks.append(
            f"{path}: left out {len(unknown):,} edges for unknown ids, such as {unknown[0]}."
        )
    if directed:
        draft.remarks.append(f"{path}: {directed:,} edges are directed (d:1). They count in both directions.")


def _weight(text: str, place: str) -> float:
    try:
        weight = float(text.replace(",", "."))
    except ValueError:
        weight = -1
    if not 0 <= weight <= _MAX_WEIGHT:
        raise SensownikError(
            f"{place}: the weight is {text[:20]!r}. Give a number from 0 to {_MAX_WEIGHT:g}."
        )
    return weight


def _rows(path: Path) -> Iterator[Row]:
    found = (pair for pair in file_lines(path) if pair[1].strip() and not pair[1].startswith("#"))
    if (first := next(found, None)) is None:
        return
    if not UKB_LINE.match(first[1]):
        yield from _table_rows(path)
        return
    for number, line in chain([first], found):
        fields = {item[:2]: item[2:] for item in unicodedata.normalize("NFC", line).split()}
        if not (fields.get("u:") and fields.get("v:")):
            raise SensownikError(f"{path}, line {number}: an edge needs both ends, as in u:ID v:ID. Mend it.")
        name = fields.get("t:") or fields.get("s:", "")
        weight = fields.get("w:", "")  # UKB reads a weight of zero as none
        yield (
            number,
            fields["u:"],
            fields["v:"],
            name,
            weight * bool(weight.strip("0.")),
            fields.get("d:") == "1",
        )


def _table_rows(path: Path) -> Iterator[Row]:
    for number, cells in table_rows(path, "source|from|u", "target|to|v", "relation|type|t", "weight|w"):
        if not 2 <= len(cells) <= 4:
            raise SensownikError(
                f"{path}, line {number}: an edge is two synsets, then perhaps a relation and a weight, "
                "separated by tabs or commas. Mend the line."
            )
        source, target, name, weight = [*cells, "", ""][:4]
        if not weight and re.fullmatch(r"[-+]?[0-9.,]+(?:[eE][-+]?[0-9]+)?", name):
            name, weight = "", name
        yield number, source, target, name, weight, False
