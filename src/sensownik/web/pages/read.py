"""Read: a text with its senses, the reason for each, and corrections."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from fastapi import APIRouter, Query
from fastapi.responses import Response

from sensownik import formats
from sensownik.arrays import pointers
from sensownik.disambiguation import Tagger
from sensownik.document import Sentence
from sensownik.errors import SensownikError
from sensownik.files import BLOCK, plain_name, read_blocks
from sensownik.formats.inputs import Content, ReadOptions
from sensownik.lexicography.reading import corrections, reason, with_corrections
from sensownik.lexicography.uses import Decision
from sensownik.progress import Progress, silent
from sensownik.tape import Tape
from sensownik.web import limits
from sensownik.web.cards import palette
from sensownik.web.jobs import Pending
from sensownik.web.limits import Refusal
from sensownik.web.pictures import TREE_WIDTH, tree
from sensownik.web.transfers import Sending, download
from sensownik.web.uploads import bare_name
from sensownik.web.visit import Visit, Visiting
from sensownik.web.workbench import Text
from sensownik.wordnet import Sense
from sensownik.wordnet.names import Word

router = APIRouter()

_PAGE = 1200  # tokens
_LEVELS = ((0.8, "high"), (0.5, "middle"), (0.0, "low"))


@router.get("/")
def start(visit: Visiting, text: str = "") -> Response:
    kept = visit.bench.text(text) if text else None
    return visit.page("start.html", text=kept.content.decode() if kept and kept.pasted else "")


@router.post("/read")
def submit(visit: Visiting, sent: Sending) -> dict[str, str]:
    if pasted := not sent.files:
        name, blocks = "text", iter([sent["text"].replace("\r\n", "\n").encode()])
    else:
        name = bare_name(sent.files[0][0])
        blocks = read_blocks(sent.files[0][1], name)
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > limits.READING:
            raise Refusal(
                f"A text to read has at most {limits.READING // limits.MB} MB. Add a longer one to a corpus.",
                413,
            )
    if not content.strip():
        raise SensownikError("There is no text. Paste some, or choose a file.")
    text = Text(name, bytes(content), "utf-8" if pasted else sent.encoding, pasted)
    id_ = visit.bench.keep(text)
    with suppress(Pending):  # a short text is tagged now, so that an error in it leaves the form as it is
        _tagged(visit, id_)
    return {"go": f"/read/{id_}"}


def _tag(text: Text, tagger: Tagger, progress: Progress) -> list[Sentence]:
    def blocks() -> Iterator[bytes]:
        for first in range(0, len(text.content), BLOCK):
            progress("Tagging", first / len(text.content))
            yield text.content[first : first + BLOCK]

    items = Content.of(blocks(), text.name, ReadOptions(encoding=text.encoding)).items()
    return list(tagger.reporting(False, tagger.settings.min_confidence).tag(items))


def _tagged(visit: Visit, id_: str, waits: bool = False) -> list[Sentence]:
    text, (tagger, _, stamp) = visit.bench.text(id_), visit.loaded
    return visit.view(
        ("text", id_, stamp), "Tagging the text", lambda job: _tag(text, tagger, job.progress), waits
    )


class Piece(NamedTuple):
    """A token on the page. One with a `level` can be chosen."""

    text: str
    spaced: bool
    place: str
    sense: Sense | None
    level: str


def _pieces(number: int, sentence: Sentence, corrected: Mapping[int, Decision]) -> Iterator[Piece]:
    for position, token in enumerate(sentence):
        sense, level = token.sense, ""
        if position in corrected:
            sense, level = corrected[position].sense, "yours"
        elif len(token.ranking) > 1 and token.confidence is not None:
            level = next(name for least, name in _LEVELS if token.confidence >= least)
        yield Piece(token.text, not sentence.is_joined(position), f"{number}-{position}", sense, level)


@router.get("/read/{id_}")
def show(
    visit: Visiting,
    id_: str,
    page: int = 1,
    at: Annotated[str, Query(pattern=r"^([0-9]{1,9}-[0-9]{1,9})?$")] = "",
) -> Response:
    sentences, tagger = _tagged(visit, id_), visit.loaded.tagger
    sheets = pointers(map(len, sentences))[:-1] // _PAGE
    bounds = [0, *(np.flatnonzero(np.diff(sheets)) + 1).tolist(), len(sentences)]
    page = min(max(page, 1), len(bounds) - 1)
    wanted = range(bounds[page - 1], bounds[page])
    corrected = corrections(sentences, wanted, tagger, visit.bench.labels, visit.author)
    paragraphs: list[list[Piece]] = []
    for number in wanted:
        sentence = sentences[number]
        if (
            not paragraphs
            or sentence.opens_paragraph
            or sentence.document is not sentences[number - 1].document
        ):
            paragraphs.append([])
        paragraphs[-1] += _pieces(number, sentence, corrected.get(number, {}))
    number, position = map(int, at.split("-")) if at else (-1, -1)
    chosen = None
    if number in wanted and position in sentences[number].choices.positions:
        chosen = _chosen(visit, sentences, number, position) | {
            "correction": corrected.get(number, {}).get(position)
        }
    return visit.page(
        "read.html",
        id=id_,
        text=visit.bench.text(id_),
        paragraphs=paragraphs,
        page=page,
        pages=len(bounds) - 1,
        at=at,
        chosen=chosen,
        formats=formats.OUTPUT_FORMATS,
    )


def _chosen(visit: Visit, sentences: Sequence[Sentence], number: int, position: int) -> dict[str, Any]:
    token = list(sentences[number])[position]
    assert token.sense
    study = visit.study(Word(token.sense.lemma, token.sense.pos, visit.wordnet.info["language"]))
    context, why = (
        Tape.around(sentences, [(number, position)])[0],
        reason(sentences, number, position, visit.loaded.tagger),
    )
    scores, options = dict(token.ranking), palette(study, visit.bench.home)
    own = (
        each
        for each in visit.bench.labels.at([context.key])
        if each.slot == (study.word, context.key, study.author, False)
    )
    return {
        "token": token,
        "word": study.word,
        "context": context,
        "options": sorted(options, key=lambda option: -scores.get(option.sense, -1)),
        "scores": scores,
        "label": next(own, None),
        "general": why.general,
        "tree": tree(str(why.general.sense), why.paths) if why.paths else [],
        "tree_width": TREE_WIDTH,
    }


@router.get("/read/{id_}/download")
def save(visit: Visiting, id_: str, format: str = "jsonl", ranking: bool = False) -> Response:
    format, tagger = formats.check_format(format), visit.loaded.tagger
    sentences = _tagged(visit, id_, waits=True)
    if format == "ccl" and any(each.original for each in sentences):  # this writes into the XML that was read
        sentences = _tag(visit.bench.text(id_), tagger, silent)
    if found := corrections(sentences, range(len(sentences)), tagger, visit.bench.labels, visit.author):
        method = tagger.settings.method
        sentences = [
            with_corrections(each, found.get(number, {}), method) for number, each in enumerate(sentences)
        ]
    stem, suffix = (
        plain_name(Path(visit.bench.text(id_).name)).stem,
        formats.OUTPUT_FORMATS[format].suffixes[0],
    )
    name = f"{stem}.tagged{suffix}"
    return download(b"".join(formats.render(sentences, tagger.wordnet, format, ranking=ranking)), name)
