from align.synthetic_languages import generate_pairs
from hypothesis import given, settings
from hypothesis import strategies as st

from sensift.align.sentences import align_documents, align_sentences


def generate_texts(count, seed=0):
    pairs = generate_pairs(count, seed)
    return [" ".join(pair.source) for pair in pairs], [" ".join(pair.target) for pair in pairs]


def test_merged_sentences_and_a_missing_chapter_are_found():
    source, sentences = generate_texts(900)
    groups = [[row, row + 1] if row % 10 == 0 else [row] for row in range(900) if row % 10 != 1]
    groups = [group for group in groups if not 300 <= group[0] < 600]

    beads = align_sentences(source, [" ".join(sentences[row] for row in group) for group in groups])

    assert sum((group, [index]) in beads for index, group in enumerate(groups)) > 0.97 * len(groups)
    assert sum(([row], []) in beads for row in range(300, 600)) > 295


def test_short_documents_share_one_lexicon():
    documents = [generate_texts(10, seed) for seed in range(60)]
    results = align_documents([(source, target[:4] + target[5:]) for source, target in documents])
    expected = [([row], [] if row == 4 else [row - (row > 4)]) for row in range(10)]
    assert sum(bead in beads for beads in results for bead in expected) > 0.9 * 600


DOCUMENT = st.lists(st.sampled_from(["", "Oui.", "Yes, 12 of them.", "是。", "word " * 60]), max_size=80)


@settings(max_examples=15)
@given(st.lists(st.tuples(DOCUMENT, DOCUMENT), max_size=3))
def test_every_sentence_is_in_one_bead_in_order(documents):
    for document, beads in zip(documents, align_documents(documents), strict=True):
        assert all(source or target for source, target in beads)
        for side in (0, 1):
            assert [row for bead in beads for row in bead[side]] == list(range(len(document[side])))
