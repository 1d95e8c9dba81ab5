"""Per language, how a dictionary cites possessives, adjectives and verbs within an expression.

The rules are model-written. In any other language, a word is cited as the corpus spells it.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from sensift.corpus.languages import get_base_language


class PossessiveRule(NamedTuple):
    pattern: str  # a regular expression for the whole lower-case form
    replacement: str
    # If `pattern` does not show the noun's gender: the determiners that do. One must occur before the noun.
    evidence: str = ""


POSSESSIVE_RULES = {
    "de": [PossessiveRule(r"(?:mein|dein|ihr|unser|eue?r)(e[mnrs]?|)", r"sein\1")],
    "en": [PossessiveRule(r"my|your|his|her|our|their", "one's")],
    "es": [PossessiveRule(r"(?:mi|tu|[nv]uestr[oa])(s?)", r"su\1")],
    "fr": [
        PossessiveRule(r"[mt](on|a|es)", r"s\1"),
        PossessiveRule(r"[nv]os|leurs", "ses"),
        PossessiveRule(r"[nv]otre|leur", "son", evidence="mon ton son le un ce cet l' l’"),
        PossessiveRule(r"[nv]otre|leur", "sa", evidence="ma ta sa la une cette"),
    ],
    "nl": [PossessiveRule(r"mijn|jouw|uw|onze|hun", "zijn")],
}
# The endings that an adjective adds to its lemma to agree with a subject or an object.
AGREEMENT_ENDINGS = {"da": "t|e", "es": "e?s", "fr": "(?:[lnt]?e)?s?", "sv": "t|a"}
# The word before an infinitive, which belongs to the governing word and not to the expression.
INFINITIVE_MARKERS = {"da": "at", "de": "zu", "en": "to", "fr": "de", "it": "di", "nl": "te", "sv": "att"}
VERB_FINAL_LANGUAGES = ("de", "nl")  # these cite an infinitive after its complements


def cite_possessive(form: str, determiners: Collection[str], language: str) -> str:
    """Return the generic form of a possessive, as in *rattraper son retard*, and any other `form` as it is.

    `determiners` are the lower-case words that precede the possessed noun in other uses.
    """
    for rule in POSSESSIVE_RULES.get(get_base_language(language), ()):
        match = re.fullmatch(rule.pattern, form)
        if match and (not rule.evidence or set(rule.evidence.split()).intersection(determiners)):
            return match.expand(rule.replacement)
    return form


def cite_predicative(form: str, lemma: str, language: str) -> str:
    """Return `lemma` if `form` only adds agreement to it, as in *passer inaperçue*, and otherwise `form`."""
    endings = AGREEMENT_ENDINGS.get(get_base_language(language))
    # French *rigoureux* drops its x in *rigoureuse*.
    stem = re.escape(lemma).removesuffix("x") + "[xs]" * lemma.endswith("x")
    return lemma if endings and re.fullmatch(f"{stem}(?:{endings})", form) else form
