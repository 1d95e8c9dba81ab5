"""Schwarz's pseudoword evaluation: merge two words, and score how well clustering separates them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sensift.errors import InputError
from sensift.evaluate.word_scores import ClusterLevel, EvaluationResult, evaluate_word
from sensift.patterns.word_roles import SyntacticRole
from sensift.search.query import format_headword_query, parse_query, resolve_source_language
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import analyse_word
from sensift.words.language_resources import get_language_profile
from sensift.words.options import Options

USE_COUNT_RANGE = 50, 500  # per word of a sampled pair, if the corpus has enough such words
MIN_USE_COUNT = 5
FREQUENCY_RANK_WINDOW = 10  # the random offset added to frequency ranks before pairing is below this


def sample_pseudowords(corpus: StoredCorpus, pair_count: int, options: Options) -> list[str]:
    """Return up to `pair_count` queries such as `aborder|sembler`, pairing words of similar frequency."""
    language = resolve_source_language(corpus, options.language)
    vocabulary = corpus.get_vocabulary(language)
    counts = vocabulary.lemma_counts
    if options.pos:
        tagged = [tag.lower() == options.pos.lower() for tag in vocabulary.tags]
        counts = np.bincount(vocabulary.lemma_of, vocabulary.counts * tagged, len(counts))
    role = get_language_profile(corpus, language).role
    is_eligible = (role != SyntacticRole.DETERMINER) & (role != SyntacticRole.PREPOSITION)
    lemmas = np.flatnonzero(is_eligible & (counts >= MIN_USE_COUNT) & (counts <= USE_COUNT_RANGE[1]))
    lemmas = lemmas[[vocabulary.lemmas[lemma_id].isalpha() for lemma_id in lemmas]]
    candidate_count = max(4 * pair_count, np.count_nonzero(counts[lemmas] >= USE_COUNT_RANGE[0]))
    ranked = lemmas[np.argsort(-counts[lemmas], kind="stable")[:candidate_count]]
    if len(ranked) < 2:
        tag_description = f" tagged {options.pos}" if options.pos else ""
        raise InputError(
            f"{corpus.name} has no two words{tag_description} with {MIN_USE_COUNT} uses or more to pair."
        )
    rng = np.random.default_rng(options.seed)
    shuffled = ranked[np.argsort(np.arange(len(ranked)) + rng.uniform(0, FREQUENCY_RANK_WINDOW, len(ranked)))]
    pairs = rng.permutation(shuffled[: len(shuffled) // 2 * 2].reshape(-1, 2))[:pair_count]
    return sorted(
        "|".join(format_headword_query(corpus, language, vocabulary.lemmas[lemma_id]) for lemma_id in pair)
        for pair in pairs
    )


def evaluate_pseudowords(
    corpus: StoredCorpus, queries: Sequence[str], options: Options, level: ClusterLevel = "supercluster"
) -> Iterator[EvaluationResult]:
    """Yield a result per query. `options.k` defaults to the number of words in the query."""
    for query in queries:
        word_count = len(parse_query(corpus, query, options.language).alternatives)
        if word_count < 2:
            raise InputError(
                f"“{query}” is not a pseudoword. Join two words with |, as in 'payer|demander', "
                "or score one word with --labels or --senses."
            )
        word = analyse_word(corpus, query, replace(options, k=options.k or word_count))
        yield evaluate_word(word, np.arange(len(word)), word.matches.alternative, level)
