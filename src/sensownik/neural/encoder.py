"""A transformer that gives spans of text their vectors, on the processor or on a GPU."""

import hashlib
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sensownik.arrays import Array, from_bytes
from sensownik.errors import SensownikError, missing_extra
from sensownik.files import File
from sensownik.neural.hub import DEFAULT_ENCODER, encoder_folder
from sensownik.neural.passages import Passage

try:
    import torch
    import transformers

    from sensownik.neural.network import span_vectors
except ImportError as missing:
    raise missing_extra("An encoder", "neural", missing) from missing

TUNING = Path(__file__).with_name("tuning.npz")
_LONGEST = 512  # subwords
_UNUSED = "pooler."  # weights that many checkpoints lack, and that are then drawn at random


class Encoder:
    """Made by `load_encoder`. It is safe to share between threads."""

    def __init__(self, name: str, device: str) -> None:
        folder, self._lock = encoder_folder(name), threading.Lock()
        self.name = str(folder.resolve()) if folder == Path(name) else name
        self._tokenizer, model = _read(folder, name)
        used = (each for part, each in model.named_parameters() if not part.startswith(_UNUSED))
        sample = b"".join(each.flatten()[:256].numpy().tobytes() for each in used)
        self.tuned = _tune(model)
        """Whether it is the default encoder, which takes the packaged tuning."""
        self.key = hashlib.sha256(sample + TUNING.read_bytes() * self.tuned).hexdigest()[:16]
        """It differs between encoders, and not between copies of one."""
        self._longest = min(_LONGEST, getattr(model.config, "max_position_embeddings", _LONGEST) - 2)
        try:
            place = torch.device(_best_device() if device == "auto" else device)
            self._model = model.to(place, _precision(place))
        except (RuntimeError, AssertionError) as error:
            reason = str(error).partition("\n")[0]
            raise SensownikError(
                f"The device {device!r} cannot be used ({reason}). Try --device cpu."
            ) from error

    def __call__(self, passages: Sequence[Passage], longest: int = _LONGEST) -> Array:
        """A row of length one for each span. Only the first `longest` subwords of a passage are read."""
        with self._lock, torch.inference_mode():
            return (
                span_vectors(self._tokenizer, self._model, passages, min(longest, self._longest))
                .cpu()
                .numpy()
            )


@lru_cache(maxsize=2)
def _shared(name: str, device: str) -> Encoder:
    return Encoder(name, device)


def load_encoder(name: File | None = None, device: str = "auto") -> Encoder:
    """By its name on the Hugging Face hub, or its folder. A process keeps the last two, as each is large."""
    return _shared(str(name or DEFAULT_ENCODER), device)


def _read(folder: Path, name: str) -> tuple[Any, Any]:
    logging = transformers.utils.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model, loaded = transformers.AutoModel.from_pretrained(
            folder,
            output_loading_info=True,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            attn_implementation="eager",  # quicker on passages this short
        )
        if lacking := [part for part in loaded["missing_keys"] if not part.startswith(_UNUSED)]:
            raise ValueError(f"its files lack {min(lacking)}")
        if model.config.is_encoder_decoder or not tokenizer.is_fast:
            raise ValueError("it has a decoder, or no tokenizer.json")
    except Exception as error:  # each model's code raises its own
        reason = str(error).strip().partition("\n")[0]
        raise SensownikError(f"The encoder {name} cannot be read ({reason}). Choose another.") from error
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
    return tokenizer, model.eval().requires_grad_(False)


def _tune(model: Any) -> bool:
    """Adds the packaged low-rank changes, if the weights are those that they were fitted to."""
    tuning, weights = from_bytes(TUNING.read_bytes()), dict(model.named_parameters())
    mark = weights.get("embeddings.LayerNorm.bias", torch.empty(0))
    if not np.array_equal(mark.numpy(), tuning["mark"]):
        return False
    for name in (key.removesuffix(".scale") for key in tuning if key.endswith(".scale")):
        weights[name] += torch.from_numpy(
            (tuning[f"{name}.up"] * tuning[f"{name}.scale"]) @ tuning[f"{name}.down"]
        )
    return True


def _best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def _precision(device: torch.device) -> torch.dtype:
    """Half the bits, where the hardware has them, are twice as quick."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32
