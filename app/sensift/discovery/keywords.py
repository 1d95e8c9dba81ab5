"""Keyness: how much more frequent a lemma is in a corpus or period than in a reference."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from sensift.corpus.languages import get_base_language
from sensift.discovery.lemma_frequencies import Frequencies, LemmaTable, get_lemma_table
from sensift.errors import InputError, NotFoundError
from sensift.store.corpora import StoredCorpus, find_corpus
from sensift.words.facets import PERIOD, match_period

SMOOTHING_PER_MILLION = 1.0  # Sketch Engine's default


class KeywordComparison(NamedTuple):
    focus: Frequencies
    excluded_period: str  # the period that was removed from the focus, if any
    reference_name: str
    reference_per_million: np.ndarray  # (items,)
    keyness: np.ndarray  # (items,)


def compute_per_million(counts: np.ndarray, token_count: int) -> np.ndarray:
    return np.asarray(counts * 1e6 / max(token_count, 1))


def compute_keyness(focus_per_million: np.ndarray, reference_per_million: np.ndarray) -> np.ndarray:
    """Return the ratio of smoothed relative frequencies: the "simple maths" of Kilgarriff (2009)."""
    return np.asarray(
        (focus_per_million + SMOOTHING_PER_MILLION) / (reference_per_million + SMOOTHING_PER_MILLION)
    )


def select_dates(corpus: StoredCorpus, period: str | None) -> np.ndarray:
    """Return a mask over the names of the facet `date`: those in `period`, or all for None."""
    names = corpus.get_facet("date").names
    date_mask = np.array(match_period(names, period) if period else [True] * len(names))
    if not date_mask.any():
        raise NotFoundError(f"{corpus.name} has no rows in {period}. {describe_dates(corpus)}")
    return date_mask


def describe_dates(corpus: StoredCorpus) -> str:
    dates = sorted(filter(None, corpus.get_facet("date").names))
    return f"Its dates run from {dates[0]} to {dates[-1]}." if dates else "Its rows have no dates."


def compare_frequencies(
    table: LemmaTable, language: str, period: str | None, against: str
) -> KeywordComparison:
    """Compare `period` of the table's corpus, or all of it, with the period or corpus named `against`.

    An overlap is removed from the focus, unless the reference contains the whole focus.
    """
    corpus = table.corpus
    focus_dates = select_dates(corpus, period)
    reference, reference_period = _resolve_reference(corpus, against)
    if reference.name != corpus.name:
        return _compare_corpora(table, language, table.sum_dates(tuple(focus_dates)), reference)
    reference_dates = select_dates(corpus, reference_period)
    reference_name = reference_period or corpus.name
    excluded_period = ""
    if (focus_dates & ~reference_dates).any():
        excluded_period = reference_name if (focus_dates & reference_dates).any() else ""
        focus_dates &= ~reference_dates
    elif (reference_dates & ~focus_dates).any():
        reference_name = f"the rest of {reference_name}"
        reference_dates &= ~focus_dates
    else:
        raise InputError(
            f"{period or corpus.name} and {against} are the same rows. Name another period or corpus."
        )
    focus = table.sum_dates(tuple(focus_dates))
    other = table.sum_dates(tuple(reference_dates))
    reference_per_million = compute_per_million(other.counts, other.token_count)
    keyness = compute_keyness(compute_per_million(focus.counts, focus.token_count), reference_per_million)
    return KeywordComparison(focus, excluded_period, reference_name, reference_per_million, keyness)


def _resolve_reference(corpus: StoredCorpus, against: str) -> tuple[StoredCorpus, str | None]:
    """Return the corpus and period that `against` names. The prefix `corpus:` or `date:` disambiguates it."""
    period = against.removeprefix("date:").strip()
    if PERIOD.fullmatch(period) and any(match_period(corpus.get_facet("date").names, period)):
        return corpus, period
    if reference := find_corpus(corpus.store, against.removeprefix("corpus:").strip()):
        return reference, None
    raise NotFoundError(
        f"“{against}” is not a period of {corpus.name}, nor a corpus. {describe_dates(corpus)}"
    )


def find_reference_language(reference: StoredCorpus, language: str) -> str | None:
    """Return the headword language of `reference` that is `language` or a variant of it."""
    variants = (tag for tag in reference.sources if get_base_language(tag) == get_base_language(language))
    return language if language in reference.sources else next(variants, None)


def _compare_corpora(
    table: LemmaTable, language: str, focus: Frequencies, reference: StoredCorpus
) -> KeywordComparison:
    """Items are matched by lemma and tag if the corpora share their tag set, and otherwise by lemma."""
    if not (reference_language := find_reference_language(reference, language)):
        raise InputError(
            f"The headwords of {reference.name} are in {', '.join(reference.sources)}, not {language}."
        )
    reference_table = get_lemma_table(reference, reference_language)
    other = reference_table.sum_dates(tuple(select_dates(reference, None)))
    shared_tags = set(table.tag_names) & set(reference_table.tag_names)
    uses_tags = 2 * len(shared_tags) > max(len(table.tag_names), len(reference_table.tag_names))

    def list_keys(items: LemmaTable, tag: str) -> list[tuple[str, str]]:
        lemmas = items.corpus.get_vocabulary(tag).lemmas
        return [
            (lemmas[lemma], pos if uses_tags else "")
            for lemma, pos in zip(items.lemma_ids.tolist(), items.tags.tolist(), strict=True)
        ]

    totals: Counter[tuple[str, str]] = Counter()
    for key, count in zip(list_keys(reference_table, reference_language), other.counts.tolist(), strict=True):
        totals[key] += count
    reference_counts = np.array([totals[key] for key in list_keys(table, language)])
    reference_per_million = compute_per_million(reference_counts, other.token_count)
    keyness = compute_keyness(compute_per_million(focus.counts, focus.token_count), reference_per_million)
    return KeywordComparison(focus, "", reference.name, reference_per_million, keyness)
