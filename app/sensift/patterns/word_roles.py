"""Infer the syntactic roles of a language's frequent words from their distribution, without word lists."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sensift.corpus.model import Vocabulary

# The thresholds were chosen on French, English and German in Europarl, and Greek and Russian in the New
# Testament. They need not be exact: a role decides how much evidence a pattern needs, and how it is cited.
# A short word with this share of the corpus's tokens may be a function word.
FUNCTION_WORD_MIN_SHARE = 1 / 2000
CLOSED_CLASS_MIN_SHARE = 1 / 400  # with this share, a word of any length nearly always is one
FUNCTION_WORD_MAX_LENGTH = 4  # letters
PREPOSITION_TAGS = ("ADP", "PREP")


class SyntacticRole(IntEnum):
    BOUNDARY = 0  # punctuation
    CONTENT = 1
    GRAMMATICAL = 2  # pronouns, auxiliaries, conjunctions, particles
    DETERMINER = 3  # numbers too
    PREPOSITION = 4
    COMPOUND = 5  # the noun in a compound preposition: *en faveur de*, *on behalf of*


class LanguageProfile(NamedTuple):
    """Distributional properties of a language. The arrays have one value per lemma."""

    share: np.ndarray  # of the corpus's tokens
    role: np.ndarray
    invariable: np.ndarray  # whether it mostly has one form
    genitive: int = -1  # the preposition that mostly joins two nouns, as *de* and *of* do, if there is one


def is_short_word(lemmas: Iterable[str]) -> np.ndarray:
    """Return a mask of the lemmas with at most `FUNCTION_WORD_MAX_LENGTH` characters."""
    return np.fromiter((len(lemma) <= FUNCTION_WORD_MAX_LENGTH for lemma in lemmas), bool)


def is_probable_function_word(lemmas: Iterable[str], shares: np.ndarray) -> np.ndarray:
    """Return a mask of the short and very frequent lemmas. `shares` are their relative frequencies."""
    return np.asarray(is_short_word(lemmas) & (shares >= CLOSED_CLASS_MIN_SHARE))


def build_language_profile(vocabulary: Vocabulary, sample: np.ndarray) -> LanguageProfile:
    """Infer each lemma's role from `sample`, a stretch of running text as word type ids."""
    counts = vocabulary.lemma_counts
    lemmas = vocabulary.lemmas
    text = vocabulary.lemma_of[sample]
    share = counts / max(counts.sum(), 1)
    top_form_counts = np.zeros_like(counts)
    np.maximum.at(top_form_counts, vocabulary.lemma_of, vocabulary.counts)
    is_number = np.zeros(len(lemmas), bool)
    for lemma in np.flatnonzero(~vocabulary.lemma_is_word).tolist():
        is_number[lemma] = any(map(str.isdigit, lemmas[lemma]))
    is_word = vocabulary.lemma_is_word | is_number

    second_before = text[:-3]
    before = text[1:-2]
    words = text[2:-1]
    after = text[3:]
    sample_counts = np.bincount(words, minlength=len(lemmas))

    def compute_rate(condition: np.ndarray) -> np.ndarray:
        """Return, per lemma, the share of its sample tokens for which `condition` holds."""
        return np.bincount(words, condition, len(lemmas)) / np.maximum(sample_counts, 1)

    # *della* and *nel* are no inflections of *di* and *in*. The later words of a contraction have no form.
    formless = [word for word in np.unique(sample).tolist() if not vocabulary.forms[word]]
    invariable = top_form_counts >= 0.55 * counts * (1 - compute_rate(np.isin(sample[3:], formless)))
    is_frequent = is_word & (share >= FUNCTION_WORD_MIN_SHARE) & (sample_counts >= 15)
    lexical = is_word & ~(is_frequent & (share >= CLOSED_CLASS_MIN_SHARE))
    follows_content = compute_rate(lexical[before]) >= 0.5
    clause_final_rate = compute_rate(~is_word[after])
    opens_phrase = (
        is_frequent & ~lexical & (compute_rate(lexical[after]) >= 0.6) & ~(follows_content & invariable)
    )
    # Auxiliaries open a phrase too, but what follows them seldom follows the article.
    nominal = lexical & (compute_rate(before == np.argmax(share * opens_phrase)) >= 0.1)
    determiner = opens_phrase & (compute_rate(nominal[after]) >= 0.35)
    noun = lexical & (compute_rate(determiner[before]) >= 0.4)

    linking = is_frequent & invariable & follows_content & (clause_final_rate <= 0.06)
    # A conjunction links too, but often to a pronoun, a verb or a preposition; and an adverb to no article.
    complement = (is_word & ~is_frequent) | noun | determiner | (clause_final_rate >= 0.2)
    subject = is_frequent & ~determiner & ~linking & (compute_rate(~is_word[before]) >= 0.25)
    infinitival = (
        (compute_rate(determiner[after]) >= 0.12) & (compute_rate(subject[after]) <= 0.05) & ~lexical
    )  # *to*
    preposition = linking & ((compute_rate(complement[after]) >= 0.7) | infinitival)
    preposition &= compute_rate((linking & ~lexical)[after]) <= 0.11
    if determiner.sum() > 1:
        preposition &= (compute_rate(determiner[after]) >= 0.1) | (share >= 2 * CLOSED_CLASS_MIN_SHARE)
    if (tagged := _find_tagged_prepositions(vocabulary)).any():
        preposition = tagged
    governed = preposition[before] | (preposition[second_before] & determiner[before])
    compound = (
        lexical & invariable & (sample_counts >= 4) & (compute_rate(governed & preposition[after]) >= 0.7)
    )

    grammatical = is_frequent & ~noun
    ambiguous = np.flatnonzero(grammatical & lexical)
    grammatical[ambiguous] = is_short_word(lemmas[lemma] for lemma in ambiguous.tolist())
    role = np.select(
        [~is_word, preposition, determiner | is_number, compound, grammatical],
        [
            SyntacticRole.BOUNDARY,
            SyntacticRole.PREPOSITION,
            SyntacticRole.DETERMINER,
            SyntacticRole.COMPOUND,
            SyntacticRole.GRAMMATICAL,
        ],
        SyntacticRole.CONTENT,
    )
    genitive_scores = share * (
        preposition & (share >= 8 * CLOSED_CLASS_MIN_SHARE) & (compute_rate(nominal[before]) >= 0.45)
    )
    return LanguageProfile(
        share=share,
        role=role.astype(np.int8),
        invariable=invariable,
        genitive=int(genitive_scores.argmax()) if genitive_scores.any() else -1,
    )


def _find_tagged_prepositions(vocabulary: Vocabulary) -> np.ndarray:
    tags = {tag for tag in set(vocabulary.tags) if tag.upper() in PREPOSITION_TAGS}
    tagged = vocabulary.counts * ([tag in tags for tag in vocabulary.tags] if tags else 0)
    return np.asarray(
        np.bincount(vocabulary.lemma_of, tagged, len(vocabulary.lemmas)) > vocabulary.lemma_counts / 2
    )
