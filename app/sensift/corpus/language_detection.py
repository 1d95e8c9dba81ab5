"""Language identification from text content."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from sensift.corpus.languages import parse_language_code

SAMPLE_CHARACTERS = 4000
# Two short sentences usually reach this; names, labels and addresses stay under 0.1.
MIN_LANGUAGE_PROBABILITY = 0.5


@cache
def _load_identifier() -> Any:
    # Imported lazily to keep start-up fast.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def detect_language(texts: Iterable[str]) -> str | None:
    """Return the tag of one of about 140 languages, or None below `MIN_LANGUAGE_PROBABILITY`."""
    code, probability = _load_identifier().classify(" ".join(texts)[:SAMPLE_CHARACTERS])
    return parse_language_code(code) if probability >= MIN_LANGUAGE_PROBABILITY else None
