"""The dictionary spellings that a form may stand for: *Strasse* for *Straße*, *ΟΝΟΜΑ* for *όνομα*."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from sensift.corpus.morphology.lemma_dictionary import MAX_FORM_LENGTH, LemmaDictionary
from sensift.corpus.spelling import convert_to_lowercase, make_search_key, normalize_spelling

ZWNJ = "\u200c"
PERSIAN_VERB_PREFIX_PATTERN = re.compile(f"^(ن?می){ZWNJ}?(?=..)")
# (pattern, replacement): each match gives one variant, which is used if the form itself is not listed.
_YO_SUBSTITUTIONS = [("е", "ё"), ("ё", "е")]
SUBSTITUTIONS = {
    "be": _YO_SUBSTITUTIONS,
    "de": [("ß", "ss")],
    "el": [(vowel, accented) for vowel, accented in zip("αεηιουω", "άέήίόύώ", strict=True)],
    "fa": [("(?<=..)(?=.)", ZWNJ)],
    "fr": [("oe", "œ"), ("ae", "æ")],
    "ru": _YO_SUBSTITUTIONS,
}
# Of the listed reading of *Strasse*, if the corpus has no other evidence of the lemma *Strass*.
UNATTESTED_SS_CONFIDENCE = 0.3


class Respeller:
    """Finds the spellings to look up for the `forms` of a corpus, ordered by descending frequency."""

    def __init__(self, forms: Collection[str], dictionary: LemmaDictionary) -> None:
        self.forms = forms
        self.dictionary = dictionary
        self.language = dictionary.language

    def list_spellings(self, form: str) -> dict[str, float]:
        """Return the spellings to look up for `form`, each with a factor for its candidates' confidence."""
        written = self.dictionary.normalize_typography(form) or form
        spellings = self._list_case_variants(written)
        if len(written) > MAX_FORM_LENGTH:
            return dict.fromkeys(spellings, 1)
        standard = normalize_spelling(written, self.language) or written
        if self.language == "fa" and PERSIAN_VERB_PREFIX_PATTERN.match(standard):
            # The dictionary has more verb forms without ZWNJ and without the negative prefix.
            affirmative = standard.removeprefix("ن")
            variants = [affirmative, f"{affirmative[:2]}{ZWNJ}{affirmative[2:]}", standard]
            spellings = self._select_listed(variants)[:1] or spellings
        if standard != written or self.language in SUBSTITUTIONS or written.isupper():
            spellings = self._respell_unlisted(spellings, standard)
        if self.language == "de" and "ss" in written.lower():
            return self._add_sharp_s_spellings(spellings)
        return dict.fromkeys(spellings, 1)

    def restore_diacritics(self, form: str) -> str:
        """Return the most frequent form that `form` is in capitals, which omit Greek accents and *ß*."""
        if not form.isupper():
            return form
        return self._forms_by_key.get(make_search_key(form, self.language), form)

    def _respell_unlisted(self, spellings: list[str], standard: str) -> list[str]:
        # Greek capitals have no accents, so a listed spelling without one is no evidence.
        lacks_accents = self.language in ("el", "grc") and standard.isupper() and len(standard) > 3
        if not lacks_accents and any(self.dictionary.get(spelling) for spelling in spellings):
            return spellings
        variants = self._list_case_variants(standard)
        restored = self.restore_diacritics(standard)
        return (
            (self._select_listed([restored]) if restored != standard else [])
            or ([] if lacks_accents else self._select_listed(variants))
            or self._select_listed(self._iter_substitutions(variants, SUBSTITUTIONS.get(self.language, [])))
            or (variants if restored == standard or not lacks_accents else self._list_case_variants(restored))
        )

    def _add_sharp_s_spellings(self, spellings: list[str]) -> dict[str, float]:
        """Add the spellings with *ß*, unless the corpus distinguishes the one with *ss* from them."""
        variants = [*self._iter_substitutions(spellings, [("ss(?!s)", "ß"), ("ss(?=s)", "ß")])]
        sharp_spellings = self._select_listed([*variants, *(text.replace("ss", "ß") for text in spellings)])
        sharp_spellings = [spelling for spelling in sharp_spellings if spelling not in spellings]
        lemmas = [lemma for spelling in spellings if (lemma := self.dictionary.get(spelling))]
        if not lemmas:
            attested = [variant for variant in variants if variant in self.forms]
            return dict.fromkeys(sharp_spellings or attested or spellings, 1)
        is_attested = any(lemma in self.forms or lemma in spellings for lemma in lemmas)
        if not sharp_spellings or (is_attested and self._has_sharp_s and not spellings[0].isupper()):
            return dict.fromkeys(spellings, 1)
        if is_attested:
            return dict.fromkeys([*spellings, *sharp_spellings], 1)
        return dict.fromkeys(sharp_spellings, 1.0) | dict.fromkeys(spellings, UNATTESTED_SS_CONFIDENCE)

    def _list_case_variants(self, form: str) -> list[str]:
        if form.islower():
            return [form]
        lower = convert_to_lowercase(form, self.language)
        return list(
            dict.fromkeys([form, form[0] + lower[1:] if form[0].isupper() else lower.capitalize(), lower])
        )

    def _select_listed(self, spellings: Iterable[str]) -> list[str]:
        return [spelling for spelling in dict.fromkeys(spellings) if self.dictionary.get(spelling)]

    @staticmethod
    def _iter_substitutions(spellings: list[str], substitutions: list[tuple[str, str]]) -> Iterator[str]:
        for spelling in spellings:
            for pattern, replacement in substitutions:
                for match in re.finditer(pattern, spelling):
                    yield spelling[: match.start()] + replacement + spelling[match.end() :]

    @cached_property
    def _has_sharp_s(self) -> bool:
        return any("ß" in form for form in self.forms)

    @cached_property
    def _forms_by_key(self) -> dict[str, str]:
        forms_by_key: dict[str, str] = {}
        for form in self.forms:
            if not form.isupper():
                forms_by_key.setdefault(make_search_key(form, self.language), form)
        return forms_by_key
