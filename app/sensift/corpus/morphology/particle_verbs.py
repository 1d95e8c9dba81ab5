"""Separated German and Dutch particle verbs: *er fängt morgen an* is a use of *anfangen*."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sensift.core.ragged import RaggedArray
from sensift.corpus.morphology.lemma_dictionary import LemmaDictionary

PARTICLES = {
    "de": "ab an auf aus bei bereit bevor dar durch ein entgegen fest fort frei gegenüber heim her heran "
    "heraus herbei herein herum hervor hin hinaus hinein hinzu hoch los mit nach nahe nieder sicher statt "
    "teil überein um unter vor voran voraus vorbei wahr weg weiter wider wieder zu zurecht zurück zusammen",
    "nl": "aan achter af bij binnen deel door in mee na neer om op over overeen plaats samen tegen terug "
    "toe uit vast voor voort weg",
}
CONJUNCTIONS = {"und", "oder", "sowie", "en", "of"}
COPULAS = {"sein", "werden", "zijn", "worden"}
CLAUSE_END_PUNCTUATION = set(".!?;:")
MAX_PARTICLE_DISTANCE = 30  # tokens


def find_particle_verbs(
    tokens: RaggedArray, forms: Sequence[str], lemmas: Sequence[str], dictionary: LemmaDictionary
) -> Iterator[tuple[int, str]]:
    """Yield (token index, particle verb) for the verb before each clause-final particle.

    `forms` and `lemmas` are indexed by word type.
    """
    particles = set(PARTICLES.get(dictionary.language, "").split())
    if not (particles and forms):
        return

    @cache
    def is_particle_verb(particle: str, lemma: str) -> bool:
        infinitive = len(lemma) > 3 and lemma.islower() and lemma.endswith("n") and lemma not in COPULAS
        return (infinitive or lemma == "tun") and particle + lemma in dictionary

    ends_clause = np.array(
        [form in CONJUNCTIONS or form in CLAUSE_END_PUNCTUATION or form in {",", "–"} for form in forms]
    )
    positions = np.flatnonzero(np.array([form in particles for form in forms], bool)[tokens.values])
    rows = np.searchsorted(tokens.offsets, positions, "right") - 1
    is_clause_final = (positions + 1 == tokens.offsets[rows + 1]) | ends_clause[
        tokens.values.take(positions + 1, mode="clip")
    ]
    for position, start in zip(
        positions[is_clause_final].tolist(), tokens.offsets[rows[is_clause_final]].tolist(), strict=True
    ):
        window = tokens.values[max(start, position - MAX_PARTICLE_DISTANCE) : position + 1]
        particle, *preceding_words = window[::-1].tolist()
        for distance, word in enumerate(preceding_words, 1):
            if forms[word] in CLAUSE_END_PUNCTUATION:
                break
            if is_particle_verb(forms[particle], lemmas[word]):
                yield position - distance, forms[particle] + lemmas[word]
                break
