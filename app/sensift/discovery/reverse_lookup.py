"""From a translation back to the headwords that it translates."""

from dataclasses import dataclass, replace

import numpy as np

from sensift.corpus.languages import get_language_name, resolve_language
from sensift.errors import InputError, NotFoundError
from sensift.search.matching import find_matches
from sensift.search.query import format_headword_query
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import MIN_ROWS_FOR_STORED_ANALYSIS, AnalysisPlan, plan_analysis
from sensift.words.link_corrections import apply_link_corrections
from sensift.words.linked_words import collect_linked_words
from sensift.words.options import Options


@dataclass(frozen=True)
class TranslatedHeadword:
    headword: str
    language: str
    query: str
    links: int  # between it and the translation, including those in misaligned sentence pairs
    share: float  # of all the translation's links to that language
    own_share: float  # of all the headword's links to the translation's language
    uses: int | None = None  # the lines of its concordance with this translation; None if not counted


@dataclass(frozen=True)
class ReverseLookupResult:
    lemma: str
    language: str
    tokens: int  # in the corpus
    headwords: list[TranslatedHeadword]  # the commonest first


def find_translated_headwords(corpus: StoredCorpus, language: str, text: str) -> ReverseLookupResult:
    """Return the headwords linked to `text`, a lemma or else a form of `language`, preferring exact case."""
    language = resolve_language(language, list(corpus.languages))
    index = get_vocabulary_index(corpus, language)
    text = text.strip()
    names = index.vocabulary.lemmas
    lemmas = index.find_lemmas(text) or [lemma for lemma, _ in index.count_readings(text).most_common(1)]
    if not lemmas:
        raise NotFoundError(f"The {get_language_name(language)} of {corpus.name} has no word “{text}”.")
    target_lemma = max(lemmas, key=lambda lemma: (names[lemma] == text, index.counts[lemma]))
    headwords = []
    for source in (source for source, target in corpus.pairs if target == language):
        lexicon = corpus.get_lexicons(source)[language]
        vocabulary = corpus.get_vocabulary(source)
        links = lexicon[:, [target_lemma]].sum(axis=1) * vocabulary.lemma_is_word
        linked = np.flatnonzero(links)
        total = links.sum()
        for lemma, own_total in zip(linked.tolist(), lexicon[linked].sum(axis=1).tolist(), strict=True):
            headword = vocabulary.lemmas[lemma]
            count = int(links[lemma])
            query = format_headword_query(corpus, source, headword)
            headwords.append(
                TranslatedHeadword(
                    headword=headword,
                    language=source,
                    query=query,
                    links=count,
                    share=float(count / total),
                    own_share=count / own_total,
                )
            )
    headwords.sort(key=lambda headword: (-headword.links, headword.headword))
    return ReverseLookupResult(
        names[target_lemma], language, int(index.vocabulary.lemma_counts[target_lemma]), headwords
    )


def add_use_counts(
    corpus: StoredCorpus, translation: ReverseLookupResult, page: slice
) -> ReverseLookupResult:
    """Return `translation` with `uses` set in `headwords[page]`, without analysing any of them.

    A headword in `MIN_ROWS_FOR_STORED_ANALYSIS` rows or more keeps `uses=None`: counting it would read most
    of the corpus.
    """
    headwords = list(translation.headwords)
    plans: dict[str, dict[int, AnalysisPlan]] = {}
    for index in range(len(headwords))[page]:
        headword = headwords[index]
        try:
            plan, _ = plan_analysis(corpus, headword.query, Options(headword.language))
        except InputError, NotFoundError:  # a token such as `a|b`, which no query matches
            headwords[index] = replace(headword, uses=0)
            continue
        if len(plan.candidate_rows) < MIN_ROWS_FOR_STORED_ANALYSIS:
            plans.setdefault(headword.language, {})[index] = plan
    for source, source_plans in plans.items():
        counts = _count_uses(corpus, source, translation, list(source_plans.values()))
        for index, count in zip(source_plans, counts, strict=True):
            headwords[index] = replace(headwords[index], uses=count)
    return replace(translation, headwords=headwords)


def _count_uses(
    corpus: StoredCorpus, source: str, translation: ReverseLookupResult, plans: list[AnalysisPlan]
) -> list[int]:
    """Return the number of uses of each of `plans` that are linked to `translation`."""
    target = translation.language
    vocabulary = corpus.get_vocabulary(target)
    lemma = vocabulary.lemmas.index(translation.lemma)
    matching_rows = [np.empty(0, np.int64)]
    for excerpt in corpus.iter_batches(
        np.unique(np.concatenate([plan.candidate_rows for plan in plans])), [target], include_texts=False
    ):
        tokens = excerpt.sides[target].tokens
        matching_rows.append(
            excerpt.row_indices[tokens.get_row_indices()[vocabulary.lemma_of[tokens.values] == lemma]]
        )

    counts = [0] * len(plans)
    for excerpt in corpus.iter_batches(
        np.unique(np.concatenate(matching_rows)), [source, target], include_texts=False
    ):
        for index, plan in enumerate(plans):
            matches = find_matches(excerpt.sides[source], plan.query, context_size=0)
            if len(matches):
                corpus_matches = replace(matches, rows=excerpt.row_indices[matches.rows])
                relinked = apply_link_corrections(excerpt, source, corpus_matches, plan.corrections)
                links = collect_linked_words(relinked, source, target, matches.rows, matches.tokens)
                counts[index] += len(np.unique(links["use"][links["lemma"] == lemma]))
    return counts
