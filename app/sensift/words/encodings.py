"""The encoder's vectors of a word's uses, with a disk cache by model and text."""

from hashlib import blake2b

import numpy as np

from sensift.contexts.encoder import GRAPH_FORMAT_VERSION, Encoder, combine_target_vectors, cut_window
from sensift.contexts.encoder_files import find_encoder_files, get_encoder_cache_directory
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.search.matching import Matches
from sensift.store.corpora import StoredCorpus

WINDOW_WORDS = 10  # on either side of a use
MAX_CACHE_BYTES = 2**30  # beyond this size, the oldest vectors are evicted
CACHE_DTYPE = np.float16
ENCODING_STAGE = "Encoding"


def encode_uses(
    corpus: StoredCorpus,
    language: str,
    matches: Matches,
    uses: np.ndarray,
    encoder_name: str,
    progress: ProgressCallback = ignore_progress,
) -> np.ndarray:
    """Return the contextual vectors of the use indices `uses`, of shape `(len(uses), hidden_size)`.

    The vectors are centred on the mean of `uses`, and have unit length. `uses` must not be empty.
    The model is never downloaded, and is loaded only on a cache miss.
    """
    fingerprint = find_encoder_files(encoder_name).fingerprint
    from diskcache import Cache  # needs the `encoder` extra, which `find_encoder_files` checks

    windows = _read_windows(corpus, language, matches, uses)
    encoder = None
    vectors = []
    with Cache(get_encoder_cache_directory() / "vectors", size_limit=MAX_CACHE_BYTES) as cache:
        for index, (text, span) in enumerate(windows):
            key = blake2b(repr((fingerprint, GRAPH_FORMAT_VERSION, text, span)).encode(), digest_size=16)
            if (data := cache.get(key.digest())) is None:
                progress(ENCODING_STAGE if encoder else "Loading the encoder", index / len(windows))
                encoder = encoder or Encoder(encoder_name, quantise=True)
                data = encoder.encode_spans([text], [span]).astype(CACHE_DTYPE).tobytes()
                cache.set(key.digest(), data)
            vectors.append(np.frombuffer(data, CACHE_DTYPE).reshape(2, -1))
    targets = [text[start:end] for text, (start, end) in windows]
    return combine_target_vectors(np.stack(vectors, axis=1, dtype=np.float32), targets)


def track_encoding_progress(progress: ProgressCallback) -> ProgressCallback:
    """Return a callback that reports every stage with the encoded share, since encoding takes longest."""
    encoded_share = 0.0

    def report_progress(stage: str, share: float) -> None:
        nonlocal encoded_share
        if stage == ENCODING_STAGE:
            encoded_share = share
        progress(stage, encoded_share)

    return report_progress


def _read_windows(
    corpus: StoredCorpus, language: str, matches: Matches, uses: np.ndarray
) -> list[tuple[str, tuple[int, int]]]:
    """Return the text around each of `uses`, with the use's character span in it."""
    rows, row_indices = np.unique(matches.rows[uses], return_inverse=True)
    side = corpus.read_rows(rows, [language]).sides[language]
    windows = []
    for use, row_index in zip(uses, row_indices.tolist(), strict=True):
        text = side.texts[row_index]
        spans = side.get_token_spans(row_index)
        start = spans[matches.tokens[use][0]][0]
        end = spans[matches.tokens[use][-1]][1]
        windows.append(cut_window(text[:start], text[start:end], text[end:], WINDOW_WORDS))
    return windows
