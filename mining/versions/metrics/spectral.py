"""Centralities that count walks: the eigenvector and Bonacich's power."""

import numpy as np

from faultcast.mining.support.numbers import Floats
from faultcast.mining.versions.metrics.graph import Graph, share, total_by

ATTENUATION = 0.5  # Bonacich's beta, times the largest eigenvalue
LANCZOS_STEPS = 48


def measure_walks(network: Graph) -> tuple[float, Floats, Floats]:
    """The largest eigenvalue, its eigenvector of length 1, and the power of each node.

    Lanczos's method projects the adjacency matrix A on the span of 1, A1, AA1... Both measures lie
    in that span, so one small eigenproblem gives them, however close the eigenvalues are.
    """
    if not len(network.targets):
        return 0.0, np.zeros(network.size), np.zeros(network.size)
    sources = network.sources()
    basis = np.zeros((LANCZOS_STEPS, network.size))
    projected = np.zeros((LANCZOS_STEPS, LANCZOS_STEPS))
    vector = np.ones(network.size)
    steps = 0
    while steps < LANCZOS_STEPS and (length := np.sqrt(np.square(vector).sum())) > 1e-7:
        basis[steps] = vector / length
        vector = total_by(sources, basis[steps][network.targets], network.size)
        steps += 1
        for _ in range(2):  # the second pass removes the rounding error of the first
            overlap = np.einsum("sn,n->s", basis[:steps], vector)
            vector -= np.einsum("s,sn->n", overlap, basis[:steps])
            projected[steps - 1, :steps] += overlap

    values, vectors = np.linalg.eigh(projected[:steps, :steps], UPLO="L")
    largest = float(values[-1])
    ones = vectors[0] * np.sqrt(network.size)
    power = vectors @ (ones * share(values, 1 - ATTENUATION * values / largest))
    leading = vectors @ np.where(values > largest - 1e-9, ones, 0)
    both = np.einsum("ks,sn->kn", [leading / np.linalg.norm(leading), power], basis[:steps])
    return largest, np.abs(both[0]), np.abs(both[1])
