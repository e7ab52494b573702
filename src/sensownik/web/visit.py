"""One request's view of the workbench: its language, author, wordnet and word."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import unquote, urlencode

import jinja2
from fastapi import Depends, Query, Request
from fastapi.responses import HTMLResponse

from sensownik.corpus import Corpus
from sensownik.errors import SensownikError
from sensownik.induction.study import Study
from sensownik.induction.words import find_word
from sensownik.labels.label import author_name
from sensownik.lexicography.article import Survey, survey
from sensownik.lexicography.entry import Entry
from sensownik.progress import silent
from sensownik.web import limits
from sensownik.web.jobs import Job
from sensownik.web.transfers import ENCODINGS
from sensownik.web.wording import LANGUAGES, wording
from sensownik.web.workbench import Loaded, Workbench
from sensownik.wordnet import Wordnet, describe, summarise
from sensownik.wordnet.names import Word

Value = TypeVar("Value")
Pos = Literal["n", "v", "a", "r"]
_PATIENCE = 0.4  # seconds that a page waits for a view, before it shows its progress


def link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [], ())}
    return path + "?" * bool(given) + urlencode(given, doseq=True)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(link=link, limits=limits, languages=LANGUAGES, encodings=ENCODINGS)
    return environment


class Visit:
    def __init__(self, request: Request, wordnet: str | None = None) -> None:
        self.request, self._wordnet = request, wordnet
        self.bench: Workbench = request.app.state.bench
        # A job that ends while a page is made counts as running, so the page looks again for its result.
        self._running = [job for job in self.bench.jobs.all() if job.active]
        accepted = request.headers.get("accept-language", "").lower().split(",")
        wanted = [request.cookies.get("sensownik-language"), *(each.strip()[:2] for each in accepted)]
        self.words = wording(next((each for each in wanted if each in LANGUAGES), "en"))

    @cached_property
    def author(self) -> str:
        with suppress(SensownikError):  # the page on which to mend a bad cookie shows the name too
            return author_name(unquote(self.request.cookies.get("sensownik-author", "")) or self.bench.author)
        return self.bench.author

    @cached_property
    def loaded(self) -> Loaded:
        return self.bench.tagger(self._wordnet)

    @property
    def wordnet_name(self) -> str:
        return self._wordnet or self.bench.wordnet_name()

    @property
    def wordnet(self) -> Wordnet:
        return self.loaded.tagger.wordnet

    @cached_property
    def corpora(self) -> list[Corpus]:
        return self.bench.corpora_of(self.wordnet)

    def corpus(self, name: str | None) -> Corpus | None:
        return self.bench.corpora.open(name) if name else next(iter(self.corpora), None)

    def study(self, word: Word, author: str | None = None) -> Study:
        return Study(word, self.wordnet, None, author or self.author, self.bench.home, silent)

    def word(self, lemma: str, pos: str | None, corpus: Corpus | None = None) -> Word:
        return find_word(lemma, pos or None, self.wordnet, corpus.name if corpus else None, self.bench.home)

    def entry(self, word: Word, corpus: Corpus | None, waits: bool = False) -> Entry:
        def surveyed() -> Survey | None:
            if corpus is None:
                return None
            key, tagger = ("survey", word, corpus.name, corpus.stamp, self.loaded.stamp), self.loaded.tagger
            return self.view(
                key,
                f"Counting the senses of {word.lemma}",
                lambda job: survey(word, corpus, tagger, job.progress),
                waits,
            )

        return Entry(self.study(word), surveyed, self.bench.home)

    def view(self, key: Hashable, title: str, work: Callable[[Job], Value], waits: bool = False) -> Value:
        return self.bench.jobs.view(key, title, work, None if waits else _PATIENCE)

    def tray(self) -> list[tuple[Job, bool]]:
        """The jobs that run, whose end nobody has seen, or that the page names, and whether each runs."""
        named = self.request.query_params.getlist("job")
        shown = (job for job in self.bench.jobs.all() if not job.seen or job.id in named)
        jobs = [(job, job.active or job in self._running) for job in shown]
        for job, running in jobs:
            job.seen |= not running
        return jobs

    def page(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        """`_` translates, `say` translates a message, and `number` writes one as the language does."""
        words = self.words
        shared = {"visit": self, "_": words, "say": words.message, "number": words.number}
        shared["describe"] = lambda sense: describe(self.wordnet, sense)
        shared["summary"] = lambda sense: summarise(self.wordnet, sense)
        return HTMLResponse(_templates().get_template(template).render(**shared, **values), status)


async def _visit(
    request: Request,
    wordnet: Annotated[str | None, Query(description="An installed wordnet other than the default.")] = None,
) -> Visit:
    return Visit(request, wordnet)


Visiting = Annotated[Visit, Depends(_visit)]


class Work:
    """The word and the corpus that an address names."""

    def __init__(
        self, visit: Visiting, lemma: str = "", pos: Pos | Literal[""] = "", corpus: str = ""
    ) -> None:
        self.corpus = visit.corpus(corpus)
        self.word = visit.word(lemma, pos, self.corpus)
        self.study = visit.study(self.word)
        self.link = partial(
            link, lemma=self.word.lemma, pos=self.word.pos, corpus=self.corpus and self.corpus.name
        )


Working = Annotated[Work, Depends()]
