"""One vector per use, with a dimension per term: a (language, translation) pair."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array

from sensift.core.sparse_vectors import (
    filter_values,
    get_nonzero_rows,
    normalize_rows,
    replace_values,
    scale_rows,
    to_float32_csr,
)
from sensift.corpus.model import Vocabulary
from sensift.senses.evidence import Evidence
from sensift.senses.settings import ClusteringSettings
from sensift.senses.term_weights import (
    CONFIDENCE_EXPONENT,
    compute_af_cf_weight,
    compute_translation_weight,
    is_content_word,
    is_spurious_link,
)

MIN_ALIGNMENT_FIT = 0.5  # the least `Alignment.fit` of a well-aligned sentence pair


class UseStatus(IntEnum):
    LINKED = 0  # also every use of a corpus without translations
    PARAPHRASED = 1  # only spurious links, or none, in a well-aligned sentence
    BROKEN = 2  # its translations are misaligned, untranslated copies or missing


@dataclass(frozen=True)
class UseVectors:
    """To cluster on other vectors than the translations, replace `matrix`."""

    matrix: csr_array  # (uses, dimensions), non-negative, with rows of any norm
    imputed_translations: csr_array  # (uses, terms): `translations`, completed for the missing languages
    translations: csr_array  # (uses, terms), with unit rows: what describes a use or a group
    term_language: np.ndarray  # str (terms,)
    term_lemma: np.ndarray  # str (terms,)
    term_lemma_ids: np.ndarray  # (terms,) into the lemmas of the term's language
    term_content: np.ndarray  # bool (terms,): false for function words and punctuation
    status: np.ndarray  # int8 (uses,), of UseStatus
    repeats: np.ndarray  # int32 (uses,): the use that represents the same sentence, or -1
    misaligned_share: np.ndarray  # (uses,): the share of its translations that are not well aligned

    @property
    def is_counted(self) -> np.ndarray:
        """(uses,): the uses on which statistics are computed. Repeats and broken uses are left out."""
        is_broken = self.status == UseStatus.BROKEN
        return np.asarray((self.repeats < 0) & (~is_broken | is_broken.all()))


def build_use_vectors(
    evidence: Evidence, vocabularies: Mapping[str, Vocabulary], settings: ClusteringSettings
) -> UseVectors:
    use_count = len(evidence)
    is_paper = settings.preset == "paper"
    links = evidence.links.values
    uses = evidence.links.get_row_indices()
    is_aligned = evidence.fit >= MIN_ALIGNMENT_FIT
    keys, terms = np.unique(links["language"].astype(np.int64) << 32 | links["lemma"], return_inverse=True)
    term_languages = keys >> 32
    lemma_ids = keys & 0xFFFFFFFF
    targets = [vocabularies[language] for language in evidence.languages]
    term_keys = list(zip(term_languages.tolist(), lemma_ids.tolist(), strict=True))
    lemmas = [targets[language].lemmas[lemma] for language, lemma in term_keys]

    af = np.bincount(terms)
    cf = np.array([targets[language].lemma_counts[lemma] for language, lemma in term_keys], float)
    token_counts = np.array([target.counts.sum() for target in targets])[term_languages]
    is_word = np.array([any(map(str.isalpha, lemma)) for lemma in lemmas], bool)
    is_valid = is_aligned[uses, links["language"]] & is_word[terms]
    is_linked = np.bincount(uses[is_valid & ~is_spurious_link(af, cf)[terms]], minlength=use_count) > 0
    status = _classify_uses(evidence.fit, is_linked)
    repeats = _find_repeats(evidence.sentence_hashes, status)
    kept = slice(None) if is_paper else is_valid & (status != UseStatus.BROKEN)[uses]
    linked = to_float32_csr(
        csr_array((links["confidence"][kept], (uses[kept], terms[kept])), (use_count, len(keys)))
    )

    if is_paper:
        linked.data[:] = 1
        translations = _weight_terms(linked, compute_af_cf_weight(af, cf, use_count))
        matrix = translations
    else:
        linked.data[:] = np.minimum(linked.data, 1) ** CONFIDENCE_EXPONENT
        weights = compute_translation_weight(
            ((repeats < 0) & (status != UseStatus.BROKEN)) @ linked, cf, token_counts
        )
        translations = _weight_terms(linked, weights)
        matrix = _weight_terms(linked + _impute_translations(linked, term_languages, is_aligned), weights)
    present_counts = np.isfinite(evidence.fit).sum(axis=1)
    return UseVectors(
        matrix=matrix,
        imputed_translations=matrix,
        translations=translations,
        term_language=np.array(evidence.languages, str)[term_languages],
        term_lemma=np.array(lemmas, str),
        term_lemma_ids=lemma_ids,
        term_content=is_word & is_content_word(af, cf, token_counts),
        status=status,
        repeats=repeats,
        misaligned_share=(evidence.fit < MIN_ALIGNMENT_FIT).sum(axis=1) / present_counts.clip(1),
    )


def _weight_terms(linked: csr_array, weights: np.ndarray) -> csr_array:
    return normalize_rows(replace_values(linked, linked.data * weights[linked.indices]))


def _classify_uses(fit: np.ndarray, is_linked: np.ndarray) -> np.ndarray:
    """Return each use's `UseStatus`. A paraphrase needs half its translations well aligned."""
    aligned_counts = (fit >= MIN_ALIGNMENT_FIT).sum(axis=1)
    present_counts = np.isfinite(fit).sum(axis=1)
    unlinked = np.where(2 * aligned_counts >= present_counts.clip(1), UseStatus.PARAPHRASED, UseStatus.BROKEN)
    return np.where(is_linked | (fit.shape[1] == 0), UseStatus.LINKED, unlinked).astype(np.int8)


def _find_repeats(sentence_hashes: np.ndarray, status: np.ndarray) -> np.ndarray:
    """The first use of a sentence represents the others, unless a later one has a better status."""
    order = np.argsort(status, kind="stable")
    _, firsts, sentences = np.unique(sentence_hashes[order], return_index=True, return_inverse=True)
    repeats = np.empty(len(order), np.int32)
    repeats[order] = np.where(firsts[sentences] == np.arange(len(order)), -1, order[firsts[sentences]])
    return repeats


def _impute_translations(linked: csr_array, term_languages: np.ndarray, is_aligned: np.ndarray) -> csr_array:
    """For a missing or misaligned language, return the terms that co-occur most with the use's other terms.

    Left empty, such uses would seem unlike all others, and like each other.
    """
    language_count = is_aligned.shape[1]
    cooccurrences = to_float32_csr(linked.T @ linked)
    cells = (
        get_nonzero_rows(cooccurrences).astype(np.int64) * language_count
        + term_languages[cooccurrences.indices]
    )
    maxima = np.zeros(cooccurrences.shape[0] * language_count, np.float32)
    np.maximum.at(maxima, cells, cooccurrences.data)
    is_maximum = cooccurrences.data == maxima[cells]
    partners = filter_values(cooccurrences, is_maximum)
    partners.data[:] = 1 / np.bincount(cells[is_maximum])[cells[is_maximum]]
    voters = scale_rows(linked, 1 / np.maximum(linked.sum(axis=1), 1e-9))
    is_incomplete = ~is_aligned.all(axis=1)
    votes = to_float32_csr(filter_values(voters, is_incomplete[get_nonzero_rows(voters)]) @ partners)
    return filter_values(votes, ~is_aligned[get_nonzero_rows(votes), term_languages[votes.indices]])
