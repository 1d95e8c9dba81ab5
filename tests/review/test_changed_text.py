"""Verdicts keep their use and their entry when a re-import cleans the text or changes the lemmas."""

import pytest
import tiny_corpus

from sensift.review import verdicts
from sensift.review.archive import restore_archive
from sensift.review.entry import decode_position, open_entry
from sensift.review.verdicts import VerdictTarget
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word


def publish_lines(store, lines, language="fr", name="c"):
    corpus = tiny_corpus.make_corpus([(line, "yes@0") for line in lines], [language, "en"])
    publish_corpus(store, name, corpus, [language], replace=True)
    return open_corpus(store, name)


@pytest.mark.parametrize(
    ("old_lines", "old_use", "new_lines", "expected_use"),
    [
        (["a", "l&apos; ami paie le caf&eacute;"], (1, 2), ["x", "a", "l' ami paie le café"], (2, 2)),
        (["Il <f0> paie <t1> tout"], (0, 2), ["a", "Il paie tout"], (1, 1)),
        (["Un porte @-@ parole paie ~~~ Oui"], (0, 4), ["Un porte-parole paie Oui"], (0, 2)),
        (["Elle a réglépayé , il paie tout"], (0, 5), ["Elle a payé , il paie tout"], (0, 5)),
        (["Il paie hier et paie encore"], (0, 4), ["Il et paie encore"], (0, 2)),
        (["a", "Il dort", "Il paie", "b"], (2, 1), ["a", "Il dort Il paie", "b"], (1, 3)),
        ([r"\c 1", r"\v 1 Il \f + \ft paie \f* paie", r"\q1", r"\q2 tout"], (1, 8), ["Il paie tout"], (0, 1)),
        (
            ["&lt; a", "Il paie", "b", "Il paie", "c"],
            (1, 1),
            ["x", "< a", "Il paie", "b", "Il paie", "c"],
            (2, 1),
        ),
        # The use was in a footnote.
        ([r"\v 1 Il \f + \ft paie \f* dort"], (0, 6), ["Il dort"], None),
        # The sentence was deleted, and a similar one remains.
        (["a", "Il paie tout", "Il paie"], (1, 1), ["a", "Il paie"], None),
        (["a", "Il paie", "b", "Il paie tout"], (1, 1), ["a", "b", "Il paie tout"], None),
        (["a", "l&apos; ami paie", "b", "c", "l&apos; ami paie"], (1, 2), ["c", "l' ami paie"], None),
    ],
)
def test_flag_is_relocated_in_cleaned_text(store, old_lines, old_use, new_lines, expected_use):
    row, token = old_use
    verdicts.flag(
        open_entry(publish_lines(store, old_lines), "fr", "paie"), VerdictTarget([(row, [token])]), "rare"
    )
    [position] = open_entry(publish_lines(store, new_lines), "fr", "paie").flags["rare"]
    assert (decode_position(position) if position >= 0 else None) == expected_use


def flag_first_use(corpus, query, flag="rare"):
    word = analyse_word(corpus, query)
    verdicts.flag(word.entry, word.uses([0]), flag)


def list_flags(corpus, query):
    word = analyse_word(corpus, query)
    return [word.entry.get_verdict(position).flags for position in word.positions.tolist()]


@pytest.mark.parametrize("is_restored", [False, True])
@pytest.mark.parametrize(
    ("language", "form", "old_lemma", "new_lemma"),
    [("nl", "opbelt", "op_bellen", "opbellen"), ("ro", "şcoală", "şcoală", "școală")],
)
def test_entry_is_kept_when_lemma_is_respelled(
    store, export_bytes, tmp_path, language, form, old_lemma, new_lemma, is_restored
):
    old = publish_lines(store, [f"{form}/{old_lemma} a", "b"], language)
    flag_first_use(old, old_lemma)
    (path := tmp_path / "work.json").write_bytes(export_bytes(old, "json"))
    new = publish_lines(
        store, [f"{form}/{new_lemma} a", f"{new_lemma} b"], language, "d" if is_restored else "c"
    )
    if is_restored:
        restore_archive(new, path)
    assert list_flags(new, new_lemma) == [("rare",), ()]
    assert list_flags(new, old_lemma) == [("rare",), ()]


def test_entries_of_merged_lemmas_stay_reachable(store):
    old = publish_lines(store, ["şcoală a", "școală b"], "ro")
    flag_first_use(old, "=şcoală")
    flag_first_use(old, "=școală", "novel")
    new = publish_lines(store, ["şcoală/școală a", "școală b"], "ro")
    assert list_flags(new, "şcoală") == [("rare",), ()]
    assert list_flags(new, "școală") == [(), ("novel",)]


def test_entry_without_lemma_keeps_its_uses(store):
    flag_first_use(publish_lines(store, ["frais/frai a"]), "frai")
    assert list_flags(publish_lines(store, ["frais a"]), "frai") == [("rare",)]


@pytest.mark.parametrize(("flag", "expected_flags"), [("rare", [("rare",), ()]), ("not-this-word", [()])])
def test_judged_use_stays_in_search_unless_dismissed(store, flag, expected_flags):
    flag_first_use(publish_lines(store, ["devant/devoir a", "doit/devoir b"]), "devoir", flag)
    assert list_flags(publish_lines(store, ["devant a", "doit/devoir b"]), "devoir") == expected_flags
