import json
from dataclasses import replace

import pytest
import tiny_corpus
from typer.testing import CliRunner

from sensift.cli import app
from sensift.errors import InputError
from sensift.review import actions, disputes, entry_settings, senses, verdicts
from sensift.review.archive import restore_archive
from sensift.review.entry import open_entries, open_entry
from sensift.store.database import open_store
from sensift.words.analysis import analyse_word


@pytest.fixture
def remote_corpus(tmp_path, publish_tiny_corpus):
    """A corpus in another store, with every kind of change in its review log."""
    store = open_store(f"sqlite:///{tmp_path / 'laptop.db'}")
    word = analyse_word(corpus := publish_tiny_corpus(store), "payer")
    entry = senses.add_senses(
        word.entry, [{"name": n, "examples": ["e"]} for n in ("pay", "charge", "x", "y")]
    )
    entry = senses.move_sense(senses.merge_senses(senses.remove_sense(entry, "4"), "3", "1"), "2", -1)
    entry = verdicts.assign_sense(entry, word.uses([0, 1], "cluster"), "2")
    entry = verdicts.assign_sense(
        verdicts.assign_sense(entry, word.uses([2]), "1"), word.uses([2]), "2", author="anne"
    )
    entry = disputes.settle_dispute(entry, word.uses([2]).positions, "1", corpus.stamp)
    entry = verdicts.flag(entry, word.uses([2]), "novel", note="first", author="anne")
    entry = verdicts.write_note(entry, word.uses([0, 1], "cluster"), "routine")
    entry = verdicts.correct_links(
        verdicts.shorten_example(entry, word.uses([0]), "Il paie"), word.uses([6]), "en", [3]
    )
    entry = entry_settings.set_assignee(entry_settings.set_status(entry, "finished"), "anne")
    actions.undo_action(
        verdicts.flag(entry_settings.set_form_overrides(entry, {"paiera": False}), word.uses([1]), "rare")
    )
    yield corpus
    store.close()


@pytest.fixture
def export_archive(export_bytes, tmp_path):
    def write_export(corpus):
        (path := tmp_path / "work.json").write_bytes(export_bytes(corpus, "json"))
        return path

    return write_export


def get_entry_state(corpus):
    entry = open_entry(corpus, "fr", "payer")
    use_verdicts = [entry.get_verdict(position) for position in sorted(entry.judged_positions)]
    return entry.actions, entry.senses, entry.fields, use_verdicts


def test_restore_is_complete_and_idempotent_after_rows_moved(
    remote_corpus, any_store, publish_tiny_corpus, export_archive
):
    corpus = publish_tiny_corpus(
        any_store, [("Bonjour", "Hello@0", ""), *tiny_corpus.PAYER_ROWS], name="renamed"
    )
    path = export_archive(remote_corpus)
    [first] = restore_archive(corpus, path)
    [second] = restore_archive(corpus, path)
    assert get_entry_state(corpus) == get_entry_state(remote_corpus)
    assert (first.added, first.present, first.lost) == (len(get_entry_state(remote_corpus)[0]), 0, 0)
    assert second == replace(first, added=0, present=first.added)
    word = analyse_word(corpus, "payer")
    assert word.entry.get_verdict(int(word.positions[word.find_use(5, 3)])).note == "first"


def test_conflicting_notes_are_joined(remote_corpus, corpus, export_archive):
    def replace_note(corpus, text, previous):
        word = analyse_word(corpus, "payer")
        verdicts.write_note(word.entry, word.uses([2]), text, previous)

    def get_notes(corpus):
        return list(open_entry(corpus, "fr", "payer").get_field_values("note").values())

    restore_archive(corpus, export_archive(remote_corpus))
    replace_note(remote_corpus, "second", "first")
    restore_archive(corpus, export_archive(remote_corpus))
    assert get_notes(corpus) == ["second"]
    replace_note(corpus, "at the office", "second")
    replace_note(remote_corpus, "on the train", "second")
    restore_archive(corpus, export_archive(remote_corpus))
    restore_archive(remote_corpus, export_archive(corpus))
    assert get_notes(corpus) == get_notes(remote_corpus) == ["at the office\non the train"]


def test_older_archive_does_not_override_newer_status(remote_corpus, corpus, export_archive):
    path = export_archive(remote_corpus)
    document = json.loads(path.read_bytes())
    for action in document["words"][0]["work"]["actions"]:
        action["time"] = "2020-01-01 05:30:00+05:30"
    path.write_text(json.dumps(document, indent=2), encoding="utf-16")
    entry_settings.set_status(open_entry(corpus, "fr", "payer"), "in review")
    restore_archive(corpus, path)
    assert open_entry(corpus, "fr", "payer").status == "in review"
    assert open_entry(corpus, "fr", "payer").actions[1].time == "2020-01-01T00:00:00+00:00"


def iter_json_paths(value, path=()):
    yield path
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield from iter_json_paths(child, (*path, key))


def test_damaged_archive_is_rejected_before_any_write(remote_corpus, corpus, export_archive):
    path = export_archive(remote_corpus)
    document = json.loads(path.read_bytes())
    valid_word = {name: document["words"][0][name] for name in ("headword", "language", "work")}
    for number, (*steps, last) in enumerate(filter(None, iter_json_paths(valid_word))):
        damaged = json.loads(json.dumps(valid_word))
        container = damaged
        for step in steps:
            container = container[step]
        container[last] = ("\0", "\ud800", 1.5, [[{}]])[number % 4]
        path.write_text(json.dumps(document | {"words": [valid_word, damaged]}))
        with pytest.raises(InputError, match=r"work\.json is damaged at words\.1"):
            restore_archive(corpus, path)
    for text in ("", "[]", "[" * 100_000, json.dumps(document)[:-9], "a,b\n1,2"):
        path.write_text(text)
        with pytest.raises(InputError, match=r"work\.json is not"):
            restore_archive(corpus, path)
    assert open_entries(corpus) == []


def test_archive_of_another_corpus_is_rejected(remote_corpus, store, publish_tiny_corpus, export_archive):
    with pytest.raises(InputError, match="none of its sentences"):
        restore_archive(
            publish_tiny_corpus(store, [("Bonjour", "Hello@0", "")], name="other"),
            export_archive(remote_corpus),
        )


def test_restore_through_command_and_api(remote_corpus, corpus, client, export_archive):
    path = export_archive(remote_corpus)
    assert "payer" in CliRunner().invoke(app, ["restore-work", "tiny", str(path)]).stdout
    assert get_entry_state(corpus) == get_entry_state(remote_corpus)
    (word,) = client.post("/api/corpora/tiny/work", files={"file": ("w.json", path.read_bytes())}).json()
    assert (word["headword"], word["added"]) == ("payer", 0)
