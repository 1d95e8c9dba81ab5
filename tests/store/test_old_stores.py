import gzip
from contextlib import closing

import pytest
import tiny_corpus
from store.make_store import ORIGINS, STORES_DIRECTORY

from sensift.accounts.users import verify_password
from sensift.dictionary.attachment import load_dictionary
from sensift.review.entry import encode_position, open_entry
from sensift.store.backup import restore_backup
from sensift.store.corpora import open_corpus
from sensift.store.database import open_store
from sensift.store.dictionaries import find_dictionary_version, read_audit_decisions
from sensift.store.migrate import list_schema_revisions
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word

parametrize_stores = pytest.mark.parametrize(
    "store_archive", sorted(STORES_DIRECTORY.glob("*.gz")), ids=lambda path: path.name
)


def assert_store_contents(store):
    assert verify_password(store, "Zoé", "only for this test") == ("Zoé", "administrator")
    corpus = open_corpus(store, "tiny")
    stored = corpus.read_rows()
    expected = tiny_corpus.make_corpus()
    assert stored.origins == ORIGINS
    assert stored.sides["de"].texts == expected.sides["de"].texts
    assert (
        stored.alignments["fr", "en"].links.values.tolist()
        == expected.alignments["fr", "en"].links.values.tolist()
    )
    assert analyse_word(corpus, "payer").matches.rows.tolist() == [0, 1, 3, 4, 4, 5, 7, 8]

    for row_offset in (0, 1):  # as stored, then re-imported with one row prepended
        entry = open_entry(open_corpus(store, "tiny"), "fr", "payer")
        assert (entry.status, entry.assignee) == ("in review", "Zoé")
        assert entry.flags == {"novel": {encode_position(7 + row_offset, 2): True}}
        assert entry.get_verdict(encode_position(7 + row_offset, 2)).note == "se payer de mots"
        assert entry.get_verdict(encode_position(1 + row_offset, 1)).sense.name == "pay"
        opinions = entry.disagreements[encode_position(3 + row_offset, 2)]
        assert {author: sense.name for author, sense in opinions.items()} == {"Zoé": "pay", "Bo": "charge"}
        assert list(open_entry(entry.corpus, "fr", "débat").flags["rare"]) == [
            encode_position(6 + row_offset, 1)
        ]
        publish_corpus(
            store,
            "tiny",
            tiny_corpus.make_corpus([("Bonjour", "Hello@0", "Hallo@0"), *tiny_corpus.PAYER_ROWS]),
            ["fr"],
            replace=True,
        )


def assert_dictionary_contents(store, store_archive):
    if store_archive.name == "format-0002.db.gz":
        assert find_dictionary_version(store, "tiny") is None
        assert read_audit_decisions(store, "tiny") == {}
    else:
        (sense,) = load_dictionary(open_corpus(store, "tiny")).list_senses("payer")
        assert sense.equivalents == {"en": ["pay", "settle"]}
        assert read_audit_decisions(store, "tiny") == {"finding": {"status": "dismissed"}}


def test_current_format_has_store_fixture():
    assert (STORES_DIRECTORY / f"format-{list_schema_revisions()[-1]}.db.gz").exists(), "see make_store.py"


@parametrize_stores
def test_old_store_opens(store_archive, tmp_path):
    (tmp_path / "store.db").write_bytes(gzip.decompress(store_archive.read_bytes()))
    with closing(open_store()) as store:
        assert_store_contents(store)
        assert_dictionary_contents(store, store_archive)


@parametrize_stores
def test_old_store_can_be_restored(store_archive, any_store):
    restore_backup(any_store, store_archive)
    assert_store_contents(any_store)
    assert_dictionary_contents(any_store, store_archive)
