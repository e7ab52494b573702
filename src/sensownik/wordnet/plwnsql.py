"""The MySQL dump that plWordNet 4 is released as."""

from collections.abc import Iterable

from sensownik.errors import SensownikError
from sensownik.wordnet.draft import Draft, Synset, Unit
from sensownik.wordnet.mysqldump import read_rows
from sensownik.wordnet.plwn import domain_code, parse_notes, relation_type

_RELATION = ("parent_id", "child_id", "rel_id", "valid?")
_TABLES = {
    "lexicalunit": ("id", "lemma", "pos", "variant", "domain?", "tagcount?", "comment?"),
    "synset": ("id", "isabstract?", "definition?", "comment?"),
    "unitandsynset": ("syn_id", "lex_id", "unitindex?"),
    "synsetrelation": _RELATION,
    "lexicalrelation": _RELATION,
    "relationtype": ("id", "name", "shortcut?", "parent_id?", "reverse_id?"),
}
_POS = dict(zip("12345678", "vnravnra", strict=True))  # 5 to 8 are English
_FALSE = ("0", "\0")  # an integer column, or BIT(1)


def read_plwnsql(blocks: Iterable[bytes], name: str) -> Draft:
    draft = Draft()
    draft.info["title"] = "plWordNet"
    members: list[tuple[int, str, str]] = []
    for table, row in read_rows(blocks, name, _TABLES):
        try:
            match table, row:
                case "synsetrelation" | "lexicalrelation", [parent, child, type_, valid]:
                    relations = draft.synset_relations if table == "synsetrelation" else draft.unit_relations
                    if valid not in _FALSE:
                        relations.append((parent, child, type_))
                case "lexicalunit", [id_, lemma, pos, number, domain, frequency, comment] if pos in _POS:
                    draft.units[id_] = Unit(
                        lemma,
                        _POS[pos],
                        int(number),
                        foreign=int(pos) > 4,
                        domain=domain_code(int(domain or 0)),
                        frequency=int(frequency or 0),
                        notes=parse_notes(comment),
                    )
                case "synset", [id_, abstract, definition, comment]:
                    draft.synsets[id_] = Synset(
                        abstract not in ("", *_FALSE), parse_notes(definition, comment)
                    )
                case "unitandsynset", [synset, unit, place]:
                    members.append((int(place or 0), synset, unit))
                case "relationtype", [id_, *details]:
                    draft.relation_types[id_] = relation_type(id_, *details)
        except ValueError as error:
            raise SensownikError(
                f"{name}: the row of {table} that starts with {row[0]} has a bad number ({error}). "
                "Use a dump of plWordNet 4."
            ) from error
    draft.members = [(synset, unit) for _, synset, unit in sorted(members, key=lambda member: member[0])]
    return draft
