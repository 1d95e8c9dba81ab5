"""Analysing a word: the use case behind its pages, its exports and `sensift analyse`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from hashlib import blake2b
from typing import Any

import numpy as np
from scipy.sparse import vstack

from sensift import __version__
from sensift.core import resources
from sensift.core.cache import WeightedLRUCache
from sensift.core.owner_cache import cache_on_owner
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.languages import resolve_language
from sensift.errors import InputError, NotFoundError
from sensift.jobs.runner import register_job
from sensift.review.entry import Entry, encode_position
from sensift.review.verdicts import VerdictTarget
from sensift.search.matching import CONTEXT_TOKENS, Matches, find_candidate_rows, find_matches
from sensift.search.query import NoUsesError, Query, restrict_query
from sensift.senses.analysis import SenseAnalysis, analyse_uses
from sensift.senses.evidence import Evidence, collect_evidence
from sensift.senses.model_weights import WEIGHTS_PATH
from sensift.senses.vectors import build_use_vectors
from sensift.senses.word_features import WordFeatures
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import Store
from sensift.store.result_cache import has_result, load_result, save_result
from sensift.words.encodings import encode_uses, track_encoding_progress
from sensift.words.entry_lookup import resolve_query_entry
from sensift.words.language_resources import get_language_resources
from sensift.words.link_corrections import LinkCorrection, apply_link_corrections, get_link_corrections
from sensift.words.options import Options
from sensift.words.regrouping import apply_regroup_steps
from sensift.words.tag_corrections import (
    TagCorrection,
    filter_matches_by_tag,
    get_match_tags,
    get_tag_corrections,
)

# An analysis of this many rows or more is saved in the store, and shows its progress.
MIN_ROWS_FOR_STORED_ANALYSIS = 30_000
# Beyond this many uses, only the translations and the nearest words are kept, to bound the memory.
MAX_USES_WITH_CONTEXT = 300_000
REDUCED_CONTEXT_TOKENS = 3
MAX_CACHED_USES = 500_000  # the total over all analyses in memory
MAX_DERIVED_VALUES = 60  # the capacity of each `WordAnalysis.derived_cache`


@dataclass(frozen=True)
class AnalysisPlan:
    """Everything that an analysis depends on."""

    corpus: StoredCorpus
    query: Query  # restricted by the entry's form overrides and by `options.pos`
    options: Options
    languages: tuple[str, ...]  # the target languages to cluster on
    evidence: str
    corrections: tuple[LinkCorrection, ...]
    tag_corrections: tuple[TagCorrection, ...] = ()  # if any, `options.pos` filters the matches, not `query`

    @cached_property
    def cache_key(self) -> str:
        """A digest of the plan and the source code. Plans with equal keys give equal clusters."""
        parameters = (
            self.query.language,
            self.query.alternatives,
            self.languages,
            self.evidence,
            self.tag_corrections,
            self.options.pos,
            self.options.settings,
            self.options.encoder,
            self.options.regroup,
        )
        key_parts = _hash_source_code(), self.corpus.stamp, parameters, self.corrections
        return blake2b(repr(key_parts).encode(), digest_size=8).hexdigest()

    @cached_property
    def candidate_rows(self) -> np.ndarray:
        return find_candidate_rows(self.corpus, self.query)

    @property
    def exceeds_context_limit(self) -> bool:
        counts = self.corpus.get_vocabulary(self.query.language).counts
        upper_bounds = (
            min(counts[list(slot.types)].sum() for slot in slots) for _, slots in self.query.alternatives
        )
        return sum(upper_bounds) > MAX_USES_WITH_CONTEXT

    @property
    def is_stored(self) -> bool:
        """Whether the analysis is costly enough to be saved in the store."""
        return bool(self.options.encoder) or len(self.candidate_rows) >= MIN_ROWS_FOR_STORED_ANALYSIS

    def remove_regroup_steps(self) -> AnalysisPlan:
        """Return the plan of the analysis to which the user's splits and merges apply."""
        return replace(self, options=replace(self.options, regroup=()))

    def is_slow(self) -> bool:
        """Return whether the analysis is costly, and neither in memory nor in the store."""
        if self.options.regroup:
            return self.remove_regroup_steps().is_slow()
        return (
            (self.corpus.cache_key, self.cache_key) not in _analysis_cache
            and self.is_stored
            and not has_result(self.corpus, self.cache_key)
        )


@dataclass(frozen=True)
class WordAnalysis:
    """An analysed word. `matches` and `analysis` both index its uses from 0, in corpus order."""

    plan: AnalysisPlan
    entry: Entry
    matches: Matches
    analysis: SenseAnalysis
    derived_cache: WeightedLRUCache = field(repr=False)

    def __len__(self) -> int:
        return len(self.matches)

    @property
    def corpus(self) -> StoredCorpus:
        return self.plan.corpus

    @property
    def language(self) -> str:
        return self.plan.query.language

    @property
    def headword(self) -> str:
        return self.plan.query.headword

    @property
    def signature(self) -> str:
        """The settings that produced the analysis, on one line."""
        options = self.plan.options
        parts = {
            "corpus": self.corpus.name,
            "source": self.language,
            "languages": ",".join(self.plan.languages),
            "evidence": self.plan.evidence,
            **({"pos": options.pos} if options.pos else {}),
            **({"context": "near"} if self.plan.exceeds_context_limit else {}),
            **({"encoder": options.encoder} if options.encoder else {}),
            "preset": options.preset,
            "m": self.analysis.m,
            "k": self.analysis.k,
            **({"regroup": ",".join(options.regroup)} if options.regroup else {}),
            "seed": options.seed,
            "version": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items())

    def with_entry(self, entry: Entry) -> WordAnalysis:
        """Return the same analysis with another revision of its entry."""
        return replace(self, entry=entry)

    @property
    @cache_on_owner
    def positions(self) -> np.ndarray:
        """The ascending `encode_position` keys that identify the uses in the entry, of shape `(uses,)`."""
        return np.asarray(encode_position(self.matches.rows, self.matches.first_tokens))

    def find_uses_at_positions(self, positions: Iterable[int]) -> np.ndarray:
        """Return the use index for each of the position keys `positions`, or -1 where there is no use."""
        keys = np.fromiter(positions, np.int64)
        indices = np.minimum(self.positions.searchsorted(keys), len(self) - 1)
        return np.where(self.positions[indices] == keys, indices, -1)

    def find_use(self, row: int, token: int) -> int:
        """Return the index of the use that starts at the one-based `row` and `token`."""
        in_row = np.flatnonzero(self.matches.rows == min(max(row - 1, -1), self.corpus.row_count))
        tokens = (self.matches.first_tokens[in_row] + 1).tolist()
        if token not in tokens:
            hint = (
                f"It has one at token {' and '.join(map(str, tokens))}." if tokens else "That row has none."
            )
            raise NotFoundError(f"{self.headword} has no use at row {row}, token {token}. {hint}")
        return int(in_row[tokens.index(token)])

    def format_use_id(self, use: int) -> str:
        """Return the one-based `ROW.TOKEN` that identifies `use` in URLs."""
        return f"{self.matches.rows[use] + 1}.{self.matches.tokens[use][0] + 1}"

    def uses(self, uses: Iterable[int], scope: str = "use", name: str = "") -> VerdictTarget:
        """Return the use indices `uses` as the target of a verdict with `scope`, displayed as `name`."""
        return VerdictTarget(
            [(int(self.matches.rows[use]), self.matches.tokens[use].tolist()) for use in uses], scope, name
        )


_analysis_cache = WeightedLRUCache(MAX_CACHED_USES, lambda analysed: 2000 + len(analysed[0]))


def plan_analysis(
    corpus: StoredCorpus, query: str, options: Options | None = None
) -> tuple[AnalysisPlan, Entry]:
    """Resolve `query` and `options` against `corpus`, and open the entry of the headword."""
    options = options or Options()
    parsed, entry = resolve_query_entry(corpus, query, options.language)
    targets = corpus.get_target_languages(parsed.language)
    requested = {resolve_language(language, targets) for language in options.languages} if targets else set()
    evidence = options.evidence or "translations" if targets else "contexts"
    languages = tuple(target for target in targets if target in requested or not requested)
    if options.pos and not any(corpus.get_vocabulary(parsed.language).tags):
        raise InputError(f"{corpus.name} has no parts of speech. Tag it first.", "Run `sensift annotate`.")
    # Overrides that drop every form are ignored, or there would be no page on which to restore one.
    restricted = restrict_query(corpus, parsed, entry.forms, None)
    forms = (
        entry.forms if any(all(slot.types for slot in slots) for _, slots in restricted.alternatives) else {}
    )
    tag_corrections = get_tag_corrections(entry)
    final_query = restrict_query(corpus, parsed, forms, None if tag_corrections else options.pos)
    return AnalysisPlan(
        corpus=corpus,
        query=final_query,
        options=options,
        languages=languages,
        evidence=evidence,
        corrections=get_link_corrections(entry),
        tag_corrections=tag_corrections,
    ), entry


def analyse_word(
    corpus: StoredCorpus,
    query: str,
    options: Options | None = None,
    progress: ProgressCallback = ignore_progress,
) -> WordAnalysis:
    """Find and cluster the uses of `query` in `corpus`. Raise `NoUsesError` if it has none."""
    plan, entry = plan_analysis(corpus, query, options)
    return run_analysis(plan, entry, progress)


def run_analysis(
    plan: AnalysisPlan, entry: Entry, progress: ProgressCallback = ignore_progress
) -> WordAnalysis:
    """Return the analysis for `plan` from memory or from the store, or else compute it."""
    matches, analysis, derived_cache = _analysis_cache.get_or_compute(
        (plan.corpus.cache_key, plan.cache_key),
        lambda: (*_load_or_compute_analysis(plan, entry, progress), WeightedLRUCache(MAX_DERIVED_VALUES)),
    )
    return WordAnalysis(
        plan=plan, entry=entry, matches=matches, analysis=analysis, derived_cache=derived_cache
    )


def _load_or_compute_analysis(
    plan: AnalysisPlan, entry: Entry, progress: ProgressCallback
) -> tuple[Matches, SenseAnalysis]:
    if steps := plan.options.regroup:
        base = run_analysis(plan.remove_regroup_steps(), entry, progress)
        return base.matches, apply_regroup_steps(base.analysis, base.matches, steps, plan.options.seed)
    if not plan.is_stored:
        return _compute_analysis(plan, progress)
    if arrays := load_result(plan.corpus, plan.cache_key):
        return Matches.from_arrays(arrays), SenseAnalysis.from_arrays(arrays)
    matches, analysis = _compute_analysis(plan, progress)
    save_result(plan.corpus, plan.cache_key, matches.to_arrays() | analysis.to_arrays())
    return matches, analysis


def make_job_arguments(plan: AnalysisPlan) -> dict[str, Any]:
    return {"corpus": plan.corpus.name, "query": plan.query.text, "options": plan.options.to_record()}


@register_job
def run_analysis_job(store: Store, arguments: dict[str, Any], progress: ProgressCallback) -> None:
    """Run the analysis that `make_job_arguments` describes, which saves it in the store."""
    options = Options.from_record(arguments["options"])
    analyse_word(open_corpus(store, arguments["corpus"]), arguments["query"], options, progress)


def _compute_analysis(plan: AnalysisPlan, progress: ProgressCallback) -> tuple[Matches, SenseAnalysis]:
    if plan.options.encoder:
        progress = track_encoding_progress(progress)
    matches, features = read_word_features(plan, progress)
    return matches, analyse_uses(
        features, plan.options.settings, lambda stage, share: progress(stage, 0.6 + 0.4 * share)
    )


def read_word_features(
    plan: AnalysisPlan, progress: ProgressCallback = ignore_progress
) -> tuple[Matches, WordFeatures]:
    """Read the uses that `plan` describes from the store. Raise `NoUsesError` if there are none."""
    corpus = plan.corpus
    source = plan.query.language
    settings = plan.options.settings
    context_languages = () if plan.evidence == "contexts" else plan.languages
    exceeds_limit = plan.exceeds_context_limit
    match_batches = []
    evidence_batches = []
    contexts = []
    rows_read = 0
    for excerpt in corpus.iter_batches(plan.candidate_rows, [source, *plan.languages], include_texts=False):
        progress("Reading the uses", 0.5 * rows_read / len(plan.candidate_rows))
        rows_read += len(excerpt.row_indices)
        matches = find_matches(
            excerpt.sides[source], plan.query, REDUCED_CONTEXT_TOKENS if exceeds_limit else CONTEXT_TOKENS
        )
        if plan.tag_corrections and plan.options.pos:
            matches = filter_matches_by_tag(
                matches,
                excerpt.row_indices,
                corpus.get_vocabulary(source),
                plan.tag_corrections,
                plan.options.pos,
            )
        if not len(matches):
            continue
        match_batches.append(replace(matches, rows=excerpt.row_indices[matches.rows]))
        excerpt = apply_link_corrections(excerpt, source, match_batches[-1], plan.corrections)
        evidence_batches.append(
            collect_evidence(excerpt, source, plan.languages, matches.rows, matches.tokens, not exceeds_limit)
        )
        if plan.evidence != "translations":
            # Imported here to keep start-up fast.
            from sensift.contexts.corpus_vectors import extract_context_features

            contexts.append(
                extract_context_features(excerpt, source, context_languages, matches.rows, matches.tokens)
            )
    if not match_batches:
        raise NoUsesError(corpus, source, plan.query.text)

    progress("Weighing the evidence", 0.5)
    vocabularies = {language: corpus.get_vocabulary(language) for language in (source, *plan.languages)}
    evidence = Evidence.concatenate(evidence_batches)
    evidence_batches.clear()
    vectors = build_use_vectors(evidence, vocabularies, settings)
    if contexts:
        from sensift.contexts.corpus_vectors import build_context_vectors

        translations = vectors.matrix if context_languages else None
        matrix = build_context_vectors(vstack(contexts, format="csr"), translations)
        vectors = replace(vectors, matrix=matrix)
    matches = Matches.concatenate(match_batches)
    encoder = plan.options.encoder
    return matches, WordFeatures(
        evidence=evidence,
        vectors=vectors,
        vocabularies=vocabularies,
        lexicons=corpus.get_lexicons(source),
        resources=get_language_resources(corpus, source),
        tags=get_match_tags(matches, vocabularies[source], plan.tag_corrections),
        uses_translations=bool(context_languages),
        encode_uses=partial(encode_uses, corpus, source, matches, encoder_name=encoder, progress=progress)
        if encoder
        else None,
    )


@cache
def _hash_source_code() -> str:
    """Hash every module and the fitted weights, so that any change invalidates stored analyses."""
    paths = sorted(resources.PACKAGE_DIRECTORY.rglob("*.py"))
    paths.append(WEIGHTS_PATH)
    return blake2b(b"".join(path.read_bytes() for path in paths)).hexdigest()
