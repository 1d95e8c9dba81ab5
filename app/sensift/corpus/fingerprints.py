"""Row hashes, used to detect duplicate sentences and to locate annotated ones after a re-import."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np


def compute_fingerprints(texts: Iterable[str]) -> np.ndarray:
    """Return one uint64 hash per text. Whitespace is ignored, so reformatted text still matches."""
    digests = (blake2b("".join(text.split()).encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")
