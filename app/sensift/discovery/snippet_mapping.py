"""Search results mapped onto the senses that a word has in a stored corpus (Albano et al. 2015)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from sensift.contexts.corpus_vectors import compute_word_weights, extract_context_features
from sensift.contexts.passages import TokenisedPassages, build_count_matrix
from sensift.contexts.search_results import SearchResult, SearchResultTranslation
from sensift.contexts.snippets import (
    QueryClustering,
    SearchResultCluster,
    cluster_search_results,
    label_clusters,
    split_by_query,
)
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.ragged import RaggedArray, lengths_to_offsets
from sensift.core.sparse_vectors import divide_rows, normalize_rows, sum_rows_by_group
from sensift.corpus.languages import match_language_tags, resolve_language
from sensift.corpus.model import Side
from sensift.errors import InputError
from sensift.search.matching import find_matches
from sensift.search.query import NoUsesError, format_headword_query, parse_query
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.senses.descriptions import select_heading_terms
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis, analyse_word
from sensift.words.options import Options

MAX_PROFILE_USES = 10_000  # the sample size for the sense profiles of a more frequent word
MIN_EQUIVALENT_SHARE = 0.1  # the share of a word's links that makes a target lemma its equivalent
MAX_HEADWORDS = 5
UNMATCHED_LABEL = "no sense of the corpus"


def map_results_to_senses(
    corpus: StoredCorpus,
    results: Sequence[SearchResult],
    language: str | None = None,
    k: int | None = None,
    progress: ProgressCallback = ignore_progress,
) -> list[QueryClustering]:
    """Assign `results`, written in `language`, to the `k` superclusters of their query in `corpus`.

    A query that the corpus lacks is clustered by its snippets alone.
    """
    language = resolve_language(language, corpus.languages) if language else corpus.sources[0]
    source = language if language in corpus.sources else corpus.sources[0]
    queries = split_by_query(results)
    groupings: list[QueryClustering] = []
    for query_results in queries:
        progress("Mapping the results", len(groupings) / len(queries))
        query = _expand_query(corpus, source, language, query_results)
        if query and (word := _try_analyse_word(corpus, query, Options(source, k=k))):
            groupings.append(_map_query_results(word, language, query_results))
        else:
            note = (
                f"“{query_results[0].query}” has no uses in {corpus.name}, so only the snippets are compared."
            )
            groupings.append(replace(cluster_search_results(query_results, k)[0], note=note))
    return groupings


def _try_analyse_word(corpus: StoredCorpus, query: str, options: Options) -> WordAnalysis | None:
    """Return None without uses: the corpus may have each word of a phrase, but not the phrase."""
    with suppress(NoUsesError):
        return analyse_word(corpus, query, options)
    return None


def _expand_query(corpus: StoredCorpus, source: str, language: str, results: list[SearchResult]) -> str:
    """Return a union query of the headwords for the query and for its translations in the results file."""
    versions = {(language, results[0].query): None}
    for tag in (source, *corpus.get_target_languages(source)):
        versions |= {
            (tag, version.query): None for version in _list_translations(results, tag) if version.query
        }
    headwords: dict[str, None] = {}
    for tag, text in versions:
        if tag != source:
            links = (
                _count_lemmas(_build_side(corpus, tag, [text])) @ corpus.get_lexicons(source)[tag].T
            ).toarray()[0]
            text = "=" + corpus.get_vocabulary(source).lemmas[links.argmax()] if links.any() else ""
        with suppress(NoUsesError, InputError):
            headwords[parse_query(corpus, text.replace("|", " "), source).headword] = None
    return (
        format_headword_query(corpus, source, "|".join(list(headwords)[:MAX_HEADWORDS])) if headwords else ""
    )


def _map_query_results(word: WordAnalysis, language: str, results: list[SearchResult]) -> QueryClustering:
    """Assign each result to the supercluster whose sentences, in all languages, are most similar."""
    corpus = word.corpus
    source = word.language
    languages = [word.language, *word.plan.languages]
    uses = np.arange(0, len(word), -(-len(word) // MAX_PROFILE_USES))
    rows, row_indices = np.unique(word.matches.rows[uses], return_inverse=True)
    excerpt = corpus.read_rows(rows, languages, include_texts=False)

    def compute_similarity(snippets: csr_array, sentences: csr_array) -> np.ndarray:
        profiles = sum_rows_by_group(sentences, word.analysis.supercluster[uses]).sqrt()
        return np.asarray((normalize_rows(snippets) @ normalize_rows(profiles).T).toarray())

    snippets = _build_snippet_matrices(word, language, results)
    similarity = np.zeros(1)
    for tag, side in excerpt.sides.items():
        weights = compute_word_weights(side.vocabulary)
        if tag == source:
            weights[side.vocabulary.lemma_of[word.matches.types]] = 0
        sentences = normalize_rows(_count_lemmas(side)[row_indices].multiply(weights))
        similarity = similarity + compute_similarity(snippets[tag].multiply(weights), sentences) / len(
            languages
        )
    matched = similarity.any(axis=1)

    # Where a result contains the headword, its context is more informative than the topic.
    snippet_side = _build_side(corpus, source, _list_texts(results, language, source))
    if len(matches := find_matches(snippet_side, word.plan.query)):
        snippet_contexts = extract_context_features(
            replace(excerpt, sides={source: snippet_side}), source, (), matches.rows, matches.tokens
        )
        sentences = extract_context_features(
            excerpt, source, (), row_indices, word.matches.tokens.take_rows(uses)
        )
        np.add.at(similarity, matches.rows, compute_similarity(snippet_contexts, sentences))

    labels = np.where(matched, similarity.argmax(axis=1), -1)
    titles = select_heading_terms(word.analysis, word.analysis.supercluster, 3)
    grouping = label_clusters(results, labels)

    def relabel_cluster(group: SearchResultCluster) -> SearchResultCluster:
        if (sense := labels[group.members[0]]) < 0:
            return group._replace(label=UNMATCHED_LABEL)
        terms = ", ".join(dict.fromkeys(term.lemma for term in titles[sense]))
        return group._replace(label=f"{word.headword} {sense + 1}: {terms or group.label}")

    return replace(grouping, groups=list(map(relabel_cluster, grouping.groups)))


def _build_snippet_matrices(
    word: WordAnalysis, language: str, results: list[SearchResult]
) -> dict[str, csr_array]:
    """Return `(results, lemmas)` counts per language, from the file's translations or else the lexicon."""
    corpus = word.corpus
    source = word.language

    def count_translated_lemmas(tag: str, fallback: csr_array) -> csr_array:
        texts = _list_texts(results, language, tag)
        if not any(map(str.strip, texts)):
            return fallback
        return _count_lemmas(_build_side(corpus, tag, texts)) + divide_rows(
            fallback, np.array([not text.strip() for text in texts])
        )

    def select_equivalents(links: csr_array) -> csr_array:
        shares = divide_rows(links, links.sum(axis=1))
        return shares.multiply(shares >= MIN_EQUIVALENT_SHARE).tocsr()

    lexicons = corpus.get_lexicons(source)
    lemma_counts = _count_lemmas(_build_side(corpus, language, _list_texts(results, language, language)))
    pivot = count_translated_lemmas(
        source,
        lemma_counts
        if language == source
        else lemma_counts @ select_equivalents(lexicons[language].T.tocsr()),
    )
    # Exclude the query: a word-by-word translation would give it the equivalents of all its senses.
    content = compute_word_weights(corpus.get_vocabulary(source)) > 0
    content[corpus.get_vocabulary(source).lemma_of[word.matches.types]] = False
    content_counts = pivot.multiply(content).tocsr()
    return {source: pivot} | {
        tag: count_translated_lemmas(tag, content_counts @ select_equivalents(lexicons[tag]))
        for tag in word.plan.languages
    }


def _list_texts(results: list[SearchResult], language: str, target_language: str) -> list[str]:
    """Return the text of `results`, which are in `language`, as the file gives it in `target_language`."""
    if target_language == language:
        return [f"{result.title} . {result.snippet}" for result in results]
    return [" ".join(parts) for parts in _list_translations(results, target_language)]


def _list_translations(results: list[SearchResult], language: str) -> list[SearchResultTranslation]:
    tags = match_language_tags(language, results[0].translations) or [
        tag for tag in results[0].translations if match_language_tags(tag, [language])
    ]
    return [result.translations[tags[0]] if tags else SearchResultTranslation() for result in results]


def _build_side(corpus: StoredCorpus, language: str, texts: list[str]) -> Side:
    """Encode `texts` as corpus word types: the most frequent type per form, without unknown forms."""
    passages = TokenisedPassages.from_texts(texts)
    index = get_vocabulary_index(corpus, language)
    type_candidates = (index.forms.get(form) or index.forms.get(form + "'", [-1]) for form in passages.words)
    types = np.array(
        [max(candidates, key=index.vocabulary.counts.__getitem__) for candidates in type_candidates], np.int32
    )
    tokens = types[passages.tokens.values]
    offsets = lengths_to_offsets(tokens >= 0)[passages.tokens.offsets]
    return Side(language, texts, RaggedArray(tokens[tokens >= 0], offsets), index.vocabulary)


def _count_lemmas(side: Side) -> csr_array:
    """Return lemma counts of shape `(rows, lemmas)`."""
    lemmas = side.vocabulary.lemma_of[side.tokens.values]
    return build_count_matrix(
        side.tokens.get_row_indices(),
        lemmas,
        np.ones(len(lemmas)),
        (len(side.tokens), len(side.vocabulary.lemmas)),
    )
