import random

import numpy as np
import pytest
from align.synthetic_languages import generate_pairs, get_links, make_sides
from hypothesis import given, settings
from hypothesis import strategies as st

from sensift.align import training
from sensift.align.words import align_sides, build_alignment_from_links
from sensift.core.ragged import RaggedArray
from sensift.corpus.model import LINK_DTYPE


def compute_f1(predicted, gold):
    return (
        2 * sum(len(a & b) for a, b in zip(predicted, gold, strict=True)) / sum(map(len, [*predicted, *gold]))
    )


def test_links_are_learnt_from_600_rows_without_cognates():
    pairs = generate_pairs(600)
    alignment = align_sides(*make_sides(pairs))
    assert (
        compute_f1([get_links(alignment, row) for row in range(600)], [pair.links for pair in pairs]) > 0.95
    )


def test_empty_and_very_long_rows_shift_nothing():
    pairs = generate_pairs(500)
    long_row = [word for pair in generate_pairs(900, seed=1) for word in pair.source][:8000]
    glossary = {pair.source[i]: pair.target[j] for pair in generate_pairs(900, seed=1) for i, j in pair.links}
    edge_cases = [
        ([], ["и"]),
        (["x"], []),
        ([], []),
        (long_row, [glossary[word] for word in long_row]),
        (long_row, ["и"]),
    ]

    alignment = align_sides(*make_sides([*edge_cases, *pairs]))

    assert alignment.links.lengths[:3].tolist() == alignment.fit[:3].tolist() == [0, 0, 0]
    assert compute_f1([get_links(alignment, 3)], [{(i, i) for i in range(8000)}]) > 0.95
    assert (
        compute_f1([get_links(alignment, row + 5) for row in range(500)], [pair.links for pair in pairs])
        > 0.95
    )


def test_a_particle_far_from_its_verb_joins_it():
    pairs = generate_pairs(800, max_length=25)
    particle_rows = [row for row in range(0, 800, 10) if len(pairs[row].source) > 14][:20]
    for row in particle_rows:
        pairs[row] = ["proposer", *pairs[row].source], ["schlagen", *pairs[row].target, "vor"]
    alignment = align_sides(*make_sides(pairs))
    assert (
        sum({(0, 0), (0, len(pairs[row][1]) - 1)} <= get_links(alignment, row) for row in particle_rows) >= 18
    )


def test_the_result_does_not_depend_on_the_threads(monkeypatch):
    monkeypatch.setattr(training, "CHUNK_ROWS", 4)
    sides = make_sides(generate_pairs(400))
    results = []
    for threads in ("1", "5"):
        monkeypatch.setenv("SENSIFT_THREADS", threads)
        alignment = align_sides(*sides)
        results.append((alignment.links.values.tobytes(), alignment.fit.tobytes()))
    assert results[0] == results[1]


def test_progress_rises_and_can_cancel():
    shares = []

    def record_and_cancel(stage, share):
        shares.append(share)
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        align_sides(*make_sides(generate_pairs(50)), record_and_cancel)
    assert shares == sorted(shares) and shares[-1] < 0.6


SENTENCE = st.lists(st.sampled_from(["a", "Été", "ete", "中", ",", "12", "lengthy" * 5]), max_size=12)


@settings(max_examples=25)
@given(st.lists(st.tuples(SENTENCE, SENTENCE), max_size=6))
def test_links_are_sorted_distinct_and_inside_their_row(rows):
    alignment = align_sides(*make_sides(rows))
    assert len(alignment.links) == len(alignment.fit) == len(rows)
    for row, (source, target) in enumerate(rows):
        links = alignment.links[row].tolist()
        assert [link[:2] for link in links] == sorted(get_links(alignment, row))
        assert all(i < len(source) and j < len(target) and 0 < weight <= 1 for i, j, weight in links)
        assert 0 <= alignment.fit[row] <= bool(source and target)


@pytest.mark.parametrize("external_links", [False, True])
def test_fit_sets_shifted_rows_and_copies_apart_but_not_free_translations(external_links):
    gold = generate_pairs(1000)
    pairs = list(gold)
    rng = random.Random(0)
    shifted = range(7, 990, 20)
    copied = range(1, 990, 100)
    free = range(4, 990, 40)
    for row in shifted:
        pairs[row] = gold[row].source, gold[row + 1].target, {(0, 0), (1, 1)}
    for row in copied:
        pairs[row] = gold[row].source, gold[row].source, {(0, 0), (1, 1)}
    for row in free:  # in another order, and with a word replaced
        pairs[row] = (
            gold[row].source,
            [*rng.sample(gold[row].target, len(gold[row].target) - 1), "щщщщщ"],
            set(),
        )
    pairs[2] = ["Amen"], ["Amen"], {(0, 0)}
    links = RaggedArray.from_rows([[(i, j, 1) for i, j in sorted(pair[2])] for pair in pairs], LINK_DTYPE)

    fit = (
        build_alignment_from_links(*make_sides(pairs), links)
        if external_links
        else align_sides(*make_sides(pairs))
    ).fit

    assert np.mean(fit[shifted] < 0.5) > 0.9
    assert fit[copied].max() < 0.1
    assert np.mean(fit[free] > 0.5) > 0.9
    assert fit[2] > 0.5
    assert np.mean(np.delete(fit, [*shifted, *copied]) > 0.5) > 0.99
