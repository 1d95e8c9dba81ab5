"""Earlier review states of a word, so that a verdict applies to the uses that a page displayed.

A revision number is the length of the entry's append-only action log.
"""

from sensift.errors import ConflictError
from sensift.review.entry import Entry
from sensift.words.analysis import WordAnalysis


def rewind_word(word: WordAnalysis, revision: int | None) -> WordAnalysis:
    """Return `word` with only the first `revision` actions of its entry, or all of them for None."""
    entry = word.entry
    if revision is None or revision == len(entry.actions):
        return word
    if not 0 <= revision < len(entry.actions):
        raise ConflictError(
            f"revision is {revision}, but {word.headword} has revisions 0 to {len(entry.actions)}. "
            "Reload the page."
        )
    cache_key = f"before:{entry.actions[revision].key}"
    return word.with_entry(
        Entry(entry.corpus, entry.name, cache_key, entry.actions[:revision], entry.position_by_anchor_key)
    )
