"""What a tagger makes of a string, and how that shows in a notebook."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any

from sensownik.document import Sentence, Token
from sensownik.errors import missing_extra
from sensownik.memo import collector_paused
from sensownik.wordnet import Wordnet, summarise

if TYPE_CHECKING:
    import pandas

_SHOWN = 2000  # tokens
_RANKED = 5  # senses in a word's tooltip
_LINES = ((0.8, "solid"), (0.5, "dashed"), (0.0, "dotted"))


class TaggedText(Sequence[Token]):
    """The sequence of a text's tokens. `wordnet` is the wordnet's name."""

    def __init__(self, text: str, wordnet: Wordnet, sentences: list[Sentence]) -> None:
        self.text, self.wordnet, self.sentences = text, wordnet.name, sentences
        self._wordnet = wordnet

    @cached_property
    @collector_paused()
    def _tokens(self) -> list[Token]:
        return [token for sentence in self.sentences for token in sentence]

    def __getitem__(self, index: Any) -> Any:
        return self._tokens[index]

    def __len__(self) -> int:
        return len(self._tokens)

    def __repr__(self) -> str:
        return f"TaggedText(text={self.text!r}, wordnet={self.wordnet!r})"

    def to_frame(self, ranking: bool = False) -> "pandas.DataFrame":
        """A row a token, with the columns of the Parquet output."""
        try:
            import pandas  # noqa: F401
        except ImportError as missing:
            raise missing_extra("A data frame", "pandas", missing) from missing
        from sensownik.formats.parquet import token_table

        return token_table(self.sentences, self.wordnet, ranking).to_pandas()

    def _repr_html_(self) -> str:
        """The classes keep a notebook from taking the text between two dollar signs for a formula."""
        style = "white-space: pre-wrap; line-height: 2.4"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(self._html())}</div>'

    def _html(self) -> Iterator[str]:
        shown = 0
        for token in islice((token for sentence in self.sentences for token in sentence), _SHOWN):
            yield escape(self.text[shown : token.start]) + self._word(token)
            shown = token.end
        more = sum(map(len, self.sentences)) - _SHOWN
        yield f" <i>… and {more:,} more tokens</i>" if more > 0 else escape(self.text[shown:])

    def _word(self, token: Token) -> str:
        word = escape(self.text[token.start : token.end])
        if token.sense is None or token.confidence is None:
            return word
        tip = "\n".join(
            f"{sense} {score:.2f}  {summarise(self._wordnet, sense)}"
            for sense, score in token.ranking[:_RANKED]
        )
        if len(token.ranking) > 1:
            line = next(name for least, name in _LINES if token.confidence >= least)
            word = f'<span style="border-bottom: 2px {line} #3b82c4">{word}</span>'
        return (
            f'<ruby title="{escape(tip)}" style="ruby-position: under">{word}'
            '<rt style="font-size: 70%; opacity: 0.75; padding: 0 0.3em">'
            f"{escape(token.sense.name)}</rt></ruby>"
        )
