"""Arabic clitic segmentation: conjunctions, short prepositions and object pronouns."""

import re
from itertools import product

from sensift.corpus.morphology.lemma_dictionary import LemmaDictionary
from sensift.corpus.rows import AnnotatedToken
from sensift.corpus.spelling import INVISIBLE_MARKS

DIACRITICS = f"\u0640\u064b-\u065f\u0670{INVISIBLE_MARKS}"  # elongation, vowels and format characters
PERSIAN_LETTER_TABLE = str.maketrans("کی", "كي")
CONJUNCTIONS = ("", "و", "ف")
PARTICLES = ("", "ب", "ل", "ك", "س")
PRONOUNS = ("", "ه", "ها", "هم", "هن", "هما", "ك", "كم", "كما", "نا", "ني", "ي")
RARE_CLITICS = {"ف", "ك", "س", "ي"}  # more often a letter of the stem
CLITIC_COMBINATIONS = sorted(  # the likeliest first
    product(CONJUNCTIONS, PARTICLES, PRONOUNS),
    key=lambda clitics: (
        sum(1.5 if clitic in RARE_CLITICS else 1 for clitic in clitics if clitic),
        bool(clitics[2]),
    ),
)


def strip_diacritics(form: str) -> str:
    return re.sub(f"[{DIACRITICS}]", "", form)


def split_arabic(form: str, dictionary: LemmaDictionary) -> list[AnnotatedToken]:
    """Return the most probable segmentation whose stem is in `dictionary`. The article is not split off."""
    undiacritised = strip_diacritics(form).translate(PERSIAN_LETTER_TABLE)
    letters = re.findall(f"[{DIACRITICS}]*[^{DIACRITICS}][{DIACRITICS}]*", form)
    for conjunction, particle, pronoun in CLITIC_COMBINATIONS:
        start = len(conjunction + particle)
        end = len(undiacritised) - len(pronoun)
        if (
            end - start < 2
            or not undiacritised.startswith(conjunction + particle)
            or not undiacritised.endswith(pronoun)
        ):
            continue
        spellings = _list_stem_spellings(undiacritised[start:end], particle, pronoun)
        if lemma := next(filter(None, map(dictionary.look_up_lemma, spellings)), None):
            words = [AnnotatedToken(letters[index], undiacritised[index]) for index in range(start)]
            words.append(AnnotatedToken("".join(letters[start:end]), lemma))
            return [*words, AnnotatedToken("".join(letters[end:]), pronoun)] if pronoun else words
    return [AnnotatedToken(form, undiacritised or form)]


def _list_stem_spellings(stem: str, particle: str, pronoun: str) -> list[str]:
    """Return the candidate dictionary spellings of `stem` without its clitics."""
    if particle == "س" and stem[0] not in "يتنأ":  # the future's prefix stands only before a present tense
        return []
    spellings = [stem]
    if particle == "ل" and stem[0] == "ل":  # the article loses its alif
        spellings = ["ا" + stem, "ال" + stem, stem]
    if pronoun:
        if stem.startswith("ال") and len(stem) > 3:
            return []
        endings = {"ت": "ة", "ي": "ى", "ا": "ى", "و": "وا"}
        if stem[-1] in endings:
            spellings.insert(0 if stem[-1] == "ت" else 1, stem[:-1] + endings[stem[-1]])
    else:
        spellings += [word[2:] for word in spellings if word.startswith("ال") and len(word) > 3]
    # Many texts leave out the hamza of a first alif.
    return spellings + [alif + word[1:] for word in spellings if word[0] == "ا" for alif in "أإآ"]
