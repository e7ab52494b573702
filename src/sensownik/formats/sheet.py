"""What a writer knows of the output around its sentences, so that parts written apart join into the whole."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sensownik.document import Document, Sentence


class Gaps(NamedTuple):
    """What a part's writer left for `Joiner` to fill in, and how far it moved each count."""

    mark: str
    """Random letters that enclose each gap. Empty if there is none."""
    opening: tuple[str, str] | None
    counts: dict[str, int]
    restarted: set[str]


class Sheet:
    """By default it is a whole output. A part's has the sentences of the same documents on either side.

    `after` is filled only once the part's own sentences have all been taken.
    """

    def __init__(
        self, whole: bool = True, before: Sequence[Sentence] = (), after: Sequence[Sentence] = ()
    ) -> None:
        self.before, self.after = before, after
        self._whole, self._mark = whole, ""
        self._opening: tuple[str, str] | None = None
        self._counts: Counter[str] = Counter()
        self._restarted: set[str] = set()

    @property
    def document(self) -> Document | None:
        """The one that the output is in the middle of when the part begins."""
        return self.before[-1].document if any(self.before) else None

    @property
    def opened(self) -> bool:
        return self._opening is not None

    @property
    def gaps(self) -> Gaps:
        return Gaps(self._mark, self._opening, dict(self._counts), self._restarted)

    def opening(self, first: str, later: str = "") -> str:
        """`first` if nothing has opened the output yet, and otherwise `later`."""
        if self.opened:
            return later
        self._opening = first, later
        return first if self._whole else self._gap("")

    def next(self, kind: str) -> str:
        """Counts one more of a kind, and gives its number, from 1."""
        self._counts[kind] += 1
        return self.number(kind)

    def number(self, kind: str, ahead: int = 0) -> str:
        value = self._counts[kind] + ahead
        return str(value) if self._whole or kind in self._restarted else self._gap(f"{kind}_{value}")

    def restart(self, kind: str) -> None:
        self._counts[kind] = 0
        self._restarted.add(kind)

    def _gap(self, name: str) -> str:
        self._mark = self._mark or secrets.token_hex(8)
        return f"{self._mark}{name}_"


@dataclass
class Joiner:
    """Takes the parts of one output in order."""

    opened: bool = False
    counts: dict[str, int] = field(default_factory=dict)

    def __call__(self, content: bytes, gaps: Gaps) -> bytes:
        def filled(gap: re.Match[bytes]) -> bytes:
            if gap[1]:
                return b"%d" % (self.counts.get(gap[1].decode(), 0) + int(gap[2]))
            return gaps.opening[self.opened].encode() if gaps.opening else b""

        if gaps.mark:
            content = re.sub(gaps.mark.encode() + rb"(?:([a-z]+)_(-?[0-9]+))?_", filled, content)
        self.opened |= gaps.opening is not None
        for kind, count in gaps.counts.items():
            self.counts[kind] = count + (0 if kind in gaps.restarted else self.counts.get(kind, 0))
        return content
