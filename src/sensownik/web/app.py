"""Puts the routes together, and answers whatever goes wrong."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sensownik.errors import ConflictError, SensownikError, explained
from sensownik.web import api
from sensownik.web.guard import Access, Guard
from sensownik.web.jobs import CRASH, Pending
from sensownik.web.limits import Refusal
from sensownik.web.pages import corpora, entry, labels, read, reference, settings, teach, words
from sensownik.web.visit import Visit
from sensownik.web.workbench import Workbench


def create_app(bench: Workbench, access: Access) -> FastAPI:
    app = FastAPI(
        title="Sensownik",
        summary="Word senses for Polish, and for any other wordnet.",
        version=version("sensownik"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load their scripts from the network
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.bench = bench
    app.include_router(api.router)
    for page in (read, corpora, words, teach, entry, labels, settings, reference):
        app.include_router(page.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    expected = (
        SensownikError,
        OSError,
        Refusal,
        Pending,
        HTTPException,
        RequestValidationError,
        ClientDisconnect,
    )
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(Guard, access=access, refuse=_answer)
    return app


def _answer(request: Request, error: Exception) -> Response:
    """A page for a browser that asked for one, and JSON for the rest."""
    visit, part = Visit(request), "x-part" in request.headers
    if isinstance(error, Pending):
        return visit.page("waiting.html", 202, job=error.job, part=part)
    status, message = _trouble(error)
    message = visit.words.message(message.encode(errors="replace").decode())
    if request.method == "GET" and not request.scope["path"].startswith("/api/"):
        # A stranger learns nothing of the user, the wordnet or the jobs.
        stranger = "route" not in request.scope and not isinstance(error, HTTPException)
        response: Response = visit.page(
            "error.html", status, message=message, part=part, stranger=stranger, locked=status == 401
        )
    else:
        found = {"replaces": error.found} if isinstance(error, ConflictError) else {}
        response = JSONResponse({"error": message, **found}, status)
    response.headers.update(
        {"www-authenticate": "Bearer"} if status == 401 else getattr(error, "headers", None) or {}
    )
    return response


def _trouble(error: Exception) -> tuple[int, str]:
    match error:
        case ConflictError():
            return 409, str(error)
        case SensownikError() | ClientDisconnect():
            return 400, str(error)
        case OSError():
            return 500, explained(error)
        case Refusal():
            return error.status, str(error)
        case HTTPException(status_code=404):
            return 404, "There is no such page."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            place = ".".join(str(each)[:50] for each in first["loc"][1:]) or "body"
            if first["type"] == "json_invalid" or place == "body":
                return 422, "The body must be a JSON object, sent with Content-Type: application/json."
            return 422, f"The field {place} is not right: {first['msg']}."
    return 500, CRASH
