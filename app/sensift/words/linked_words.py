"""The target words linked to each use, in every language: the source of the translation filter and counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import chain, product

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.core.ragged import RaggedArray
from sensift.corpus.model import Corpus
from sensift.corpus.spelling import fold_spelling, make_search_key, normalize_spelling
from sensift.search.vocabulary_index import get_vocabulary_index
from sensift.senses.evidence import collect_evidence
from sensift.senses.vectors import MIN_ALIGNMENT_FIT
from sensift.words.analysis import WordAnalysis
from sensift.words.link_corrections import apply_link_corrections

# `token` is a position in the target sentence. `lemma` and `type` index the target vocabulary.
LINKED_WORD = np.dtype([("use", np.int32), ("token", np.int32), ("lemma", np.int32), ("type", np.int32)])


@dataclass(frozen=True)
class TranslationCount:
    language: str
    lemma: str
    use_count: int


def collect_linked_words(
    excerpt: Corpus, source: str, target: str, rows: np.ndarray, tokens: RaggedArray, unfiltered: bool = False
) -> np.ndarray:
    """Return a `LINKED_WORD` array, sorted by use and token.

    `rows` and `tokens` are as in `collect_evidence`.
    Links to punctuation and links in misaligned sentence pairs are omitted, unless `unfiltered` is set.
    """
    evidence = collect_evidence(excerpt, source, [target], rows, tokens, include_context=False)
    side = excerpt.sides[target]
    links = evidence.links.values
    linked_words = np.empty(len(links), LINKED_WORD)
    uses = evidence.links.get_row_indices()
    linked_words["use"] = uses
    linked_words["token"] = links["token"]
    linked_words["lemma"] = links["lemma"]
    linked_words["type"] = side.tokens.values[side.tokens.offsets[rows[uses]] + links["token"]]
    is_valid = (evidence.fit[uses, 0] >= MIN_ALIGNMENT_FIT) & side.vocabulary.lemma_is_word[links["lemma"]]
    return np.asarray(linked_words[is_valid | unfiltered])


def get_linked_words(word: WordAnalysis, unfiltered: bool = False) -> dict[str, np.ndarray]:
    """Return a `LINKED_WORD` array per target language, whether or not `word` is clustered on it."""
    return _read_linked_words(word, unfiltered)  # one cache key, whether or not `unfiltered` is passed


@cache_on_owner
def _read_linked_words(word: WordAnalysis, unfiltered: bool) -> dict[str, np.ndarray]:
    matches = word.matches
    batches: dict[str, list[np.ndarray]] = {
        target: [] for target in word.corpus.get_target_languages(word.language)
    }
    if not batches:
        return {}
    for excerpt in word.corpus.iter_batches(np.unique(matches.rows), include_texts=False):
        uses = np.flatnonzero(np.isin(matches.rows, excerpt.row_indices))
        excerpt = apply_link_corrections(excerpt, word.language, matches, word.plan.corrections)
        rows = excerpt.row_indices.searchsorted(matches.rows[uses])
        tokens = matches.tokens.take_rows(uses)
        for target, arrays in batches.items():
            links = collect_linked_words(excerpt, word.language, target, rows, tokens, unfiltered)
            links["use"] = uses[links["use"]]
            arrays.append(links)
    return {target: np.concatenate(arrays) for target, arrays in batches.items()}


def _get_filter_links(word: WordAnalysis) -> dict[str, np.ndarray]:
    """The `paper` preset builds its vectors from every link, so its filter matches every link."""
    return get_linked_words(word, unfiltered=word.plan.options.preset == "paper")


def count_translations(word: WordAnalysis, languages: list[str]) -> list[TranslationCount]:
    """Count the uses that `match_translation` returns for each `LANGUAGE:LEMMA`, in descending order."""

    def count_lemmas(language: str) -> Iterator[TranslationCount]:
        links = _get_filter_links(word)[language]
        names = word.corpus.get_vocabulary(language).lemmas
        pairs = np.unique(links["lemma"].astype(np.int64) << 32 | links["use"])
        for lemma, use_count in zip(*np.unique(pairs >> 32, return_counts=True), strict=True):
            yield TranslationCount(language, names[lemma], int(use_count))

    counts = [count for language in languages for count in count_lemmas(language)]
    return sorted(counts, key=lambda count: -count.use_count)


def match_translation(word: WordAnalysis, query: str) -> np.ndarray:
    """Return a boolean mask of the uses that are linked to `query`, which is `[LANGUAGE:]WORD...`.

    `LANGUAGE:LEMMA` matches that lemma alone. Any other word matches lemmas and forms, case-sensitively
    if that matches any use. For several words, see `_match_phrase`.
    """
    links = _get_filter_links(word)
    prefix, _, suffix = query.partition(":")
    languages = [language for language in links if suffix and language.lower() == prefix.strip().lower()]
    text = (suffix if languages else query).strip()

    strategies: list[tuple[list[str], Callable[[str, str], str]]] = (
        [(["lemma"], normalize_spelling)] if languages else []
    )
    strategies += [
        (["lemma", "type"], normalize) for normalize in (normalize_spelling, fold_spelling, make_search_key)
    ]
    mask = np.zeros(len(word), bool)
    for fields, normalize in strategies:
        for language, field in product(languages or links, fields):
            vocabulary = word.corpus.get_vocabulary(language)
            names = vocabulary.lemmas if field == "lemma" else vocabulary.forms
            ids = links[language][field]
            key = normalize(text, language)
            matches = [
                item_id for item_id in np.unique(ids).tolist() if normalize(names[item_id], language) == key
            ]
            mask[links[language]["use"][np.isin(ids, matches)]] = True
        if mask.any():
            return mask
    if len(spellings := text.split()) > 1:
        for language in languages or links:
            mask |= _match_phrase(word, language, links[language], spellings)
    return mask


def _match_phrase(word: WordAnalysis, language: str, links: np.ndarray, spellings: list[str]) -> np.ndarray:
    """Return a mask of the uses that are linked to all `spellings`, or to one where all are consecutive.

    The aligner seldom links the *for* of *pay for*. Each spelling is a lemma or a form, in any letter case.
    """
    index = get_vocabulary_index(word.corpus, language)
    slots = [
        [
            *index.find_form_types(spelling),
            *chain(*map(index.get_word_types, index.find_lemmas(spelling))),
        ]
        for spelling in spellings
    ]
    slot_links = [links[np.isin(links["type"], types)] for types in slots]
    mask = np.zeros(len(word), bool)
    mask[reduce(np.intersect1d, (matched_links["use"] for matched_links in slot_links))] = True

    # One candidate per link: its use, and the position at which the phrase would start.
    uses = np.concatenate([matched_links["use"] for matched_links in slot_links])
    starts = np.concatenate(
        [matched_links["token"] - offset for offset, matched_links in enumerate(slot_links)]
    )
    rows = word.matches.rows[uses]
    for excerpt in word.corpus.iter_batches(np.unique(rows), [language], include_texts=False):
        tokens = excerpt.sides[language].tokens
        candidates = np.flatnonzero(np.isin(rows, excerpt.row_indices) & (starts >= 0))
        for offset, types in enumerate(slots):
            row_indices = excerpt.row_indices.searchsorted(rows[candidates])
            positions = tokens.offsets[row_indices] + starts[candidates] + offset
            is_in_row = positions < tokens.offsets[row_indices + 1]
            candidates = candidates[is_in_row][np.isin(tokens.values[positions[is_in_row]], types)]
        mask[uses[candidates]] = True
    return mask
