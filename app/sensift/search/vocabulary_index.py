"""Looking up the lemmas and forms of a corpus's vocabulary."""

import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.model import Vocabulary
from sensift.corpus.spelling import fold_spelling, make_search_key
from sensift.store.corpora import StoredCorpus


def fold_case(text: str) -> str:
    """Return `text` in lower case, with typographic apostrophes replaced by ASCII ones.

    Entries of phrases are stored under this spelling. To compare spellings, use `make_search_key`.
    """
    return text.lower().replace("’", "'")


def fold_case_and_accents(text: str) -> str:
    """Return a language-independent key without diacritics, for sorting and for approximate matches."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", make_search_key(text, "und").replace("œ", "oe").replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class VocabularyIndex:
    def __init__(self, vocabulary: Vocabulary, language: str) -> None:
        self.vocabulary = vocabulary
        self.language = language
        self.lemmas: dict[str, list[int]] = defaultdict(list)  # by search key
        self.forms: dict[str, list[int]] = defaultdict(list)  # word types by search key
        self.alternative_types: dict[int, list[int]] = defaultdict(list)
        for lemma_id, lemma in enumerate(vocabulary.lemmas):
            self.lemmas[self.make_key(lemma)].append(lemma_id)
        for word_type in np.flatnonzero(vocabulary.counts).tolist():
            self.forms[self.make_key(vocabulary.forms[word_type])].append(word_type)
        self.counts = vocabulary.lemma_counts.copy()  # the tokens that a search for each lemma finds
        for word_type, alternative_id in vocabulary.alternative_lemmas:
            self.alternative_types[alternative_id].append(word_type)
            self.counts[alternative_id] += vocabulary.counts[word_type]

    def make_key(self, text: str) -> str:
        """Return the search key of `text` in this vocabulary's language."""
        return make_search_key(text, self.language)

    def get_word_types(self, lemma: int) -> list[int]:
        return sorted(
            {
                *np.flatnonzero(self.vocabulary.lemma_of == lemma).tolist(),
                *self.alternative_types.get(lemma, ()),
            }
        )

    def find_lemmas(self, text: str) -> list[int]:
        """Return the ids of the lemmas with the key of `text`, except those that are another word."""
        lemma_ids = [lemma for lemma in self.lemmas.get(self.make_key(text), ()) if self.counts[lemma]]
        if exact_ids := self._filter_by_spelling(lemma_ids, self.vocabulary.lemmas, text):
            return exact_ids
        # *Maße* has the key of the lemma *Masse*, but the corpus has it as a form of *Maß*.
        exact_types = self._find_exact_types(text)
        readings = self.vocabulary.lemma_of[exact_types]
        return [lemma for lemma in lemma_ids if not exact_types or lemma in readings]

    def find_form_types(self, form: str) -> list[int]:
        """Return the word types with the key of `form`, except those that are another word.

        *Straße* matches *STRASSE*. *Maße* matches *Masse* only where both are read as one lemma, or if the
        corpus lacks the spelling *Maße*.
        """
        word_types = self.forms.get(self.make_key(form), [])
        lemma_of = self.vocabulary.lemma_of
        readings = set(lemma_of[self._find_exact_types(form)].tolist())
        return [word_type for word_type in word_types if not readings or lemma_of[word_type] in readings]

    def _find_exact_types(self, form: str) -> list[int]:
        return self._filter_by_spelling(self.forms.get(self.make_key(form), []), self.vocabulary.forms, form)

    def _filter_by_spelling(self, ids: list[int], spellings: list[str], text: str) -> list[int]:
        folded = fold_spelling(text, self.language)
        return [index for index in ids if fold_spelling(spellings[index], self.language) == folded]

    def list_forms(self, lemma: str) -> list[str]:
        """Return the forms of every lemma that `find_lemmas` returns for `lemma`."""
        return [
            self.vocabulary.forms[word_type]
            for lemma_id in self.find_lemmas(lemma)
            for word_type in self.get_word_types(lemma_id)
        ]

    def count_readings(self, form: str) -> Counter[int]:
        """Return the token count of `form` for each lemma id."""
        counts: Counter[int] = Counter()
        for word_type in self.find_form_types(form):
            counts[int(self.vocabulary.lemma_of[word_type])] += int(self.vocabulary.counts[word_type])
        return counts

    @cached_property
    def _spellings(self) -> tuple[list[str], np.ndarray]:
        """All lemmas and forms, folded and sorted, and the lemma id of each."""
        vocabulary = self.vocabulary
        lemma_of = vocabulary.lemma_of.tolist()
        pairs: set[tuple[str, int]] = set()
        for key in self.lemmas.keys() | self.forms.keys():
            spelling = fold_case_and_accents(key)
            pairs.update((spelling, lemma_id) for lemma_id in self.lemmas.get(key, ()))
            pairs.update((spelling, lemma_of[word_type]) for word_type in self.forms.get(key, ()))
        is_searchable = (vocabulary.lemma_is_word & (self.counts > 0)).tolist()
        ordered = sorted(pair for pair in pairs if pair[0] and is_searchable[pair[1]])
        return [spelling for spelling, _ in ordered], np.array([lemma for _, lemma in ordered], int)

    def complete_prefix(self, prefix: str, limit: int = 8) -> list[int]:
        """Return the ids of lemmas with a form that starts with `prefix`: exact matches first, then by
        frequency.
        """
        spellings, lemmas = self._spellings
        prefix = fold_case_and_accents(self.make_key(prefix))
        first, inexact, last = (bisect_left(spellings, prefix + end) for end in ("", "\0", "\U0010ffff"))
        ranked: list[int] = []
        for candidates in (np.unique(lemmas[first:inexact]), np.unique(lemmas[inexact:last])):
            ranked += candidates[np.argsort(-self.counts[candidates], kind="stable")[:limit]].tolist()
        return list(dict.fromkeys(ranked))[:limit]

    def find_similar_lemmas(self, text: str, limit: int = 6) -> list[int]:
        """Return the ids of lemmas with a form within edit distance 1 of `text`, or 2 from five characters
        on.
        """
        # Imported here to keep start-up fast.
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        spellings, lemmas = self._spellings
        candidates = extract(
            fold_case_and_accents(self.make_key(text)),
            spellings,
            scorer=OSA.distance,
            score_cutoff=1 + (len(text) > 4),
            limit=200,
        )
        ranked = sorted(
            (distance, -self.counts[lemmas[index]], int(lemmas[index])) for _, distance, index in candidates
        )
        return list(dict.fromkeys(lemma for *_, lemma in ranked))[:limit]


@cache_on_owner
def get_vocabulary_index(corpus: StoredCorpus, language: str) -> VocabularyIndex:
    return VocabularyIndex(corpus.get_vocabulary(language), language)
