"""Installs a wordnet: fetch, compile, index and publish it, all or nothing."""

import os
import re
import warnings
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from sensownik.disambiguation import Tagger
from sensownik.errors import SensownikError, SensownikWarning
from sensownik.files import plain_name, sha256_of
from sensownik.formats.inputs import display_name
from sensownik.progress import Progress, silent
from sensownik.settings import Settings
from sensownik.wordnet import Catalog, Wordnet
from sensownik.wordnet.download import RELEASES, Release, download
from sensownik.wordnet.draft import write_store
from sensownik.wordnet.learnt import VECTORS, Learnt, in_words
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
    vectors: bool | None = None,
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
    if replace and name in catalog.names():
        _warn_of_loss(catalog, name)

    with catalog.adding(name, replace) as folder:
        encoder = None
        if vectors or (vectors is None and source in RELEASES):
            from sensownik.learning.vectors import store_vectors, vector_encoder

            try:
                encoder = vector_encoder(None, progress)  # first, so that a failure wastes no work
            except SensownikError as error:
                raise SensownikError(f"{error} To add the wordnet without it, pass --no-vectors.") from error
        if release:
            path = download(release, catalog.home / "downloads", progress)
        _compile(path, folder, release, sha256, extras, progress)
        if encoder:
            store_vectors(Wordnet(folder, name), encoder, progress)
        # Tagging once builds the index and the phrase table, and compiles the kernels into Numba's cache.
        tagger = Tagger(Wordnet(folder, name), Settings(), progress)
        progress("Compiling for this machine", None)
        tagger.warm_up()
    if release:
        path.unlink(missing_ok=True)
    return catalog.open(name)


def _warn_of_loss(catalog: Catalog, name: str) -> None:
    with suppress(SensownikError):  # it may be damaged, and replaced for that reason
        lost = {
            kind: source for kind, source in Learnt(catalog.open(name)).sources().items() if kind != VECTORS
        }
        if lost:
            warnings.warn(
                f"The old {name} was {' and '.join(in_words(lost))}. Run learn or fit again for the new one.",
                SensownikWarning,
                stacklevel=1,
            )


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
