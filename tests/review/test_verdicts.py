from concurrent.futures import ThreadPoolExecutor

import pytest
import tiny_corpus

from sensift.errors import ConflictError, InputError, NotFoundError
from sensift.review import senses, verdicts
from sensift.review.actions import TextConflictError, undo_action
from sensift.review.disputes import settle_dispute
from sensift.review.entry import encode_position, open_entries, open_entry
from sensift.review.verdicts import VerdictTarget
from sensift.store.corpora import list_corpora, open_corpus
from sensift.store.review_log import remove_corpus
from sensift.store.versions import publish_corpus

USE_A = (0, [1])
USE_B = (1, [1])
USE_C = (3, [2])


@pytest.fixture
def entry(any_store):
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    return open_entry(open_corpus(any_store, "tiny"), "fr", "payer")


def get_verdict(entry, use):
    return entry.get_verdict(encode_position(use[0], use[1][0]))


def get_sense_numbers(entry):
    return [(sense := get_verdict(entry, use).sense) and sense.number for use in (USE_A, USE_B, USE_C)]


def format_outline(entry):
    return [f"{sense.number} {sense.name}" for sense in entry.senses]


def test_scope_precedence_is_independent_of_order(entry):
    entry = verdicts.assign_sense(entry, VerdictTarget([USE_A]), "1", "pay")
    entry = verdicts.assign_sense(entry, VerdictTarget([USE_A, USE_B], "cluster"), "2", "wages")
    entry = verdicts.assign_sense(entry, VerdictTarget([USE_A, USE_B, USE_C], "supercluster"), "3", "charge")
    assert get_sense_numbers(entry) == ["1", "2", "3"]
    assert [get_verdict(entry, use).scope for use in (USE_A, USE_B, USE_C)] == [
        "use",
        "cluster",
        "supercluster",
    ]
    assert entry.actions[-1].summary == "Gave 3 uses sense 3; 2 keep their own"
    assert get_sense_numbers(
        verdicts.assign_sense(entry, VerdictTarget([USE_A, USE_B], "cluster"), None)
    ) == ["1", None, "3"]


def test_sense_number_must_exist_or_be_next(entry):
    with pytest.raises(NotFoundError, match=r"no sense 3.*number 1"):
        verdicts.assign_sense(entry, VerdictTarget([USE_A]), "3")
    assert open_entries(entry.corpus) == []


def test_undo_reverts_own_action_and_keeps_history(entry):
    entry = verdicts.assign_sense(entry, VerdictTarget([USE_A, USE_B], "cluster"), "new", "pay", "first")
    entry = verdicts.flag(entry, VerdictTarget([USE_C]), "Not this word", author="second")
    entry = undo_action(entry, "first")
    assert (entry.senses, get_sense_numbers(entry), get_verdict(entry, USE_C).flags) == (
        [],
        [None] * 3,
        ("not-this-word",),
    )
    with pytest.raises(NotFoundError):
        undo_action(entry, "first")
    entry = undo_action(entry, "second", entry.actions[-1].key)
    assert get_sense_numbers(entry) == ["1", "1", None]
    assert [(action.author, action.summary) for action in entry.actions[2:]] == [
        ("first", "Undone: Gave 2 uses sense 1"),
        ("second", "Redone: Gave 2 uses sense 1"),
    ]


def test_stale_note_write_raises_conflict(entry):
    verdicts.write_note(entry, VerdictTarget([USE_A]), "from one tab")
    with pytest.raises(TextConflictError) as conflict:
        verdicts.write_note(entry, VerdictTarget([USE_A]), "from the other")
    assert conflict.value.theirs == "from one tab"
    entry = verdicts.flag(entry, VerdictTarget([USE_A]), "rare", note="from the command line")
    assert get_verdict(entry, USE_A).note == "from one tab\nfrom the command line"


def test_notes_on_overlapping_groups_are_independent(entry):
    verdicts.write_note(entry, VerdictTarget([USE_A, USE_B], "cluster"), "old settings")
    verdicts.write_note(entry, VerdictTarget([USE_B, USE_C], "cluster"), "new settings")
    entry = verdicts.write_note(entry, VerdictTarget([USE_B]), "own")
    assert (get_verdict(entry, USE_B).note, get_verdict(entry, USE_B).group_notes) == (
        "own",
        ("old settings", "new settings"),
    )


def test_concurrent_writes_keep_one_note_and_all_flags(entry):
    def write_flag_and_note(number):
        verdicts.flag(entry, VerdictTarget([USE_A]), f"tag {number}")
        try:
            return bool(verdicts.write_note(entry, VerdictTarget([USE_A]), f"note {number}"))
        except TextConflictError:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(write_flag_and_note, range(8))) == 1
    assert len(get_verdict(open_entry(entry.corpus, "fr", "payer"), USE_A).flags) == 8


def test_senses_are_ordered_nested_merged_and_removed(entry):
    entry = senses.add_senses(entry, [{"name": "pay", "subsenses": [{"name": "wages"}]}, {"name": "charge"}])
    entry = senses.edit_sense(entry, "2", {"gloss": "make pay", "label": "causative"})
    for use, number in zip((USE_A, USE_B, USE_C), ("1", "1a", "2"), strict=True):
        entry = verdicts.assign_sense(entry, VerdictTarget([use]), number)
    entry = senses.move_sense(entry, "2", -1)
    assert (format_outline(entry), get_sense_numbers(entry)) == (
        ["1 charge", "2 pay", "2a wages"],
        ["2", "2a", "1"],
    )

    merged = senses.merge_senses(entry, "1", "2a")
    assert (format_outline(merged), get_sense_numbers(merged)) == (["1 pay", "1a wages"], ["1", "1a", "1a"])
    assert merged.senses[1].gloss == "make pay"
    assert get_sense_numbers(undo_action(merged)) == ["2", "2a", "1"]

    removed = senses.remove_sense(entry, "2")
    assert (format_outline(removed), get_sense_numbers(removed)) == (
        ["1 charge", "2 wages"],
        [None, "2", "1"],
    )


def test_edit_sense_rejects_third_level_and_stale_text(entry):
    entry = senses.add_senses(entry, [{"name": "a", "subsenses": [{"name": "b"}]}, {"name": "c"}])
    with pytest.raises(InputError, match="no subsenses of its own"):
        senses.edit_sense(entry, "2", {"parent": "1a"})
    with pytest.raises(ConflictError, match="now reads “a”"):
        senses.edit_sense(entry, "1", {"name": "mine"}, {"name": "older"})


def test_dispute_stays_open_until_settled(entry):
    verdicts.assign_sense(entry, VerdictTarget([USE_A, USE_B], "cluster"), "1", author="first")
    entry = verdicts.assign_sense(entry, VerdictTarget([USE_A]), "2", author="second")
    [opinions] = entry.disagreements.values()
    assert {author: sense.number for author, sense in opinions.items()} == {"first": "1", "second": "2"}
    entry = settle_dispute(entry, VerdictTarget([USE_A]).positions, "1", entry.corpus.stamp, "third")
    assert (entry.disagreements, get_sense_numbers(entry)) == ({}, ["1", "1", None])


@pytest.mark.parametrize("text", ["a\0b", "\ud800", "x" * 20_001])
def test_write_note_rejects_invalid_text(entry, text):
    with pytest.raises(InputError, match="The note"):
        verdicts.write_note(entry, VerdictTarget([USE_A]), text)


def test_remove_corpus_with_entries_requires_delete_annotations(entry):
    store = entry.corpus.store
    verdicts.flag(entry, VerdictTarget([USE_A]), "rare")
    with pytest.raises(ConflictError, match="senses for payer"):
        remove_corpus(store, "tiny", delete_annotations=False)
    assert get_verdict(open_entries(open_corpus(store, "tiny"))[0], USE_A).flags == ("rare",)
    remove_corpus(store, "tiny", delete_annotations=True)
    assert list_corpora(store) == []
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    assert open_entries(open_corpus(store, "tiny")) == []
