"""A keyword-in-context table: a row for each instance, under a row that names the columns."""

import csv
import io
import re
import unicodedata

from sensownik.document import Given
from sensownik.errors import SensownikError
from sensownik.evaluation.gold import Gold
from sensownik.files import LINE_END
from sensownik.wordnet.store import PARTS_OF_SPEECH

HEADER = re.compile(r"(?im)^(?=.*\bleft\b)(?=.*\bright\b)(?=.*\b(?:word|keyword|kwic)\b)[^\t;,\n]*([\t;,])")
_SYNONYMS = {"keyword": "word", "kwic": "word", "label": "sense"}


def add_table(gold: Gold, text: str, name: str) -> None:
    """Quotes are plain text between tabs, unless the names of the columns are quoted too."""
    text = LINE_END.sub("\n", text)
    header = HEADER.search(text, 0, 10_000)
    assert header is not None  # it is how the format is known
    quoted = header[1] != "\t" or header[0].startswith('"')
    rows = csv.reader(
        io.StringIO(text[header.start() :]),
        delimiter=header[1],
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    above = text.count("\n", 0, header.start())
    try:
        columns = [_SYNONYMS.get(column.strip().lower(), column.strip().lower()) for column in next(rows)]
        if not {"left", "word", "right"} <= set(columns) or not {"sense", "synset"} & set(columns):
            raise ValueError("the columns must include left, word, right, and sense or synset")
        for cells in rows:
            if any(map(str.strip, cells)):
                _add_row(gold, columns, cells, f"{name}:{above + rows.line_num}")
    except (csv.Error, ValueError) as error:
        raise SensownikError(f"{name}, line {above + rows.line_num}: {error}. Mend the table.") from error


def _add_row(gold: Gold, columns: list[str], cells: list[str], place: str) -> None:
    if any(map(str.strip, cells[len(columns) :])):
        raise ValueError(f"there are {len(cells)} cells under {len(columns)} columns")
    row = dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False))
    id_, lemma, pos, synset, sense = (
        unicodedata.normalize("NFC", row.get(column, "").strip())
        for column in ("id", "lemma", "pos", "synset", "sense")
    )
    if not row["word"].strip():
        raise ValueError("the word is missing")
    if pos.lower() not in ("", *PARTS_OF_SPEECH):
        raise ValueError(f"the part of speech is {pos!r}, and not n, v, a or r")
    labels = tuple(filter(None, map(str.strip, (synset or sense).split("|"))))
    gold.add_raw(id_ or place, row["left"], row["word"], row["right"], Given(lemma, pos.lower()), labels)
