"""The usual translation of a collocation: that of the headword, and that of its collocate."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.core.ragged import RaggedArray
from sensift.corpus.model import Corpus
from sensift.words.analysis import WordAnalysis
from sensift.words.link_corrections import apply_link_corrections
from sensift.words.linked_words import collect_linked_words
from sensift.words.sketch import Collocate

MAX_SAMPLED_USES = 50  # per collocate, evenly spaced; this bounds the rows that are read


class CollocationTranslation(NamedTuple):
    """Target lemmas. Each is empty if no translation recurs, or if most uses have no link."""

    language: str
    headword: str
    collocate: str


@cache_on_owner
def translate_collocates(
    word: WordAnalysis, collocates: tuple[Collocate, ...], languages: tuple[str, ...]
) -> dict[Collocate, list[CollocationTranslation]]:
    """Return each collocate's translations, in the order of `languages`. An empty one is omitted."""
    translations: dict[Collocate, list[CollocationTranslation]] = {item: [] for item in collocates}
    if not (collocates and languages):
        return translations
    steps = [-(-len(item.uses) // MAX_SAMPLED_USES) for item in collocates]
    uses = RaggedArray.from_rows(
        [item.uses[::step].tolist() for item, step in zip(collocates, steps, strict=True)]
    )
    tokens = np.concatenate([item.tokens[::step] for item, step in zip(collocates, steps, strict=True)])
    lemma_pairs = _read_lemma_pairs(word, uses.values, tokens.astype(np.int32), languages)
    for language, pairs in zip(languages, lemma_pairs, strict=True):
        names = word.corpus.get_vocabulary(language).lemmas
        for index, collocate in enumerate(collocates):
            pair = _select_usual_pair(RaggedArray(pairs, uses.offsets)[index])
            if max(pair) >= 0:
                spellings = (names[lemma] if lemma >= 0 else "" for lemma in pair)
                translations[collocate].append(CollocationTranslation(language, *spellings))
    return translations


def _select_usual_pair(pairs: np.ndarray) -> tuple[int, int]:
    """Return the commonest headword lemma of `pairs` (uses, 2), and the commonest collocate lemma with it."""
    headword = _find_usual_lemma(pairs[:, 0])
    return headword, _find_usual_lemma(pairs[(pairs[:, 0] == headword) | (headword < 0), 1])


def _find_usual_lemma(lemmas: np.ndarray) -> int:
    linked = lemmas[lemmas >= 0].tolist()
    lemma, count = Counter(linked).most_common(1)[0] if linked else (-1, 0)
    return lemma if count >= 2 and 2 * len(linked) >= len(lemmas) else -1


def _read_lemma_pairs(
    word: WordAnalysis, uses: np.ndarray, tokens: np.ndarray, languages: tuple[str, ...]
) -> np.ndarray:
    """Return (languages, len(uses), 2) target lemmas or -1: of each use, and of its collocate at `tokens`."""
    matches = word.matches
    corpus_rows = matches.rows[uses]
    pairs = np.empty((len(languages), len(uses), 2), np.int32)
    batches = word.corpus.iter_batches(
        np.unique(corpus_rows), [word.language, *languages], include_texts=False
    )
    for excerpt in batches:
        excerpt = apply_link_corrections(excerpt, word.language, matches, word.plan.corrections)
        selected = np.flatnonzero(np.isin(corpus_rows, excerpt.row_indices))
        rows = excerpt.row_indices.searchsorted(corpus_rows[selected])
        headword_tokens = matches.tokens.take_rows(uses[selected])
        collocate_tokens = RaggedArray(tokens[selected], np.arange(len(selected) + 1))
        for index, language in enumerate(languages):
            for column, positions in enumerate((headword_tokens, collocate_tokens)):
                pairs[index, selected, column] = _translate_tokens(
                    excerpt, word.language, language, rows, positions
                )
    return pairs


def _translate_tokens(
    excerpt: Corpus, source: str, target: str, rows: np.ndarray, tokens: RaggedArray
) -> np.ndarray:
    """Return per row of `tokens` its rarest linked lemma, so as to skip a linked article; -1 for no link."""
    links = collect_linked_words(excerpt, source, target, rows, tokens)
    counts = excerpt.sides[target].vocabulary.lemma_counts
    links = links[np.argsort(counts[links["lemma"]], kind="stable")]
    linked, firsts = np.unique(links["use"], return_index=True)
    lemmas = np.full(len(rows), -1, np.int32)
    lemmas[linked] = links["lemma"][firsts]
    return lemmas
