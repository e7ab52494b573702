"""An encoder's vectors of a wordnet's senses, computed on need and kept, and of words in their passages."""

from collections.abc import Sequence

import numpy as np

from sensownik.arrays import Array, unit_length
from sensownik.database import Database
from sensownik.document import Use
from sensownik.neural.encoder import load_encoder
from sensownik.neural.passages import Passage, passages_of
from sensownik.neural.portraits import LONGEST, SEPARATOR, portrait
from sensownik.progress import Progress
from sensownik.wordnet import Wordnet

VERSION = 1
_SCHEMA = "CREATE TABLE senses (unit INTEGER PRIMARY KEY, vector BLOB NOT NULL)"
_BLOCK = 512  # senses that are encoded and committed together
_SAMPLE = 64  # senses whose mean is an untuned encoder's centre


class SenseReader:
    def __init__(self, wordnet: Wordnet, name: str | None, device: str, progress: Progress) -> None:
        progress("Loading the encoder", None)
        self._wordnet, self.encoder = wordnet, load_encoder(name, device)
        path = wordnet.folder / "cache" / f"senses-{VERSION}-{self.encoder.key}.sqlite"
        self._cache = Database(path, 1, _SCHEMA, "Delete it, and it will be rebuilt.")
        self._centre: Array | None = None
        if not self.encoder.tuned:  # its vectors may all point much the same way
            units = wordnet.arrays["entry.units"]
            self._centre = self._stored(np.unique(units[:: 1 + len(units) // _SAMPLE])).mean(axis=0)

    def senses(self, units: Array) -> Array:
        return self._centred(self._stored(units))

    def uses(self, uses: Sequence[Use]) -> Array:
        """Their sentences have been through `with_passages`."""
        passages, rows = passages_of(uses)
        return self._centred(self.encoder(passages)[rows])

    def _centred(self, vectors: Array) -> Array:
        return vectors if self._centre is None else unit_length(vectors - self._centre)

    def _stored(self, units: Array) -> Array:
        wanted = units.tolist()
        with self._cache.reading() as db:
            query = "SELECT unit, vector FROM senses WHERE unit IN (SELECT value FROM json_each(?))"
            found = dict(db.execute(query, [str(wanted)]))
        missing = [unit for unit in wanted if unit not in found]
        for block in (missing[first : first + _BLOCK] for first in range(0, len(missing), _BLOCK)):
            texts = (SEPARATOR.join(portrait(self._wordnet, self._wordnet.sense_at(unit))) for unit in block)
            vectors = self.encoder(list(map(Passage.whole, texts)), LONGEST).astype("<f2")
            found |= (new := dict(zip(block, (vector.tobytes() for vector in vectors), strict=True)))
            with self._cache.writing() as db:
                db.executemany("INSERT OR IGNORE INTO senses VALUES (?, ?)", new.items())
        flat = np.frombuffer(b"".join(map(found.__getitem__, wanted)), "<f2")
        return flat.reshape(len(wanted), -1).astype(np.float32)
