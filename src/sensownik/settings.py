"""The settings of a tagger. The library and the command both take their names and defaults from here."""

from dataclasses import dataclass

from sensownik.errors import SensownikError

METHODS = ("w2w", "ppr", "static")
CONTEXTS = ("window", "sentence", "document")
BACKENDS = ("index", "exact")


@dataclass(frozen=True, kw_only=True)
class Settings:
    method: str = "w2w"
    context: str = "window"
    window: int = 20
    """How many words with an entry in the wordnet the window holds on each side of the target."""
    damping: float = 0.85
    iterations: int | None = None
    """Stop the power iteration after this many rounds."""
    tolerance: float | None = None
    """Stop the power iteration once a round changes the ranks by less than this in total."""
    backend: str | None = None
    """The index, unless `iterations` or `tolerance` is set: it stands for the converged solution."""

    def __post_init__(self) -> None:
        for name, allowed in (("method", METHODS), ("context", CONTEXTS), ("backend", (None, *BACKENDS))):
            if (value := getattr(self, name)) not in allowed:
                raise SensownikError(f"There is no {name} {value!r}. Use {', '.join(filter(None, allowed))}.")
        self._check("window", 1, 1_000_000, whole=True)
        self._check("damping", 0.01, 0.99)
        if self.iterations is not None:
            self._check("iterations", 1, 10_000, whole=True)
        if self.tolerance is not None:
            self._check("tolerance", 1e-18, 1)
        if self.backend == "index" and not self.converged:
            raise SensownikError(
                "The index has no iterations or tolerance. Leave them out, or use the exact backend."
            )

    def _check(self, name: str, low: float, high: float, whole: bool = False) -> None:
        value = getattr(self, name)
        if not isinstance(value, int if whole else int | float) or not low <= value <= high:
            raise SensownikError(
                f"{name} is {value!r}. Give a {'whole ' * whole}number from {low:,} to {high:,}."
            )

    @property
    def converged(self) -> bool:
        return self.iterations is None and self.tolerance is None

    @property
    def indexed(self) -> bool:
        return self.converged and self.backend != "exact"
