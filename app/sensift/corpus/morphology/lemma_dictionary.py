"""A language's lemma dictionary: simplemma supplies one lemma per form, and analogy adds the others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from simplemma.utils import canonicalize_token

from sensift.corpus.morphology.analogy import (
    Paradigms,
    build_paradigms,
    find_analogies,
    hash_inflection_rules,
)
from sensift.corpus.morphology.dictionary_arrays import (
    LemmaTable,
    find_string,
    load_lemma_table,
    pack_byte_strings,
)
from sensift.corpus.spelling import strip_typography

SIMPLEMMA_CODES = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs", "sh": "hbs", "fil": "tl"}
PUNCTUATION_TABLE = str.maketrans("’‐‑", "'--")
MAX_FORM_LENGTH = 80  # letters; simplemma's search for affixes is quadratic in it
CHAINED_LEMMA_CONFIDENCE = 0.5  # for the lemma of a lemma: abandonnées, abandonné, abandonner
WEAK_ANALOGY_SHARE = 0.1  # of the votes
MAX_IRREGULAR_SHARE = 0.5  # of an irregular lemma's forms that follow a regular rule
MIN_REGULAR_RULE_COUNT = 20  # dictionary entries that follow a regular inflection rule


class LemmaCandidate(NamedTuple):
    """A form as one cell of a lemma's paradigm."""

    lemma: str
    confidence: float  # 1 if the dictionary lists it
    rule: int = 0  # hash of the inflection rule
    paradigm_size: int = 0
    rule_count: int = 0  # dictionary entries that follow the rule
    regularity: float = 1  # share of the lemma's listed forms that follow a regular rule
    is_guessed: bool = False  # a noun that the dictionary may lack


class LemmaDictionary(Mapping[str, str]):
    """A mapping from each listed form to its lemma, loaded on first access."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.code = SIMPLEMMA_CODES.get(language, language)
        self.exists = self.code in SUPPORTED_LANGUAGES
        self._irregular_forms: dict[int, list[str]] = {}  # by lemma ID
        self._listed = DictionaryLookupStrategy(self)
        self._derived = DefaultStrategy(dictionary_factory=self)

    @cached_property
    def entries(self) -> LemmaTable:
        return load_lemma_table(self.code)

    @cached_property
    def paradigms(self) -> Paradigms:
        return build_paradigms(self.entries)

    @cached_property
    def regularity(self) -> np.ndarray:
        """The share of each lemma's forms that follow a regular rule, of shape `(lemma_count,)`."""
        rules, offsets, _, _, counts = self.paradigms
        is_regular = (counts >= MIN_REGULAR_RULE_COUNT)[rules]
        return np.asarray(np.add.reduceat(is_regular, offsets[:-1], dtype=np.int32) / np.diff(offsets))

    def __len__(self) -> int:
        return len(self.entries.lemma_of)

    def __iter__(self) -> Iterator[str]:
        return (self._decode_string(*self.entries.forms, entry) for entry in range(len(self)))

    def __getitem__(self, form: str) -> str:
        lemma: str | None = self.get(form)
        if lemma is None:
            raise KeyError(form)
        return lemma

    def get(self, form: str, default: Any = None) -> Any:
        lemma = self._find_lemma_id(form)
        return self._decode_string(*self.entries.lemmas, lemma) if lemma >= 0 else default

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        """Implement simplemma's `DictionaryFactory` protocol."""
        return self

    def look_up_lemma(self, form: str) -> str | None:
        """Return the lemma of a listed form, ignoring case, vowel marks and apostrophe style; else None."""
        return self._listed.get_lemma(form, self.code) if self.exists else None

    def derive_lemma(self, form: str) -> str | None:
        """Return the lemma of `form`, using affix and compound rules if it is not listed; else None."""
        return self._derived.get_lemma(form, self.code) if len(form) <= MAX_FORM_LENGTH else None

    def normalize_typography(self, form: str) -> str:
        """Return `form` with the marks and punctuation that the dictionary uses."""
        return canonicalize_token(strip_typography(form), self.code).translate(PUNCTUATION_TABLE)

    def find_lemma_candidates(self, spellings: Iterable[str]) -> dict[str, list[LemmaCandidate]]:
        """Return the lemma candidates of each spelling, by descending confidence."""
        listed = {form: self._find_lemma_id(form) for form in spellings}
        names = {
            lemma_id: self._decode_string(*self.entries.lemmas, lemma_id)
            for lemma_id in set(listed.values()) - {-1}
        }
        confidences = self._compute_confidences(
            listed | {name: self._find_lemma_id(name) for name in names.values()}
        )
        pairs = [
            (form, lemma, confidence, False)
            for form in listed
            for lemma, confidence in confidences[form].items()
        ]
        pairs += [
            (form, lemma, CHAINED_LEMMA_CONFIDENCE * confidence, True)
            for form, index in listed.items()
            if index >= 0
            for lemma, confidence in confidences[names[index]].items()
            if CHAINED_LEMMA_CONFIDENCE * confidence > confidences[form].get(lemma, 0)
        ]
        lemmas = np.array([pair[1] for pair in pairs], np.int32)
        rules = hash_inflection_rules(
            pack_byte_strings([self._encode_form(pair[0]) for pair in pairs]), self.entries.lemmas, lemmas
        )
        indices = self.paradigms.digests.searchsorted(rules).clip(max=len(self.paradigms.digests) - 1)
        rule_counts = self.paradigms.counts[indices] * (self.paradigms.digests[indices] == rules)
        sizes = np.diff(self.paradigms.offsets)[lemmas].tolist()
        candidates: dict[str, dict[int, LemmaCandidate]] = {form: {} for form in listed}
        for (form, lemma, confidence, is_chained), rule, size, rule_count, regularity in zip(
            pairs, rules.tolist(), sizes, rule_counts.tolist(), self.regularity[lemmas].tolist(), strict=True
        ):
            if rule_count > 2 or not is_chained:
                name = names.get(lemma) or self._decode_string(*self.entries.lemmas, lemma)
                candidates[form][lemma] = LemmaCandidate(name, confidence, rule, size, rule_count, regularity)
        return {
            form: sorted(by_lemma.values(), key=lambda candidate: -candidate.confidence)
            for form, by_lemma in candidates.items()
        }

    def _compute_confidences(self, listed: dict[str, int]) -> dict[str, dict[int, float]]:
        forms = sorted(listed, key=self._encode_form)
        confidences: dict[str, dict[int, float]] = defaultdict(dict)
        confidences.update((form, {lemma: 1.0}) for form, lemma in listed.items() if lemma >= 0)
        for form, lemma, share in find_analogies(
            self.entries, self.paradigms, pack_byte_strings(list(map(self._encode_form, forms)))
        ):
            if share >= WEAK_ANALOGY_SHARE or not self._has_irregular_rival(forms[form], lemma):
                confidences[forms[form]].setdefault(lemma, share)
        return confidences

    def _has_irregular_rival(self, form: str, lemma: int) -> bool:
        """Return whether `lemma` is irregular and lists a form like `form`: *ayant* for *avant*."""
        if self.regularity[lemma] >= MAX_IRREGULAR_SHARE or len(form) < 5:
            return False
        if lemma not in self._irregular_forms:
            entries = np.flatnonzero(self.entries.lemma_of == lemma).tolist()
            self._irregular_forms[lemma] = [
                self._decode_string(*self.entries.forms, entry) for entry in entries
            ]
        return any(
            len(rival) == len(form) and rival[-3:] == form[-3:] for rival in self._irregular_forms[lemma]
        )

    def _find_lemma_id(self, form: str) -> int:
        encoded_form = self._encode_form(form)
        entry = find_string(*self.entries.forms, encoded_form, len(encoded_form))
        return self.entries.lemma_of.item(entry) if entry >= 0 else -1

    def _encode_form(self, form: str) -> bytes:
        return form.encode()[:: self.entries.byte_step]

    def _decode_string(self, data: np.ndarray, offsets: np.ndarray, index: int) -> str:
        return data[offsets[index] : offsets[index + 1]].tobytes()[:: self.entries.byte_step].decode()


@lru_cache(maxsize=1)
def get_lemma_dictionary(language: str) -> LemmaDictionary:
    return LemmaDictionary(language.partition("-")[0].lower())
