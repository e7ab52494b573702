"""A report as a table for people to read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sensownik.formats.table import columns, printable
from sensownik.wordnet.learnt import in_words
from sensownik.wordnet.store import POS_NAMES

_RATES = ("precision", "recall", "f1", "coverage")
_HEADINGS = ("instances", "precision", "recall", "F1", "coverage")


def as_table(report: Mapping[str, Any], words: int = 15) -> str:
    """`words` is how many of the commonest words and confusions to show."""
    methods = report["methods"]
    any_ = next(iter(methods.values()))
    parts = {"all": lambda own: own} | {
        POS_NAMES.get(pos, "unknown"): lambda own, pos=pos: own["by_pos"][pos] for pos in any_["by_pos"]
    }
    if any_["ambiguous"] and any_["ambiguous"]["instances"] < report["instances"]:
        parts["ambiguous"] = lambda own: own["ambiguous"]
    sections = [
        list(_opening(report)),
        columns(
            ("words", "method", *_HEADINGS, "F1, 95%"),
            [
                (label, name, *_rates(pick(own)), _span(pick(own)["intervals"]["f1"], ".1f"))
                for label, pick in parts.items()
                for name, own in methods.items()
            ],
            2,
        ),
        [
            "Recall averaged over senses: "
            + ", ".join(f"{name} {own['sense_recall']:.1f}" for name, own in methods.items())
        ],
        columns(
            ("method", "against", "F1 gain", "95%", "p"),
            [
                (
                    each["method"],
                    each["against"],
                    f"{each['f1']:+.1f}",
                    _span(each["interval"], "+.1f"),
                    f"{each['p']:.4f}",
                )
                for each in report["comparisons"]
            ],
            2,
        ),
        *(list(_calibration(name, own)) for name, own in report["calibration"].items()),
        columns(
            ("word", "pos", "method", *_HEADINGS),
            [
                (word["lemma"], word["pos"], name, *_rates(own["by_word"][place]))
                for place, word in enumerate(any_["by_word"][:words])
                for name, own in methods.items()
            ],
            3,
        ),
        columns(
            ("method", "pos", "gold sense", "taken for", "times"),
            [
                (name, each["pos"], each["gold"], each["answer"], str(each["count"]))
                for name, own in methods.items()
                if name != "first" or len(methods) == 1
                for each in own["confusions"][:words]
            ],
            4,
        ),
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def _opening(report: Mapping[str, Any]) -> Iterator[str]:
    yield f"# wordnet: {report['wordnet']}" + "".join(f"; {each}" for each in in_words(report["learnt"]))
    yield f"{report['instances']:,} instances in {report['documents']:,} documents"
    if report["unlabelled"]:
        yield f"Left out: {report['unlabelled']:,} more with no sense for a label"
    for name, trouble in (
        ("unknown_labels", "that the wordnet lacks"),
        ("misfit_labels", "that is no sense of the word"),
    ):
        if count := report[name]["instances"]:
            examples = ", ".join(list(report[name]["commonest"])[:5])
            share = count / report["instances"]
            yield f"Gold label {trouble}: {count:,} ({share:.1%}), such as {examples}"
    if report["unknown_labels"]["instances"] + report["misfit_labels"]["instances"]:
        yield "Those count against every method. Many of them mean another version of the wordnet."


def _calibration(method: str, measured: Mapping[str, Any]) -> Iterator[str]:
    yield f"Confidence of {method} on ambiguous words: expected calibration error {measured['error']:.3f}"
    curve = measured["curve"]
    rows = [[name, *(f"{each[name]:.1f}" for each in curve)] for name in ("precision", "coverage")]
    yield from columns(["at least", *(f"{each['min_confidence']:.1f}" for each in curve)], rows, 1)


def _rates(measures: Mapping[str, Any]) -> list[str]:
    return [f"{measures['instances']:,}", *(f"{measures[name]:.1f}" for name in _RATES)]


def _span(interval: Sequence[float], format_: str) -> str:
    return f"{interval[0]:{format_}} to {interval[1]:{format_}}"
