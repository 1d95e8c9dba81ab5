"""The translation equivalents of a sense in every language: *pay*, *pay for*, *in Rechnung stellen*."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sensift.core.cache import WeightedLRUCache
from sensift.core.owner_cache import cache_on_owner
from sensift.core.ragged import RaggedArray
from sensift.corpus.spelling import fold_spelling
from sensift.patterns.target_phrases import find_expression_words, rank_equivalents
from sensift.patterns.target_sentences import SOURCE_REACH_TOKENS, WordTables, collect_target_sentences
from sensift.senses.vectors import MIN_ALIGNMENT_FIT
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis
from sensift.words.language_resources import get_language_profile
from sensift.words.link_corrections import apply_link_corrections

MIN_CORPUS_TOKENS_FOR_EXPRESSIONS = 1000  # in a smaller corpus, articles are not told from content words
MAX_CACHED_GROUPS = 500  # per word; a change to one sense must not recompute the others' suggestions


@dataclass(frozen=True)
class Equivalent:
    lemma: str  # a lemma, or a phrase in citation form
    uses: int  # 0 for a chosen equivalent that is not among the suggestions
    chosen: bool = False  # by the user or the attached dictionary; otherwise only suggested
    lookup_lemma: Annotated[str, Field(exclude=True)] = ""  # its rarest lemma in the corpus, if suggested

    def to_record(self) -> dict[str, Any]:
        return {"lemma": self.lemma, "uses": self.uses, "chosen": self.chosen}


def find_equivalents(
    word: WordAnalysis, uses: np.ndarray, is_subentry: bool = False
) -> dict[str, list[Equivalent]]:
    """Return the suggested equivalents of the use indices `uses` by language, best first.

    For a construction or an idiom (`is_subentry`), the headword's own translation is not suggested.
    """
    key = blake2b(uses.astype(np.int64).tobytes()).digest(), is_subentry
    equivalents = _get_suggestion_cache(word).get_or_compute(
        key, lambda: _suggest_equivalents(word, uses, is_subentry)
    )
    return dict(equivalents)


def merge_equivalents(
    chosen: Mapping[str, Sequence[str]], suggested: Mapping[str, Sequence[Equivalent]]
) -> dict[str, list[Equivalent]]:
    """Return per language the `chosen` texts in their order, and then the other `suggested` equivalents."""
    merged = {}
    for language in dict.fromkeys([*suggested, *chosen]):
        remaining = {fold_spelling(item.lemma, language): item for item in suggested.get(language, ())}
        equivalents = [
            replace(remaining.pop(fold_spelling(text, language), Equivalent("", 0)), lemma=text, chosen=True)
            for text in dict.fromkeys(chosen.get(language, ()))
        ]
        if equivalents or remaining:
            merged[language] = [*equivalents, *remaining.values()]
    return merged


def _suggest_equivalents(
    word: WordAnalysis, uses: np.ndarray, is_subentry: bool
) -> dict[str, list[Equivalent]]:
    if not (len(uses) and word.corpus.get_target_languages(word.language)):
        return {}
    context, sentences_by_language = _read_sentences(word)
    citation_forms = np.append(word.analysis.citation_forms, "")[word.analysis.expression[uses]]
    expression_words = find_expression_words(
        context[uses], citation_forms, _get_word_tables(word.corpus, word.language)
    )
    if word.corpus.get_vocabulary(word.language).counts.sum() < MIN_CORPUS_TOKENS_FOR_EXPRESSIONS:
        expression_words[:] = False
    equivalents = {}
    for language, sentences in sentences_by_language.items():
        tables = _get_word_tables(word.corpus, language)
        if phrases := rank_equivalents(sentences.take_rows(uses), expression_words, tables, is_subentry):
            equivalents[language] = [
                Equivalent(phrase.text, phrase.use_count, False, tables.vocabulary.lemmas[phrase.lemmas[0]])
                for phrase in phrases
            ]
    return equivalents


@cache_on_owner
def _get_suggestion_cache(_word: WordAnalysis) -> WeightedLRUCache:
    return WeightedLRUCache(MAX_CACHED_GROUPS)


@cache_on_owner
def _get_word_tables(corpus: StoredCorpus, language: str) -> WordTables:
    return WordTables(language, corpus.get_vocabulary(language), get_language_profile(corpus, language))


@cache_on_owner
def _read_sentences(word: WordAnalysis) -> tuple[np.ndarray, dict[str, RaggedArray]]:
    """Return the source window of each use, and per language the result of `collect_target_sentences`."""
    matches = word.matches
    contexts = []
    batches: dict[str, list[RaggedArray]] = {
        target: [] for target in word.corpus.get_target_languages(word.language)
    }
    for excerpt in word.corpus.iter_batches(np.unique(matches.rows), include_texts=False):
        uses = np.flatnonzero(np.isin(matches.rows, excerpt.row_indices))
        excerpt = apply_link_corrections(excerpt, word.language, matches, word.plan.corrections)
        rows = excerpt.row_indices.searchsorted(matches.rows[uses])
        tokens = matches.tokens.take_rows(uses)
        first_tokens = tokens.values[tokens.offsets[:-1]]
        last_tokens = tokens.values[tokens.offsets[1:] - 1]
        source_tokens = excerpt.sides[word.language].tokens
        contexts.append(source_tokens.take_context(rows, first_tokens, last_tokens, SOURCE_REACH_TOKENS))
        for target, arrays in batches.items():
            arrays.append(
                collect_target_sentences(excerpt, (word.language, target), rows, tokens, MIN_ALIGNMENT_FIT)
            )
    sentences = {target: RaggedArray.concatenate(arrays) for target, arrays in batches.items()}
    return np.concatenate(contexts), sentences
