"""Good examples of a sense: whole, short, typical and well aligned, in the manner of GDEX."""

import re

import numpy as np

from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.lines import ConcordanceLine, read_lines
from sensift.words.typicality import compute_typicality

SHORTLIST_SIZE = 30  # the sentences that are read for each sense
# In tokens, chosen by reading suggestions on europarl11. Shorter sentences seldom show a meaning.
MIN_IDEAL_LENGTH = 7
MAX_IDEAL_LENGTH = 20
MIN_LEMMA_COUNT = 3  # a lemma with fewer tokens is probably a name or a typo
MIN_SCORE = 0.05  # below this score, a sentence is suggested only if there is no other
MAX_LEMMA_OVERLAP = 0.5  # the maximum Jaccard similarity between the lemma sets of two examples
SENTENCE_END = re.compile(r"(?<!\.)[.!?。！？؟;·।]\W{0,2}$")
PENALISED_CHARACTERS = re.compile(r"[\d()\[\]{}<>«»“”\"/@*§%:–—]|\.\.\.|…")


def suggest_examples(
    word: WordAnalysis, uses: np.ndarray, excluded: np.ndarray, limit: int, existing: list[ConcordanceLine]
) -> list[ConcordanceLine]:
    """Return up to `limit` of `uses`, best first, that are dissimilar to each other and to `existing`.

    `excluded` is a boolean mask over all the uses of `word`.
    """
    typicality = compute_typicality(word, uses)
    matches = word.matches
    # The kept context shows which sentences are short, without reading any.
    visible_ends = (matches.before[uses, -1] < 0).astype(int) + (matches.after[uses, -1] < 0)
    prior_scores = (1 + typicality) * (1 + visible_ends) / np.where(word.analysis.repeats[uses] < 0, 1, 10)
    candidates = np.flatnonzero(~excluded[uses] & (word.analysis.status[uses] != UseStatus.BROKEN))
    shortlist = candidates[np.argsort(-prior_scores[candidates], kind="stable")[:SHORTLIST_SIZE]]
    lines = list(read_lines(word, uses[shortlist]))
    scores = (0.5 + typicality[shortlist]) * [
        _score_readability(line) * _score_alignment(line) for line in lines
    ]

    selected: list[ConcordanceLine] = []
    seen_lemmas = [_get_lemma_set(line) for line in existing]
    for index in np.argsort(-scores, kind="stable"):
        lemmas = _get_lemma_set(lines[index])
        if len(selected) >= limit or (seen_lemmas and scores[index] < MIN_SCORE):
            break
        if all(len(lemmas & other) <= MAX_LEMMA_OVERLAP * len(lemmas | other) for other in seen_lemmas):
            selected.append(lines[index])
            seen_lemmas.append(lemmas)
    return selected


def _get_lemma_set(line: ConcordanceLine) -> set[int]:
    side = line.source.side
    return set(side.vocabulary.lemma_of[side.tokens[line.source.row_index]].tolist())


def _score_readability(line: ConcordanceLine) -> float:
    text = line.source.text
    side = line.source.side
    length = len(side.tokens[line.source.row_index])
    is_complete = text[0].isalpha() and not text[0].islower() and SENTENCE_END.search(text)
    rare_count = sum(side.vocabulary.lemma_counts[lemma] < MIN_LEMMA_COUNT for lemma in _get_lemma_set(line))
    brevity = min(length / MIN_IDEAL_LENGTH, 1) ** 2 * min(MAX_IDEAL_LENGTH / length, 1) ** 2
    return (
        (1 if is_complete else 0.3)
        * brevity
        * 0.8 ** len(PENALISED_CHARACTERS.findall(text))
        * 0.93**rare_count
    )


def _score_alignment(line: ConcordanceLine) -> float:
    """Return 0.25 to 1, by the share of translations that are well aligned and linked to the use."""
    is_linked = [bool(passage.tokens) and not passage.misaligned for passage in line.translations.values()]
    return (1 + 3 * sum(is_linked) / len(is_linked)) / 4 if is_linked else 1
