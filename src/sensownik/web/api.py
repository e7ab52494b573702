"""The HTTP API."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Request
from fastapi.responses import Response

from sensownik import formats
from sensownik.corpus import Corpus
from sensownik.corpus.metadata import pairs
from sensownik.corpus.search import search
from sensownik.disambiguation import Tagger
from sensownik.formats.outputs import require_explainable
from sensownik.labels import Label
from sensownik.labels.label import renumbered, tidy
from sensownik.lexicography import concordance as concordances
from sensownik.lexicography.exports import exporter
from sensownik.tagged import TaggedText
from sensownik.web import limits, schemas
from sensownik.web.limits import Refusal
from sensownik.web.transfers import PLAIN, download
from sensownik.web.visit import Pos, Visit, Visiting
from sensownik.wordnet import describe
from sensownik.wordnet.names import Word
from sensownik.wordnet.store import PARTS_OF_SPEECH

router = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Trouble}})

Lemma = Annotated[str, Query(max_length=500, examples=["zamek"])]
CorpusName = Annotated[str | None, Query(description="By default, the one that was changed last.")]


@router.get("/health")
async def health() -> schemas.Health:
    """Whether the server is up. It needs no token."""
    return schemas.Health(status="ok")


@router.post("/tag", response_model=schemas.Tagged)
def tag(body: schemas.OneText, visit: Visiting) -> Response:
    """Give each word of a text its sense."""
    tagger = _tagger(visit, body)
    if body.format.lower() == "json":
        return Response(_json(tagger(body.text, body.pins), tagger, body), media_type="application/json")
    if body.explain:
        require_explainable([formats.check_format(body.format)])
    pieces = formats.render(
        tagger(body.text, body.pins).sentences, tagger.wordnet, body.format, ranking=body.ranking
    )
    kind = "application/vnd.apache.parquet" if body.format.lower() == "parquet" else PLAIN
    return Response(b"".join(pieces), media_type=kind)


@router.post("/tag/batch", response_model=schemas.TaggedBatch)
def tag_batch(body: schemas.ManyTexts, visit: Visiting) -> Response:
    """Tag many texts, with the results in their order."""
    if sum(map(len, body.texts)) > limits.CHARACTERS:
        raise Refusal(
            f"The texts are past the limit of {limits.CHARACTERS:,} characters in all. Send fewer.", 413
        )
    tagger = _tagger(visit, body)
    results = b",".join(_json(text, tagger, body) for text in tagger.pipe(body.texts))
    return Response(b'{"results":[%s]}' % results, media_type="application/json")


def _tagger(visit: Visit, body: schemas.Tagging) -> Tagger:
    tagger = visit.loaded.tagger
    return tagger.reporting(
        tagger.settings.explain if body.explain is None else body.explain,
        tagger.settings.min_confidence if body.min_confidence is None else body.min_confidence,
    )


def _json(text: TaggedText, tagger: Tagger, body: schemas.Tagging) -> bytes:
    """A wordnet's name has nothing to escape."""
    lines = formats.render(text.sentences, tagger.wordnet, "jsonl", ranking=body.ranking)
    return b'{"wordnet":"%s","sentences":[%s]}' % (text.wordnet.encode(), b",".join(map(bytes.rstrip, lines)))


@router.get("/senses", response_model=list[schemas.SenseRecord])
def senses(visit: Visiting, lemma: Lemma, pos: Pos | None = None) -> Any:
    """A lemma's senses, your own included."""
    words = dict.fromkeys(visit.word(lemma, each) for each in ([pos] if pos else PARTS_OF_SPEECH))
    return [
        vars(describe(visit.wordnet, sense))
        | {
            "sense": sense.name,
            "lemma": sense.lemma,
            "pos": sense.pos,
            "synset": sense.synset,
            "wordnet": sense.wordnet,
        }
        for word in words
        for sense in visit.study(word).senses()
    ]


@router.get("/corpora", response_model=list[schemas.CorpusRecord])
def corpora(visit: Visiting) -> Any:
    """The stored corpora."""
    stored = visit.bench.corpora.all()
    return [{"name": each.name, "language": each.language, **each.counts._asdict()} for each in stored]


class Search(schemas.Body):
    query: schemas.Short
    """A word form, a lemma or a phrase."""
    corpus: str | None = None
    """By default, the one that was changed last."""
    by: Literal["lemma", "form", ""] = ""
    sense: tuple[schemas.Short, ...] = ()
    """Only uses with this sense, by its name or synset id. Repeatable."""
    source: tuple[schemas.Short, ...] = ()
    """Only documents whose name has this in it. Repeatable."""
    where: tuple[schemas.Short, ...] = ()
    """Only documents with this metadata, as in genre=prose or date=1990..1999. Repeatable."""
    start: Annotated[int, Query(ge=0, le=10**12)] = 0
    """How many uses to pass over."""
    limit: Annotated[int, Query(ge=1, le=limits.LINES)] = 50
    wordnet: str | None = None
    """An installed wordnet other than the default."""


def find(visit: Visit, corpus: Corpus, asked: Search) -> concordances.Page:
    corpus.require_language(visit.wordnet)
    source, where, wanted = (
        [each for each in own if each.strip()] for own in (asked.source, asked.where, asked.sense)
    )
    hits = search(corpus.parts(source, pairs("where", where)), asked.query, asked.by or None)
    return concordances.page(
        hits, visit.loaded.tagger, visit.bench.labels, visit.author, wanted, asked.start, asked.limit
    )


@router.get("/concordance", response_model=schemas.Concordance)
def concordance(request: Request, asked: Annotated[Search, Query()]) -> Any:
    """A word's uses in a corpus, with their senses. With `sense`, a page may be short though more follow."""
    visit = Visit(request, asked.wordnet)
    corpus = visit.corpus(asked.corpus) or visit.bench.corpora.open()
    page = find(visit, corpus, asked)
    lines = [
        schemas.Place.of(context)
        | {
            "metadata": context.source.metadata,
            "sense": sense and sense.name,
            "synset": sense and sense.synset,
        }
        | {"confidence": confidence and round(confidence, 4), "by": by}
        for context, _, (sense, confidence, by) in page.lines
    ]
    return {"corpus": corpus.name, "wordnet": visit.wordnet.name, **page._asdict(), "lines": lines}


@router.get("/labels", response_model=list[schemas.LabelRecord])
def labels(visit: Visiting, lemma: schemas.Short | None = None, author: schemas.Short | None = None) -> Any:
    """The labels that stand: each author's last on each use."""
    store = visit.bench.labels
    words: list[Word | None] = [None]
    if lemma:
        words = [word for word in store.words() if word.lemma.casefold() == tidy(lemma).casefold()]
    found = (
        label for word in words for label in store.of(word) if not author or label.author == tidy(author)
    )
    return list(map(_record, renumbered(found, {visit.wordnet.name: visit.wordnet}.get)))


@router.post("/labels", response_model=schemas.Saved, responses={409: {"model": schemas.Trouble}})
def add_label(body: schemas.NewLabel, visit: Visiting) -> Any:
    """Store a label. It is on the disk before the answer is sent."""
    study = visit.study(visit.word(body.lemma, body.pos), body.author)
    label = study.draft(body.context(), body.sense)
    return {"change": visit.bench.labels.put(label, body.replaces), "label": _record(label)}


@router.delete("/labels/changes/{change}", response_model=schemas.Undone)
def undo(visit: Visiting, change: Annotated[int, Path(ge=1, le=10**15)]) -> Any:
    """Undo a change, which brings back the label that it replaced."""
    return visit.bench.labels.undo(change)._asdict()


def _record(label: Label) -> dict[str, object]:
    sense = label.sense
    return (
        schemas.Place.of(label.context)
        | label.word._asdict()
        | {"sense": label.name, "wordnet": sense and sense.wordnet, "synset": sense and sense.synset}
        | {name: getattr(label, name) for name in ("author", "automatic", "settles", "made")}
        | {"key": label.context.key}
    )


@router.get("/entry")
def entry(
    visit: Visiting,
    lemma: Lemma,
    pos: Pos | None = None,
    corpus: CorpusName = None,
    format: Literal["json", "csv", "tei"] = "json",
) -> Response:
    """A word's dictionary entry, as a file."""
    stored, (write, suffix) = visit.corpus(corpus), exporter(format)
    word = visit.word(lemma, pos, stored)
    return download(write(visit.entry(word, stored, waits=True).article()), f"{word.lemma}.{suffix}")
