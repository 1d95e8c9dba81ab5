"""Apostrophes at the edge of a word, in languages without a dictionary: quotation marks or letters.

K'iche' *ja'* (water) is not *ja* (house). An apostrophe is a letter unless it pairs with another one.
"""

import re

from sensift.corpus.spelling import APOSTROPHES

# In these languages a word can begin with a glottal stop, which is a letter even before a capital.
INITIAL_GLOTTAL_LANGUAGES = {"haw", "sm", "to", "ty", "rar", "wls", "fud", "mrq"}
ALPHABETIC_PATTERN = re.compile("[^\\W\\d_\u0530-\u1dff\u2000-\ua71f\ua800-\U0010ffff]|[\u0300-\u036f]")
OPENING_MARK = "(?<![\\w\u0300-\u036f.,;:!?])['‘‚’]"
QUOTED_TEXT = f"(?=\\S)(?:(?!{OPENING_MARK}\\w).){{1,1000}}?"
# A closing mark after punctuation is preferred, because an earlier one may be a letter.
QUOTATION_PATTERN = re.compile(
    f"({OPENING_MARK})({QUOTED_TEXT}(?<=[.,;:!?…])|{QUOTED_TEXT}(?<=\\S)(?=['’‘](?!['’])))(['’‘])(?!\\w)"
)


def separate_quotation_marks(text: str) -> str:
    """Return `text` with spaces around each pair of single quotation marks."""
    if "'" not in text and "’" not in text and "‘" not in text:
        return text
    return QUOTATION_PATTERN.sub(r" \1 \2 \3 ", text)


def is_apostrophe_letter(left: str, right: str, language: str) -> bool:
    """Return whether the adjacent `left` and `right` are a word and an apostrophe that belongs to it."""
    if right in APOSTROPHES:
        return bool(ALPHABETIC_PATTERN.match(left[-1]))
    # Before a capital, an unpaired mark usually opens a quotation that ends in a later row.
    is_word = ALPHABETIC_PATTERN.match(right) and (
        right[0].islower() or language in INITIAL_GLOTTAL_LANGUAGES
    )
    return left in APOSTROPHES and bool(is_word)
