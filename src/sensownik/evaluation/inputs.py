"""Finds gold files, reads each in its format, and joins them with their key files."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from sensownik.document import RawText, Sentence
from sensownik.errors import SensownikError
from sensownik.evaluation import kwic
from sensownik.evaluation.allwords import add_all_words
from sensownik.evaluation.gold import Gold, Instance
from sensownik.evaluation.semcor import add_semcor
from sensownik.evaluation.senseval import add_lexical_sample
from sensownik.evaluation.tagged import add_tagged
from sensownik.files import LINE_END, decode, file_blocks, file_lines, glimpse, plain_name
from sensownik.formats.inputs import ENCODING_REMEDY, Content, ReadOptions, check_encoding, guess_format, walk
from sensownik.tables import table_rows
from sensownik.wordnet import Wordnet

_IN_FOLDERS = (".xml", ".ccl", ".conllu", ".tsv", ".csv", ".pos")
_KEY_SUFFIXES = (".gold.key.txt", ".key.txt", ".key")
_NO_SENSE = ("U", "P")  # Senseval's unassignable and proper name


def read_gold(
    paths: Iterable[Path],
    wordnet: Wordnet,
    *,
    keys: Sequence[Path] = (),
    sense_map: Path | None = None,
    own_lemmas: bool = False,
    encoding: str = "utf-8",
    labelled: bool = True,
) -> Gold:
    """Only instances with a label are kept, unless `labelled` is off. docs/evaluation.md has the formats."""
    check_encoding(encoding)
    found = [file for path in paths for file in _files(path)]
    keys = [*keys, *(file for file in found if plain_name(file).name.endswith(_KEY_SUFFIXES))]
    gold, kept = Gold(own_lemmas, labelled), []
    own_keys: dict[Path, range] = {}
    for file in (file for file in found if file not in keys):
        first = len(gold.instances)
        needs_keys = _add_file(gold, file, wordnet, encoding)
        if labelled and needs_keys and not keys and not any(each.labels for each in gold.instances[first:]):
            own_keys[_keys_beside(file)] = range(first, len(gold.instances))
    # Test sets reuse ids, so a key file beside one serves that one alone.
    for key_file, places in (own_keys | dict.fromkeys(keys, range(len(gold.instances)))).items():
        by_id = _read_keys(key_file, gold.instances[places.start : places.stop])
        for place in places:
            if labels := by_id.get(_composed(gold.instances[place].id)):
                gold.instances[place] = gold.instances[place]._replace(labels=tuple(labels))

    renamed = _read_sense_map(sense_map) if sense_map else {}
    for instance in gold.instances:
        labels = [
            new
            for old in instance.labels
            if old not in _NO_SENSE
            for new in renamed.get(_composed(old).lower(), [old])
        ]
        if labels or not labelled:
            kept.append(instance._replace(labels=tuple(labels)))
    gold.instances, gold.unlabelled = kept, len(gold.instances) - len(kept)
    if not kept:
        raise SensownikError(
            f"{found[0] if found else 'The input'}: there is no gold label to score against. "
            "In CCL, a label is a prop such as sense:wsd_zamek_n. Other formats may need --keys FILE."
        )
    return gold


def gold_text(paths: Iterable[Path], wordnet: Wordnet) -> list[RawText | Sentence]:
    """The text of gold files, which need have no labels and no instances."""
    gold = Gold(labelled=False)
    for file in (file for path in paths for file in _files(path)):
        _add_file(gold, file, wordnet, "utf-8")
    return gold.text


def read_answers(path: Path, gold: Gold) -> list[str | None]:
    """Another program's answers: UKB's output or a key file. Of several on a line, the first counts."""
    answers = _read_keys(path, gold.instances)
    return [next(iter(answers.get(_composed(instance.id), ())), None) for instance in gold.instances]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in walk(path) if plain_name(file).suffix.lower() in _IN_FOLDERS]
    if not files:
        raise SensownikError(f"{path}: the folder has no {', '.join(_IN_FOLDERS)} file. Name its files.")
    return [file for file in files if not file.name.endswith(".rel.xml")]


def _add_file(gold: Gold, path: Path, wordnet: Wordnet, encoding: str) -> bool:
    """Returns whether the format keeps its labels in a key file."""
    name, head = str(path), next(file_blocks(path), b"")
    start = LINE_END.sub("\n", glimpse(head[:10_000], encoding))
    format_ = guess_format(name, head, encoding)

    def text() -> str:
        return "".join(decode(file_blocks(path), name, encoding, ENCODING_REMEDY))

    if "<lexelt" in start:
        add_lexical_sample(gold, text(), name)
    elif "<contextfile" in start:
        add_semcor(gold, file_blocks(path), name)
        return False
    elif "<corpus" in start:
        add_all_words(gold, file_blocks(path), name)
    elif "<chunkList" not in start and kwic.HEADER.search(start) and format_ == "text":
        kwic.add_table(gold, text(), name)
        return False
    elif format_ in ("ccl", "conllu", "ukb"):
        add_tagged(
            gold,
            Content.of(file_blocks(path), name, ReadOptions(format_, encoding)).items(),
            format_,
            wordnet,
        )
        return format_ == "ukb"
    else:
        text()  # a wrong encoding may be the cause
        raise SensownikError(
            f"{name}: this is no gold format that Sensownik reads. Use CCL, CoNLL-U, all-words, Senseval "
            "or SemCor XML, UKB contexts, or a table with the columns left, word, right, and sense or synset."
        )
    return True


def _keys_beside(path: Path) -> Path:
    stem = plain_name(path).stem.removesuffix(".data")
    for name in (stem + suffix + packed for suffix in _KEY_SUFFIXES for packed in ("", ".gz")):
        if path.with_name(name).is_file():
            return path.with_name(name)
    raise SensownikError(f"{path} has no labels, and no {stem}.gold.key.txt is beside it. Pass --keys FILE.")


def _read_keys(path: Path, instances: Sequence[Instance]) -> dict[str, list[str]]:
    """A line is an instance's id and its senses. A word or a context may lead it, and !! opens a comment."""
    ids: Container[str] = {_composed(instance.id) for instance in instances}
    keys = {}
    for _, line in file_lines(path):
        fields = _composed(line).partition("!!")[0].split()
        fields = fields[1:] if len(fields) > 2 and fields[1] in ids else fields
        if fields and fields[0] in ids:
            keys[fields[0]] = [re.sub(r"/[-+.0-9e]+$", "", field) for field in fields[1:]]
    if instances and not keys:
        raise SensownikError(
            f"{path}: no line of it has the id of an instance, such as {instances[0].id}. Check the file."
        )
    return keys


def _read_sense_map(path: Path) -> dict[str, list[str]]:
    renamed: dict[str, list[str]] = {}
    for number, cells in table_rows(path, "label|from", "sense|synset|to"):
        if len(cells) < 2:
            raise SensownikError(f"{path}, line {number}: a line is a label, then its senses. Mend it.")
        renamed.setdefault(cells[0].lower(), []).extend(cells[1:])
    return renamed
