"""Summaries of superclusters and clusters: headings, sizes, integrity and document spread."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.core.sparse_vectors import compute_row_norms, normalize_rows, sum_rows_by_group
from sensift.senses.descriptions import TranslationTerm, select_centroid_terms, select_heading_terms
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.context_words import select_context_words
from sensift.words.lines import round_score
from sensift.words.patterns import find_group_patterns, find_minority_patterns

# In a corpus of several documents, one dominates a group if it has this share and this many of its uses.
MIN_DOMINANT_SHARE = 0.6
MIN_DOMINANT_USES = 4
TYPICAL_USE_COUNT = 2
CENTROID_TERM_COUNT = 12
INTEGRITY_COLOUR_THRESHOLDS = (0.6, 0.7, 0.8, 0.9)
# A group is mixed below this mean cosine between the translations of two of its uses. Of the superclusters
# of a dozen verbs in Europarl and the Bible, those that read as leftovers had at most 0.05.
MIXED_SIMILARITY_THRESHOLD = 0.06
MIN_TYPICAL_TERM_SHARE = 0.2  # of a group's uses; without such a translation, a heading adds context words
MIN_RELATIVE_WEIGHT = 0.05  # of the best translation's weight, for a translation in another language
MIN_EXPRESSION_SHARE = 0.25  # of a group's uses, for an expression to be its heading's pattern
TRANSLATION_COUNT = 4  # shared among the languages
CONTEXT_WORD_COUNT = 3


@dataclass(frozen=True)
class DocumentSpread:
    """The distribution of a group of uses over documents."""

    documents: int  # 0 if the corpus names none
    dominant: str = ""
    share: float = 0  # the dominant document's share of the uses


@dataclass(frozen=True)
class ClusterSummary:
    number: int  # from 1
    supercluster: int
    members: int
    integrity: float | None
    similarity: float | None  # to its supercluster
    broken: bool  # its sentence pairs are misaligned or untranslated

    def to_record(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "supercluster": self.supercluster,
            "members": self.members,
            "integrity": self.integrity,
            "similarity": self.similarity,
            "broken": self.broken,
        }


@dataclass(frozen=True)
class Heading:
    translations: list[TranslationTerm]
    pattern: str
    mixed: bool = False  # the uses are dissimilar, so `translations` is only a sample
    expression: str = ""  # the citation form of the expression that most of the uses belong to
    context_words: list[TranslationTerm] = field(default_factory=list)

    def __str__(self) -> str:
        translations = ", ".join(dict.fromkeys(term.lemma for term in self.translations))
        context = ", ".join(term.lemma for term in self.context_words)
        if self.mixed:
            return ": ".join(filter(None, ("mixed", self.pattern or translations or context)))
        return self.expression or translations or context or self.pattern

    def to_record(self) -> dict[str, Any]:
        return {
            "translations": [term._asdict() for term in self.translations],
            "pattern": self.pattern,
            "mixed": self.mixed,
            "expression": self.expression,
            "context_words": [term._asdict() for term in self.context_words],
        }


@dataclass(frozen=True)
class SuperclusterSummary:
    number: int
    members: int
    integrity: float | None
    heading: Heading
    spread: DocumentSpread
    minority_patterns: list[tuple[str, int]]
    clusters: list[ClusterSummary]

    def select_preview_clusters(self, limit: int) -> list[ClusterSummary]:
        """Return `limit` clusters, by number: a third the largest, and the rest those of lowest integrity.

        The user must see the most mixed clusters before giving a verdict on the whole supercluster.
        Clusters of one use have no integrity, and come last.
        """
        largest_count = limit // 3
        by_integrity = sorted(
            self.clusters[largest_count:],
            key=lambda cluster: 2 if cluster.integrity is None else cluster.integrity,
        )
        selected = self.clusters[:largest_count] + by_integrity[: limit - largest_count]
        return sorted(selected, key=lambda cluster: cluster.number)

    def to_record(self) -> dict[str, Any]:
        spread = self.spread
        return {
            "number": self.number,
            "members": self.members,
            "integrity": self.integrity,
            "heading": self.heading.to_record(),
            "spread": {"documents": spread.documents, "dominant": spread.dominant, "share": spread.share},
            "minority_patterns": self.minority_patterns,
            "clusters": [cluster.to_record() for cluster in self.clusters],
        }


def get_integrity_shade(integrity: float) -> int:
    """Return the colour index of `integrity`, from 0 for the most mixed. It is rounded as on the page."""
    return bisect_right(INTEGRITY_COLOUR_THRESHOLDS, round(integrity, 2))


def compute_document_spread(word: WordAnalysis, uses: np.ndarray) -> DocumentSpread:
    names, codes = word.corpus.get_facet("document")
    document_codes, counts = np.unique(codes[word.matches.rows[uses]], return_counts=True)
    if not len(uses) or not any(names):
        return DocumentSpread(0)
    share = float(counts.max() / len(uses))
    name = names[document_codes[counts.argmax()]]
    is_dominated = (
        len(names) > 1 and name and counts.max() >= MIN_DOMINANT_USES and share >= MIN_DOMINANT_SHARE
    )
    return (
        DocumentSpread(len(document_codes), name, round(share, 2))
        if is_dominated
        else DocumentSpread(len(document_codes))
    )


def compute_mean_pairwise_similarity(word: WordAnalysis, groups: np.ndarray) -> np.ndarray:
    """Return per group the mean cosine between the translations of two uses, or 1 without a pair.

    `groups` has a group index or -1 per use. Unlike integrity, this measure is not biased towards small
    groups.
    """
    members = np.flatnonzero(groups >= 0)
    vectors = normalize_rows(word.analysis.translations[members])
    sizes = np.bincount(groups[members])
    products = compute_row_norms(sum_rows_by_group(vectors, groups[members])) ** 2 - np.bincount(
        groups[members], compute_row_norms(vectors)
    )
    return np.asarray(np.divide(products, sizes * (sizes - 1.0), out=np.ones(len(sizes)), where=sizes > 1))


def get_heading_languages(word: WordAnalysis, languages: Sequence[str]) -> list[str]:
    """Return those of `languages` that `word` is clustered on, or else the first two that it is."""
    return [tag for tag in languages if tag in word.plan.languages] or list(word.plan.languages[:2])


def build_headings(word: WordAnalysis, groups: np.ndarray, languages: Sequence[str] = ()) -> list[Heading]:
    """Return a heading per group, in `languages` or else in any. `groups` has a group index or -1 per use.

    A heading has context words if the evidence includes contexts, or if nothing else distinguishes its group.
    """
    sizes = np.bincount(groups + 1)[1:]
    is_dissimilar = compute_mean_pairwise_similarity(word, groups) < MIXED_SIMILARITY_THRESHOLD
    patterns = find_group_patterns(word, groups)
    expressions = _find_commonest_expressions(word, groups)
    context_words = select_context_words(word, groups, CONTEXT_WORD_COUNT)
    earlier_lemmas: set[str] = set()
    headings = []
    for index, terms in enumerate(_select_translations(word, groups, languages)):
        pattern = patterns[index]
        citation_form, share = expressions[index]
        label = citation_form if share >= MIN_EXPRESSION_SHARE else pattern.label if pattern else ""
        heading = Heading(terms, label)
        min_uses = max(MIN_TYPICAL_TERM_SHARE * sizes[index], min(2, sizes[index]))
        typical_lemmas = {term.lemma for term in terms if term.uses >= min_uses}
        is_distinct = heading.pattern or typical_lemmas - earlier_lemmas
        earlier_lemmas |= typical_lemmas
        if share > 0.5:
            heading = replace(heading, expression=citation_form)
        elif terms and is_dissimilar[index] and word.plan.evidence != "contexts":
            repeated_terms = sorted((term for term in terms if term.uses > 1), key=lambda term: -term.uses)
            fallback_words = [] if repeated_terms or label else context_words[index]
            heading = replace(heading, translations=repeated_terms, mixed=True, context_words=fallback_words)
        elif word.plan.evidence != "translations" or not is_distinct:
            heading = replace(heading, context_words=context_words[index])
        headings.append(heading)
    return headings


def build_heading(word: WordAnalysis, uses: np.ndarray, languages: Sequence[str] = ()) -> Heading:
    groups = np.full(len(word), -1)
    groups[uses] = 0
    return build_headings(word, groups, languages)[0] if len(uses) else Heading([], "")


def _select_translations(
    word: WordAnalysis, groups: np.ndarray, languages: Sequence[str]
) -> list[list[TranslationTerm]]:
    """Return each group's translations by descending weight, with an equal quota for each of `languages`."""
    if not languages:
        return select_heading_terms(word.analysis, groups, TRANSLATION_COUNT)
    tags = get_heading_languages(word, languages)
    quota = max(1, TRANSLATION_COUNT // len(tags))
    by_language = [select_heading_terms(word.analysis, groups, quota, [tag]) for tag in tags]
    ranked = (
        sorted(chain(*lists), key=lambda term: -term.weight) for lists in zip(*by_language, strict=True)
    )
    return [
        [term for term in terms if term.weight >= MIN_RELATIVE_WEIGHT * terms[0].weight] for terms in ranked
    ]


def _find_commonest_expressions(word: WordAnalysis, groups: np.ndarray) -> list[tuple[str, float]]:
    """Return per group the citation form of its commonest expression and that expression's share of it."""
    analysis = word.analysis
    sizes = np.bincount(groups + 1)[1:]
    is_counted = (groups >= 0) & (analysis.expression >= 0)
    pairs, counts = np.unique(
        [groups[is_counted], analysis.expression[is_counted]], axis=1, return_counts=True
    )
    commonest = [("", 0.0)] * len(sizes)
    for index in np.argsort(counts, kind="stable"):
        group, expression = pairs[:, index]
        commonest[group] = str(analysis.citation_forms[expression]), float(counts[index] / sizes[group])
    return commonest


def get_centroid_terms(word: WordAnalysis, uses: np.ndarray) -> list[TranslationTerm]:
    return select_centroid_terms(word.analysis, uses, CENTROID_TERM_COUNT)


@cache_on_owner
def summarise_clusters(word: WordAnalysis) -> list[ClusterSummary]:
    analysis = word.analysis
    sizes = np.bincount(analysis.cluster)
    is_broken = np.bincount(analysis.cluster, analysis.status == UseStatus.BROKEN) == sizes
    return [
        ClusterSummary(
            number=index + 1,
            supercluster=int(analysis.parent[index]) + 1,
            members=size,
            integrity=round_score(analysis.integrity[index]),
            similarity=round_score(analysis.similarity[index]),
            broken=bool(is_broken[index]),
        )
        for index, size in enumerate(sizes.tolist())
    ]


def summarise_superclusters(word: WordAnalysis, languages: Sequence[str] = ()) -> list[SuperclusterSummary]:
    """Return a summary of each supercluster, with its heading preferably in `languages`."""
    return _summarise_superclusters(word, tuple(languages))


@cache_on_owner
def _summarise_superclusters(word: WordAnalysis, languages: tuple[str, ...]) -> list[SuperclusterSummary]:
    summaries = []
    for index, heading in enumerate(build_headings(word, word.analysis.supercluster, languages)):
        uses = np.flatnonzero(word.analysis.supercluster == index)
        first, last = word.analysis.parent.searchsorted([index, index + 1])
        minority_patterns = [
            (pattern.label, int(count))
            for pattern, count in find_minority_patterns(word, uses)
            if pattern.label != heading.pattern
        ]
        summaries.append(
            SuperclusterSummary(
                number=index + 1,
                members=len(uses),
                integrity=round_score(word.analysis.supercluster_integrity[index]),
                heading=heading,
                spread=compute_document_spread(word, uses),
                minority_patterns=minority_patterns,
                clusters=summarise_clusters(word)[first:last],
            )
        )
    return summaries


def select_typical_uses(word: WordAnalysis, supercluster: SuperclusterSummary) -> list[int]:
    """Return the least rare use of each of the clusters with the highest size times integrity."""
    ranked = sorted(
        supercluster.clusters,
        key=lambda cluster: (cluster.broken, -cluster.members * (cluster.integrity or 0)),
    )
    members = (
        np.flatnonzero(word.analysis.cluster == cluster.number - 1) for cluster in ranked[:TYPICAL_USE_COUNT]
    )
    return [int(uses[word.analysis.rarity[uses].argmin()]) for uses in members]
