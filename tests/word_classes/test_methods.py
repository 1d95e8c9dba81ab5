from collections import Counter
from itertools import combinations, pairwise, product
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from sensift.core.ragged import RaggedArray
from sensift.corpus.tokens import tokenise
from sensift.word_classes import brown as method
from sensift.word_classes.brown import (
    compute_merge_order,
    compute_mutual_information,
    count_class_bigrams,
    run_brown_clustering,
)
from sensift.word_classes.induction import induce_word_classes
from sensift.word_classes.tagger import tag_tokens
from sensift.word_classes.unsupos import run_chinese_whispers
from sensift.word_classes.word_sequences import count_word_pairs

TEXTS = st.lists(st.lists(st.integers(0, 7), max_size=12), min_size=1, max_size=8)
PARTS_OF_SPEECH = [("the", "a"), ("cat", "dog", "cow"), ("sleeps", "eats", "runs"), ("now", "here")]


def compute_reference_information(rows, class_of):
    """Compute the mutual information of adjacent classes from its definition."""
    bigram_counts = Counter((class_of[a], class_of[b]) for row in rows for a, b in pairwise(row))
    first, second = (Counter(pair[end] for pair in bigram_counts.elements()) for end in (0, 1))
    total = bigram_counts.total()
    return sum(n / total * log2(n * total / first[a] / second[b]) for (a, b), n in bigram_counts.items())


def induce_classes(texts, name, size):
    side = tokenise("und", texts)
    return induce_word_classes(side.tokens, side.vocabulary, name, size)


def test_pairs_stay_within_a_row():
    text = RaggedArray.from_rows([[0, 1, 2], [], [1], [2, 0]])
    assert count_word_pairs(text, 3).toarray().tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert count_word_pairs(text, 3, 2).toarray().tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 0]]


def test_mutual_information_of_two_classes():
    assert compute_mutual_information(np.array([[0, 5], [5, 0]])) == 1
    assert compute_mutual_information(np.array([[5, 5], [5, 5]])) == 0


@pytest.mark.parametrize("name", ["brown", "unsupos"])
def test_a_toy_grammar_gives_its_parts_of_speech(name):
    classes = induce_classes(
        [" ".join(np.random.default_rng(0).permutation(list(product(*PARTS_OF_SPEECH)) * 9).flat)], name, 4
    )
    class_members = [{classes.forms[word] for word in classes.get_members(number)} for number in range(4)]
    assert sorted(map(sorted, class_members)) == sorted(map(sorted, PARTS_OF_SPEECH))


@given(rows=TEXTS, size=st.integers(1, 5))
def test_no_single_move_improves_the_classes(rows, size):
    bigrams = count_word_pairs(RaggedArray.from_rows(rows), 8)
    class_of, paths = run_brown_clustering(bigrams, size)
    best = compute_reference_information(rows, class_of)
    assert len(paths) == len(set(class_of)) == size
    assert compute_mutual_information(count_class_bigrams(bigrams, class_of, size)) == pytest.approx(best)
    for word, target_class in product(range(8), range(size)):
        assert (
            compute_reference_information(rows, [*class_of[:word], target_class, *class_of[word + 1 :]])
            <= best + 1e-6
        )


@given(rows=TEXTS)
def test_each_merge_minimises_information_loss(rows):
    class_of = np.arange(8)
    for survivor, absorbed in compute_merge_order(count_word_pairs(RaggedArray.from_rows(rows), 8).toarray()):
        best = max(
            compute_reference_information(rows, np.where(class_of == a, b, class_of))
            for a, b in combinations(set(class_of), 2)
        )
        class_of[class_of == absorbed] = survivor
        assert compute_reference_information(rows, class_of) == pytest.approx(best, abs=1e-9)
    assert len(set(class_of)) == 1


def test_counts_beyond_the_table_of_logarithms():
    rows = np.random.default_rng(0).integers(0, 8, (6, 9)).tolist()
    bigrams = count_word_pairs(RaggedArray.from_rows(rows), 8)
    small, large = (
        run_brown_clustering(bigrams * factor, 3).class_of for factor in (1, len(method._N_LOG_N))
    )
    assert compute_reference_information(rows, large) == pytest.approx(
        compute_reference_information(rows, small)
    )


@given(rows=TEXTS, size=st.integers(2, 10))
def test_the_paths_are_the_leaves_of_a_full_binary_tree(rows, size):
    paths = run_brown_clustering(count_word_pairs(RaggedArray.from_rows(rows), 8), size).paths
    assert len(paths) == min(size, 8)
    assert sum(0.5 ** len(path) for path in paths) == 1
    assert not any(later.startswith(path) for path, later in pairwise(paths))


def test_chinese_whispers_separates_weakly_linked_cliques():
    graph = np.zeros((7, 7))
    graph[:3, :3] = 1 - np.eye(3)
    graph[3:6, 3:6] = 1 - np.eye(3)
    graph[2, 3] = 0.5
    graph[3, 2] = 0.5
    a, b, c, d, e, f, isolated = run_chinese_whispers(csr_array(graph))
    assert (a == b == c != d == e == f) and isolated == -1


def test_the_context_tags_ambiguous_and_unknown_words():
    forms = ["the", "they", "cat", "run", "walk", "x"]
    lexicon = np.vstack([np.eye(4), [0, 0, 0.5, 0.5], np.zeros(4)])
    text = RaggedArray.from_rows([[0, 2], [1, 3]] * 50 + [[0, 4], [1, 4], [], [0, 5], [1, 5]])
    assert tag_tokens(text, forms, csr_array(lexicon))[-8:].tolist() == [0, 2, 1, 3] * 2


@pytest.mark.parametrize("name", ["brown", "unsupos"])
@pytest.mark.parametrize("texts", [["a"], ["a", "", "B"], ["a A a a"], ["a b c"]])
def test_more_classes_than_words(name, texts):
    records = list(induce_classes(texts, name, 50).iter_records())
    assert {r["word"]: r["count"] for r in records} == Counter(" ".join(texts).lower().split())
    assert len({record["class"] for record in records}) == len(records)
    assert all(record["class"] for record in records)
