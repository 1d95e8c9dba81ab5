"""After a re-import, a verdict stays on its sentence, or is unmatched if the match is ambiguous."""

from itertools import count

import pytest
import tiny_corpus
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sensift.corpus.rows import Origin
from sensift.review import verdicts
from sensift.review.annotations import list_annotations, load_all_annotations
from sensift.review.entry import decode_position, open_entry
from sensift.review.verdicts import VerdictTarget
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus

TARGET_SENTENCE = "Le débat est clos"
corpus_names = (f"corpus{number}" for number in count())


def publish_and_open_entry(store, name, texts, references=None):
    origins = [Origin(reference) for reference in references] if references else None
    publish_corpus(
        store,
        name,
        tiny_corpus.make_corpus([(line,) for line in texts], ["fr"], origins),
        ["fr"],
        replace=True,
    )
    return open_entry(open_corpus(store, name), "fr", "débat")


def relocate_flag(store, old_lines, row, new_lines, old_references=None, new_references=None):
    """Flag `row` of `old_lines`, re-import `new_lines`, and return the flag's row or None."""
    name = next(corpus_names)
    verdicts.flag(
        publish_and_open_entry(store, name, old_lines, old_references), VerdictTarget([(row, [1])]), "novel"
    )
    [position] = publish_and_open_entry(store, name, new_lines, new_references).flags["novel"]
    return decode_position(position)[0] if position >= 0 else None


def make_lines(letters):
    return [TARGET_SENTENCE if letter == "." else f"Phrase {letter}" for letter in letters]


@pytest.mark.parametrize(
    ("old_lines", "row", "new_lines", "expected"),
    [
        ("a.b", 1, "xya.b", 3),  # rows inserted
        ("a.b", 1, "ba.", 2),  # moved
        ("a.b", 1, ".xa.b.", 3),  # now repeated
        ("a.b.c.d", 3, "x.a.b.c.d", 5),  # one of several duplicates
        ("a.b.c.d", 3, "c.db.ca.b", 4),  # the duplicates are reordered
        ("....", 2, "....", 2),  # only the row index distinguishes them
        ("a.b", 1, "ab", None),  # deleted
        ("a.bc.d", 1, "abc.d", None),  # deleted, and only its duplicate remains
        ("a.b", 1, "x.yz.w", None),  # two duplicates, neither with matching context
    ],
)
def test_flag_is_relocated_after_reimport(any_store, old_lines, row, new_lines, expected):
    assert relocate_flag(any_store, make_lines(old_lines), row, make_lines(new_lines)) == expected


def test_references_distinguish_shuffled_duplicates(store):
    assert relocate_flag(store, make_lines("a.b.c"), 3, make_lines(".ac.b"), "12345", "41523") == 0


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.booleans(), min_size=1, max_size=12), st.data())
def test_flag_is_relocated_after_rows_are_added(store, repeated, data):
    old_lines = [
        line
        for n, is_duplicate in enumerate(repeated)
        for line in (f"Avant {n}", TARGET_SENTENCE if is_duplicate else f"Le débat {n}")
    ]
    row = 2 * data.draw(st.integers(0, len(repeated) - 1)) + 1
    before, after = (data.draw(st.text("xyz.", max_size=6)) for _ in range(2))
    assert relocate_flag(
        store, old_lines, row, make_lines(before) + old_lines + make_lines(after)
    ) == row + len(before)


def test_flag_is_relocated_after_tokenisation_changes(store):
    verdicts.flag(
        publish_and_open_entry(store, "c", ["L' autre débat est clos"]), VerdictTarget([(0, [2])]), "rare"
    )
    [position] = publish_and_open_entry(store, "c", ["Un", "L'autre débat est clos"]).flags["rare"]
    assert decode_position(position) == (1, 1)


def test_unmatched_verdict_is_listed_and_matched_again_later(any_store):
    verdicts.flag(
        publish_and_open_entry(any_store, "c", make_lines("a.b")),
        VerdictTarget([(1, [1])]),
        "novel",
        note="à revoir",
    )
    entry = publish_and_open_entry(any_store, "c", make_lines("ab"))
    [unmatched] = load_all_annotations(list_annotations(entry.corpus))
    assert (unmatched.row, unmatched.text, unmatched.spans, unmatched.verdict.note) == (
        None,
        TARGET_SENTENCE,
        [(3, 8)],
        "à revoir",
    )
    [rematched] = load_all_annotations(
        list_annotations(publish_and_open_entry(any_store, "c", make_lines("xa.b")).corpus)
    )
    assert (rematched.row, rematched.token, rematched.verdict.flags) == (3, 2, ("novel",))
