"""Installs a wordnet: fetch, compile, index and publish it, all or nothing."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from sensownik.disambiguation import Tagger
from sensownik.errors import SensownikError
from sensownik.files import plain_name, sha256_of
from sensownik.formats.inputs import display_name
from sensownik.progress import Progress, silent
from sensownik.settings import Settings
from sensownik.wordnet import Catalog, Wordnet
from sensownik.wordnet.download import RELEASES, Release, download
from sensownik.wordnet.draft import write_store
from sensownik.wordnet.sources import PACKAGED, Extras, read_wordnet

_NO_EXTRAS = Extras()


def install(
    catalog: Catalog,
    source: str | os.PathLike[str],
    *,
    name: str | None = None,
    sha256: str | None = None,
    replace: bool = False,
    extras: Extras = _NO_EXTRAS,
    progress: Progress = silent,
) -> Wordnet:
    """See `sensownik.add_wordnet`. This leaves the default wordnet as it is."""
    release = RELEASES.get(source) if isinstance(source, str) else None
    path = PACKAGED.get(source, Path(source)) if isinstance(source, str) else Path(source)
    if isinstance(source, str) and source.startswith(("http://", "https://")):
        path = Path(Path(urlsplit(source).path).name or "wordnet")
        release = Release(source, sha256 or "", path.name)
    if name is None:
        stem = path.resolve().name if os.path.isdir(path) else plain_name(path).stem  # noqa: PTH112
        name = re.sub(r"[^\w.-]+", "-", stem)[:64].strip(".-")
    extras.check()

    with catalog.adding(name, replace) as folder:
        if release:
            path = download(release, catalog.home / "downloads", progress)
        _compile(path, folder, release, sha256, extras, progress)
        # Tagging once builds the index and the phrase table, and compiles the kernels into Numba's cache.
        tagger = Tagger(Wordnet(folder, name), Settings(), progress)
        progress("Compiling for this machine", None)
        tagger.warm_up()
    if release:
        path.unlink(missing_ok=True)
    return catalog.open(name)


def _compile(
    path: Path, folder: Path, release: Release | None, sha256: str | None, extras: Extras, progress: Progress
) -> None:
    if not (path.is_file() or path.is_dir()):
        raise SensownikError(
            f"{path}: there is no such file. Name a wordnet file, or plwordnet to download that."
        )
    digest = sha256_of(path) if path.is_file() else ""
    if sha256 and digest != sha256.lower():
        raise SensownikError(f"{path}: its SHA-256 hash is {digest}, not {sha256}. Download it again.")
    draft = read_wordnet(path, extras, progress)
    draft.info["sha256"] = digest
    if release and release.version:
        draft.info["version"] = release.version
    progress("Compiling the wordnet", None)
    write_store(draft, folder, display_name(path.name))
