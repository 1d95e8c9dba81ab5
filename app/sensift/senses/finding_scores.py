"""The evidence that a group of rare uses is a sense or an expression, and not a free translation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from sensift.core.sparse_vectors import (
    compute_paired_cosines,
    encode_one_hot,
    get_nonzero_rows,
    replace_values,
    sum_rows_by_group,
    to_float32_csr,
)
from sensift.senses.analysis import SenseAnalysis
from sensift.senses.collocate_novelty import Collocates

MAX_FINDING_SHARE = 0.2  # of a word's uses; a translation with a larger share is a usual one
MIN_STEM_LENGTH = 4
MAX_ENDING_LENGTH = 2
# The following were chosen by reading the findings of a third of the headwords of europarl11.
FULL_TERM_ASSOCIATION = 0.05  # a term with a lower af/cf is often a free translation or a wrong link
FULL_FORM_SHARE = 0.08  # of the other uses, from which a form is no sign of a homograph
SELF_AGREEMENT = 0.9  # subtracted from a count, since a use always agrees with itself
MAX_SUPPORT = 8  # uses, beyond which a group is no more credible
MIN_DOCUMENT_COUNT = 2
BASE_EVIDENCE = 0.03
BASE_CONTEXT_AGREEMENT = 0.4
IDIOM_WEIGHT = 0.25
COLLOCATE_WEIGHT = 0.7
MAX_COLLOCATE_STRENGTH = 0.25  # a stronger tie mostly marks a technical term
NAME_WEIGHT = 0.3
MIN_LABEL_STRENGTH = 0.15  # for a collocate to describe a finding
MIN_LABEL_AGREEMENT = 0.4


@dataclass(frozen=True, kw_only=True)
class FindingInputs:
    analysis: SenseAnalysis
    collocates: Collocates
    # Per use.
    is_counted: np.ndarray  # false for repeats and broken uses
    is_in_name: np.ndarray
    documents: np.ndarray  # ids
    forms: np.ndarray  # ids from 0
    # Per term.
    term_corpus_counts: np.ndarray

    @cached_property
    def max_finding_size(self) -> float:
        return max(1, MAX_FINDING_SHARE * int(self.is_counted.sum()))

    @cached_property
    def collocate_strengths(self) -> np.ndarray:
        """(collocates,) from 0 to 1: how unusual each is, and how closely tied to the word."""
        collocates = self.collocates
        is_rare = collocates.of_use.sum(axis=0) <= self.max_finding_size
        return np.asarray(collocates.novelty * np.sqrt(collocates.association.clip(max=1)) * is_rare)

    @cached_property
    def has_term(self) -> csr_array:
        return to_float32_csr(self.analysis.translations > 0)

    @cached_property
    def term_counts(self) -> np.ndarray:
        return np.asarray(self.is_counted @ self.has_term)

    @cached_property
    def is_usual_term(self) -> np.ndarray:
        """(terms,): each language's frequent translations and their variants.

        A variant differs in case or ending, or is a compound: *Zahlen* and *Ratenzahlung* for *zahlen*.
        """
        languages = self.analysis.term_language
        spellings = np.array([lemma.casefold() for lemma in self.analysis.term_lemma.tolist()], str)
        is_usual = np.zeros(len(spellings), bool)
        for language in np.unique(languages):
            terms = np.flatnonzero(languages == language)
            counts = self.term_counts[terms]
            is_frequent = (counts > self.max_finding_size) | (np.arange(len(terms)) == counts.argmax())
            for spelling in spellings[terms[is_frequent]].tolist():
                if len(spelling) < MIN_STEM_LENGTH:
                    is_usual[terms] |= spellings[terms] == spelling
                else:
                    stem = spelling[: max(MIN_STEM_LENGTH, len(spelling) - MAX_ENDING_LENGTH)]
                    is_usual[terms] |= np.strings.find(spellings[terms], stem) >= 0
        return is_usual


@dataclass(frozen=True, kw_only=True)
class FindingEvidence:
    """Each array has one value per group."""

    size: np.ndarray
    document_count: np.ndarray
    # From 0 to 1.
    rarity: np.ndarray
    deviation: np.ndarray  # the share of the languages in which its uses have no usual translation
    translation_agreement: np.ndarray  # how far its uses, and only they, share an unusual translation
    collocate_agreement: np.ndarray  # the same for a collocate
    collocate_strength: np.ndarray
    form_overlap: np.ndarray  # low if the other uses seldom have its forms, as for a homograph
    # As in `Findings`.
    is_name: np.ndarray
    representative: np.ndarray
    collocate: np.ndarray


def score_findings(evidence: FindingEvidence) -> np.ndarray:
    """Return a score per group. Rarity alone scores little, as a free translation or a missing link has it.

    It needs either an unusual translation that recurs, best in one context, or an unusual collocate.
    """
    support = np.log2(1 + np.minimum(evidence.size**0.25 * evidence.document_count**0.75, MAX_SUPPORT))
    recurrence = evidence.translation_agreement * (BASE_CONTEXT_AGREEMENT + evidence.collocate_agreement)
    # An idiom's translations avoid the usual ones without agreeing with each other.
    idiom = IDIOM_WEIGHT * evidence.collocate_agreement * evidence.rarity
    translation = evidence.deviation**3 * (recurrence + idiom)
    collocate = COLLOCATE_WEIGHT * evidence.collocate_strength.clip(max=MAX_COLLOCATE_STRENGTH)
    weights = np.sqrt(evidence.rarity * evidence.form_overlap) * np.where(evidence.is_name, NAME_WEIGHT, 1)
    # A group from one document is often the term of one debate.
    weights *= np.sqrt((evidence.document_count / evidence.size.clip(max=MIN_DOCUMENT_COUNT)).clip(max=1))
    return np.asarray(weights * (support * (BASE_EVIDENCE + translation) + collocate))


def measure_findings(inputs: FindingInputs, groups: np.ndarray) -> FindingEvidence:
    """Measure the `groups` (uses,), which are numbered from 0, with -1 for a use in none."""
    analysis = inputs.analysis
    collocates = inputs.collocates
    members = np.flatnonzero(groups >= 0)
    labels = groups[members]
    sizes = np.bincount(labels)

    def average_by_group(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(labels, values) / sizes)

    def measure_agreement(indicators: csr_array) -> tuple[csr_array, np.ndarray]:
        """Return the agreement (groups, features), and the share of its group for each stored value."""
        counts = sum_rows_by_group(indicators, groups)
        recall = counts.data / sizes[get_nonzero_rows(counts)]
        precision = counts.data / (inputs.is_counted @ indicators)[counts.indices]
        agreement = recall * np.sqrt(precision) * (1 - SELF_AGREEMENT / counts.data)
        return replace_values(counts, agreement), recall

    languages, term_languages = np.unique(analysis.term_language, return_inverse=True)
    language_count = max(len(languages), 1)
    is_usual = inputs.is_usual_term
    usual_languages = encode_one_hot(np.where(is_usual, term_languages, -1), language_count)
    usual_language_counts = np.diff((inputs.has_term[members] @ usual_languages).indptr)
    association = inputs.term_counts / inputs.term_corpus_counts.clip(1)
    term_weights = np.sqrt((association / FULL_TERM_ASSOCIATION).clip(max=1)) * ~is_usual
    term_agreement = measure_agreement(inputs.has_term)[0]
    agreement_by_language = np.zeros((len(sizes), language_count))
    cells = get_nonzero_rows(term_agreement), term_languages[term_agreement.indices]
    np.maximum.at(agreement_by_language, cells, term_agreement.data * term_weights[term_agreement.indices])

    shared, recall = measure_agreement(collocates.of_use)
    agreement, most_agreed = find_row_maxima(shared)
    strengths = replace_values(shared, inputs.collocate_strengths[shared.indices] * recall)
    strength, strongest = find_row_maxima(strengths)
    conditions = [agreement >= MIN_LABEL_AGREEMENT, strength >= MIN_LABEL_STRENGTH]

    is_other = inputs.is_counted & (groups < 0)
    form_shares = (np.bincount(inputs.forms, is_other) + 0.5) / (is_other.sum() + 0.5)
    vectors = analysis.vectors[members]
    typicality = compute_paired_cosines(vectors, sum_rows_by_group(vectors, labels), labels)
    by_typicality = np.lexsort((-typicality, labels))
    return FindingEvidence(
        size=sizes,
        document_count=np.bincount(
            np.unique(labels.astype(np.int64) << 32 | inputs.documents[members]) >> 32
        ),
        rarity=average_by_group(analysis.rarity[members]),
        deviation=1 - average_by_group(usual_language_counts) / language_count,
        translation_agreement=agreement_by_language.mean(axis=1),
        collocate_agreement=agreement,
        collocate_strength=strength,
        form_overlap=average_by_group((form_shares[inputs.forms[members]] / FULL_FORM_SHARE).clip(max=1)),
        is_name=average_by_group(inputs.is_in_name[members]) > 0.5,
        representative=members[by_typicality[np.cumsum(sizes) - sizes]],
        collocate=np.append(collocates.lemmas, -1)[np.select(conditions, [most_agreed, strongest], -1)],
    )


def find_row_maxima(matrix: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Return the largest value of each row and its column, or 0 and -1 if no value is positive."""
    order = np.lexsort((matrix.data, get_nonzero_rows(matrix)))
    positions = np.append(order, -1)[np.where(np.diff(matrix.indptr) > 0, matrix.indptr[1:] - 1, -1)]
    maxima = np.append(matrix.data, 0)[positions]
    return maxima, np.where(maxima > 0, np.append(matrix.indices, -1)[positions], -1)
