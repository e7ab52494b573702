"""Folders of memory-mapped arrays: the form that every store and cache takes on disk."""

import io
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensownik.errors import SensownikError
from sensownik.files import make_durable, naming

Array = NDArray[Any]


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    """Write each array to `folder/NAME.npy` and wait until it is on the disk."""
    for name, array in arrays.items():
        with naming(folder), (folder / f"{name}.npy").open("wb") as file:
            # Given the file itself, NumPy writes around it, and misses a disk that fills at the last block.
            np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)
            make_durable(file)


def to_bytes(arrays: Mapping[str, Array]) -> bytes:
    """The arrays as an .npz file."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def from_bytes(data: bytes) -> dict[str, Array]:
    return dict(np.load(io.BytesIO(data), allow_pickle=False))


def nested(name: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays of a part, named so that `within` finds them among those of the whole."""
    return {f"{name}.{key}": array for key, array in arrays.items()}


def within(name: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {key[len(name) + 1 :]: array for key, array in arrays.items() if key.startswith(f"{name}.")}


class ArrayFolder(dict[str, Array]):
    """The arrays of a folder, mapped read-only. `remedy` tells the user how to repair a damaged one."""

    def __init__(self, folder: Path, remedy: str) -> None:
        self._folder, self._remedy = folder, remedy
        for path in folder.glob("*.npy"):
            try:
                self[path.stem] = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
            except (ValueError, EOFError) as error:
                raise SensownikError(f"{path} is damaged ({error}). {remedy}") from error

    def __missing__(self, name: str) -> Array:
        raise SensownikError(f"{self._folder / name}.npy is missing. {self._remedy}")


def pointers(lengths: Iterable[int] | Array) -> Array:
    """Where each of a row of ragged lists begins, with the total at the end."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    result = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=result[1:])
    return result


def numbered(items: Iterable[Hashable]) -> Array:
    """Each item's number, counting distinct ones in the order in which they first appear."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.int64)


def owners(lengths: Array) -> Array:
    """For each item of a row of ragged lists, the list that it is in."""
    return np.repeat(np.arange(len(lengths)), lengths)


def shares_of(values: Array, lengths: Array) -> Array:
    """Each value over the sum of its own list."""
    owner = owners(lengths)
    return values / np.bincount(owner, values)[owner]


def among(values: Array, ordered: Array) -> Array:
    """`np.isin`, which is quick however long `ordered` is."""
    return ordered.searchsorted(values, "right") > ordered.searchsorted(values)


def unit_length(vectors: Array) -> Array:
    """A row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def ragged_positions(pointer: Array, rows: Array) -> Array:
    """The flat positions of all the items of `rows`, row after row."""
    sizes = pointer[rows + 1] - pointer[rows]
    starts = pointers(sizes)
    return np.repeat(pointer[rows] - starts[:-1], sizes) + np.arange(starts[-1])


class Strings:
    """A column of strings, held as NUL-terminated UTF-8 and the offset of each."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._bytes = arrays[f"{name}.utf8"].data
        self._offsets = arrays[f"{name}.offsets"].data

    @staticmethod
    def pack(name: str, strings: Iterable[str]) -> dict[str, Array]:
        """The two arrays that hold `strings` under `name`."""
        encoded = [string.replace("\0", " ").encode() + b"\0" for string in strings]
        return {
            f"{name}.utf8": np.frombuffer(b"".join(encoded), np.uint8),
            f"{name}.offsets": pointers(map(len, encoded)),
        }

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._bytes[self._offsets[row] : self._offsets[row + 1] - 1], "utf-8")

    def tolist(self) -> list[str]:
        return str(self._bytes, "utf-8").split("\0")[:-1]
