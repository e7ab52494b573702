"""The spaCy component `sensownik`. spaCy finds it through the package's entry point."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import fields as fields_of
from functools import cached_property, partial
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from sensownik.document import Document, Reading, Sentence
from sensownik.errors import SensownikError
from sensownik.memo import collector_paused
from sensownik.text.sentences import split_sentences
from sensownik.wordnet import Sense

if TYPE_CHECKING:
    from sensownik.disambiguation import Tagger

_FIELDS = attrgetter(*(each.name for each in fields_of(Sense)))
_ANY_LANGUAGE = ("xx", "mul", "und")


def _key(name: str, token: Token) -> Any:
    """Values are plain data under spaCy's own keys, so that a Doc can be saved, sliced and sent."""
    return "._.", name, token.idx, None


def _stored(name: str, token: Token) -> Any:
    return token.doc.user_data.get(_key(name, token))


def _store(name: str, token: Token, value: Any) -> None:
    token.doc.user_data[_key(name, token)] = value


def _sense(fields: Any) -> Sense:
    *plain, concepts, definition = fields
    return Sense(*plain, tuple(concepts), definition)  # type: ignore[call-arg]


def register_extensions() -> None:
    """The component does so. Call it to read the senses of saved documents with no pipeline."""
    Token.set_extension(
        "sense",
        getter=lambda token: (fields := _stored("sense", token)) and _sense(fields),
        setter=lambda token, sense: _store("sense", token, sense and _FIELDS(sense)),
        force=True,
    )
    Token.set_extension(
        "sense_ranking",
        getter=lambda token: [
            (_sense(fields), score) for fields, score in _stored("sense_ranking", token) or ()
        ],
        force=True,
    )
    for name in ("sense_confidence", "sense_span"):
        Token.set_extension(name, getter=partial(_stored, name), force=True)


class Component:
    def __init__(self, language: str, own_lemmas: bool, options: dict[str, Any]) -> None:
        register_extensions()
        self._own_lemmas, self._options = own_lemmas, options
        if language not in _ANY_LANGUAGE and self.tagger.wordnet.info["language"] not in (language, "und"):
            raise SensownikError(
                f"The pipeline is in {language!r}, and the wordnet {self.tagger.wordnet.name} in "
                f"{self.tagger.wordnet.info['language']!r}. Name another in the component's config."
            )

    @cached_property
    def tagger(self) -> "Tagger":
        from sensownik.api import load  # spaCy imports this module for every pipeline, with or without it

        return load(**self._options)

    def __getstate__(self) -> dict[str, Any]:
        """Another process loads a tagger of its own."""
        return {name: value for name, value in vars(self).items() if name != "tagger"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        register_extensions()
        vars(self).update(state)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            with collector_paused():
                tokens = {sentence: own for doc in batch for sentence, own in self._sentences(doc)}
                for sentence in self.tagger.tag(tokens):
                    self._annotate(sentence, tokens[sentence])
            yield from batch

    def _sentences(self, doc: Doc) -> Iterator[tuple[Sentence, list[Token]]]:
        """The pipeline's own, or ours if it marks none. White space is no token here."""
        if doc.has_annotation("SENT_START"):
            starts = [each.start_char for each in doc.sents]
        else:
            starts = [span.offset for span in split_sentences([doc.text], self.tagger.language.dot_ends)]
        document, words = Document("text"), (token for token in doc if not token.is_space)
        for _, group in groupby(words, lambda token: bisect_right(starts, token.idx)):
            sentence, own = Sentence(document), list(group)
            for token in own:
                sentence.append(self._reading(token), token.idx, len(token))
            yield sentence, own

    def _reading(self, token: Token) -> Reading:
        """The Polish pipelines give a tag's class alone, in capitals, which says too little."""
        if self._own_lemmas:
            return Reading(token.text)
        return Reading(token.text, token.lemma_, token.tag_ if ":" in token.tag_ else "", token.pos_)

    def _annotate(self, sentence: Sentence, tokens: list[Token]) -> None:
        for token, tagged in zip(tokens, sentence, strict=True):
            if tagged.sense or _stored("sense", token):
                ranking = tuple((_FIELDS(sense), score) for sense, score in tagged.ranking)
                _store("sense", token, ranking[0][0] if ranking else None)
                _store("sense_ranking", token, ranking)
                _store("sense_confidence", token, tagged.confidence)
                _store("sense_span", token, tagged.span and tuple(tokens[at].i for at in tagged.span))


@Language.factory(
    "sensownik",
    default_config={"wordnet": None, "home": None, "own_lemmas": False, "settings": {}},
    assigns=["token._.sense", "token._.sense_confidence", "token._.sense_ranking", "token._.sense_span"],
)
def make_component(
    nlp: Language,
    name: str,
    wordnet: str | None,
    home: str | None,
    own_lemmas: bool,
    settings: dict[str, Any],
) -> Component:
    """`settings` are the keywords of `sensownik.load`. `own_lemmas` ignores the pipeline's analyses."""
    return Component(nlp.lang or "xx", own_lemmas, {"wordnet": wordnet, "home": home, **settings})
