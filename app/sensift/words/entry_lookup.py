"""Finding a query's entry, which may predate the corpus's current lemmas.

After a re-import or a restore, a stored headword may be no lemma any more (*op_bellen*, *şcoală*), and a
judged use may have another lemma. The entry keeps its headword, and its search keeps those uses.
"""

import unicodedata
from dataclasses import replace

import numpy as np

from sensift.core.cache import WeightedLRUCache
from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.spelling import strip_compound_marks
from sensift.review.entry import Entry, decode_position, open_entry
from sensift.search.query import NoUsesError, Query, parse_query, resolve_source_language
from sensift.search.simple_syntax import resolve_lemma
from sensift.search.slots import QueryAlternative, QuerySlot
from sensift.search.vocabulary_index import VocabularyIndex, get_vocabulary_index
from sensift.store.corpora import StoredCorpus
from sensift.store.review_log import count_entries, list_entry_names

_relocated_type_cache = WeightedLRUCache(10_000)


def resolve_query_entry(corpus: StoredCorpus, text: str, language: str | None) -> tuple[Query, Entry]:
    """Parse the query `text` and open its entry. Raise the errors of `parse_query`."""
    source = resolve_source_language(corpus, language)
    index = get_vocabulary_index(corpus, source)
    former_headwords = _get_former_headwords(corpus, source, count_entries(corpus.store, corpus.name))
    headword = unicodedata.normalize("NFC", text).strip().removeprefix("=")
    if headword in former_headwords.get(_make_headword_key(index, headword), ()):
        entry = open_entry(corpus, source, headword)
        return _add_judged_types(_build_former_query(index, entry, text), entry), entry

    query = parse_query(corpus, text, source)
    entry = open_entry(corpus, source, query.headword)
    for headword in (
        () if entry.actions else former_headwords.get(_make_headword_key(index, query.headword), ())
    ):
        former_entry = open_entry(corpus, source, headword)
        # If none of its sentences is in the corpus, it may be the entry of another word with this key.
        if len(former_entry.lost_positions) < max(len(former_entry.judged_positions), 1):
            return _add_judged_types(_rename_query(query, headword), former_entry), former_entry
    return _add_judged_types(query, entry), entry


def _make_headword_key(index: VocabularyIndex, headword: str) -> str:
    return index.make_key(strip_compound_marks(headword))


@cache_on_owner
def _get_former_headwords(corpus: StoredCorpus, language: str, entry_count: int) -> dict[str, list[str]]:
    """Return the stored headwords of single words that are no lemma, by key. `entry_count` keys the cache."""
    index = get_vocabulary_index(corpus, language)
    headwords: dict[str, list[str]] = {}
    for _, entry_language, headword in list_entry_names(corpus.store, corpus.name):
        is_word = not any(character in headword for character in ' |*"[')
        if entry_language == language and is_word and resolve_lemma(index, f"={headword}") is None:
            headwords.setdefault(_make_headword_key(index, headword), []).append(headword)
    return headwords


def _build_former_query(index: VocabularyIndex, entry: Entry, text: str) -> Query:
    """Return the query for the lemma with the key of `entry.headword`, or else for that form."""
    spelling = strip_compound_marks(entry.headword)
    types = [word for lemma in index.find_lemmas(spelling) for word in index.get_word_types(lemma)]
    types = types or index.find_form_types(spelling)
    if not types:
        try:  # a phrase without a space (*l'eau*), or a form that only the dictionary has
            return _rename_query(parse_query(entry.corpus, text, index.language), entry.headword)
        except NoUsesError:
            if not (types := list(_find_relocated_types(entry))):
                raise
    return Query(
        text, index.language, (QueryAlternative(entry.headword, (QuerySlot(tuple(sorted(set(types)))),)),)
    )


def _rename_query(query: Query, headword: str) -> Query:
    return replace(
        query, alternatives=tuple(option._replace(lemma=headword) for option in query.alternatives)
    )


def _add_judged_types(query: Query, entry: Entry) -> Query:
    """Return `query` with the word types of the uses that were judged in another version of the corpus."""
    if query.syntax != "words" or query.is_phrase:
        return query
    matched_types = (word for _, slots in query.alternatives for word in slots[0].types)
    if not (judged_types := _find_relocated_types(entry)) or not (
        missing := judged_types.difference(matched_types)
    ):
        return query
    (lemma, (slot,)), *others = query.alternatives
    first = QueryAlternative(lemma, (slot._replace(types=tuple(sorted(missing.union(slot.types)))),))
    return replace(query, alternatives=(first, *others))


def _find_relocated_types(entry: Entry) -> frozenset[int]:
    if all(key.startswith(f"{entry.corpus.stamp}:") for key in entry.position_by_anchor_key):
        return frozenset()
    key = entry.corpus.cache_key, entry.name, entry.revision
    return _relocated_type_cache.get_or_compute(key, lambda: _read_relocated_types(entry))


def _read_relocated_types(entry: Entry) -> frozenset[int]:
    """Return the types of the relocated uses that are not flagged as another word."""
    corpus = entry.corpus
    language = entry.name.language
    positions = {
        position
        for key, position in entry.position_by_anchor_key.items()
        if position >= 0 and not key.startswith(f"{corpus.stamp}:")
    }
    positions &= entry.judged_positions.difference(entry.flags.get("not-this-word", ()))
    if not positions:
        return frozenset()
    rows, tokens = np.array(list(map(decode_position, positions))).T
    distinct_rows, row_indices = np.unique(rows, return_inverse=True)
    side = corpus.read_rows(distinct_rows, [language], include_texts=False).sides[language]
    return frozenset(side.tokens.values[side.tokens.offsets[row_indices] + tokens].tolist())
