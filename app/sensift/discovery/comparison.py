"""Comparing a word between two periods, documents or corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array

from sensift.core.sparse_vectors import encode_one_hot, normalize_rows, sum_rows_by_group
from sensift.corpus.languages import get_base_language
from sensift.discovery.subcorpora import Subcorpus, resolve_subcorpora
from sensift.patterns.contrast import build_membership_matrix
from sensift.senses import novelty
from sensift.senses.descriptions import TranslationTerm
from sensift.senses.novelty import (
    MIN_SENTENCE_COUNT,
    NOVEL_FREQUENCY_RATIO,
    OVERREPRESENTED_FREQUENCY_RATIO,
    GroupCounts,
    binarize_translations,
)
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import (
    Heading,
    build_heading,
    get_centroid_terms,
    summarise_superclusters,
)
from sensift.words.lines import read_lines
from sensift.words.patterns import list_patterns

FindingKind = Literal["supercluster", "translation", "pattern"]
DifferenceVerdict = Literal["new", "commoner", ""]

# These two were checked by reading comparisons of europarl11 with lohelp9, and of the years of europarl3.
# the share of weight on translations absent from the other side that makes uses new
MIN_NOVEL_WEIGHT_SHARE = 0.5
MIN_MATCH_SIMILARITY = 0.25  # the minimum cosine for matching a use to a supercluster of another corpus
MAX_NEW_TRANSLATIONS = 12  # per side
MAX_ISOLATED_USES = 10
EXAMPLE_COUNT = 2


@dataclass(frozen=True)
class ComparisonFinding:
    kind: FindingKind
    heading: Heading
    side: int  # the side where it is more frequent: 0 or 1
    verdict: DifferenceVerdict  # empty if the difference is small or not significant
    counts: tuple[int, int]
    shares: tuple[float, float]
    documents: tuple[int, int]
    p: float
    word: WordAnalysis  # the analysis that the group comes from
    selection: dict[str, Any]  # the conditions that select the group in `word`
    uses: np.ndarray  # of `word`, on the side where it is commoner if that is in its corpus
    # For a supercluster or a pattern: per side, use indices into that side's word.
    members: tuple[np.ndarray, ...] = ()

    @property
    def term(self) -> TranslationTerm | None:
        """The translation that was tested, if `kind` is "translation"."""
        return self.heading.translations[0] if self.kind == "translation" else None

    @property
    def examples(self) -> np.ndarray:
        return self.uses[np.argsort(self.word.analysis.rarity[self.uses], kind="stable")[:EXAMPLE_COUNT]]


@dataclass(frozen=True)
class Comparison:
    subcorpora: tuple[Subcorpus, Subcorpus]
    findings: list[ComparisonFinding]  # those with a verdict first, then by ascending p-value
    isolated_uses: list[np.ndarray]  # per side, uses with translations unique to it, but too few to test

    def to_record(self) -> dict[str, Any]:
        def serialize_lines(word: WordAnalysis, uses: np.ndarray) -> list[dict[str, Any]]:
            return [line.record() for line in read_lines(word, uses)]

        sides = [
            {
                "name": part.name,
                "uses": len(part.uses),
                "signature": part.word.signature,
                "selection": part.selection,
                "strays": serialize_lines(part.word, isolated_uses),
            }
            for part, isolated_uses in zip(self.subcorpora, self.isolated_uses, strict=True)
        ]
        findings = [
            {
                "kind": finding.kind,
                "verdict": finding.verdict,
                "counts": finding.counts,
                "shares": finding.shares,
                "documents": finding.documents,
                "p": finding.p,
                "side": self.subcorpora[finding.side].name,
                "corpus": finding.word.corpus.name,
                **finding.heading.to_record(),
                "selection": finding.selection,
                "examples": serialize_lines(finding.word, finding.examples) if finding.verdict else [],
            }
            for finding in self.findings
        ]
        return {"headword": self.subcorpora[0].word.headword, "sides": sides, "findings": findings}


def compare_word(
    word: WordAnalysis, side: str = "", against: str = "", languages: Sequence[str] = ()
) -> Comparison:
    """Compare `side` with `against`: each a period (`2001`, `1998..1999`), document, speaker or corpus.

    An empty side means all the other uses in the word's corpus. `languages` are those of the headings.
    """
    return compare_subcorpora(*resolve_subcorpora(word, side, against), languages)


def compare_subcorpora(a: Subcorpus, b: Subcorpus, languages: Sequence[str] = ()) -> Comparison:
    return _SubcorpusComparer(a, b, languages).build_comparison()


class _SubcorpusComparer:
    def __init__(self, a: Subcorpus, b: Subcorpus, languages: Sequence[str]) -> None:
        self.parts = a, b
        self.languages = languages
        self.is_same_corpus = a.word.corpus.name == b.word.corpus.name
        # Each analysis has its own term indices, so terms are matched by language and lemma.
        term_indices: dict[tuple[str, str], int] = {}
        self.terms = [
            np.array(
                [term_indices.setdefault(name, len(term_indices)) for name in _list_term_names(part.word)],
                int,
            )
            for part in self.parts
        ]
        self.translations = [
            part.word.analysis.translations[part.uses] @ encode_one_hot(terms, len(term_indices))
            for part, terms in zip(self.parts, self.terms, strict=True)
        ]
        language = np.unique([tag for tag, _ in term_indices], return_inverse=True)[1]
        self.term_indices = term_indices
        self.term_languages = encode_one_hot(language)
        self.term_presence = [binarize_translations(translations) for translations in self.translations]
        # A term's total counts only the uses that have a translation in its language.
        self.tallies = [
            novelty.count_groups(
                term_presence,
                part.documents,
                binarize_translations(term_presence @ encode_one_hot(language)).sum(axis=0)[language],
            )
            for part, term_presence in zip(self.parts, self.term_presence, strict=True)
        ]
        self.novelty_scores = [
            novelty.compute_novelty_scores(
                self.translations[side], self.tallies[side], self.tallies[1 - side]
            )
            for side in (0, 1)
        ]

    def build_comparison(self) -> Comparison:
        groups = (
            [*self._test_shared_groups()]
            if self.is_same_corpus
            else [*self._test_matched_superclusters(0), *self._test_matched_superclusters(1)]
        )
        findings = [*groups, *self._find_new_translations(0, groups), *self._find_new_translations(1, groups)]
        findings = list(map(self._remove_shared_terms, findings))
        findings.sort(key=lambda finding: (("new", "commoner", "").index(finding.verdict), finding.p))
        return Comparison(self.parts, findings, [self._find_isolated_uses(0), self._find_isolated_uses(1)])

    def _get_new_term_mask(self, side: int) -> np.ndarray:
        """Return a mask of the terms at least `NOVEL_FREQUENCY_RATIO` times more frequent on `side`."""
        own_tally = self.tallies[side]
        other_tally = self.tallies[1 - side]
        return np.asarray(
            (other_tally.total > 0) & (other_tally.share * NOVEL_FREQUENCY_RATIO <= own_tally.share)
        )

    def _remove_shared_terms(self, finding: ComparisonFinding) -> ComparisonFinding:
        """Restrict the heading of a "new" finding to the translations that are themselves new."""
        if finding.verdict != "new" or not finding.heading.translations:
            return finding
        is_new = self._get_new_term_mask(finding.side)

        def filter_terms(terms: list[TranslationTerm]) -> list[TranslationTerm]:
            return [
                term
                for term in terms
                if is_new[self.term_indices[get_base_language(term.language), term.lemma]]
            ]

        terms = (
            filter_terms(finding.heading.translations)
            or filter_terms(get_centroid_terms(finding.word, finding.uses))[:3]
        )
        return replace(finding, heading=replace(finding.heading, translations=terms))

    def _is_new_in_most_languages(self, side: int, members: np.ndarray) -> bool:
        """Whether new terms have most of the weight in over half of the (use, language) pairs of `members`.

        Each language counts once, since over all languages one rare term outweighs many common ones.
        """
        squares = self.translations[side][members].power(2) * (self.tallies[1 - side].total > 0)
        totals = (squares @ self.term_languages).toarray()
        new_weights = ((squares * self._get_new_term_mask(side)) @ self.term_languages).toarray()
        return bool(
            2 * np.count_nonzero(new_weights > MIN_NOVEL_WEIGHT_SHARE * totals) > np.count_nonzero(totals)
        )

    def _test_shared_groups(self) -> Iterator[ComparisonFinding]:
        word = self.parts[0].word
        members = encode_one_hot(word.analysis.supercluster)
        yield from self._test_groups("supercluster", word, [members[part.uses] for part in self.parts])
        members = build_membership_matrix(
            [pattern.uses for pattern in list_patterns(word)], len(word)
        ).T.tocsr()
        yield from self._test_groups("pattern", word, [members[part.uses] for part in self.parts])

    def _test_matched_superclusters(self, reference_side: int) -> Iterator[ComparisonFinding]:
        """Test the superclusters of `reference_side`, assigning each use of both sides to the nearest."""
        part = self.parts[reference_side]
        shared = ((self.tallies[0].total > 0) & (self.tallies[1].total > 0)).astype(np.float32)
        points = [normalize_rows(translations * shared) for translations in self.translations]
        centres = normalize_rows(
            sum_rows_by_group(points[reference_side], part.word.analysis.supercluster[part.uses])
        )
        members = []
        for side_matrix in points:
            cosines = (side_matrix @ centres.T).toarray()
            nearest = np.where(cosines.max(axis=1) >= MIN_MATCH_SIMILARITY, cosines.argmax(axis=1), -1)
            members.append(encode_one_hot(nearest, part.word.analysis.k))
        yield from self._test_groups("supercluster", part.word, members)

    def _test_groups(
        self, kind: FindingKind, word: WordAnalysis, members: list[csr_array]
    ) -> Iterator[ComparisonFinding]:
        tallies = [
            novelty.count_groups(side_matrix, part.documents)
            for side_matrix, part in zip(members, self.parts, strict=True)
        ]
        p = novelty.compute_p_values(*tallies)
        for index, is_significant in enumerate(novelty.apply_benjamini_hochberg(p).tolist()):
            if kind == "supercluster":
                heading = summarise_superclusters(word, self.languages)[index].heading
                selection: dict[str, Any] = {"supercluster": index + 1}
            elif is_significant:
                heading = Heading([], list_patterns(word)[index].label)
                selection = {"pattern": heading.pattern}
            else:
                continue
            side = int(tallies[1].share[index] > tallies[0].share[index])
            word_side = side if self.parts[side].word is word else 1 - side
            side_uses = tuple(
                part.uses[matrix[:, [index]].nonzero()[0]]
                for part, matrix in zip(self.parts, members, strict=True)
            )
            uses = side_uses[word_side]
            finding = _build_finding(
                kind, heading, tallies, index, p[index], is_significant, word, selection, uses
            )
            if any(finding.counts) and (finding.verdict or kind == "supercluster"):
                yield replace(finding, members=side_uses)

    @cached_property
    def _term_tests(self) -> tuple[np.ndarray, np.ndarray]:
        """The p-value and significance of each term. Only terms frequent enough to pass count as tests."""
        p = novelty.compute_p_values(*self.tallies)
        a, b = self.tallies
        tested = np.maximum(a.count, b.count) >= MIN_SENTENCE_COUNT
        significant = np.zeros(len(p), bool)
        significant[tested] = novelty.apply_benjamini_hochberg(p[tested])
        return p, significant

    def _find_new_translations(
        self, side: int, known_findings: list[ComparisonFinding]
    ) -> Iterator[ComparisonFinding]:
        """Yield the terms whose uses are new in most languages: one language may reflect only style."""
        part = self.parts[side]
        own_counts = self.tallies[side]
        other_counts = self.tallies[1 - side]
        p, significant = self._term_tests
        term_presence = self.term_presence[side].T.tocsr()
        is_novel = term_presence @ self.novelty_scores[side] >= MIN_NOVEL_WEIGHT_SHARE * own_counts.count
        terms = np.flatnonzero(
            significant
            & is_novel
            & (other_counts.share * NOVEL_FREQUENCY_RATIO <= own_counts.share)
            & (own_counts.count >= MIN_SENTENCE_COUNT)
        )
        terms = terms[np.argsort(p[terms], kind="stable")]
        reported_uses = [
            known.uses
            for known in known_findings
            if (known.kind, known.verdict, known.side) == ("supercluster", "new", side)
            and known.word is part.word
        ]
        covered = np.isin(part.uses, np.concatenate([[], *reported_uses]))
        finding_count = 0
        for term in terms.tolist():
            members = term_presence.indices[term_presence.indptr[term] : term_presence.indptr[term + 1]]
            if covered[members].mean() > 0.5 or not self._is_new_in_most_languages(side, members):
                continue
            finding_count += 1
            if finding_count > MAX_NEW_TRANSLATIONS:
                break
            covered[members] = True
            word = part.word
            uses = part.uses[members]
            own_term = np.flatnonzero(self.terms[side] == term)[0]
            language = str(word.analysis.term_language[own_term])
            lemma = str(word.analysis.term_lemma[own_term])
            tested_term = TranslationTerm(
                language, lemma, float(word.analysis.translations[uses][:, [own_term]].mean()), len(uses)
            )
            selection = {"translation": f"{language}:{lemma}"}
            heading = build_heading(word, uses, self.languages)
            other_terms = [
                other for other in heading.translations if (other.language, other.lemma) != (language, lemma)
            ]
            heading = Heading([tested_term, *other_terms], heading.pattern)
            yield _build_finding(
                "translation", heading, self.tallies, term, p[term], True, word, selection, uses
            )

    def _find_isolated_uses(self, side: int) -> np.ndarray:
        part = self.parts[side]
        unseen = self.tallies[1 - side].count == 0
        is_grouped = self.term_presence[side] @ (self._term_tests[1] & unseen).astype(np.float32) > 0
        is_isolated = (
            (self.term_presence[side] @ (~unseen).astype(np.float32) == 0)
            & (self.novelty_scores[side] > 0)
            & ~is_grouped
        )
        # The more languages agree that a use is new, the less likely it is an alignment error.
        order = np.argsort(-np.diff(self.term_presence[side].indptr)[is_isolated], kind="stable")
        return np.asarray(part.uses[is_isolated][order[:MAX_ISOLATED_USES]])


def _list_term_names(word: WordAnalysis) -> list[tuple[str, str]]:
    bases = {tag: get_base_language(tag) for tag in word.plan.languages}
    terms = zip(word.analysis.term_language.tolist(), word.analysis.term_lemma.tolist(), strict=True)
    return [(bases[tag], lemma) for tag, lemma in terms]


def _build_finding(
    kind: FindingKind,
    heading: Heading,
    tallies: list[GroupCounts],
    index: int,
    p: float,
    is_significant: bool,
    word: WordAnalysis,
    selection: dict[str, Any],
    uses: np.ndarray,
) -> ComparisonFinding:
    a, b = tallies
    shares = float(a.share[index]), float(b.share[index])
    side = int(shares[1] > shares[0])
    ratio = (
        shares[side] / max(shares[1 - side], 1e-12)
        if is_significant and tallies[side].count[index] >= MIN_SENTENCE_COUNT
        else 0
    )
    verdict: DifferenceVerdict = ""
    if ratio >= NOVEL_FREQUENCY_RATIO:
        verdict = "new"
    elif ratio >= OVERREPRESENTED_FREQUENCY_RATIO:
        verdict = "commoner"
    counts = (int(a.count[index]), int(b.count[index]))
    documents = (int(a.document_count[index]), int(b.document_count[index]))
    return ComparisonFinding(
        kind=kind,
        heading=heading,
        side=side,
        verdict=verdict,
        counts=counts,
        shares=shares,
        documents=documents,
        p=float(p),
        word=word,
        selection=selection,
        uses=uses,
    )
