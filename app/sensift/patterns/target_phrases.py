"""The recurring translations of a group of uses: of the headword alone, or of its whole expression."""

import re
from typing import NamedTuple

import numpy as np

from sensift.core.ragged import RaggedArray
from sensift.patterns.phrase_citation import PhraseExample, format_phrase
from sensift.patterns.target_sentences import HEAD_LINK, NO_LINK, SOURCE_REACH_TOKENS, WordTables
from sensift.patterns.word_roles import SyntacticRole

# Chosen on the labelled words of europarl11, with `benchmarks/equivalents.py`.
MAX_PHRASES = 5
MAX_PHRASES_WITH_SINGLETONS = 3  # phrases that occur once fill the list up to this length
MAX_CANDIDATES = 30
MAX_PHRASE_LEMMAS = 4
MAX_CITED_EXAMPLES = 30
MIN_EXPRESSION_SHARE = 0.5  # of a group's uses that have an expression, for its words to be translated too
MIN_RECURRING_SHARE = 0.6  # of a group's uses that have a source word, for it to count as an expression's
MIN_RECURRING_USES = 3
MIN_GROUP_SHARE = 0.04  # of the translated uses; rarer translations are mostly alignment errors
MAX_USES_FOR_SINGLETONS = 20  # With more translated uses, a phrase that occurs once is not an equivalent.
MAX_SINGLETON_LEMMAS = 2
MAX_SINGLETON_TOKEN_SHARE = 1e-3  # of the corpus's tokens; a more frequent word must recur to be offered
MAX_SINGLETON_TOKENS = 20  # the same limit for a small corpus, in which every word has a large share
SEARCH_REACH_TOKENS = 3  # from a token that is linked to the source window, for words that the aligner missed
MIN_LOG_LIKELIHOOD = 7  # for such a word to count as linked
MAX_BOUND_SHARE = 0.85  # of a word's uses that are in one phrase, for the word to be offered alone too
SPECIFICITY_EXPONENT = 0.2  # prefers the rarer of two phrases that are about as frequent in the group
NEIGHBOUR_REACH_TOKENS = 2  # from a linked token, within which an unlinked one may complete a phrase


class TargetPhrase(NamedTuple):
    text: str  # in citation form
    lemmas: tuple[int, ...]  # those that identify it, rarest first
    use_count: int


def find_expression_words(context: np.ndarray, citation_forms: np.ndarray, tables: WordTables) -> np.ndarray:
    """Return a mask of the source words in `context` that form an expression with the headword.

    `context` is `(uses, 2 * SOURCE_REACH_TOKENS)` word types, or -1. `citation_forms` has that of each use's
    expression, or "". The mask is empty if the group is not mostly made of expressions.
    """
    vocabulary = tables.vocabulary
    lemmas = vocabulary.lemma_of[context]
    is_word = (context >= 0) & (tables.profile.role[lemmas] != SyntacticRole.BOUNDARY)
    for outwards in is_word[:, SOURCE_REACH_TOKENS - 1 :: -1], is_word[:, SOURCE_REACH_TOKENS:]:
        outwards[:] = np.logical_and.accumulate(outwards, axis=1)
    mask = np.zeros(context.shape, bool)
    if np.mean(citation_forms != "") >= MIN_EXPRESSION_SHARE:
        for form in set(citation_forms.tolist()) - {""}:
            words = set(re.findall(r"\w+", form.lower()))
            has_form = citation_forms == form
            types = [
                word_type
                for word_type in np.unique(context[has_form]).tolist()
                if vocabulary.forms[word_type].lower().rstrip("'’") in words
                or vocabulary.lemmas[vocabulary.lemma_of[word_type]].lower() in words
            ]
            mask[has_form] = np.isin(context[has_form], types)
    pairs = np.unique((lemmas.astype(np.int64) * len(context) + np.arange(len(context))[:, None])[is_word])
    distinct, counts = np.unique(pairs // len(context), return_counts=True)
    recurring = distinct[counts >= max(MIN_RECURRING_USES, MIN_RECURRING_SHARE * len(context))]
    return np.asarray((mask | (np.isin(lemmas, recurring) & tables.is_lexical[lemmas])) & is_word)


def rank_equivalents(
    sentences: RaggedArray, expression_words: np.ndarray, tables: WordTables, is_subentry: bool
) -> list[TargetPhrase]:
    """Return a sense's equivalents, best first.

    `sentences` is from `collect_target_sentences`, and `expression_words` from `find_expression_words`.
    Unless the sense `is_subentry`, the usual translation of the headword alone follows that of the whole
    expression: *ask a question*, *ask*.
    """
    phrases = _find_phrases(sentences, expression_words, tables)
    if not expression_words.any():
        return phrases
    head_phrases = _find_phrases(_unlink_collocates(sentences, expression_words, tables), None, tables)
    # The *problem* of *cause problems* translates only the collocate.
    head_lemmas = {phrase.lemmas for phrase in head_phrases}
    phrases = [
        phrase
        for phrase in phrases
        if phrase.lemmas in head_lemmas
        or not any(set(phrase.lemmas) < set(other.lemmas) and other.use_count > 1 for other in phrases)
    ]
    for index, head_phrase in enumerate(() if is_subentry else head_phrases):
        if head_phrase.use_count > 1 and not any(_is_redundant(head_phrase, phrase) for phrase in phrases):
            more_frequent_count = sum(phrase.use_count >= head_phrase.use_count for phrase in phrases)
            phrases.insert(max(1, more_frequent_count) if index else 1, head_phrase)
            break
    return phrases[:MAX_PHRASES]


def _is_redundant(head_phrase: TargetPhrase, phrase: TargetPhrase) -> bool:
    """Return whether `head_phrase` is `phrase`, or hardly occurs outside it, as *force* in *task force*."""
    is_bound = phrase.use_count >= MAX_BOUND_SHARE * head_phrase.use_count
    is_equal = head_phrase.text == phrase.text or head_phrase.lemmas == phrase.lemmas
    return is_equal or (is_bound and set(head_phrase.lemmas) < set(phrase.lemmas))


def _unlink_collocates(
    sentences: RaggedArray, expression_words: np.ndarray, tables: WordTables
) -> RaggedArray:
    """Remove the headword's links to lemmas that are linked more often to its `expression_words`."""
    tokens = sentences.values.copy()
    lemmas = tables.vocabulary.lemma_of[tokens["type"]]
    is_selected = np.pad(expression_words, ((0, 0), (0, NO_LINK + 1 - HEAD_LINK)))
    is_head = tokens["link"] == HEAD_LINK
    margins = np.bincount(lemmas, is_selected[sentences.get_row_indices(), tokens["link"]] * 1 - is_head)
    tokens["link"][is_head & (margins[lemmas] > 0)] = NO_LINK
    return RaggedArray(tokens, sentences.offsets)


def _dilate_mask(mask: np.ndarray, uses: np.ndarray, reach: int) -> np.ndarray:
    """Return a mask of the tokens within `reach` of one in `mask`. `uses` has each token's sentence."""
    dilated = mask.copy()
    for step in range(1, reach + 1):
        is_same_use = uses[step:] == uses[:-step]
        dilated[step:] |= mask[:-step] & is_same_use
        dilated[:-step] |= mask[step:] & is_same_use
    return dilated


def _select_tokens(
    sentences: RaggedArray, expression_words: np.ndarray | None, tables: WordTables
) -> tuple[np.ndarray, np.ndarray]:
    """Return two token masks: the words that translate the expression, and those that translate no other."""
    uses = sentences.get_row_indices()
    links = sentences.values["link"]
    lemmas = tables.vocabulary.lemma_of[sentences.values["type"]]
    is_selected = np.zeros((len(sentences), NO_LINK + 1), bool)
    is_selected[:, :HEAD_LINK] = False if expression_words is None else expression_words
    is_selected[:, HEAD_LINK] = True
    is_linked = is_selected[uses, links] & tables.vocabulary.lemma_is_word[lemmas]
    is_core = is_linked & tables.is_lexical[lemmas]
    is_free = is_linked | (links == NO_LINK)
    if expression_words is None:
        return is_core, is_free

    # The aligner seldom links all the words of an idiom, but they recur near the words that it does link.
    is_searched = _dilate_mask(links <= HEAD_LINK, uses, SEARCH_REACH_TOKENS)
    is_unlinked = is_searched & (links == NO_LINK) & tables.is_lexical[lemmas]
    pairs = np.unique((lemmas.astype(np.int64) << 32 | uses)[is_unlinked | is_core])
    distinct, counts = np.unique(pairs >> 32, return_counts=True)
    expected = np.maximum(tables.profile.share[distinct], 1e-9) * np.count_nonzero(is_searched)
    is_recurring = (counts >= max(2, MIN_GROUP_SHARE * len(sentences))) & (
        counts * np.log(counts / expected) - counts >= MIN_LOG_LIKELIHOOD
    )
    is_recurring &= counts >= 4 * expected
    has_core = np.bincount(uses[is_core], minlength=len(sentences)) > 0
    is_adjacent = _dilate_mask(is_core, uses, NEIGHBOUR_REACH_TOKENS) | ~has_core[uses]
    is_core |= is_unlinked & is_adjacent & np.isin(lemmas, distinct[is_recurring])

    # A function word is a translation only if it is all that the headword has: *disposer de* is *have*.
    has_core = np.bincount(uses[is_core], minlength=len(sentences)) > 0
    is_core |= is_linked & (links == HEAD_LINK) & ~has_core[uses]
    return is_core, is_free


def _find_phrases(
    sentences: RaggedArray, expression_words: np.ndarray | None, tables: WordTables
) -> list[TargetPhrase]:
    """Return the translations of the headword with its `expression_words`, most frequent first.

    A phrase is a set of lemmas, so that word order and inserted words do not split it. Each use counts
    for one phrase at most. If `expression_words` is None, only the words linked to the headword are read.
    """
    uses = sentences.get_row_indices()
    lemmas = tables.vocabulary.lemma_of[sentences.values["type"]]
    is_core, is_free = _select_tokens(sentences, expression_words, tables)
    is_near = _dilate_mask(is_core, uses, NEIGHBOUR_REACH_TOKENS)
    candidates = _list_candidates(uses[is_core], lemmas[is_core])
    if not candidates:
        return []
    similarity = _compute_similarity(candidates, uses, lemmas, is_core, is_near)
    weights = np.array([tables.profile.share[candidate].min() for candidate in candidates])
    weights = np.maximum(weights, 1e-5) ** -SPECIFICITY_EXPONENT
    is_expression = expression_words is not None and bool(expression_words.any())
    translated_count = len(np.unique(uses[is_core]))

    def make_example(use: int, candidate: np.ndarray) -> PhraseExample:
        span = slice(*sentences.offsets[use : use + 2])
        priorities = is_core[span] * 1 + is_near[span]
        positions = sorted(int(np.argmax(priorities * (lemmas[span] == lemma))) for lemma in candidate)
        return PhraseExample(sentences[use]["type"].tolist(), positions, is_free[span])

    phrases: dict[str, TargetPhrase] = {}
    while len(phrases) < MAX_PHRASES and similarity.any():
        best = int(np.argmax(weights * (similarity**2).sum(axis=0)))
        # A use stays available for a recurring phrase that matches it better.
        is_recurring = (similarity == 1).sum(axis=0) >= 2
        has_better = (similarity[:, is_recurring] > similarity[:, [best]]).any(axis=1)
        matched = np.flatnonzero((similarity[:, best] > 0) & ~has_better)
        similarity[:, best] = 0
        best_lemmas = set(candidates[best].tolist())
        is_fragment = is_expression and any(best_lemmas < set(phrase.lemmas) for phrase in phrases.values())
        if is_fragment or (len(matched) == 1 and len(phrases) >= MAX_PHRASES_WITH_SINGLETONS):
            continue
        if not _is_supported(candidates[best], len(matched), translated_count, tables):
            continue
        similarity[matched] = 0
        sample = matched[:: len(matched) // MAX_CITED_EXAMPLES + 1].tolist()
        examples = [make_example(use, candidates[best]) for use in sample]
        text = format_phrase(examples, tables, is_expression)
        use_count = len(matched) + (phrases[text].use_count if text in phrases else 0)
        phrases[text] = TargetPhrase(
            text, tuple(sorted(best_lemmas, key=tables.profile.share.__getitem__)), use_count
        )
    return sorted(phrases.values(), key=lambda phrase: -phrase.use_count)


def _compute_similarity(
    candidates: list[np.ndarray],
    uses: np.ndarray,
    lemmas: np.ndarray,
    is_core: np.ndarray,
    is_near: np.ndarray,
) -> np.ndarray:
    """Return `(uses, candidates)` Jaccard indices with the core lemmas; 0 unless the use has all nearby.

    The other arguments have one value per token.
    """
    use_count = int(uses[-1]) + 1
    columns = np.unique(np.concatenate(candidates))
    members = np.array([np.isin(columns, candidate) for candidate in candidates], np.float32).T
    is_member = np.isin(lemmas, columns)

    def count_shared_lemmas(mask: np.ndarray) -> np.ndarray:
        table = np.zeros((use_count, len(columns)), np.float32)
        table[uses[mask], columns.searchsorted(lemmas[mask])] = 1
        return np.asarray(table @ members)

    sizes = members.sum(axis=0)
    shared = count_shared_lemmas(is_core & is_member)
    core_uses = np.unique((uses.astype(np.int64) << 32 | lemmas)[is_core]) >> 32
    unions = np.bincount(core_uses, minlength=use_count)[:, None] + sizes - shared
    return np.asarray(shared / unions * (count_shared_lemmas(is_near & is_member) == sizes))


def _list_candidates(uses: np.ndarray, lemmas: np.ndarray) -> list[np.ndarray]:
    """Return the most frequent sets of `lemmas` that one of `uses` has, each sorted."""
    pairs = np.unique(uses.astype(np.int64) << 32 | lemmas)
    _, starts, sizes = np.unique(pairs >> 32, return_index=True, return_counts=True)
    steps = np.arange(MAX_PHRASE_LEMMAS)
    indices = np.minimum(starts[:, None] + steps, len(pairs) - 1)
    table = np.where(steps < sizes[:, None], pairs[indices] & 0xFFFFFFFF, -1)[sizes <= MAX_PHRASE_LEMMAS]
    sets, counts = np.unique(table, axis=0, return_counts=True)
    return [row[row >= 0] for row in sets[np.argsort(-counts, kind="stable")[:MAX_CANDIDATES]]]


def _is_supported(lemmas: np.ndarray, use_count: int, translated_count: int, tables: WordTables) -> bool:
    """Return whether `use_count` of the group's `translated_count` uses make `lemmas` an equivalent."""
    if use_count < max(1, MIN_GROUP_SHARE * translated_count):
        return False
    if not tables.is_lexical[lemmas].any():
        return use_count >= max(MIN_RECURRING_USES, translated_count / 3)
    if use_count > 1 or translated_count == 1:
        return True
    share = tables.profile.share[lemmas].min()
    is_specific = (
        share <= MAX_SINGLETON_TOKEN_SHARE
        or tables.vocabulary.lemma_counts[lemmas].min() <= MAX_SINGLETON_TOKENS
    )
    is_short = len(lemmas) <= MAX_SINGLETON_LEMMAS
    return bool(is_specific and is_short and translated_count <= MAX_USES_FOR_SINGLETONS)
