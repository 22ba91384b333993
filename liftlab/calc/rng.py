"""Seeded random number generators that are reproducible across machines and releases."""

import hashlib
import json

import numpy as np


def make_rng(*keys: str | int) -> np.random.RandomState:
    """Create a random number generator seeded with the SHA-256 hash of `keys`.

    NumPy guarantees that the output of `RandomState` never changes, and gives no such guarantee
    for `Generator`. The built-in `hash` is unsuitable because it differs between processes.
    """
    digest = hashlib.sha256(json.dumps(keys).encode()).digest()
    seed = np.frombuffer(digest, dtype="<u4")
    return np.random.RandomState(seed)
