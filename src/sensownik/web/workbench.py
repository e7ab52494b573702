"""What the server keeps between requests. It is checked against the stores, which others may change."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

from sensownik import api
from sensownik.corpus import Corpora, Corpus
from sensownik.disambiguation import Tagger
from sensownik.errors import SensownikError
from sensownik.home import Home, home_folder
from sensownik.labels import Labels
from sensownik.labels.label import author_name
from sensownik.progress import Progress, silent
from sensownik.settings import Settings
from sensownik.web.jobs import Jobs
from sensownik.web.limits import Refusal
from sensownik.wordmodels.store import WordStore
from sensownik.wordnet import Catalog, Wordnet
from sensownik.wordnet.learnt import Learnt

_KEPT_TAGGERS, _KEPT_TEXTS = 3, 50
_MET = 40_000  # word forms


class Loaded(NamedTuple):
    tagger: Tagger
    general: Hashable
    """It changes when the answers of the general method may."""
    stamp: Hashable
    """The same, with the word models."""


class Text(NamedTuple):
    """What a user has pasted or uploaded to read."""

    name: str
    content: bytes
    encoding: str
    pasted: bool


class Workbench:
    def __init__(self, home: Home, settings: Settings, wordnet: str | None, author: str | None) -> None:
        self.home, self.settings, self.author = home_folder(home), settings, author_name(author)
        self.chosen = wordnet
        """The wordnet to use in place of the default one."""
        self.catalog, self.corpora = Catalog(home), Corpora(home)
        self.labels, self.words, self.jobs = Labels(home), WordStore(home), Jobs()
        self._taggers: OrderedDict[str, Loaded] = OrderedDict()
        self._texts: OrderedDict[str, Text] = OrderedDict()
        self._loading, self._keeping = threading.Lock(), threading.Lock()

    def wordnet_name(self) -> str:
        return self.chosen or self.catalog.default() or api.FIRST_WORDNET

    def tagger(self, name: str | None = None, progress: Progress = silent) -> Loaded:
        """With the wordnet, what was learnt and the word models as they are now."""
        name = name or self.wordnet_name()
        if (old := self._taggers.get(name)) and old.stamp == (
            self._general(old.tagger.wordnet),
            self.words.stamp,
        ):
            return old
        with self._loading:
            wordnet = api.open_wordnet(name, home=self.home, progress=progress)
            general, old = self._general(wordnet), self._taggers.get(name)
            stamp = general, self.words.stamp
            if old and old.stamp == stamp:
                return old
            if old and old.general == general:
                tagger = old.tagger
            else:
                tagger = Tagger(wordnet, self.settings, progress)
                progress("Starting", None)
                tagger.warm_up()
            models = None if self.settings.word_models is False else self.words
            loaded = self._taggers[name] = Loaded(tagger.with_models(models), general, stamp)
            self._taggers.move_to_end(name)
            if len(self._taggers) > _KEPT_TAGGERS:
                self._taggers.popitem(last=False)
            return loaded

    def corpora_of(self, wordnet: Wordnet) -> list[Corpus]:
        """Those in its language, the last changed first."""
        own = [corpus for corpus in self.corpora.all() if corpus.language == wordnet.info["language"]]
        return sorted(own, key=lambda corpus: corpus.stamp[1:], reverse=True)

    def warm_up(self, progress: Progress) -> None:
        """New word forms take a third of a request's time, so a corpus's common ones are met now."""
        tagger = self.tagger(progress=progress).tagger
        with suppress(SensownikError):  # a damaged model or corpus is reported by the requests that need it
            tagger.warm_up()
            for corpus in self.corpora_of(tagger.wordnet)[:1]:
                forms = corpus.common_forms(_MET)
                tagger.meet(", ".join(forms[first : first + 20]) for first in range(0, len(forms), 20))

    def _general(self, wordnet: Wordnet) -> Hashable:
        return wordnet.name, self.catalog.stamp(wordnet.name), Learnt(wordnet).stamp

    def keep(self, text: Text) -> str:
        """In memory only. Returns its id, which cannot be guessed."""
        with self._keeping:
            self._texts[id_ := secrets.token_urlsafe(12)] = text
            if len(self._texts) > _KEPT_TEXTS:
                self._texts.popitem(last=False)
        return id_

    def text(self, id_: str) -> Text:
        with self._keeping:
            if id_ not in self._texts:
                raise Refusal(
                    "The server no longer holds this text. Paste or upload it again: "
                    "your corrections are kept.",
                    404,
                )
            self._texts.move_to_end(id_)
            return self._texts[id_]
