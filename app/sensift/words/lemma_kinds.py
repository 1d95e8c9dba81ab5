"""Which lemmas of a corpus are proper names or function words, judged with the help of their translations."""

from collections.abc import Callable, Collection

import numpy as np

from sensift.contexts.stopwords import STOP_WORD_LISTS
from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.model import Vocabulary
from sensift.patterns.function_words import FUNCTION_WORDS
from sensift.patterns.language_resources import ROLE_OF_UPOS
from sensift.patterns.word_roles import is_probable_function_word
from sensift.store.corpora import StoredCorpus

MIN_CAPITALISED_SHARE = 0.8  # of a lemma's tokens
MIN_UNINFLECTED_SHARE = 0.95


@cache_on_owner
def find_proper_names(corpus: StoredCorpus, language: str) -> np.ndarray:
    """Return a mask (lemmas,) of those tagged PROPN, or capitalised as their translations mostly are.

    The translations tell a name from a German noun: *Haus* is *house*, but *Kohl* is *Kohl*.
    """
    vocabulary = corpus.get_vocabulary(language)
    is_tagged = _compute_token_shares(vocabulary, [tag == "PROPN" for tag in vocabulary.tags]) > 0.5
    link_shares = _compute_link_shares(corpus, language, corpus.languages, _find_capitalised_lemmas)
    return np.asarray(is_tagged | (_find_capitalised_lemmas(corpus, language) & (link_shares > 0.6)))


@cache_on_owner
def find_name_types(corpus: StoredCorpus, language: str) -> np.ndarray:
    """Return a mask (types + 1,) of what signals a name inside a sentence: a capital, or a hyphen."""
    vocabulary = corpus.get_vocabulary(language)
    is_common_noun = _find_capitalised_lemmas(corpus, language) & ~find_proper_names(corpus, language)
    is_capitalised = np.array([form[:1].isupper() for form in vocabulary.forms], bool)
    is_hyphen = np.array([form == "-" for form in vocabulary.forms], bool)
    return np.append(is_hyphen | (is_capitalised & ~is_common_noun[vocabulary.lemma_of]), False)


@cache_on_owner
def find_function_words(corpus: StoredCorpus, language: str) -> np.ndarray:
    """Return a mask (lemmas,), by tag, by frequency, or by the stop word lists of any of the languages."""
    vocabulary = corpus.get_vocabulary(language)
    lemmas = vocabulary.lemmas
    shares = vocabulary.lemma_counts / max(vocabulary.counts.sum(), 1)
    is_tagged = _compute_token_shares(vocabulary, [tag in ROLE_OF_UPOS for tag in vocabulary.tags]) > 0.5
    function_words = FUNCTION_WORDS.get(language.split("-")[0])
    excluded = set(function_words.excluded.split() if function_words else ())
    is_excluded = np.array([lemma in excluded for lemma in lemmas], bool)
    # The stop word lists also have inflected words with senses of their own, such as *go* and *see*.
    forms = zip(vocabulary.forms, vocabulary.lemma_of.tolist(), strict=True)
    is_lemma_form = [form.lower() == lemmas[lemma] for form, lemma in forms]
    is_uninflected = _compute_token_shares(vocabulary, is_lemma_form) >= MIN_UNINFLECTED_SHARE
    listed_languages = [tag for tag in corpus.languages if tag.split("-")[0] in STOP_WORD_LISTS]
    link_shares = _compute_link_shares(corpus, language, listed_languages, _find_stop_words)
    is_stop_word = is_uninflected & (_find_stop_words(corpus, language) | (link_shares > 0.5))
    return np.asarray(is_probable_function_word(lemmas, shares) | is_tagged | is_excluded | is_stop_word)


def _compute_token_shares(vocabulary: Vocabulary, is_selected_type: list[bool]) -> np.ndarray:
    """Return, per lemma, the share of its tokens that have a selected type."""
    counts = np.bincount(vocabulary.lemma_of, vocabulary.counts * is_selected_type, len(vocabulary.lemmas))
    return np.asarray(counts / vocabulary.lemma_counts.clip(1))


def _compute_link_shares(
    corpus: StoredCorpus,
    language: str,
    targets: Collection[str],
    select_lemmas: Callable[[StoredCorpus, str], np.ndarray],
) -> np.ndarray:
    """Return, per lemma, the share of its links into `targets` that reach a selected lemma; 0 if unlinked."""
    selected_counts = np.zeros(len(corpus.get_vocabulary(language).lemmas))
    link_counts = np.zeros_like(selected_counts)
    for target, lexicon in corpus.get_lexicons(language).items():
        if target in targets:
            selected_counts += lexicon @ select_lemmas(corpus, target).astype(float)
            link_counts += lexicon.sum(axis=1)
    return np.asarray(selected_counts / link_counts.clip(1))


@cache_on_owner
def _find_capitalised_lemmas(corpus: StoredCorpus, language: str) -> np.ndarray:
    vocabulary = corpus.get_vocabulary(language)
    shares = _compute_token_shares(vocabulary, [form[:1].isupper() for form in vocabulary.forms])
    return shares > MIN_CAPITALISED_SHARE


def _find_stop_words(corpus: StoredCorpus, language: str) -> np.ndarray:
    stop_words = set(STOP_WORD_LISTS.get(language.split("-")[0], "").split())
    return np.array([lemma in stop_words for lemma in corpus.get_vocabulary(language).lemmas], bool)
