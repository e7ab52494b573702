"""The settings of a tagger. The library, the flags and the TOML file all take them from here."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from sensownik.errors import SensownikError
from sensownik.files import decode, file_blocks

VARIANTS = ("w2w", "ppr", "static")
BLENDS = ("blend", "neural")
METHODS = (*BLENDS, *VARIANTS, "two-step", "lesk", "first")
NODE_SOURCES = ("own", "english", "concepts")

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "method": "w2w",
        "context": "document",
        "word_weights": "lemmas",
        "sense_weights": "equal",
        "node_weights": {"english": 0},
        "word_models": False,
    },
    "ukb": {
        "method": "w2w",
        "context": "document",
        "word_weights": "tokens",
        "sense_weights": "counts",
        "concepts": "off",
        "edge_weights": False,
        "isolated": "drop",
        "scheme": "ukb",
        "iterations": 30,
        "tolerance": 1e-4,
        "word_models": False,
    },
}


class Spec(NamedTuple):
    """What a setting may be. A `dict` setting maps names to numbers in the range."""

    group: str
    help: str
    kind: type
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 1000


def _setting(default: Any, group: str, help_: str, kind: type | tuple[str, ...], *limits: float) -> Any:
    spec = Spec(group, help_, str, kind) if isinstance(kind, tuple) else Spec(group, help_, kind, (), *limits)
    if kind is dict:
        return field(default_factory=dict, hash=False, metadata={"spec": spec})
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings:
    """docs/pagerank.md explains each. `make_settings` adds presets and files."""

    method: str = _setting("blend", "Method", "How senses are scored.", METHODS)
    min_confidence: float = _setting(
        0.0, "Method", "Give no sense where the confidence is lower.", float, 0, 1
    )
    explain: bool = _setting(False, "Method", "Give the prior, words and path behind each choice.", bool)
    adapted: bool = _setting(True, "Method", "Use what learn and fit have stored.", bool)
    encoder: str | None = _setting(
        None, "Method", "Of neural: a name on the Hugging Face hub, or a folder.", str
    )
    device: str = _setting("auto", "Method", "Where the encoder runs: cpu, cuda, cuda:1, mps.", str)
    variant: str = _setting("w2w", "Method", "The PageRank of both steps of two-step.", VARIANTS)
    coarse: str | None = _setting(
        None, "Method", "The concepts. By default SUMO's, and domains for domain-boost.", ("sumo", "domains")
    )
    domains: str | os.PathLike[str] | None = _setting(  # noqa: RUF009
        None, "Method", "Your own domains: a synset or sense, then its domains, on each line.", Path
    )
    domain_boost: float = _setting(0.0, "Method", "Favour senses in the context's domain by this.", float)
    rerank: float = _setting(
        0.0, "Method", "Within this share of the best score, the lowest sense number wins.", float, 0, 1
    )
    word_models: bool | None = _setting(
        None, "Method", "Use your trained word models. By default tag does, and eval does not.", bool
    )
    word_confidence: float = _setting(
        0.6, "Method", "A word model decides from this share. With 0 it never abstains.", float, 0, 1
    )

    context: str = _setting(
        "window", "Context", "The words that inform a choice.", ("window", "sentence", "document")
    )
    window: int = _setting(20, "Context", "Content words on each side of the target.", int, 1, 1_000_000)
    word_weights: str = _setting(
        "lemmas", "Context", "Count a repeated word once, or each time.", ("lemmas", "tokens")
    )
    sense_weights: str = _setting(
        "counts", "Context", "Weigh senses by the wordnet's counts, or not.", ("counts", "equal")
    )

    concepts: str | None = _setting(
        None,
        "Graph",
        "Put concepts in the graph, or in the start vector too. By default, SUMO is in PageRank's graph.",
        ("off", "graph", "start"),
    )
    nodes: str = _setting("synsets", "Graph", "What a node stands for.", ("synsets", "units"))
    gloss_links: bool = _setting(False, "Graph", "Link each synset to the words of its gloss.", bool)
    relation_weights: Mapping[str, float] = _setting(None, "Graph", "Weigh a relation. 0 removes it.", dict)
    node_weights: Mapping[str, float] = _setting(
        None, "Graph", f"Weigh the nodes of a source: {', '.join(NODE_SOURCES)}. 0 removes them.", dict
    )
    edge_weights: bool = _setting(True, "Graph", "Use the weights that edge files gave.", bool)
    isolated: str = _setting("keep", "Graph", "Whether a sense with no edge can win.", ("keep", "drop"))

    damping: float = _setting(0.85, "Solver", "The chance of following an edge.", float, 0.01, 0.99)
    backend: str | None = _setting(
        None, "Solver", "By default the index, unless iterations or tolerance is set.", ("index", "exact")
    )
    iterations: int | None = _setting(None, "Solver", "Stop after this many rounds.", int, 1, 10_000)
    tolerance: float | None = _setting(None, "Solver", "Stop at this L1 change.", float, 1e-18, 1)
    scheme: str = _setting("paper", "Solver", "Whose power iteration to follow.", ("paper", "ukb"))

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not None or each.default is not None:
                object.__setattr__(self, each.name, _checked(each.name, value))
        if unknown := set(self.node_weights) - set(NODE_SOURCES):
            raise SensownikError(f"There is no node source {min(unknown)!r}. Use {', '.join(NODE_SOURCES)}.")
        if self.domains and self.coarse == "sumo":
            raise SensownikError("A domains file has no use with coarse sumo. Leave one of them out.")
        if self.backend == "index" and not self.converged:
            raise SensownikError(
                "The index has no iterations or tolerance. Leave them out, or use the exact backend."
            )

    def __repr__(self) -> str:
        changed = (f"{name}={value!r}" for name, value in vars(self).items() if value != DEFAULTS[name])
        return f"Settings({', '.join(changed)})"

    @property
    def blends(self) -> bool:
        return self.method in BLENDS

    @property
    def stored_kinds(self) -> tuple[str, ...]:
        """What a blend takes from `Learnt`."""
        return ("vectors", "corpus", "blend", self.method) if self.adapted else ("vectors",)

    @property
    def merges_concepts(self) -> bool:
        """The user asked for the concepts of `coarse` as nodes."""
        return self.concepts in ("graph", "start")

    @property
    def converged(self) -> bool:
        return self.iterations is None and self.tolerance is None

    @property
    def indexed(self) -> bool:
        return self.converged and self.backend != "exact"


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Settings)}


def _checked(name: str, value: Any) -> Any:
    """`value` in its one spelling, so that equal settings share a cache."""
    spec = SPECS[name]
    if spec.choices:
        if not isinstance(value, str) or value.lower() not in spec.choices:
            raise SensownikError(f"There is no {name} {value!r}. Use {', '.join(spec.choices)}.")
        return value.lower()
    if spec.kind is str:
        if not isinstance(value, str | os.PathLike) or not os.fspath(value).strip():
            raise SensownikError(f"{name} is {value!r}. Give a name.")
        return os.fspath(value)
    if spec.kind is Path:
        if not isinstance(value, str | os.PathLike):
            raise SensownikError(f"{name} is {value!r}. Give the path of a file.")
        return os.fspath(value)
    if spec.kind is bool:
        if not isinstance(value, bool):
            raise SensownikError(f"{name} is {value!r}. Give true or false.")
        return value
    if spec.kind is dict:
        if not isinstance(value, Mapping):
            raise SensownikError(f"{name} is {value!r}. Give a table of names and weights.")
        return {str(key): _number(f"{name}.{key}", weight, spec) for key, weight in value.items()}
    return _number(name, value, spec)


def _number(name: str, value: Any, spec: Spec) -> float:
    whole = spec.kind is int
    typed = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
    if not typed or not spec.low <= value <= spec.high:
        raise SensownikError(
            f"{name} is {value!r}. Give a {'whole ' * whole}number from {spec.low:,} to {spec.high:,}."
        )
    return value if whole else float(value)


DEFAULTS = vars(Settings())


def make_settings(settings: str | os.PathLike[str] | None = None, **chosen: Any) -> Settings:
    """The defaults, overridden in turn by a `preset`, by the TOML file `settings` and by `chosen`."""
    _check_names(chosen)
    layers = [_read_file(Path(settings)) if settings is not None else {}, chosen]
    preset = chosen.get("preset") or layers[0].get("preset")
    if preset is not None:
        if str(preset).lower() not in PRESETS:
            raise SensownikError(f"There is no preset {preset!r}. Use {', '.join(PRESETS)}.")
        layers.insert(0, PRESETS[preset.lower()])
    merged: dict[str, Any] = {}
    for layer in layers:
        if str(layer.get("backend")).lower() == "index":
            merged |= {"iterations": None, "tolerance": None}
        for name, value in layer.items():
            both_tables = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
            merged[name] = {**merged[name], **value} if both_tables else value
    merged.pop("preset", None)
    return Settings(**merged)


def _check_names(chosen: Mapping[str, Any]) -> None:
    known = ["preset", *SPECS]
    for name in chosen:
        if name not in known:
            near = difflib.get_close_matches(name, known, 1) or known
            raise SensownikError(f"There is no setting {name!r}. Use {', '.join(near)}.")


def _read_file(path: Path) -> dict[str, Any]:
    text = "".join(decode(file_blocks(path), str(path)))
    try:
        table = {name.lower().replace("-", "_"): value for name, value in tomllib.loads(text).items()}
        _check_names(table)
        table = {name: value if name == "preset" else _checked(name, value) for name, value in table.items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SensownikError(f'{path}: {error}. Write each setting as in: method = "ppr"') from error
    except SensownikError as error:
        raise SensownikError(f"{path}: {error}") from error
    if "domains" in table:
        table["domains"] = path.parent / Path(table["domains"]).expanduser()
    if "encoder" in table and os.path.isdir(folder := path.parent / Path(table["encoder"]).expanduser()):  # noqa: PTH112
        table["encoder"] = folder
    return table
