import numpy as np
import pytest
import tiny_corpus
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select, update

from sensift.core.ragged import RaggedArray, lengths_to_offsets
from sensift.corpus.model import LINK_DTYPE, Alignment
from sensift.corpus.rows import Origin
from sensift.errors import ConflictError, InputError, NotFoundError, StoreError
from sensift.store import result_cache, tables, versions
from sensift.store.corpora import list_corpora, open_corpus
from sensift.store.database import open_store
from sensift.store.serialization import PackedRows, pack_alignment, pack_rows
from sensift.store.versions import publish_corpus


def count_rows(store, table):
    with store.open_connection() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_migrations_match_declared_schema(any_store):
    with any_store.open_connection() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_excerpt_round_trips(any_store):
    origins = [Origin(f"doc{row // 5}:{row}", f"doc{row // 5}", "2001") for row in range(10)]
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(origins=origins), ["fr"])
    corpus = open_corpus(any_store, "tiny")
    assert (corpus.row_count, corpus.languages) == (10, {"fr": 10, "en": 10, "de": 9})

    excerpt = corpus.read_rows(np.array([3, 8]), ["fr", "en"])
    assert excerpt.sides["en"].texts == ["They charge for the tour", "Good morning"]
    assert excerpt.sides["fr"].get_token_spans(1) == [(0, 3), (4, 10), (11, 12)]
    links = excerpt.alignments["fr", "en"]
    assert links.links[0].tolist() == [(0, 0, 1), (1, 1, 1), (2, 1, 1), (3, 3, 1), (4, 4, 1)]
    assert links.fit.tolist() == [1, 0]
    assert excerpt.origins[1] == Origin("doc1:8", "doc1", "2001")

    french = corpus.get_vocabulary("fr")
    english = corpus.get_vocabulary("en")
    payer = french.lemmas.index("payer")
    types = np.flatnonzero(french.lemma_of == payer).tolist()
    assert corpus.find_rows_with_types("fr", types).tolist() == [0, 1, 3, 4, 5, 7, 8]
    assert corpus.get_lexicons("fr")["en"][payer, english.lemmas.index("pay")] == 4


POSITIONS = st.integers(0, 8191)


@given(st.lists(st.lists(st.tuples(POSITIONS, POSITIONS, st.floats(0.02, 1)), max_size=4), min_size=1))
def test_packed_links_round_trip_with_quantized_confidence(rows):
    links = np.array([link for row in rows for link in row], LINK_DTYPE)
    original = Alignment(
        RaggedArray(links, lengths_to_offsets([len(row) for row in rows])), np.linspace(0, 1, len(rows))
    )
    decoded = PackedRows(pack_rows([pack_alignment(original, np.arange(len(rows)))]), 1).unpack_alignment(0)
    assert decoded.links.lengths.tolist() == [len(row) for row in rows]
    assert decoded.links.values[["source", "target"]].tolist() == links[["source", "target"]].tolist()
    assert decoded.links.values["confidence"] == pytest.approx(links["confidence"], abs=0.01)
    assert decoded.fit == pytest.approx(original.fit)


def test_replace_deletes_old_version_and_its_readers_raise(any_store):
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    old_corpus = open_corpus(any_store, "tiny")
    with pytest.raises(ConflictError, match="already a corpus named tiny"):
        publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    publish_corpus(
        any_store, "tiny", tiny_corpus.make_corpus(tiny_corpus.PAYER_ROWS[:3]), ["fr"], replace=True
    )
    assert (count_rows(any_store, tables.versions), count_rows(any_store, tables.rows)) == (1, 3)
    with pytest.raises(ConflictError, match="replaced"):
        old_corpus.read_rows(np.array([0]))


def test_interrupted_import_leaves_store_unchanged(any_store):
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])

    def raise_interrupt(stage, share):
        if share == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        publish_corpus(
            any_store,
            "tiny",
            tiny_corpus.make_corpus(tiny_corpus.PAYER_ROWS[:3]),
            ["fr"],
            replace=True,
            progress=raise_interrupt,
        )
    assert [corpus.row_count for corpus in list_corpora(any_store)] == [10]
    assert count_rows(any_store, tables.rows) == 10


def test_timed_out_import_is_deleted_and_raises(any_store):
    def simulate_timeout(stage, share):
        if share == 1:
            with any_store.begin_write() as connection:
                connection.execute(update(tables.versions).values(touched=0))
            versions.delete_stale_versions(any_store)

    with pytest.raises(ConflictError, match="import timed out"):
        publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"], progress=simulate_timeout)
    assert list_corpora(any_store) == []
    assert count_rows(any_store, tables.rows) == 0


def test_oldest_results_are_evicted_except_permanent(any_store, monkeypatch):
    publish_corpus(any_store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    corpus = open_corpus(any_store, "tiny")
    monkeypatch.setattr(result_cache, "MAX_CACHE_BYTES", 1500)
    for key in "abcd":
        result_cache.save_result(
            corpus, key, {"values": np.zeros(1000, np.uint8), "key": key}, permanent=key == "a"
        )
    assert [key for key in "abcd" if result_cache.load_result(corpus, key)] == ["a", "c", "d"]


@pytest.mark.parametrize("name", ["", " x", "a/b", "..", "a\0", "x" * 101])
def test_invalid_corpus_name_is_rejected(store, name):
    with pytest.raises(InputError, match="cannot name a corpus"):
        versions.validate_corpus_name(store, name)


def test_errors_name_the_cause(store, tmp_path):
    with pytest.raises(NotFoundError, match="no corpus named nope"):
        open_corpus(store, "nope")
    (tmp_path / "notes.txt").write_text("not a database " * 100)
    with pytest.raises(StoreError, match=r"notes\.txt.*not a database"):
        open_store(f"sqlite:///{tmp_path / 'notes.txt'}")
    with pytest.raises(StoreError, match="SENSIFT_DATABASE_URL"):
        open_store("mysql://somewhere/else")
