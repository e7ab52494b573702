"""Teach a word: its clusters as cards, their map, and training."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Annotated, Any, Literal, NamedTuple

from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import Field

from sensownik.errors import SensownikError
from sensownik.induction.clustering import Clustering
from sensownik.induction.overview import status_of
from sensownik.induction.results import clusters_of
from sensownik.lexicography.teaching import Changes, Suggestion, changes, probe, suggestions
from sensownik.lexicography.uses import tagged
from sensownik.web.cards import card_of, palette
from sensownik.web.jobs import LONG, QUICK, Job, Lane
from sensownik.web.pictures import MAP_SIZE, clouds
from sensownik.web.schemas import Body, Short
from sensownik.web.visit import Visit, Visiting, Work, Working
from sensownik.wordmodels.store import CLUSTERS
from sensownik.wordnet.names import Word

router = APIRouter()


def _clustering(visit: Visit, work: Work) -> Clustering:
    key = "clusters", work.word, visit.bench.words.stamp
    return visit.view(key, "Reading the clusters", lambda _: work.study.clustering(), waits=True)


def _suggestions(visit: Visit, work: Work, clustering: Clustering, waits: bool) -> list[Suggestion | None]:
    key, tagger = ("suggestions", work.word, clustering.version, visit.loaded.stamp), visit.loaded.tagger
    return visit.view(
        key, "Asking the tagger", lambda job: suggestions(work.word, clustering, tagger, job.progress), waits
    )


class Trained(NamedTuple):
    word: Word
    changes: Changes


@router.get("/teach")
def show(visit: Visiting, work: Working, job: str = "") -> Response:
    status = status_of(work.word, labels := work.study.labels(), visit.wordnet, visit.bench.words)
    values: dict[str, Any] = {"cards": [], "changes": None, "clustering": None}
    if status.clusters:
        clustering = _clustering(visit, work)
        pairs = zip(
            clusters_of(clustering, labels),
            _suggestions(visit, work, clustering, False),
            strict=True,
        )
        values |= {"clustering": clustering, "cards": [card_of(*pair, work.study, 1) for pair in pairs]}
    if (
        (named := visit.bench.jobs.get(job))
        and isinstance(named.result, Trained)
        and named.result.word == work.word
    ):
        values["changes"] = named.result.changes
    return visit.page(
        "teach.html",
        work=work,
        status=status,
        options=palette(work.study, visit.bench.home),
        neural=bool(find_spec("transformers")),
        **values,
    )


@router.get("/teach/card")
def card(
    visit: Visiting,
    work: Working,
    version: str,
    number: Annotated[int, Query(ge=1)],
    shown: Annotated[int, Query(ge=1, le=1000)] = 1,
) -> Response:
    clustering = _clustering(visit, work).require(version)
    clusters = clusters_of(clustering, labels := work.study.labels())
    at = min(number, len(clusters)) - 1
    own = card_of(clusters[at], _suggestions(visit, work, clustering, True)[at], work.study, shown)
    status = status_of(work.word, labels, visit.wordnet, visit.bench.words)
    done = sum(not each.is_open(work.study.author) for each in clusters)
    return visit.page("card.html", work=work, card=own, status=status, done=done)


@router.get("/teach/map")
def map_(visit: Visiting, work: Working) -> Response:
    from sensownik.induction.layout import anchors, layout  # scikit-learn is slow to import

    clustering = _clustering(visit, work)
    key = "map", clustering.points.shape, clustering.points[:50].tobytes()
    fixed = visit.view(key, "Drawing the map", lambda _: anchors(clustering.points))
    return visit.page("map.html", clouds=clouds(clustering, *layout(clustering, *fixed)), size=MAP_SIZE)


def _step(visit: Visit, work: Work, job: Job, lane: Lane, step: str, **arguments: Any) -> int:
    where = {"corpus": work.corpus and work.corpus.name, "wordnet": work.study.wordnet.name}
    word = {"lemma": work.word.lemma, "pos": work.word.pos, "home": str(visit.bench.home)}
    return lane.call(job, "study", step=step, arguments=arguments, **where, **word)


def _start(
    visit: Visit, work: Work, title: str, run: Callable[[Job, Lane], Any], lane: str = QUICK
) -> dict[str, str]:
    return {"go": work.link("/teach", job=visit.bench.jobs.start(lane, title, run).id)}


class Induction(Body):
    clusters: Short = ""
    source: Short = ""
    preset: Literal["default", "neural"] = "default"


@router.post("/teach/induce")
def induce(visit: Visiting, work: Working, body: Induction) -> dict[str, str]:
    if work.corpus is None:
        raise SensownikError("There is no corpus in this language yet. Add one under Corpora.")
    chosen: dict[str, Any] = {
        "clusters": body.clusters.strip() or None,
        "source": body.source.strip() or [],
        "preset": body.preset,
    }
    if body.preset == "neural":
        chosen |= {"encoder": visit.bench.settings.encoder, "device": visit.bench.settings.device}

    def run(job: Job, lane: Lane) -> None:
        job.notes.append(f"Clusters: {_step(visit, work, job, lane, 'induce', **chosen):,}.")

    return _start(
        visit,
        work,
        f"Clustering the uses of {work.word.lemma}",
        run,
        LONG if body.preset == "neural" else QUICK,
    )


@router.post("/teach/next")
def next_round(visit: Visiting, work: Working) -> dict[str, str]:
    def run(job: Job, lane: Lane) -> None:
        job.notes.append(f"New clusters: {_step(visit, work, job, lane, 'next_round'):,}.")

    return _start(visit, work, f"Another round on {work.word.lemma}", run)


class Split(Body):
    number: Annotated[int, Field(ge=1)]
    version: Short


@router.post("/teach/split")
def split(visit: Visiting, work: Working, body: Split) -> dict[str, str]:
    _clustering(visit, work).require(body.version)
    title = f"Splitting cluster {body.number} of {work.word.lemma}"
    return _start(
        visit, work, title, lambda job, lane: _step(visit, work, job, lane, "split", **body.model_dump())
    )


@router.post("/teach/train")
def train(visit: Visiting, work: Working) -> dict[str, str]:
    bench, name = visit.bench, visit.wordnet.name

    def run(job: Job, lane: Lane) -> Trained | None:
        uses = probe(work.study.clustering()) if bench.words.header(CLUSTERS, work.word) else None
        before = tagged(uses, bench.tagger(name).tagger, job.progress) if uses else []
        job.notes.append(f"Labels learnt from: {_step(visit, work, job, lane, 'train'):,}.")
        if not uses:
            return None
        return Trained(
            work.word, changes(uses, before, tagged(uses, bench.tagger(name).tagger, job.progress))
        )

    return _start(visit, work, f"Training {work.word.lemma}", run)


@router.post("/teach/forget")
def forget(work: Working) -> dict[str, str]:
    work.study.remove_model()
    return {"go": work.link("/teach")}
