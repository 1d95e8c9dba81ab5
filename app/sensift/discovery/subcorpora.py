"""The two sides of a comparison, parsed from the names of periods, documents or corpora."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sensift.corpus.languages import get_base_language
from sensift.errors import InputError, NotFoundError
from sensift.search.query import format_headword_query
from sensift.store.corpora import FACETS, StoredCorpus, list_corpora, open_corpus
from sensift.words.analysis import WordAnalysis, analyse_word
from sensift.words.facets import PERIOD, deduplicate_uses, match_facet, match_period


@dataclass(frozen=True)
class Subcorpus:
    """One side of a comparison. Broken uses are left out, and a repeated sentence counts once."""

    name: str
    word: WordAnalysis
    uses: np.ndarray
    facet: tuple[str, str] | None = None  # the name and value that its rows have
    excluded_facet: tuple[str, str] | None = None

    @property
    def selection(self) -> dict[str, Any]:
        """The conditions that select `uses` in the concordance."""
        conditions: dict[str, Any] = dict([self.facet] if self.facet else [])
        if self.excluded_facet:
            conditions["outside"] = ":".join(self.excluded_facet)
        return conditions | {"distinct": True}

    @property
    def has_documents(self) -> bool:
        return any(self.word.corpus.get_facet("document").names)

    @cached_property
    def documents(self) -> np.ndarray:
        return np.asarray(self.word.corpus.get_facet("document").codes[self.word.matches.rows[self.uses]])


def resolve_subcorpora(word: WordAnalysis, side: str, against: str) -> tuple[Subcorpus, Subcorpus]:
    parsed = [_parse_subcorpus(word, name.strip()) if name.strip() else None for name in (side, against)]
    specified = [part for part in parsed if part]
    if not specified:
        raise InputError("Name a period, a document or a corpus to compare.")
    complement = _build_complement(word, specified[0])
    a, b = (part or complement for part in parsed)
    if a.word.corpus.name == b.word.corpus.name:
        a, b = _make_disjoint(a, b)
    return _deduplicate_subcorpus(a), _deduplicate_subcorpus(b)


def assign_periods(word: WordAnalysis) -> tuple[list[str], np.ndarray]:
    """Return the periods in which `word` is used, and per use an index into them, or -1 without a date.

    The periods are years, or months or days if that is needed to get three.
    """
    names, codes = word.corpus.get_facet("date")
    date_codes, codes = np.unique(codes[word.matches.rows], return_inverse=True)
    for length in (4, 7, 10):
        dates = [names[code][:length] for code in date_codes]
        if len(periods := sorted(set(dates) - {""})) >= 3:
            break
    index_by_period = {period: index for index, period in enumerate(periods)}
    return periods, np.array([index_by_period.get(date, -1) for date in dates])[codes]


def suggest_comparisons(word: WordAnalysis) -> list[tuple[str, str]]:
    """Return `(side, against)` pairs: later against earlier, the last period, and each other corpus."""
    periods, period = assign_periods(word)
    pairs = []
    if len(periods) > 1:
        middle = int(np.clip(np.ceil(np.median(period[period >= 0])), 1, len(periods) - 1))
        for start in (middle, len(periods) - 1):
            later, earlier = (
                dict.fromkeys([interval[0], interval[-1]]) for interval in (periods[start:], periods[:start])
            )
            pairs.append(("..".join(later), "..".join(earlier)))
    others = (other for other in list_corpora(word.corpus.store) if other.name != word.corpus.name)
    pairs += [
        ("", f"corpus:{corpus.name}") for corpus in others if _find_source_language(corpus, word.language)
    ]
    return list(dict.fromkeys(pairs))


def _find_source_language(corpus: StoredCorpus, language: str) -> str | None:
    variants = (tag for tag in corpus.sources if get_base_language(tag) == get_base_language(language))
    return language if language in corpus.sources else next(variants, None)


def _deduplicate_subcorpus(part: Subcorpus) -> Subcorpus:
    """Deduplicate within `part` only, so a sentence that is on both sides counts on both."""
    uses = deduplicate_uses(part.word, part.uses)
    if not len(uses):
        raise NotFoundError(
            f"{part.word.headword} has no uses in {part.name}, so there is nothing to compare."
        )
    return replace(part, uses=uses)


def _select_all_uses(word: WordAnalysis) -> Subcorpus:
    return Subcorpus(word.corpus.name, word, np.arange(len(word)))


def _parse_subcorpus(word: WordAnalysis, text: str) -> Subcorpus:
    """Resolve the name `text`. A prefix, as in `document:2001` or `corpus:2001`, disambiguates it."""
    kind, _, name = text.partition(":")
    kinds, name = (
        ([kind], name.strip()) if kind in ("corpus", *FACETS) else (["date", "corpus", *FACETS], text)
    )
    corpus = word.corpus
    for kind in kinds:
        if kind == "corpus":
            if any(other.name == name for other in list_corpora(corpus.store)):
                return _select_all_uses(word if name == corpus.name else _analyse_in_corpus(word, name))
            continue
        values = corpus.get_facet(kind).names
        exists = (
            PERIOD.fullmatch(name) and any(match_period(values, name)) if kind == "date" else name in values
        )
        if name and exists:
            return Subcorpus(name, word, np.flatnonzero(match_facet(word, kind, name)), (kind, name))
    dates = sorted(filter(None, corpus.get_facet("date").names))
    hint = f"Its dates run from {dates[0]} to {dates[-1]}." if dates else "Its rows have no dates."
    raise NotFoundError(f"“{text}” is not a period or a document of {corpus.name}, nor a corpus. {hint}")


def _analyse_in_corpus(word: WordAnalysis, name: str) -> WordAnalysis:
    corpus = open_corpus(word.corpus.store, name)
    if not (language := _find_source_language(corpus, word.language)):
        raise InputError(f"The headwords of {name} are in {', '.join(corpus.sources)}, not {word.language}.")
    base_languages = {get_base_language(tag) for tag in word.plan.languages}
    shared = tuple(
        tag for tag in corpus.get_target_languages(language) if get_base_language(tag) in base_languages
    )
    if not shared:
        raise InputError(f"{word.corpus.name} and {name} have no language of translation in common.")
    pos = word.plan.options.pos if any(corpus.get_vocabulary(language).tags) else None
    languages = () if len(shared) == len(corpus.get_target_languages(language)) else shared
    options = replace(word.plan.options, language=language, languages=languages, pos=pos, regroup=())
    return analyse_word(corpus, format_headword_query(corpus, language, word.headword), options)


def _build_complement(word: WordAnalysis, part: Subcorpus) -> Subcorpus:
    if part.word is not word:
        return _select_all_uses(word)
    uses = np.setdiff1d(np.arange(len(word)), part.uses)
    return Subcorpus(f"the rest of {word.corpus.name}", word, uses, excluded_facet=part.facet)


def _make_disjoint(a: Subcorpus, b: Subcorpus) -> tuple[Subcorpus, Subcorpus]:
    """Remove any overlap, as between a year and its corpus, from the larger side."""
    small, large = sorted((a, b), key=lambda part: len(part.uses))
    if len(remaining := np.setdiff1d(large.uses, small.uses)) < len(large.uses):
        large = Subcorpus(
            name=f"{large.name} outside {small.name}",
            word=large.word,
            uses=remaining,
            facet=large.facet,
            excluded_facet=small.facet,
        )
    return (small, large) if small is a else (large, small)
