"""What the API takes and gives. The OpenAPI document is made from these."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from sensownik.contexts import Context, Source
from sensownik.formats import OUTPUT_FORMATS
from sensownik.web import limits
from sensownik.web.visit import Pos

Short = Annotated[str, Field(max_length=500)]
Side = Annotated[str, Field(max_length=limits.SIDE)]
Prose = Annotated[str, Field(max_length=limits.CHARACTERS)]


class Body(BaseModel):
    """A field that is not known is an error, so no request can name a file or a setting."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Tagging(Body):
    ranking: bool = False
    """List every candidate sense with its score."""
    explain: bool | None = None
    """Give the prior, words and path behind each choice."""
    min_confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    """Give no sense where the confidence is lower."""


class OneText(Tagging):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "Mam zamek w kurtce.", "ranking": True}]}
    )

    text: Prose
    pins: dict[int, Short] = Field({}, max_length=10_000)
    """The sense of the token at each character offset."""
    format: Annotated[str, Field(json_schema_extra={"enum": ["json", *OUTPUT_FORMATS]})] = "json"
    """Any but json gives what the command writes in that format."""


class ManyTexts(Tagging):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["Król ma zamek.", "Klucz tkwi w zamku."]}]}
    )

    texts: list[Prose] = Field(max_length=limits.TEXTS)
    """Each is a document of its own."""


class Use(Body):
    left: Side
    """The text before the word. Its last 60 letters, and the first 60 after the word, identify the use."""
    word: Short
    right: Side
    source: Annotated[str, Field(max_length=5000)] = ""
    start: Annotated[int, Field(ge=0, le=10**15)] = 0
    """Characters from the start of the source."""

    def context(self, metadata: dict[str, str] | None = None) -> Context:
        return Context(self.left, self.word, self.right, Source(self.source, metadata or {}), self.start)


class NewLabel(Use):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"lemma": "zamek", "sense": "zamek-2", "left": "Klucz tkwi w ", "word": "zamku", "right": "."}
            ]
        }
    )

    lemma: Short
    pos: Pos | None = None
    sense: Short
    """A sense's name, number or synset id, or outlier, or skip."""
    author: Short | None = None
    replaces: Short = ""
    """The `made` of the author's label on this use. Without it, a different label there is kept, with 409."""


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Trouble(Answer):
    error: str
    replaces: str | None = None
    """With 409: what to send in order to overwrite."""


class Health(Answer):
    status: Literal["ok"]


class Score(Answer):
    sense: str
    synset: str
    score: float


class Reasons(Answer):
    prior: float
    evidence: dict[str, float]
    words: list[tuple[str, float]]
    path: list[tuple[str, str]]


class Token(Answer):
    text: str
    start: int
    end: int
    lemma: str
    pos: Pos | None
    sense: str | None = None
    """Absent, with the fields below, where the token has no sense."""
    synset: str | None = None
    confidence: float | None = None
    concepts: list[str] | None = None
    span: list[int] | None = None
    """The positions of a multiword's tokens in the sentence."""
    by: str | None = None
    """What decided, if there are word models."""
    ranking: list[Score] | None = None
    explanation: Reasons | None = None


class Sentence(Answer):
    doc: str
    wordnet: str
    tokens: list[Token]


class Tagged(Answer):
    wordnet: str
    sentences: list[Sentence]
    """Each is a line of the command's JSONL."""


class TaggedBatch(Answer):
    results: list[Tagged]


class SenseRecord(Answer):
    sense: str
    lemma: str
    pos: Pos
    synset: str
    wordnet: str
    """`(own)` for a sense of your own."""
    gloss: str
    examples: list[str]
    domain: str
    synonyms: list[str]
    hypernyms: list[str]
    hyponyms: list[str]
    english: list[str]
    relations: dict[str, list[str]]


class CorpusRecord(Answer):
    name: str
    language: str
    files: int
    documents: int
    tokens: int


class Place(Answer):
    left: str
    word: str
    right: str
    source: str
    start: int

    @staticmethod
    def of(context: Context) -> dict[str, object]:
        own = {name: getattr(context, name) for name in ("left", "word", "right", "start")}
        return own | {"source": context.source.name}


class Line(Place):
    metadata: dict[str, str]
    sense: str | None
    synset: str | None
    confidence: float | None
    by: str | None
    """label, word-model, or the general method's name."""


class Concordance(Answer):
    corpus: str
    wordnet: str
    total: int
    """The uses found, of any sense."""
    next: int | None
    """The `start` of the next page, or null after the last."""
    lines: list[Line]


class LabelRecord(Place):
    lemma: str
    pos: Pos
    sense: str
    """A name, outlier or skip."""
    wordnet: str | None
    synset: str | None
    author: str
    automatic: bool
    settles: bool
    made: str
    key: str


class Saved(Answer):
    change: int | None
    """The number by which it can be undone. Null for a skip that left the author's label as it was."""
    label: LabelRecord


class Undone(Answer):
    id: int
    author: str
    made: str
    summary: str
