"""Whether an import request replaces a corpus, and whether the user has confirmed its losses."""

from collections.abc import Callable

from sensift.importing.job_submission import ImportRequest
from sensift.importing.replacement import ReplacementCost, estimate_replacement
from sensift.store.corpora import find_corpus
from sensift.store.database import Store


def estimate_request_cost(
    store: Store, import_request: ImportRequest, get_languages: Callable[[], list[str]]
) -> ReplacementCost | None:
    """Return None unless the request replaces a corpus. Only then is the slow `get_languages` called."""
    is_replacement = import_request.replace and import_request.source and not import_request.add
    if is_replacement and (previous := find_corpus(store, import_request.name)):
        return estimate_replacement(previous, import_request.source, get_languages(), import_request.first)
    return None


def needs_confirmation(
    store: Store, import_request: ImportRequest, confirmed_digest: str, get_languages: Callable[[], list[str]]
) -> bool:
    """Return whether the request replaces a corpus at a cost other than that of `confirmed_digest`."""
    cost = estimate_request_cost(store, import_request, get_languages)
    return cost is not None and cost.digest != confirmed_digest
