"""Finds an encoder's files: in a folder, or on the Hugging Face hub."""

import os
from pathlib import Path

from sensownik.errors import SensownikError

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
VECTOR_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""It gives `blend` its word vectors."""

_FILES = ["*config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "s*piece*.model"]


def encoder_folder(name: str) -> Path:
    """The network is used only if the hub's cache lacks the model. Pickled weights are never fetched."""
    folder = Path(name) if os.path.isdir(name) else _cached(name) or _downloaded(name)  # noqa: PTH112
    if not _is_whole(folder):
        raise SensownikError(
            f"The encoder {name} has no config.json or no weights in safetensors form. Choose another, or "
            "save it with save_pretrained."
        )
    return folder


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob("model*.safetensors"))


def _cached(name: str) -> Path | None:
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
    except (OSError, ValueError):
        return None
    return folder if _is_whole(folder) and any(folder.glob("tokenizer*")) else None


def _downloaded(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the hub's client has no one base class for these
        reason = str(error).strip().partition("\n")[0]
        raise SensownikError(
            f"The encoder {name} is no folder, and could not be fetched from the Hugging Face hub "
            f"({type(error).__name__}: {reason}). Check the name and the network, or name a folder."
        ) from error
