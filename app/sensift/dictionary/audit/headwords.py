"""Which headwords an audit reads, and the findings on frequent words without an entry."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensift.dictionary.audit.entry_checks import BEST_LINE_COUNT, MAX_NEW_EQUIVALENTS, MIN_EQUIVALENT_SHARE
from sensift.dictionary.audit.findings import Finding, FindingWithUses
from sensift.dictionary.model import SourceDictionary
from sensift.errors import InputError, NotFoundError
from sensift.review.entry import encode_position
from sensift.search.matching import find_matches
from sensift.search.query import format_headword_query
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import plan_analysis
from sensift.words.lemma_kinds import find_function_words, find_proper_names
from sensift.words.options import Options

MAX_AUDITED_USES = 100_000  # bounds the memory of a worker
MIN_FUNCTION_WORD_USES = 1000  # in a small corpus, any word may have a function word's share
MIN_HEADWORD_USES = 5
MIN_HEADWORD_SHARE = 2e-5  # of the corpus's tokens
MAX_MISSING_HEADWORDS = 1000
MAX_HEADWORD_SCORE = 0.5


class Headword(NamedTuple):
    text: str
    use_count: int  # of its rarest word
    is_listed: bool  # in the dictionary


def list_headwords(corpus: StoredCorpus, dictionary: SourceDictionary) -> tuple[list[Headword], list[str]]:
    """Return the headwords to read, and those of the dictionary that are too frequent or no lemma."""
    index = get_vocabulary_index(corpus, dictionary.language)
    vocabulary = index.vocabulary
    shares = index.counts / index.counts.sum()
    is_function_word = find_function_words(corpus, dictionary.language)
    is_skipped = is_function_word & (index.counts >= MIN_FUNCTION_WORD_USES) | (
        index.counts > MAX_AUDITED_USES
    )
    is_listed = np.zeros(len(shares), bool)

    headwords: dict[str, Headword] = {}
    skipped: dict[str, None] = {}
    for entry in dictionary.entries:
        spellings = [
            spelling for spelling in (entry.headword, *entry.variants) if index.find_lemmas(spelling)
        ]
        is_listed[[lemma for spelling in spellings for lemma in index.find_lemmas(spelling)]] = True
        text = spellings[0] if spellings else entry.headword
        # A query for a word that is only a form of another lemma would find all uses of that lemma.
        if is_skipped[index.find_lemmas(text)].any() or (not spellings and index.count_readings(text)):
            skipped[text] = None
        else:
            use_count = min((index.counts[index.find_lemmas(word)].sum() for word in text.split()), default=0)
            headwords[text] = Headword(text, int(use_count), is_listed=True)

    is_content = (
        vocabulary.lemma_is_word & ~is_function_word & ~find_proper_names(corpus, dictionary.language)
    )
    is_frequent = (index.counts >= MIN_HEADWORD_USES) & (shares >= MIN_HEADWORD_SHARE)
    lemmas = np.flatnonzero(is_content & is_frequent & ~is_listed & ~is_skipped)
    missing = [
        Headword(vocabulary.lemmas[lemma], int(index.counts[lemma]), is_listed=False)
        for lemma in lemmas[np.argsort(-index.counts[lemmas], kind="stable")].tolist()
    ]
    return [*headwords.values(), *missing[:MAX_MISSING_HEADWORDS]], list(skipped)


def report_missing_headword(
    corpus: StoredCorpus, language: str, targets: Sequence[str], headword: str
) -> list[FindingWithUses]:
    """Return the finding on a lemma that the dictionary lacks, unless the user has given it a sense."""
    try:
        plan, entry = plan_analysis(
            corpus, format_headword_query(corpus, language, headword), Options(language)
        )
    except InputError, NotFoundError:  # a token such as `a|b`, which no query finds
        return []
    position_batches = [np.empty(0, np.int64)]
    length_batches = [np.empty(0, np.int64)]
    for excerpt in corpus.iter_batches(plan.candidate_rows, [language], include_texts=False):
        matches = find_matches(excerpt.sides[language], plan.query, 0)
        position_batches.append(encode_position(excerpt.row_indices[matches.rows], matches.first_tokens))
        length_batches.append(excerpt.sides[language].tokens.lengths[matches.rows])
    # Sentences of about 15 tokens make the best examples.
    order = np.argsort(abs(np.concatenate(length_batches) - 15), kind="stable")
    positions = np.concatenate(position_batches)[order]
    if entry.senses or not len(positions):
        return []

    index = get_vocabulary_index(corpus, language)
    equivalents = {}
    for target in targets:
        counts = corpus.get_lexicons(language)[target][np.array(index.find_lemmas(headword), int)].sum(axis=0)
        vocabulary = corpus.get_vocabulary(target)
        is_linked = counts >= np.maximum(
            MIN_EQUIVALENT_SHARE * len(positions), 0.02 * vocabulary.lemma_counts
        )
        lemmas = sorted(
            np.flatnonzero(is_linked & vocabulary.lemma_is_word), key=lambda lemma: -counts[lemma]
        )
        if lemmas:
            equivalents[target] = [vocabulary.lemmas[lemma] for lemma in lemmas[:MAX_NEW_EQUIVALENTS]]
    half_score_count = max(50, 10 * MIN_HEADWORD_SHARE * index.counts.sum())
    finding = Finding(
        kind="missing-headword",
        headword=plan.query.headword,
        score=round(float(MAX_HEADWORD_SCORE * len(positions) / (len(positions) + half_score_count)), 4),
        reason=f"The word has {len(positions):,} uses, and no entry.",
        equivalents=equivalents,
        use_count=len(positions),
        best_positions=tuple(positions[:BEST_LINE_COUNT].tolist()),
    )
    return [FindingWithUses(finding, positions)]
