"""The context methods on a stored corpus in which *bank* is *banque* or *rive*, and always *banco*."""

import numpy as np
import pytest
import tiny_corpus
from bank_senses import clusters_match_senses, make_bank_uses

from sensift.contexts.corpus_vectors import extract_context_features
from sensift.contexts.search_results import SearchResult, SearchResultTranslation
from sensift.core.ragged import RaggedArray
from sensift.corpus.rows import Origin
from sensift.discovery.snippet_mapping import UNMATCHED_LABEL, map_results_to_senses
from sensift.evaluate.context_grid import read_wide_contexts
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word
from sensift.words.options import Options

USES = make_bank_uses(20)
LANGUAGES = "en", "fr", "es"


def make_row(use):
    """Word for word: the French for *loan* is *floan*, and the Spanish *sloan*."""
    words = f"{use.left} {use.target} {use.right}".replace(",", "").replace(".", "").split()
    special = {"f": "banque" if use.id.startswith("money") else "rive", "s": "banco"}
    translations = [
        " ".join(f"{special[c] if w == 'bank' else c + w}@{n}" for n, w in enumerate(words)) for c in "fs"
    ]
    return [" ".join(words), *translations]


def store_corpus(store, rows, languages=LANGUAGES, origins=None):
    publish_corpus(store, "banks", tiny_corpus.make_corpus(rows, languages, origins), ["en"], {}, False)
    return open_corpus(store, "banks")


@pytest.fixture
def corpus(store):
    return store_corpus(store, list(map(make_row, USES)))


def test_contexts_separate_senses_with_one_translation(corpus):
    def compute_superclusters(evidence):
        return analyse_word(
            corpus, "bank", Options(languages=("es",), evidence=evidence, k=2)
        ).analysis.supercluster

    assert clusters_match_senses(USES, compute_superclusters("contexts"))
    assert clusters_match_senses(USES, compute_superclusters("both"))


def test_monolingual_corpus(store):
    corpus = store_corpus(store, [make_row(use)[:1] for use in USES] + [["lonely"]], ["en"])
    assert clusters_match_senses(USES, analyse_word(corpus, "bank").analysis.supercluster)
    assert len(analyse_word(corpus, "lonely")) == 1


def test_context_features_mask_query_and_include_translations():
    rows = [("a cat eats cat food", "un chat mange"), ("a dog eats dog food", "")]
    arguments = np.arange(2), RaggedArray.from_rows([[1], [1]])
    alone, joined = (
        extract_context_features(
            tiny_corpus.make_corpus(rows, ("en", "fr")), "en", others, *arguments
        ).toarray()
        for others in ([], ["fr"])
    )
    assert (alone[0] == alone[1]).all()
    assert np.count_nonzero(joined, axis=1).tolist() == [
        np.count_nonzero(alone[0]) + extra_count for extra_count in (3, 0)
    ]


def test_wide_contexts_shift_at_document_boundaries(store):
    rows = [[f"r{n} bank" if n in (1, 5, 9, 10) else f"r{n}"] for n in range(12)]
    corpus = store_corpus(store, rows, ["en"], [Origin(document="ab"[n // 10]) for n in range(12)])
    contexts = read_wide_contexts(analyse_word(corpus, "bank"), np.arange(4))
    assert [(use.left, use.target, use.right) for use in contexts] == [
        ("r0 r1", "bank", "r2 r3 r4 r5 bank r6"),
        ("r2 r3 r4 r5", "bank", "r6 r7 r8"),
        ("r3 r4 r5 bank r6 r7 r8 r9", "bank", ""),
        ("r10", "bank", "r11"),
    ]


def test_the_grid_scores_112_runs_against_translation_classes(store, run_cli):
    rows = list(map(make_row, USES))
    rows[0][1] = rows[0][1].replace("banque@6", "")
    rows[1][1] = "!" + rows[1][1]
    rows[2][1] = rows[2][1].replace("banque", "caisse")
    store_corpus(store, rows, origins=[Origin(document=use.id) for use in USES])
    records = run_cli("grid", "banks", "bank", "--languages", "fr", "--json")
    runs = {(r["features"], r["method"], r["criterion"], r["stop"]): r for r in records}
    assert len(runs) == len(records) == 112
    run = runs["unigrams", "rb", "i2", "pk3"]
    assert run["table"] == {"rive": [0, 19], "banque": [18, 0], "(no equivalent)": [1, 0], "(other)": [1, 0]}
    assert (run["clusters"], run["purity"]) == (2, round(100 * 37 / 39, 1))
    assert any(line.startswith("Classes by clusters") for line in run_cli("grid", "banks", "bank"))


def get_sense_labels(grouping):
    return [
        record["label"].partition(": ")[2].split(", ")[0] or record["label"]
        for record in grouping.to_records()
    ]


def test_snippets_are_mapped_onto_the_senses_of_the_corpus(corpus):
    texts = ["a mortgage from the bank", "willow on the bank", "savings", "nothing known"]
    results = [SearchResult(text, "bank", "", "", text) for text in texts]
    assert get_sense_labels(map_results_to_senses(corpus, results)[0]) == [
        "banque",
        "rive",
        "banque",
        UNMATCHED_LABEL,
    ]


def test_supplied_translations_extend_query_and_snippets(corpus):
    translations = [{"fr": SearchResultTranslation("rive", "", text)} for text in ("fwillow", "floan")]
    results = [
        SearchResult(str(n), "shore", "", "", "unknown words", translation)
        for n, translation in enumerate(translations)
    ]
    results[1].translations["fr"] = SearchResultTranslation("banque", "", "floan")
    assert get_sense_labels(map_results_to_senses(corpus, results)[0]) == ["rive", "banque"]


def test_the_lexicon_translates_results_in_another_language(corpus):
    results = [SearchResult(text, "banco", "", "", text) for text in ("sboat", "scredit")]
    assert get_sense_labels(map_results_to_senses(corpus, results, "es")[0]) == ["rive", "banque"]


@pytest.mark.parametrize("query", ["zebra", "loan fish"])
def test_query_without_corpus_uses_is_clustered(corpus, query):
    [grouping] = map_results_to_senses(
        corpus, [SearchResult(str(n), query, "", "", text) for n, text in enumerate(["dog", "dog", "cat"])]
    )
    assert "no uses in banks" in grouping.note
    assert [group.members for group in grouping.groups] == [[0, 1], [2]]
