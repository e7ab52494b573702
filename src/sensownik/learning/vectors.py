"""Word vectors from an encoder. They are made once, so tagging needs neither the encoder nor a network."""

import os
from pathlib import Path

import numpy as np

from sensownik.arrays import Array, unit_length
from sensownik.disambiguation.blend.spaces import WIDTH, Signatures
from sensownik.files import File
from sensownik.neural.hub import VECTOR_ENCODER, encoder_folder
from sensownik.neural.lemmas import Bert
from sensownik.progress import Progress
from sensownik.wordnet import Wordnet
from sensownik.wordnet.learnt import VECTORS, Learnt, Stored

PRIORS = ["like its word", "like any text"]
_FEW = 5000  # words, below which their own spread is too uncertain to be evened out in full


def vector_encoder(name: File | None, progress: Progress) -> Bert:
    progress("Fetching the encoder", None)
    name = VECTOR_ENCODER if name is None else os.fspath(name)
    return Bert(encoder_folder(name), Path(name).name)


def store_vectors(wordnet: Wordnet, encoder: Bert, progress: Progress) -> None:
    Learnt(wordnet).save(VECTORS, encoder_space(wordnet, encoder, Signatures(wordnet, progress), progress))


def encoder_space(wordnet: Wordnet, encoder: Bert, signatures: Signatures, progress: Progress) -> Stored:
    words = np.flatnonzero(signatures.needed())
    lemmas = signatures.kin.vocabulary.lemmas
    texts, rows = np.unique([lemmas[word].replace("_", " ") for word in words.tolist()], return_inverse=True)
    encoded = unit_length(encoder(texts.tolist(), progress))[rows]
    progress("Computing sense vectors", None)
    entries = len(wordnet.entry_keys)
    for language in (words < entries, words >= entries):
        encoded[language] -= encoded[language].sum(axis=0) / max(language.sum(), 1)
    vectors = np.zeros((len(lemmas), min(WIDTH, encoded.shape[1])), np.float32)
    vectors[words] = unit_length(encoded @ _whitener(encoded))
    polysemy = signatures.kin.polysemy[:entries].astype(np.float32)
    # With no corpus at hand, the number of a word's senses stands for how common it is.
    arrays = signatures.space(vectors, polysemy**-0.4, polysemy**2)
    return Stored({"source": encoder.name, "priors": PRIORS}, arrays)


def _whitener(vectors: Array) -> Array:
    spreads, directions = np.linalg.eigh(vectors.T @ vectors)
    spreads = np.maximum(spreads, 1e-9) + spreads.mean() * min((_FEW / len(vectors)) ** 2, 10)
    return (directions / np.sqrt(spreads))[:, ::-1][:, :WIDTH]
