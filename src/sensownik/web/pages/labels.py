"""Labels: their history, exchange, disagreements, and their move to another wordnet."""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import Response

from sensownik.errors import ConflictError, SensownikError
from sensownik.labels import Label, exchange, mapping
from sensownik.labels.agreement import outcome
from sensownik.labels.store import SETTLED
from sensownik.web import limits
from sensownik.web.jobs import QUICK, Job, Lane
from sensownik.web.schemas import Body, Short
from sensownik.web.transfers import Sending, download
from sensownik.web.visit import Visit, Visiting, Working, link

router = APIRouter()

_SHOWN = 30


def _moves(visit: Visit, labels: list[Label]) -> dict[str, mapping.Move]:
    """By the names of their fields. Senses of the user's own serve every wordnet."""
    moves = mapping.moves(labels, visit.wordnet, visit.bench.labels.wordnets())
    return {" ".join([*move.word, *move.old.identity]): move for move in moves if not move.old.is_own}


@router.get("/labels")
def show(visit: Visiting) -> Response:
    labels, language = visit.bench.labels.select(), visit.wordnet.info["language"]
    disputed = [own for own in outcome(labels).disputed if own[0].word.language == language]
    return visit.page(
        "labels.html",
        count=len(labels),
        history=[
            (each, visit.bench.labels.only_label(each.id)) for each in visit.bench.labels.history()[:_SHOWN]
        ],
        disputed=disputed[:_SHOWN],
        disputes=len(disputed),
        moves=_moves(visit, labels),
    )


@router.get("/labels/export")
def export(visit: Visiting, format: Literal["csv", "tsv"] = "csv") -> Response:
    table = exchange.as_table(visit.bench.labels.select(), "," if format == "csv" else "\t")
    return download(table.encode("utf-8-sig"), f"labels.{format}")


@router.post("/labels/import")
def import_(visit: Visiting, sent: Sending) -> dict[str, str]:
    corpus = visit.corpus(sent["corpus"])
    options = {"corpus": corpus and corpus.name, "wordnet": visit.wordnet.name, "author": visit.author}
    options |= {"encoding": sent.encoding, "home": str(visit.bench.home)}
    uploads = sent.saved()

    def work(job: Job, lane: Lane) -> None:
        added, known, outdated = lane.call(
            job, "import_labels", path=uploads.paths[0], most=limits.TABLE, **options
        )
        job.notes.append(f"Labels added: {added:,}. Already there: {known:,}. Changed since: {outdated:,}.")

    return {"go": link("/labels", job=visit.bench.jobs.start(QUICK, "Importing labels", work, uploads).id)}


class Settlement(Body):
    key: Short
    sense: Short


@router.post("/labels/settle")
def settle(visit: Visiting, work: Working, body: Settlement) -> None:
    disputed = outcome(each for each in work.study.labels() if each.context.key == body.key).disputed
    if not disputed:
        raise ConflictError(SETTLED)
    verdict = work.study.draft(disputed[0][0].context, body.sense).verdict
    visit.bench.labels.settle_one(disputed[0], verdict, visit.author)


@router.post("/labels/map")
def map_(visit: Visiting, answers: dict[str, Short]) -> None:
    moves = _moves(visit, visit.bench.labels.select())
    if not all(map(answers.get, moves)):
        raise SensownikError("Nothing was moved, as not every sense has an answer. Load the page again.")
    targets = [(move, mapping.target(move, answers[name], visit.wordnet)) for name, move in moves.items()]
    mapping.apply(visit.bench.labels, targets, visit.wordnet, visit.author)
