"""Fits the English part-of-speech model on the fully tagged part of SemCor 3.0.

    python training/train_english.py semcor.tar.gz

The archive is NLTK's copy of SemCor. One document in twenty is held out for the printed accuracy.
"""

import argparse
import gzip
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import orjson
import scipy.sparse as sparse
from lxml import etree
from scipy.optimize import minimize
from scipy.special import log_softmax

from sensownik.arrays import pointers
from sensownik.text.english.analyser import upos_of_penn
from sensownik.text.english.tagger import MODEL, OFFSETS, TAGS, PosTagger, features, padded

Tagged = list[tuple[str, str]]
"""Words and tags. An empty tag is unknown."""

AUXILIARIES = {
    "be", "is", "are", "am", "was", "were", "been", "being", "'s", "'re", "'m", "have", "has", "had",
    "having", "'ve", "'d", "do", "does", "did",
}  # fmt: skip
COMMON, MIN_FEATURE, PENALTY = 6, 3, 0.5


def documents(path: str) -> Iterator[list[Tagged]]:
    with tarfile.open(path) as archive:
        files = {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}
    for name in sorted(files):
        if name.endswith(".xml") and "brownv" not in name:
            root = etree.fromstring(files[name])
            yield [
                opened([pair for each in sentence for pair in tokens(each)]) for sentence in root.iter("s")
            ]


def tokens(element: etree._Element) -> Tagged:
    text, tag = element.text or "", upos_of_penn(element.get("pos", "")) or "X"
    if element.tag == "punc":
        return [({"``": '"', "''": '"'}.get(text, text), "PUNCT")]
    if "_" in text:  # a multiword has one tag, which fits its parts only in a name
        return [(part, tag if tag == "PROPN" and part.istitle() else "") for part in text.split("_") if part]
    if tag in ("VERB", "ADJ", "ADV") and not element.get("lemma"):  # a function word, or part of an idiom
        tag = "AUX" if tag == "VERB" and element.get("cmd") == "done" and text.lower() in AUXILIARIES else ""
    return [(text, tag)]


def opened(sentence: Tagged) -> Tagged:
    """Without the capital that only opens it, as the analyser passes it to the model."""
    for at, (word, tag) in enumerate(sentence):
        if word[:1].isalnum():
            if tag != "PROPN" and word != "I":
                sentence[at] = word.lower(), tag
            break
    return sentence


def usual_tags(sentences: list[Tagged]) -> dict[str, str]:
    counts = defaultdict(Counter)
    for word, tag in (pair for sentence in sentences for pair in sentence if pair[1] not in ("", "PROPN")):
        counts[word.lower()][tag] += 1
    return {
        word: " ".join(tag for tag, count in tags.most_common(3) if count >= 0.08 * tags.total())
        for word, tags in sorted(counts.items())
        if tags.total() >= COMMON
    }


def fit(sentences: list[Tagged], usual: dict[str, str]) -> dict[str, list[int]]:
    words, places = padded([[word for word, _ in sentence] for sentence in sentences])
    tags = [tag for sentence in sentences for _, tag in sentence]
    described = {word: features(word, usual) for word in set(words)}
    rows = [
        [name for row, offset in enumerate(OFFSETS) for name in described[words[place + offset]][row]]
        for place, tag in zip(places.tolist(), tags, strict=True)
        if tag
    ]
    counts = Counter(name for row in rows for name in row)
    column = {
        name: at for at, name in enumerate(sorted(name for name in counts if counts[name] >= MIN_FEATURE))
    }
    rows = [[column[name] for name in row if name in column] for row in rows]
    indices = np.concatenate(rows)
    x = sparse.csr_array((np.ones(len(indices)), indices, pointers(map(len, rows))))
    scale = (x.sum(axis=0) + 10)[:, None] ** -0.5  # evens out the curvature between features
    truth = np.eye(len(TAGS))[[TAGS.index(tag) for tag in tags if tag]]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(TAGS)) * scale
        logs = log_softmax(x @ weights, axis=1)
        gradient = x.T @ (np.exp(logs) - truth) + 2 * PENALTY * weights
        return -(logs * truth).sum() + PENALTY * (weights**2).sum(), (gradient * scale).ravel()

    best = minimize(
        loss, np.zeros(len(column) * len(TAGS)), jac=True, method="L-BFGS-B", options={"maxiter": 150}
    )
    weights = np.rint(best.x.reshape(-1, len(TAGS)) * scale * 10).astype(int)
    return {name: weights[at].tolist() for name, at in column.items() if np.abs(weights[at]).max() > 1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semcor")
    found = list(documents(parser.parse_args().semcor))
    train = [sentence for at, document in enumerate(found) if at % 20 for sentence in document]
    held_out = [sentence for document in found[::20] for sentence in document]
    usual = usual_tags(train)
    model = {"usual": usual, "weights": fit(train, usual)}
    MODEL.write_bytes(gzip.compress(orjson.dumps(model), mtime=0))
    guessed = (
        PosTagger(**model).scores([[word for word, _ in sentence] for sentence in held_out]).argmax(axis=1)
    )
    truth = (tag for sentence in held_out for _, tag in sentence)
    right = [TAGS[guess] == tag for guess, tag in zip(guessed, truth, strict=True) if tag]
    print(f"{np.mean(right):.2%} of {len(right):,} held-out tags right")


if __name__ == "__main__":
    main()
