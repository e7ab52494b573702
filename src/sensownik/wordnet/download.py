"""Official releases, and fetching them."""

import re
from pathlib import Path
from typing import NamedTuple

import pooch

from sensownik.errors import SensownikError
from sensownik.progress import Progress


class Release(NamedTuple):
    url: str
    sha256: str
    file_name: str
    version: str = ""
    page: str = ""
    """Where a person can get the file by hand."""


RELEASES = {
    "plwordnet": Release(
        "https://clarin-pl.eu/server/api/core/bitstreams/3197cd0f-bb4e-41ba-93e0-eec99ab8d519/content",
        "30edc5f85c06408d372a897f1d1ff3d03fa939b8680b176c1f97351f4a72dcbc",
        "plwordnet-4.5.zip",
        "4.5",
        "https://clarin-pl.eu/dspace/handle/11321/834",
    )
}


def download(release: Release, folder: Path, progress: Progress) -> Path:
    """Fetch `release` into `folder`, unless it is there. A file with another hash is never kept."""
    if not re.fullmatch(r"[0-9a-fA-F]{64}", release.sha256):
        raise SensownikError(f"To download {release.url}, give its SHA-256 hash of 64 digits with --sha256.")
    by_hand = f"get the file from {release.page or release.url} and run: sensownik wordnet add FILE"
    downloader = pooch.HTTPDownloader(progressbar=_Bar(release.file_name, progress), chunk_size=1 << 16)
    logger = pooch.get_logger()
    logger.disabled, was_disabled = True, logger.disabled
    try:
        return Path(
            pooch.retrieve(release.url, release.sha256, release.file_name, folder, downloader=downloader)
        )
    except OSError as error:
        raise SensownikError(
            f"Could not download {release.url} ({type(error).__name__}: {error}). Try again, or {by_hand}"
        ) from error
    except ValueError as error:
        raise SensownikError(
            f"The download from {release.url} does not have the SHA-256 hash {release.sha256}, and was "
            f"deleted. Try again, or {by_hand}"
        ) from error
    finally:
        logger.disabled = was_disabled


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, file_name: str, progress: Progress) -> None:
        self._step, self._progress = f"Downloading {file_name}", progress
        self.total = self._done = 0

    def update(self, size: int) -> None:
        self._done += size
        self._progress(self._step, min(self._done / self.total, 1) if self.total else None)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        self._progress("Checking the hash", None)
