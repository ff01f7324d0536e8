"""Named arrays in npz files, which hold no pickle."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

Arrays = dict[str, np.ndarray]


def read_arrays(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        return dict(stored)


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def pack_texts(texts: Sequence[str]) -> np.ndarray:
    joined = "\0".join([*texts, ""])
    return np.frombuffer(joined.encode(errors="surrogatepass"), np.uint8)


def unpack_texts(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode(errors="surrogatepass").split("\0")[:-1]


def to_bytes(arrays: Mapping[str, np.ndarray]) -> bytes:
    """Pack arrays for the cache, without compression."""
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def from_bytes(content: bytes) -> Arrays:
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        return dict(stored)
