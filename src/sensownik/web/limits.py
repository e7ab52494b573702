"""What one request may bring. docs/http.md states each of these."""

MB = 1_000_000
BODY = 8 * MB
UPLOAD = 1000 * MB
"""The body of a request to one of `UPLOADS`."""
UPLOADS = ("/corpora", "/wordnets", "/labels/import")
FILES = 5000
UNPACKED = 3000 * MB
"""All the files of an upload, once decompressed."""
TABLE = 100 * MB
READING = 5 * MB
CHARACTERS = 1_000_000
"""All the texts of one call to tag."""
TEXTS = 1000
SIDE = 50_000
"""Characters on each side of a labelled word."""
LINES = 1000
JOBS = 20
"""That may be waiting at once."""


class Refusal(Exception):
    """A request that is turned down with a status other than 400."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status
