"""One version's CK and network metrics as bytes, which is how workers and the cache hold them."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mining.java.facts import JavaFacts
from mining.metrics.structure import Snapshot, measure_version


def measure(paths: Sequence[str], facts: Sequence[bytes]) -> bytes:
    snapshot = measure_version(dict(zip(paths, map(JavaFacts.from_json, facts), strict=True)))
    with tempfile.NamedTemporaryFile(prefix="faultcast-") as file:
        snapshot.save(Path(file.name))
        return file.read()


def values_in(measured: bytes) -> np.ndarray:
    """`Snapshot.values`, without the cost of the rest."""
    with np.load(io.BytesIO(measured)) as arrays:
        return np.asarray(arrays["values"])


def snapshot_in(measured: bytes) -> Snapshot:
    with tempfile.NamedTemporaryFile(prefix="faultcast-") as file:
        file.write(measured)
        file.flush()
        return Snapshot.load(Path(file.name))
