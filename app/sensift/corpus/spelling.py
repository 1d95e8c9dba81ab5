"""Spelling normalisation, and the search key that lemmas, queries and filters are compared by.

Each level includes the previous one:

1. `strip_typography` removes what is no part of a word's spelling. Its result can be a headword.
2. `normalize_spelling` unifies the encodings of one letter, and `fold_spelling` also ignores case. Neither
   merges two words.
3. `make_search_key` also drops the distinctions that only some texts make (*ß* and *ss*). Two words can share
   a key, so `VocabularyIndex` prefers the matches at level 2.
"""

import re
import unicodedata
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

APOSTROPHES = "'’ʼ´‘`ʻ′ʹ＇ꞌꞋ᾽᾿׳"
HYPHENS = "-‐‑"
# Soft hyphen, zero-width space, direction marks, word joiner and byte order mark.
INVISIBLE_MARKS = (
    "\xad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
# Unicode's Default_Ignorable_Code_Point, which NFKC_Casefold removes and `unicodedata` does not expose.
IGNORABLE_PATTERN = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Invisible marks, the Arabic elongation stroke, and stress marks on Cyrillic vowels.
TYPOGRAPHIC_MARK_PATTERN = re.compile(
    f"[{INVISIBLE_MARKS}\u0640]|(?<=[аеёиіїоуъыэєюяАЕЁИІЇОУЪЫЭЄЮЯ])[\u0300\u0301]"
)
# Ligatures, positional forms of Arabic letters, and full-width and half-width forms.
PRESENTATION_FORM_PATTERN = re.compile("[ĲĳĿŀ\ufb00-\ufdff\ufe70-\uffef]+")
# The vowel AM of Thai and Lao as two characters, with any tone mark between them.
SPLIT_AM_PATTERN = re.compile("[\u0e4d\u0ecd]([\u0e48-\u0e4b\u0ec8-\u0ecb]?)([\u0e32\u0eb2])")
# Excludes most Latin, Greek and Cyrillic words from `strip_typography` in one search.
NONSTANDARD_PATTERN = re.compile("[\xadĲĳĿŀ\u0300-\u036f\u0600-\U0010ffff]")
CATALAN_GEMINATE_PATTERN = re.compile("(?<=[lL])[.•∙‧](?=l)|(?<=L)[.•∙‧](?=L)")
GREEK_SECOND_ACCENT_PATTERN = re.compile("([\u0301\u0342]\\w[\\w\u0308\u0345]*)\u0301")  # in NFD
ARABIC_VOWEL_MARKS = "".join(map(chr, [*range(0x064B, 0x0653), 0x0670]))
HEBREW_POINTS = "".join(filter(unicodedata.combining, map(chr, range(0x0591, 0x05C8))))
GREEK_DIACRITICS = "\u0300\u0301\u0308\u0313\u0314\u0342"


class SpellingRules(NamedTuple):
    """A language's additions to NFKC_Casefold."""

    letters: dict[str, str] = {}  # noqa: RUF012  # a variant encoding, and the standard one
    optional_marks: str = ""  # combining marks that some texts omit
    has_dotless_i: bool = False  # I is the capital of ı


_PERSIAN_LETTERS = {"ك": "ک", "ي": "ی", "ى": "ی"} | dict.fromkeys(ARABIC_VOWEL_MARKS, "")
_RULES_BY_LANGUAGES = {
    "tr az crh gag": SpellingRules({"ș": "ş", "Ș": "Ş"}, "\u0302", has_dotless_i=True),
    "ro mo rup": SpellingRules({"ş": "ș", "Ş": "Ș", "ţ": "ț", "Ţ": "Ț"}),
    "fa prs pes ur pnb ckb azb glk mzn bal": SpellingRules(_PERSIAN_LETTERS, "\u0654"),
    "ps": SpellingRules({"ك": "ک"} | dict.fromkeys(ARABIC_VOWEL_MARKS, "")),
    "ar": SpellingRules({"ک": "ك", "ی": "ي", "ٱ": "ا"} | dict.fromkeys(ARABIC_VOWEL_MARKS, "")),
    "he hbo": SpellingRules({"״": '"'} | dict.fromkeys(HEBREW_POINTS, "")),
    "yi": SpellingRules({"װ": "וו", "ױ": "וי", "ײ": "יי"}, HEBREW_POINTS),
    "el grc": SpellingRules(optional_marks=GREEK_DIACRITICS),
    "ru be": SpellingRules(optional_marks="\u0308"),
    "fr": SpellingRules({"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"}),
}
SPELLING_RULES = {
    language: rules for languages, rules in _RULES_BY_LANGUAGES.items() for language in languages.split()
}


def strip_typography(text: str) -> str:
    """Return `text` without invisible marks, stress marks, ligatures and other presentation forms."""
    if not NONSTANDARD_PATTERN.search(text):
        return text
    text = PRESENTATION_FORM_PATTERN.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", TYPOGRAPHIC_MARK_PATTERN.sub("", compose_am_vowels(text)))


def compose_am_vowels(text: str) -> str:
    """Return `text` with each Thai or Lao vowel AM as one character."""
    return SPLIT_AM_PATTERN.sub(lambda match: match[1] + chr(ord(match[2]) + 1), text)


def normalize_spelling(text: str, language: str) -> str:
    """Return `text` in the standard encoding of the BCP 47 tag `language`, with its case preserved."""
    code = _get_language_code(language)
    if code == "ca":
        text = CATALAN_GEMINATE_PATTERN.sub("·", text)
    if text.isascii():
        return text.replace("`", "'")
    text = IGNORABLE_PATTERN.sub("", strip_typography(text)).translate(_build_letter_table(code))
    if code in ("el", "grc"):
        # A grave accent is a positional acute, and a second accent is that of a following enclitic.
        letters = unicodedata.normalize("NFD", text).replace("\u0300", "\u0301")
        return unicodedata.normalize("NFC", GREEK_SECOND_ACCENT_PATTERN.sub(r"\1", letters))
    return text


def convert_to_lowercase(text: str, language: str) -> str:
    """Return `text` in lower case, by the rules of `language`."""
    if "I" in text and _get_rules(language).has_dotless_i:
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def fold_spelling(text: str, language: str) -> str:
    """Return a key that is equal for spellings that differ only in case and encoding."""
    return convert_to_lowercase(normalize_spelling(text, language), language).replace("ς", "σ")


def make_search_key(text: str, language: str) -> str:
    """Return the NFKC_Casefold of `text` under the rules of `language`. The key is for lookup only."""
    text = fold_spelling(text, language)
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    for mark in _get_rules(language).optional_marks:
        letters = letters.replace(mark, "")
    return unicodedata.normalize("NFC", letters)


def strip_diacritics(text: str) -> str:
    """Return `text` without combining marks."""
    if text.isascii():
        return text
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFD", text)))


def strip_compound_marks(lemma: str, form: str = "") -> str:
    """Remove a treebank's compound boundaries (*pää#maja*, *op_bellen*), unless `form` has the same mark."""
    for mark in "#_":
        if mark in lemma and mark not in form:
            # In the lemma of a multiword token, an underscore stands for the space.
            lemma = re.sub(rf"(?<=[^\W_]|-){mark}(?=[^\W_]|-)", " " * (mark == "_" and " " in form), lemma)
    return lemma


@cache
def _get_language_code(language: str) -> str:
    return language.partition("-")[0].lower()


def _get_rules(language: str) -> SpellingRules:
    return SPELLING_RULES.get(_get_language_code(language)) or SpellingRules()


@cache
def _build_letter_table(code: str) -> dict[int, str]:
    letters = dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | _get_rules(code).letters
    return {ord(variant): standard for variant, standard in letters.items()}
