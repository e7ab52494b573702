"""A word's entry, and the edits to it."""

from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import Response
from pydantic import Field

from sensownik.errors import ConflictError
from sensownik.labels.notebook import Notebook
from sensownik.lexicography.entry import Entry
from sensownik.web.schemas import Body, Short, Side, Use
from sensownik.web.visit import Visit, Visiting, Working
from sensownik.wordnet.names import SenseName

router = APIRouter()


def _entry(visit: Visiting, work: Working) -> Entry:
    return visit.entry(work.word, work.corpus)


Editing = Annotated[Entry, Depends(_entry)]


@router.get("/entry")
def show(visit: Visiting, work: Working, entry: Editing) -> Response:
    return visit.page("entry.html", work=work, article=entry.article())


class OfSense(Body):
    sense: Short


class Definition(OfSense):
    definition: Side
    replaces: Side


@router.post("/entry/define")
def define(entry: Editing, body: Definition) -> None:
    entry.define(body.sense, body.definition, replaces=body.replaces)


class Example(Use, OfSense):
    metadata: dict[Short, Side] = Field({}, max_length=100)


@router.post("/entry/pick")
def pick(entry: Editing, body: Example) -> None:
    entry.pick(body.sense, body.context(body.metadata))


class Key(Body):
    key: Short


@router.post("/entry/unpick")
def unpick(entry: Editing, body: Key) -> None:
    entry.unpick(body.key)


class NewSense(Body):
    name: Short
    definition: Side = ""


@router.post("/entry/add")
def add(entry: Editing, body: NewSense) -> None:
    entry.add_sense(body.name, body.definition)


@router.post("/entry/remove")
def remove(entry: Editing, body: OfSense) -> None:
    entry.remove_sense(body.sense)


class Merge(Body):
    """A sense of the wordnet, or the identity of any that has a note."""

    sense: Short | tuple[Short, Short, Short]
    into: Short = ""

    def source(self, visit: Visit, entry: Entry) -> SenseName | str:
        if isinstance(self.sense, str):
            return self.sense
        if note := Notebook(visit.bench.home).of(entry.word).get(self.sense):
            return note.sense
        raise ConflictError("That sense has been removed elsewhere. Load the page again.")


@router.post("/entry/merge")
def merge(visit: Visiting, entry: Editing, body: Merge) -> None:
    entry.merge(body.source(visit, entry), body.into)


@router.post("/entry/separate")
def separate(visit: Visiting, entry: Editing, body: Merge) -> None:
    entry.separate(body.source(visit, entry))
