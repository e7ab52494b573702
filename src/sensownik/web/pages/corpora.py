"""Corpora: adding files, and the concordance."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from sensownik.corpus.metadata import checked
from sensownik.errors import SensownikError
from sensownik.web import limits
from sensownik.web.api import Search, find
from sensownik.web.jobs import LONG, Job, Lane
from sensownik.web.transfers import Sending, checked_name
from sensownik.web.visit import Visit, Visiting, link
from sensownik.wordnet.learnt import CORPUS, Learnt

router = APIRouter()

_LISTED = 500  # sources that the filter offers


@router.get("/corpora")
def show(visit: Visiting) -> Response:
    corpora = visit.bench.corpora.all()
    return visit.page("corpora.html", corpora=corpora, learnt=Learnt(visit.wordnet).sources().get(CORPUS))


@router.post("/corpora")
def add(visit: Visiting, sent: Sending) -> dict[str, str]:
    name, metadata = (
        checked_name(sent["name"]),
        checked({key: sent[key] for key in ("genre", "date", "author")}),
    )
    options = {"wordnet": visit.wordnet.name, "encoding": sent.encoding, "home": str(visit.bench.home)}
    uploads = sent.saved()

    def work(job: Job, lane: Lane) -> None:
        added = lane.call(
            job,
            "add_corpus",
            name=name,
            paths=uploads.paths,
            most=limits.UNPACKED,
            metadata=metadata,
            **options,
        )
        job.problems += added["failed"]
        job.notes.append(f"Files added: {added['new']:,}. Tokens: {added['tokens']:,}.")
        if added["known"]:
            job.notes.append(f"Files that it had already: {added['known']:,}.")

    job = visit.bench.jobs.start(LONG, f"Adding files to {name}", work, uploads)
    return {"go": link("/corpora", job=job.id)}


@router.post("/corpora/{name}/learn")
def learn(visit: Visiting, name: str) -> dict[str, str]:
    options = {"corpus": visit.bench.corpora.open(name).name, "wordnet": visit.wordnet.name}

    def work(job: Job, lane: Lane) -> None:
        known = lane.call(job, "learn", home=str(visit.bench.home), **options)
        job.notes.append(f"Lemmas learnt: {known:,}.")

    return {"go": link("/corpora", job=visit.bench.jobs.start(LONG, f"Learning from {name}", work).id)}


@router.post("/corpora/{name}/remove")
def remove(visit: Visiting, name: str) -> dict[str, str]:
    visit.bench.corpora.remove(name)
    return {"go": "/corpora"}


class Filters(Search):
    query: str = ""


@router.get("/concordance")
def concordance(request: Request, asked: Annotated[Filters, Query()]) -> Response:
    visit = Visit(request, asked.wordnet)
    corpus, found, trouble = visit.corpus(asked.corpus), None, ""
    if corpus and asked.query.strip():
        try:
            found = find(visit, corpus, asked)
        except SensownikError as error:  # the form stays, to be put right
            trouble = str(error)
    seen = (line.decision.sense for line in found.lines) if found else ()
    words = dict.fromkeys(
        (sense.lemma, sense.pos) for sense in (*visit.wordnet.senses(asked.query), *seen) if sense
    )
    sources = corpus.sources() if corpus else []
    fields = {f"{key}={value}" for source in sources for key, value in source.metadata.items()}
    return visit.page(
        "concordance.html",
        400 if trouble else 200,
        corpus=corpus,
        asked=asked,
        found=found,
        trouble=trouble,
        words=[visit.word(*word) for word in words],
        sources=[source.name for source in sources[:_LISTED]],
        fields=sorted(fields)[:_LISTED],
    )
