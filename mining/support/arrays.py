"""Named arrays, in npz files and in the cache. Neither holds a pickle."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import msgpack

Arrays = dict[str, np.ndarray]
StoredArrays = Mapping[str, np.ndarray]  # only to be read


def read_arrays(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        return dict(stored)


def read_arrays_lazily(path: Path) -> StoredArrays:
    """The file is read now, but an array is unpacked only when it is asked for."""
    stored: StoredArrays = np.load(io.BytesIO(path.read_bytes()), allow_pickle=False)
    return stored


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
    return msgpack.encode(
        {name: (array.dtype.str, array.shape, array.tobytes()) for name, array in arrays.items()}
    )


def from_bytes(content: bytes) -> Arrays:
    """The arrays share the memory of `content`, so they cannot be altered."""
    packed = msgpack.decode(content, type=dict[str, tuple[str, list[int], memoryview]])
    return {
        name: np.frombuffer(data, dtype).reshape(shape)
        for name, (dtype, shape, data) in packed.items()
    }
