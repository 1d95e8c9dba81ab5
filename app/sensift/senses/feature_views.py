"""The views of a use, from its translations and its context. The query's own words are in none of them."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array, hstack

from sensift.core.ragged import lengths_to_offsets
from sensift.core.sparse_vectors import (
    drop_empty_columns,
    filter_values,
    get_nonzero_rows,
    normalize_rows,
    replace_values,
    to_float32_csr,
)
from sensift.corpus.model import Lexicons, Vocabulary
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.windows import OFFSETS, REACH_TOKENS, ClauseWindows
from sensift.patterns.word_roles import SyntacticRole
from sensift.senses.evidence import Evidence
from sensift.senses.term_weights import compute_context_weight, compute_idf
from sensift.senses.vectors import MIN_ALIGNMENT_FIT, UseVectors
from sensift.senses.views import View

MAX_SYNONYMS_PER_TERM = 6
MISSING_TRANSLATION_WEIGHT = (
    0.7  # two uses with no word in a language are less alike than two with the same word
)
MIN_FEATURE_VALUE = 0.1  # a smaller value adds under 1% to any cosine
COLLOCATE_DECAY = 0.4  # of a collocate's weight, for each content word between it and the headword
MAX_COLLOCATE_SHARE = 0.003  # of the corpus's tokens; a more frequent word says little about a sense


def build_translation_views(
    evidence: Evidence, vectors: UseVectors, source: Vocabulary, lexicons: Lexicons
) -> dict[str, View]:
    """Return the views of the words that are linked to each use."""
    translations = vectors.imputed_translations
    views = {"primary": View(translations)}
    if translations.shape[1] and evidence.has_wide_context:
        back_translations = _find_back_translations(evidence, vectors, source, lexicons)
        views["synonyms"] = _keep_shared(normalize_rows(translations @ back_translations), vectors.is_counted)
        views["votes"] = View(_balance_languages(translations, vectors.term_language))
    return views


def build_context_views(
    evidence: Evidence, windows: ClauseWindows, is_counted: np.ndarray
) -> dict[str, View]:
    """Return the views of the words around each use."""
    resources = windows.resources
    lemma_count = len(resources.vocabulary.lemmas)
    query_lemmas = np.unique(resources.lemma_of_type[evidence.query_types.values])
    context = resources.lemma_of_type[evidence.source_context]
    context[np.isin(context, query_lemmas)] = -1
    middle = context.shape[1] // 2
    near = context[:, middle - 2 : middle + 2].astype(np.int64)
    # Here all punctuation counts as one word, and so does the edge of the row.
    adjacent = windows.lemmas[:, REACH_TOKENS - 2 : REACH_TOKENS].astype(np.int64) + 1
    bags = {
        "frame": _encode_bags(near * 4 + np.arange(4), near >= 0),
        "left_bigram": _encode_bags(adjacent[:, :1] * (lemma_count + 1) + adjacent[:, 1:], np.ones((1, 1))),
    }
    views = {name: _keep_shared(normalize_rows(bag), is_counted) for name, bag in bags.items()}
    if not evidence.has_wide_context:
        return views

    token_count = resources.vocabulary.counts.sum()
    idf = np.append(compute_idf(resources.vocabulary.lemma_counts, token_count), 0)
    weights = idf[windows.lemmas]

    is_function_word = np.isin(windows.roles, (SyntacticRole.GRAMMATICAL, SyntacticRole.PREPOSITION))
    function_weights = weights * is_function_word * (abs(OFFSETS) <= 3) / (abs(OFFSETS) + 0.5)
    is_collocate = windows.is_collocate & (resources.lemma_shares[windows.lemmas] < MAX_COLLOCATE_SHARE)
    before = np.cumsum(is_collocate[:, REACH_TOKENS - 1 :: -1], axis=1)[:, ::-1]
    ranks = np.hstack([before, np.cumsum(is_collocate[:, REACH_TOKENS:], axis=1)])
    collocate_weights = weights * is_collocate * COLLOCATE_DECAY**ranks / np.sqrt(abs(OFFSETS))
    collocates = _encode_bags(windows.lemmas, collocate_weights, lemma_count)
    bags = {
        "function_words": _encode_bags(windows.lemmas * 2 + (OFFSETS > 0), function_weights),
        "reflexive": _encode_bags(np.zeros((len(near), 1), int), windows.is_reflexive[:, None]),
        "collocates": collocates,
    }
    views |= {name: _keep_shared(normalize_rows(bag), is_counted) for name, bag in bags.items()}

    next_collocates = _encode_bags(windows.lemmas, is_collocate & (ranks == 1) & (OFFSETS > 0), lemma_count)
    distances = abs(np.arange(2 * middle) - middle + 0.5) + 0.5
    topic_weights = resources.is_content_type[evidence.source_context] * idf[context] ** 2 * distances**-0.3
    embeddings = resources.centred_embeddings
    return views | {
        "source_context": _keep_shared(_encode_windows(context[:, None], [resources.vocabulary]), is_counted),
        "collocate_meaning": View.from_embeddings(collocates, embeddings),
        "next_collocate_meaning": View.from_embeddings(next_collocates, embeddings),
        "topic": View.from_embeddings(_encode_bags(context, topic_weights, lemma_count), embeddings),
    }


def build_target_context_view(
    evidence: Evidence, vocabularies: Mapping[str, Vocabulary], is_counted: np.ndarray
) -> View:
    """Return the view of the words around each use's translations."""
    targets = [vocabularies[language] for language in evidence.languages]
    context = np.where((evidence.fit >= MIN_ALIGNMENT_FIT)[:, :, None], evidence.target_context, -1)
    return _keep_shared(_encode_windows(context, targets), is_counted)


def build_argument_views(
    evidence: Evidence, resources: LanguageResources, is_counted: np.ndarray
) -> dict[str, View]:
    """Return the views of each use's governor and dependents; none if the corpus has no parse."""
    types, relations = evidence.arguments.transpose(2, 0, 1)
    if not types.shape[1]:
        return {}
    vocabulary = resources.vocabulary
    lemmas = resources.lemma_of_type[types]
    is_argument = resources.is_content_type[types] & ~np.isin(
        lemmas, resources.lemma_of_type[evidence.query_types.values]
    )
    weights = compute_idf(vocabulary.lemma_counts[lemmas], vocabulary.counts.sum()) * is_argument
    arguments = _encode_bags(lemmas, weights, len(vocabulary.lemmas))
    is_governor = np.arange(types.shape[1]) == 0
    frames = _encode_bags(relations * 2 + is_governor, relations >= 0)
    frames.data[:] = 1
    return {
        "argument_frame": _keep_shared(normalize_rows(frames), is_counted),
        "argument_words": _keep_shared(normalize_rows(arguments), is_counted),
        "argument_meaning": View.from_embeddings(arguments, resources.centred_embeddings),
    }


def _encode_bags(features: np.ndarray, weights: np.ndarray, feature_count: int = 0) -> csr_array:
    """Return a row per row of `features` (uses, slots), with the `weights` that are positive.

    With `feature_count`, a feature is its own column; without it, the features are renumbered from 0.
    """
    weights = np.broadcast_to(weights, features.shape)
    is_present = weights > 0
    columns = features[is_present]
    if not feature_count:
        distinct_features, columns = np.unique(columns, return_inverse=True)
        feature_count = len(distinct_features)
    arrays = weights[is_present].astype(np.float32), columns, lengths_to_offsets(is_present.sum(axis=1))
    bags = to_float32_csr(csr_array(arrays, (len(features), feature_count)))
    bags.sum_duplicates()
    return bags


def _encode_windows(windows: np.ndarray, vocabularies: list[Vocabulary]) -> csr_array:
    """Return unit vectors of the lemmas in `windows` (uses, languages, width). Near ones weigh most."""
    use_count, language_count, width = windows.shape
    offsets = lengths_to_offsets([len(vocabulary.lemmas) for vocabulary in vocabularies]).astype(np.int32)
    distances = abs(np.arange(width, dtype=np.float32) - (width - 1) / 2) + 0.5
    shape = use_count, language_count * width
    features = (windows + offsets[:-1, None]).reshape(shape)
    weights = ((windows >= 0) * distances**-0.5).reshape(shape)
    bags, columns = drop_empty_columns(_encode_bags(features, weights, offsets[-1]))
    lemmas_by_language = np.split(columns, np.searchsorted(columns, offsets[1:-1]))
    column_weights = [
        compute_context_weight(vocabulary.lemma_counts[lemmas - offset], vocabulary.counts.sum())
        for vocabulary, lemmas, offset in zip(vocabularies, lemmas_by_language, offsets, strict=False)
    ]
    bags.data = (
        np.minimum(bags.data, 1) * np.concatenate([[], *column_weights]).astype(np.float32)[bags.indices]
    )
    return normalize_rows(bags)


def _balance_languages(translations: csr_array, term_language: np.ndarray) -> csr_array:
    """Give each language the same weight. Having no word in a language is a feature too."""
    languages, term_languages = np.unique(term_language, return_inverse=True)
    shape = translations.shape[0], len(languages)
    cells = get_nonzero_rows(translations) * np.int64(len(languages)) + term_languages[translations.indices]
    squared_norms = np.bincount(cells, translations.data**2, shape[0] * shape[1])
    present = replace_values(translations, translations.data / np.sqrt(squared_norms[cells]))
    missing = to_float32_csr(MISSING_TRANSLATION_WEIGHT * (squared_norms.reshape(shape) == 0))
    return hstack([present, missing], format="csr") / np.float32(len(languages) ** 0.5)


def _find_back_translations(
    evidence: Evidence, vectors: UseVectors, source: Vocabulary, lexicons: Lexicons
) -> csr_array:
    """Return (terms, source lemmas). *pay* and *remit* are alike as both also translate *verser*."""
    columns = [
        lexicons[language][:, vectors.term_lemma_ids[vectors.term_language == language]]
        for language in evidence.languages
    ]
    counts = to_float32_csr(hstack(columns).T)
    rows = get_nonzero_rows(counts)
    shares = counts.data / (np.bincount(rows, counts.data)[rows] + 1)
    weights = np.sqrt(shares) * compute_idf(source.lemma_counts[counts.indices], source.counts.sum())
    weights *= ~np.isin(counts.indices, source.lemma_of[np.unique(evidence.query_types.values)])
    ranks = np.empty(counts.nnz, np.int64)
    ranks[np.argsort(rows + 1 / (weights + 2), kind="stable")] = np.arange(counts.nnz) - counts.indptr[rows]
    return filter_values(replace_values(counts, weights), (ranks < MAX_SYNONYMS_PER_TERM) & (weights > 0))


def _keep_shared(matrix: csr_array, is_counted: np.ndarray) -> View:
    """Drop the features of a single use, which match nothing. They keep their share of the row's norm."""
    counted_features = matrix.indices[np.repeat(is_counted, np.diff(matrix.indptr))]
    is_shared = np.bincount(counted_features, minlength=matrix.shape[1]) > 1
    kept = filter_values(matrix, is_shared[matrix.indices] & (matrix.data > MIN_FEATURE_VALUE))
    return View(drop_empty_columns(kept)[0])
