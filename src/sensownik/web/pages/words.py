"""The words to work on: those that are begun, and those that are most worth teaching."""

from operator import attrgetter
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import Response

from sensownik.induction.overview import overview
from sensownik.labels.notebook import Notebook
from sensownik.lexicography.census import census
from sensownik.web.visit import Pos, Visiting

router = APIRouter()

_PAGE = 50
_LEAST = 10  # uses, for a word to be listed by its uncertainty alone


@router.get("/words")
def show(visit: Visiting, corpus: str = "") -> Response:
    begun, language = overview(visit.wordnet, visit.bench.home), visit.wordnet.info["language"]
    written = {word for word in Notebook(visit.bench.home).words() if word.language == language}
    written -= {each.word for each in begun}
    return visit.page("words.html", corpus=visit.corpus(corpus), begun=begun, written=sorted(written))


@router.get("/words/ranked")
def ranked(
    visit: Visiting,
    corpus: str,
    pos: Pos | None = None,
    order: Literal["doubtful", "uses", "uncertainty"] = "doubtful",
    page: Annotated[int, Query(ge=1)] = 1,
) -> Response:
    stored, tagger = visit.bench.corpora.open(corpus), visit.loaded.tagger
    key = "census", stored.name, stored.stamp, visit.loaded.general
    counted = visit.view(key, "Ranking the words", lambda job: census(stored, tagger, job.progress))
    words = [each for each in counted.words if pos in (None, each.word.pos)]
    words.sort(key=attrgetter(order), reverse=True)
    if order == "uncertainty":
        words.sort(key=lambda each: each.seen < _LEAST)
    return visit.page(
        "ranked.html",
        corpus=stored,
        words=words[(page - 1) * _PAGE : page * _PAGE],
        more=len(words) > page * _PAGE,
        sampled=counted.sampled,
        pos=pos,
        order=order,
        page=page,
    )
