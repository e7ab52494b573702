"""Forms that bring files, and answers that are files."""

import unicodedata
from collections.abc import AsyncIterator
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request
from fastapi.responses import Response
from starlette.datastructures import FormData, UploadFile

from sensownik.errors import SensownikError
from sensownik.home import NAME
from sensownik.web import limits
from sensownik.web.uploads import Uploads

ENCODINGS = {"utf-8": "UTF-8", "cp1250": "Windows-1250", "iso-8859-2": "ISO-8859-2", "utf-16": "UTF-16"}
PLAIN = "text/plain; charset=utf-8"


class Sent:
    """A form with files."""

    def __init__(self, form: FormData) -> None:
        self._form = form
        self.files = [
            (each.filename, each.file)
            for each in form.getlist("files")
            if isinstance(each, UploadFile) and each.filename
        ]

    def __getitem__(self, name: str) -> str:
        value = self._form.get(name)
        return value if isinstance(value, str) else ""

    @property
    def encoding(self) -> str:
        if (encoding := self["encoding"] or "utf-8") not in ENCODINGS:
            raise SensownikError("Choose one of the listed encodings.")
        return encoding

    def saved(self) -> Uploads:
        if not self.files:
            raise SensownikError("Choose a file first.")
        return Uploads(self.files)


async def _sent(request: Request) -> AsyncIterator[Sent]:
    async with request.form(max_files=limits.FILES, max_fields=20, max_part_size=limits.BODY) as form:
        yield Sent(form)


Sending = Annotated[Sent, Depends(_sent)]


def checked_name(typed: str) -> str:
    if not NAME.fullmatch(name := "-".join(unicodedata.normalize("NFC", typed).split())):
        raise SensownikError("Give a name of up to 64 letters, digits, dots and hyphens.")
    return name


def download(content: bytes, name: str) -> Response:
    """Never of a type that a browser would show as markup."""
    kind = "application/json" if name.endswith(".json") else PLAIN
    return Response(
        content, 200, {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, '')}"}, kind
    )
