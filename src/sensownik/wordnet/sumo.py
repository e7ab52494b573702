"""SUMO's KIF files, and the mappings from wordnets to its concepts."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sensownik.errors import SensownikError
from sensownik.files import file_lines
from sensownik.tables import table_rows
from sensownik.wordnet.draft import Draft
from sensownik.wordnet.gwa import offset_id

_RELATIONS = ("subclass", "instance", "subAttribute", "subrelation")
_TOKEN = re.compile(r';[^\n]*|"(?:[^"\\]|\\.)*+"?|[()]|[^\s()";]+', re.DOTALL)
_PRINCETON_LINE = re.compile(r"([0-9]{8}) [0-9]{2} ([nvars]) ")
_MAPPED = re.compile(r"&%([\w-]+)([=+@:\[\]])")
_CONCEPT = re.compile(r"[^\W\d][\w.-]*|\d+[^\W\d][\w.-]*")
_CLOSENESS = {"equivalent": 0, "=": 0, "instance_of": 1, "instance": 1, "@": 1}  # and 2 for the rest


def add_ontology(draft: Draft, path: Path) -> None:
    """Takes the top-level statements of the four relations. Those inside rules are not facts."""
    text = "\n".join(line for _, line in file_lines(path))
    before, depth, opened = len(draft.concept_links), 0, 0
    form: list[str] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "(" and not depth:
            form, opened = [], token.start()
        if not token[0].startswith(";"):
            form.append(token[0])
        depth += (token[0] == "(") - (token[0] == ")")
        if depth < 0:
            opened = token.start()
            break
        if token[0] == ")" and not depth and len(form) == 5 and form[1] in _RELATIONS:
            draft.concept_links.append((form[2], form[3]))
    if depth:
        line = 1 + text.count("\n", 0, opened)
        raise SensownikError(
            f"{path}, line {line}: a bracket has no pair. Mend it, or download the file again."
        )
    if len(draft.concept_links) == before:
        raise SensownikError(
            f"{path}: it has no statement such as (subclass Dog Canine). Name a KIF file, such as Merge.kif. "
            "A mapping goes with --sumo-mapping."
        )


def add_mapping(draft: Draft, path: Path) -> None:
    synsets = draft.synset_aliases()
    rows = list(_mapping_rows(path))
    known = [row for row in rows if row[0] in synsets]
    if not known:
        found = f", such as {rows[-1][0][:40]}" if rows else ""
        raise SensownikError(
            f"{path}: it maps no synset of this wordnet{found}. Use the mapping that was made for it."
        )
    draft.mapping += [(synsets[id_], _CLOSENESS.get(how.lower(), 2), concept) for id_, concept, how in known]
    if unknown := {row[0] for row in rows} - synsets.keys():
        draft.remarks.append(
            f"{path}: the wordnet lacks {len(unknown):,} of its synsets, such as {min(unknown)}."
        )


def _mapping_rows(path: Path) -> Iterator[tuple[str, str, str]]:
    """The synset, the concept and the relation between them."""
    data = (line for _, line in file_lines(path) if line.strip() and not line.startswith((";", " ")))
    if any(map(_PRINCETON_LINE.match, islice(data, 5))):
        for _, line in file_lines(path):
            if found := _PRINCETON_LINE.match(line):
                mapped = _MAPPED.findall(line)  # the last three signs negate
                yield from ((offset_id(*found.groups()), name, how) for name, how in mapped if how in "=+@")
        return
    for number, cells in table_rows(path, "plwn_synid|synset.*|id", "(sumo.?)?concept", "serdel|relation"):
        synset, concept, how = [cells[0], *cells[8:]] if len(cells) == 10 else [*cells, "", ""][:3]
        concept = concept.rstrip("+=@%")  # left over from Princeton's notation
        if (
            len(cells) not in (2, 3, 10)
            or not _CONCEPT.fullmatch(concept)
            or concept in (*_CLOSENESS, "subsumed")
        ):
            raise SensownikError(
                f"{path}, line {number}: a row of a mapping is a synset, a concept and perhaps a relation, "
                "or has the ten columns of plWordNet's. Mend it."
            )
        yield synset, concept, how
