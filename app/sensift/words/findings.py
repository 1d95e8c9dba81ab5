"""The findings of an analysed word: its rare uses, with similar ones folded together."""

from dataclasses import dataclass

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.patterns.windows import REACH_TOKENS, ClauseWindows
from sensift.senses.collocate_novelty import find_collocates
from sensift.senses.descriptions import TranslationTerm, select_heading_terms
from sensift.senses.finding_scores import FindingInputs
from sensift.senses.findings import Findings, fold_rare_uses
from sensift.senses.vectors import UseStatus
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import DocumentSpread, compute_document_spread
from sensift.words.language_resources import get_language_resources
from sensift.words.lemma_kinds import find_name_types, find_proper_names

MAX_TERMS = 30  # per finding, over all languages


@dataclass(frozen=True)
class FindingSummary:
    id: str  # the `ROW.TOKEN` of its most typical use
    score: float
    uses: np.ndarray  # the most typical first, then in corpus order
    expression: str  # the citation form that several, and most, of its uses have, or ""
    collocate: str  # the lemma that sets it apart, or ""
    translations: list[TranslationTerm]  # the most distinctive first
    spread: DocumentSpread


@cache_on_owner
def get_findings(word: WordAnalysis) -> Findings:
    corpus = word.corpus
    matches = word.matches
    analysis = word.analysis
    resources = get_language_resources(corpus, word.language)
    width = min(matches.before.shape[1], REACH_TOKENS)
    context = np.full((len(word), 2 * REACH_TOKENS), -1, np.int32)
    context[:, REACH_TOKENS - width : REACH_TOKENS] = matches.before[:, :width][:, ::-1]
    context[:, REACH_TOKENS : REACH_TOKENS + width] = matches.after[:, :width]
    head_types = matches.types[matches.tokens.offsets[:-1]]
    windows = ClauseWindows(resources, context, head_types)
    is_counted = (analysis.repeats < 0) & (analysis.status != UseStatus.BROKEN)
    # A row's first token is capitalised whatever it is.
    is_name_type = find_name_types(corpus, word.language)
    is_in_name = (
        (is_name_type[matches.before[:, 0]] & (matches.first_tokens > 1))
        | (is_name_type[head_types] & (matches.first_tokens > 0))
        | is_name_type[matches.after[:, 0]]
    )
    names, codes = corpus.get_facet("document")
    terms = zip(analysis.term_language.tolist(), analysis.term_lemma.tolist(), strict=True)
    term_counts = [_count_lemmas(corpus, language)[lemma] for language, lemma in terms]
    inputs = FindingInputs(
        analysis=analysis,
        collocates=find_collocates(windows, is_counted, find_proper_names(corpus, word.language)),
        is_counted=is_counted,
        is_in_name=is_in_name,
        documents=codes[matches.rows] if len(names) > 1 else matches.rows,
        forms=np.unique(resources.form_of_type[head_types], return_inverse=True)[1],
        term_corpus_counts=np.array(term_counts, np.int64),
    )
    return fold_rare_uses(inputs)


@cache_on_owner
def _count_lemmas(corpus: StoredCorpus, language: str) -> dict[str, int]:
    vocabulary = corpus.get_vocabulary(language)
    return dict(zip(vocabulary.lemmas, vocabulary.lemma_counts.tolist(), strict=True))


def list_finding_uses(word: WordAnalysis, use: int) -> np.ndarray:
    """Return the uses of the finding that contains `use`, or only `use` if it is in none."""
    findings = get_findings(word)
    return findings.get_uses(findings.of_use[use]) if findings.of_use[use] >= 0 else np.array([use])


def summarise_findings(word: WordAnalysis, ranks: slice) -> list[FindingSummary]:
    """Describe the findings at the zero-based `ranks`."""
    findings = get_findings(word)
    indices = range(len(findings))[ranks]
    if not indices:
        return []
    groups = np.where(np.isin(findings.of_use, indices), findings.of_use - indices[0], -1)
    terms_by_group = select_heading_terms(word.analysis, groups, MAX_TERMS)
    lemmas = word.corpus.get_vocabulary(word.language).lemmas
    summaries = []
    for index, terms in zip(indices, terms_by_group, strict=True):
        uses = findings.get_uses(index)
        expressions = word.analysis.expression[uses]
        expression = np.bincount(expressions + 1).argmax() - 1
        has_expression = expression >= 0 and (expressions == expression).sum() > max(1, len(uses) / 2)
        summaries.append(
            FindingSummary(
                id=word.format_use_id(uses[0]),
                score=round(float(findings.score[index]), 4),
                uses=uses,
                expression=str(word.analysis.citation_forms[expression]) if has_expression else "",
                collocate=lemmas[findings.collocate[index]] if findings.collocate[index] >= 0 else "",
                translations=terms,
                spread=compute_document_spread(word, uses),
            )
        )
    return summaries
