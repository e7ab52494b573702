"""Who the user is, their wordnets, and the jobs that every page shows."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from sensownik.labels.label import author_name
from sensownik.web import limits
from sensownik.web.jobs import LONG, Job, Lane
from sensownik.web.schemas import Body, Short
from sensownik.web.transfers import Sending, checked_name
from sensownik.web.visit import Visiting, link
from sensownik.wordnet.download import RELEASES

router = APIRouter()

_YEAR = 365 * 24 * 3600


@router.get("/settings")
def show(visit: Visiting) -> Response:
    catalog = visit.bench.catalog
    return visit.page("settings.html", wordnets=list(map(catalog.open, catalog.names())), releases=RELEASES)


class Named(Body):
    name: Short


@router.post("/settings/author")
def author(visit: Visiting, body: Named) -> Response:
    response = JSONResponse({"go": "/settings"})
    response.set_cookie("sensownik-author", quote(author_name(body.name or visit.bench.author), ""), _YEAR)
    return response


@router.post("/wordnets/use")
def use(visit: Visiting, body: Named) -> dict[str, str]:
    visit.bench.catalog.use(body.name)
    visit.bench.chosen = None
    return {"go": "/settings"}


@router.post("/wordnets")
def add(visit: Visiting, sent: Sending) -> dict[str, str]:
    """An official release by its name, or an upload. Never a path or an address."""
    bench, release = visit.bench, sent["release"] if sent["release"] in RELEASES else None
    options = {
        "name": checked_name(sent["name"]) if sent["name"].strip() else release,
        "vectors": bool(sent["vectors"]),
    }
    uploads = None if release else sent.saved()

    def work(job: Job, lane: Lane) -> None:
        source = uploads.paths[0] if uploads else release
        job.notes += lane.call(
            job, "add_wordnet", source=source, most=limits.UNPACKED, home=str(bench.home), **options
        )
        bench.chosen = None
        job.notes.append(f"{bench.tagger(progress=job.progress).tagger.wordnet.name} is now in use.")

    return {"go": link("/settings", job=bench.jobs.start(LONG, "Adding a wordnet", work, uploads).id)}


@router.get("/jobs")
def jobs(visit: Visiting) -> Response:
    return visit.page("jobs.html")


@router.post("/jobs/{id_}/stop")
def stop(visit: Visiting, id_: str) -> None:
    if job := visit.bench.jobs.get(id_):
        job.stop()
