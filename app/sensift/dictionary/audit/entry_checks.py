"""The findings on one entry of the dictionary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sensift.core.cache import WeightedLRUCache
from sensift.core.sparse_vectors import sample_indices
from sensift.corpus.languages import get_language_name
from sensift.corpus.spelling import make_search_key
from sensift.dictionary.audit.findings import Finding, FindingWithUses, make_sketch
from sensift.dictionary.equivalents import find_equivalents
from sensift.dictionary.model import SourceDictionary, SourceSense, iter_with_subsenses
from sensift.dictionary.readers.drafts import build_sense_draft
from sensift.dictionary.source_senses import find_removed_sense_keys, link_senses
from sensift.errors import InputError, NotFoundError
from sensift.review.actions import quote_text
from sensift.review.entry import Entry
from sensift.search.query import format_headword_query
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.senses.analysis import analyse_uses
from sensift.senses.descriptions import TranslationTerm
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import MAX_DERIVED_VALUES, WordAnalysis, plan_analysis, read_word_features
from sensift.words.coverage.comparison import EntryComparison, Gap, compare_senses
from sensift.words.coverage.descriptions import SenseDescription, describe_sense, parse_equivalent
from sensift.words.lemma_kinds import find_function_words
from sensift.words.options import Options
from sensift.words.review_state import get_review_state
from sensift.words.typicality import compute_typicality

BEST_LINE_COUNT = 3
MIN_EXPRESSION_SHARE = 0.6  # of a gap, for it to be reported as that expression
MAX_NEW_EQUIVALENTS = 3  # per language
MAX_EQUIVALENT_SAMPLE_USES = 200
MIN_EQUIVALENT_SHARE = 0.1  # of a group's uses
MIN_EQUIVALENT_USES = 3  # in distinct sentences, for a missing equivalent
MIN_SENSE_PROBABILITY = 0.25  # for a use to count under a sense
MAX_UNATTESTED_PROBABILITY = 0.15  # of every use, for a sense to be unattested
STEM_LENGTH = 5  # *accusation* is no new equivalent beside *accuse*
# The highest score of each kind. A missing sense scores up to 1.
MAX_EQUIVALENT_SCORE = 0.6
MAX_UNATTESTED_SCORE = 0.2


class AuditedSense(NamedTuple):
    key: str
    name: str
    description: SenseDescription
    is_removable: bool  # false for the user's additions, and for a phrase that has its own entry


def describe_source_sense(source: SourceSense) -> SenseDescription:
    return SenseDescription(
        citation_form=source.citation_form,
        definition="; ".join(filter(None, (source.indicator, source.definition))),
        equivalents=tuple((tag, text) for tag, texts in source.equivalents.items() for text in texts),
        examples=tuple(source.examples),
    )


def list_audited_senses(entry: Entry, dictionary: SourceDictionary) -> list[AuditedSense]:
    """Return the senses that an export would have: those of `entry`, and those only in `dictionary`."""
    links = link_senses(entry, dictionary)
    own_keys = {
        sense.key for each in dictionary.find_entries(entry.headword) for sense in each.list_all_senses()
    }
    senses = []
    for sense in entry.senses:
        key = links[sense.key].key if sense.key in links else sense.key
        senses.append(AuditedSense(key, sense.name, describe_sense(entry, sense), key in own_keys))
    omitted_keys = find_removed_sense_keys(entry) | {sense.key for sense in senses}
    for source in iter_with_subsenses(dictionary.list_senses(entry.headword)):
        if source.key not in omitted_keys:
            name = build_sense_draft(source).name
            senses.append(
                AuditedSense(source.key, name, describe_source_sense(source), source.key in own_keys)
            )
    return senses


def check_entry(
    corpus: StoredCorpus, language: str, targets: Sequence[str], headword: str, senses: list[AuditedSense]
) -> list[FindingWithUses]:
    """Compare `senses` with the uses of `headword`. `targets` are the languages of the equivalents."""
    try:
        plan, entry = plan_analysis(
            corpus, format_headword_query(corpus, language, headword), Options(language)
        )
        matches, features = read_word_features(plan)
    except InputError, NotFoundError:  # the corpus lacks the word, or no query can express it
        return list(_report_unattested(headword, senses, 0))
    # Not `run_analysis`, whose cache would fill with words that are needed once.
    analysis = analyse_uses(features, plan.options.settings)
    word = WordAnalysis(plan, entry, matches, analysis, WeightedLRUCache(MAX_DERIVED_VALUES))
    return list(_EntryChecker(word, targets, senses).iter_findings())


def describe_gaps(word: WordAnalysis) -> list[FindingWithUses]:
    """Return the missing senses of `word.entry`, as an audit would report them."""
    checker = _EntryChecker(word, word.plan.languages[:1], [])
    return list(map(checker.report_gap, get_review_state(word).gaps))


def _report_unattested(
    headword: str, senses: list[AuditedSense], use_count: int
) -> Iterator[FindingWithUses]:
    for sense in senses:
        if sense.is_removable:
            evidence = f"{use_count:,} use{'s' * (use_count != 1)}"
            finding = Finding(
                kind="unattested-sense",
                headword=headword,
                score=round(MAX_UNATTESTED_SCORE * use_count / (use_count + 100), 4),
                reason=f"Nothing in the word’s {evidence} matches {quote_text(sense.name)}."
                if use_count
                else "The headword does not occur in the corpus.",
                subject=sense.name,
                sense_key=sense.key,
                equivalents={},
            )
            yield FindingWithUses(finding, np.empty(0, np.int64))


@dataclass
class _EntryChecker:
    word: WordAnalysis
    targets: Sequence[str]
    senses: list[AuditedSense]

    def iter_findings(self) -> Iterator[FindingWithUses]:
        state = get_review_state(self.word)
        labels = np.where(state.dismissed, -1, self._comparison.assign_senses(MIN_SENSE_PROBABILITY))
        for gap in state.filter_open_gaps(self._comparison.gaps):
            yield self.report_gap(gap)
            if gap.score >= MIN_SENSE_PROBABILITY:
                labels[gap.uses] = -1
        for index, sense in enumerate(self.senses):
            yield from self._report_equivalents(sense, np.flatnonzero(labels == index))
        # `list_audited_senses` lists the entry's own senses first.
        judged_indices = set(state.sense.tolist())
        probabilities = self._comparison.sample_probabilities.max(axis=0, initial=0)
        unattested = [
            sense
            for index, sense in enumerate(self.senses)
            if probabilities[index] < MAX_UNATTESTED_PROBABILITY and index not in judged_indices
        ]
        if len(self.senses) > 1:  # a word's only sense is attested by any use
            yield from _report_unattested(self.word.headword, unattested, len(self.word))

    @cached_property
    def _comparison(self) -> EntryComparison:
        return compare_senses(self.word, tuple(sense.description for sense in self.senses))

    def _build_finding(self, uses: np.ndarray, score: float, **fields: Any) -> FindingWithUses:
        is_repeat = self.word.analysis.repeats[uses] >= 0
        positions = self.word.positions[uses[np.lexsort((-compute_typicality(self.word, uses), is_repeat))]]
        finding = Finding(
            headword=self.word.headword,
            score=round(score, 4),
            use_count=len(uses),
            best_positions=tuple(positions[:BEST_LINE_COUNT].tolist()),
            **fields,
        )
        return FindingWithUses(finding, positions)

    def _list_translations(self, uses: np.ndarray, language: str) -> list[TranslationTerm]:
        """Return the frequent content words that are linked to `uses`, with counts of distinct sentences."""
        analysis = self.word.analysis
        translations = analysis.translations[uses[analysis.repeats[uses] < 0]]
        counts = np.bincount(translations.indices, minlength=len(analysis.term_lemma))
        is_listed = (analysis.term_language == language) & analysis.term_content
        is_listed &= counts >= max(MIN_EQUIVALENT_USES, MIN_EQUIVALENT_SHARE * translations.shape[0])
        return [
            TranslationTerm(
                language,
                str(analysis.term_lemma[term]),
                counts[term] / translations.shape[0],
                int(counts[term]),
            )
            for term in sorted(np.flatnonzero(is_listed).tolist(), key=lambda term: -counts[term])
        ]

    def report_gap(self, gap: Gap) -> FindingWithUses:
        word = self.word
        expression_counts = np.bincount(word.analysis.expression[gap.uses] + 1)[1:]
        is_expression = expression_counts.max(initial=0) >= MIN_EXPRESSION_SHARE * len(gap.uses)
        citation_form = str(word.analysis.citation_forms[expression_counts.argmax()]) if is_expression else ""
        sample = sample_indices(gap.uses, MAX_EQUIVALENT_SAMPLE_USES, np.random.default_rng(0))
        suggestions = find_equivalents(word, sample, is_subentry=bool(citation_form))
        equivalents = {
            language: [each.lemma for each in items[:MAX_NEW_EQUIVALENTS] if 3 * each.uses >= items[0].uses]
            for language in self.targets or word.plan.languages[:1]
            if (items := suggestions.get(language))
        }
        translations = ", ".join(text for texts in equivalents.values() for text in texts)
        clauses = [f"mostly have the pattern {quote_text(citation_form)}"] if citation_form else []
        clauses += [f"are often translated as {quote_text(translations)}"] if translations else []
        description = " and ".join(clauses) or "resemble each other"
        return self._build_finding(
            gap.uses,
            gap.score,
            kind="missing-sense",
            reason=f"{len(gap.uses):,} of {len(word):,} uses {description}. No sense matches them.",
            subject=citation_form,
            equivalents={tag: texts for tag, texts in equivalents.items() if tag in self.targets},
            sketch=make_sketch(word.corpus.get_fingerprints(word.language)[word.matches.rows[gap.uses]]),
        )

    def _report_equivalents(self, sense: AuditedSense, uses: np.ndarray) -> Iterator[FindingWithUses]:
        analysis = self.word.analysis
        for language in self.targets if len(uses) >= MIN_EQUIVALENT_USES else ():
            index = get_vocabulary_index(self.word.corpus, language)
            is_function_word = find_function_words(self.word.corpus, language)
            for term in self._list_translations(uses, language):
                is_listed = _make_stem(term.lemma, language) in self._listed_stems[language]
                if is_listed or is_function_word[index.find_lemmas(term.lemma)].any():
                    continue
                is_term = (analysis.term_language == language) & (analysis.term_lemma == term.lemma)
                term_uses = uses[analysis.translations[uses] @ is_term.astype(np.float32) > 0]
                yield self._build_finding(
                    term_uses,
                    MAX_EQUIVALENT_SCORE * term.weight**0.5 * term.uses / (term.uses + 5),
                    kind="missing-equivalent",
                    reason=f"{len(term_uses):,} of {len(uses):,} uses that match {quote_text(sense.name)} "
                    f"have the {get_language_name(language)} {quote_text(term.lemma)}, which is not listed.",
                    subject=term.lemma,
                    sense_key=sense.key,
                    equivalents={language: [term.lemma]},
                )

    @cached_property
    def _listed_stems(self) -> dict[str, set[str]]:
        return {language: self._list_stems(language) for language in self.targets}

    def _list_stems(self, language: str) -> set[str]:
        """Return the stems of all forms of the words in the entry's equivalents in `language`."""
        index = get_vocabulary_index(self.word.corpus, language)
        return {
            _make_stem(spelling, language)
            for sense in self.senses
            for tag, text in sense.description.equivalents
            if tag in (language, "")
            for word in parse_equivalent(index, text)
            for lemma in (word.form, *(index.vocabulary.lemmas[lemma] for lemma in word.lemmas))
            for spelling in (lemma, *index.list_forms(lemma))
        }


def _make_stem(word: str, language: str) -> str:
    return make_search_key(word, language)[:STEM_LENGTH]
