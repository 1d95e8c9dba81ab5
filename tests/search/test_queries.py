import re

import pytest
import tiny_corpus
from hypothesis import given
from hypothesis import strategies as st

from sensift.discovery.headword_suggestions import complete_headword
from sensift.discovery.selection import Selection, select_uses
from sensift.errors import InputError, NotFoundError
from sensift.review import entry_settings, verdicts
from sensift.search.matching import find_matches
from sensift.search.query import NoUsesError, Query, QueryAlternative, QuerySlot, format_headword_query
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words import analysis
from sensift.words.analysis import analyse_word, plan_analysis
from sensift.words.forms import count_forms, list_alternative_headwords
from sensift.words.lines import read_lines
from sensift.words.options import Options

PAYER_POSITIONS = [(1, 2), (2, 2), (4, 3), (5, 1), (5, 5), (6, 4), (8, 3), (9, 2)]


@pytest.fixture
def corpus(store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    return open_corpus(store, "tiny")


def list_positions(corpus, query, **conditions):
    word = analyse_word(corpus, query)
    return [(line.row, line.token) for line in read_lines(word, select_uses(word, Selection(**conditions)))]


@pytest.mark.parametrize("query", ["payer", "Payer", " PAYER ", "paie", "payons", "paierez"])
def test_any_form_in_any_case_finds_every_use(corpus, query):
    assert list_positions(corpus, query) == PAYER_POSITIONS


def test_exact_query_selects_less_frequent_homograph(corpus):
    assert format_headword_query(corpus, "fr", "paie") == "=paie"
    assert list_positions(corpus, "=paie") == [(10, 2)]
    assert list_alternative_headwords(analyse_word(corpus, "paie")) == [("paie", "=paie", 1)]


def test_form_resolves_to_the_reading_that_matches_all_its_tokens(sample_store):
    """Of the sample's 21 tokens of *paie*, 19 are the verb. The lemmatiser is uncertain of the noun."""
    sample = open_corpus(sample_store, "sample")
    headwords = [plan_analysis(sample, query, Options())[0].query.headword for query in ("paie", "=paie")]
    assert headwords == ["payer", "paie"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("faire payer", [(4, 2)]),
        ("fait payer", [(4, 2)]),
        ("faire ... payer", [(4, 2), (6, 2)]),
        ("faire…1 payer", [(4, 2), (6, 2)]),
        ("payer ...3 payer", [(5, 1)]),
        ("loyer|facture", [(1, 4), (2, 4)]),
    ],
)
def test_phrases_gaps_and_unions(corpus, query, expected):
    assert list_positions(corpus, query) == expected


def test_a_phrase_matches_through_a_contraction(sample_store):
    word = analyse_word(open_corpus(sample_store, "sample"), "glisser ... à")
    ends = {line.source.words[-1] for line in read_lines(word)}
    assert "à" in ends and ends & {"au", "aux"}


@given(st.lists(st.text("abc", max_size=8), min_size=1, max_size=5), st.integers(0, 2), st.integers(0, 2))
def test_matches_agree_with_a_regular_expression(rows, first_gap, second_gap):
    side = tiny_corpus.make_side("fr", ["a b c", *map(" ".join, rows)])
    slots = QuerySlot((0,)), QuerySlot((1,), first_gap), QuerySlot((2,), second_gap)
    matches = find_matches(side, Query("", "fr", (QueryAlternative("", slots),)))
    pattern = re.compile(f"(?=a.{{0,{first_gap}}}b.{{0,{second_gap}}}c)")
    expected = [(n, match.start()) for n, row in enumerate(["abc", *rows]) for match in pattern.finditer(row)]
    assert list(zip(matches.rows.tolist(), matches.first_tokens.tolist(), strict=True)) == expected


def test_no_uses_error_lists_similar_lemmas(corpus):
    with pytest.raises(NoUsesError) as error:
        analyse_word(corpus, "factrue")
    assert error.value.near == ["facture"]
    with pytest.raises(NoUsesError):
        analyse_word(corpus, "payer ...2 payer")
    with pytest.raises(InputError):
        analyse_word(corpus, " ")


def test_completion_matches_forms_ignoring_case_and_accents(corpus):
    assert [(suggestion.headword, suggestion.uses) for suggestion in complete_headword(corpus, "DEB")] == [
        ("débat", 2)
    ]
    assert [suggestion.headword for suggestion in complete_headword(corpus, "pa")] == ["payer", "pas", "paie"]
    assert [suggestion.headword for suggestion in complete_headword(corpus, "font")] == ["faire"]


def test_record_has_span_and_linked_words(corpus):
    record = next(read_lines(analyse_word(corpus, "faire payer"))).record()
    assert (record["start"], record["end"], record["form"]) == (4, 14, "font payer")
    assert record["translations"] == {"en": ["charge"], "de": ["berechnen"]}


def test_paraphrased_and_broken_filters(corpus):
    assert list_positions(corpus, "payer", only="paraphrased") == [(8, 3)]
    assert list_positions(corpus, "payer", only="broken") == [(9, 2)]
    assert (9, 2) not in list_positions(corpus, "payer", only="rare")


def test_concordance_filters_and_sort_orders(corpus):
    assert list_positions(corpus, "payer", translation="en:charge") == [(4, 3), (6, 4)]
    assert list_positions(corpus, "payer", form="Paie", text="BILL") == [(1, 2)]
    # Left neighbours: none, font, Il, Nous, pas, Qui, se, souvent.
    assert [row for row, _ in list_positions(corpus, "payer", sort="left")] == [5, 4, 1, 2, 5, 9, 8, 6]
    assert [row for row, _ in list_positions(corpus, "payer", sort="translation")][:2] == [4, 6]
    with pytest.raises(NotFoundError, match="clusters 1 to"):
        list_positions(corpus, "payer", cluster=99)


def test_form_overrides_drop_and_add_forms(corpus):
    word = analyse_word(corpus, "payer")
    assert {form.form: (form.uses, form.left_out) for form in count_forms(word)} == {
        "payer": (4, 0),
        "paie": (2, 1),
        "payons": (1, 0),
        "paiera": (1, 0),
    }
    entry_settings.set_form_overrides(word.entry, {"Payer": False, "paie": True})
    assert list_positions(corpus, "payer") == [(1, 2), (2, 2), (8, 3), (9, 2), (10, 2)]


def test_analysis_applies_link_correction(corpus):
    word = analyse_word(corpus, "payer")
    verdicts.correct_links(word.entry, word.uses([word.find_use(8, 3)]), "en", [3])
    assert list_positions(corpus, "payer", only="paraphrased") == []
    assert list_positions(corpus, "payer", translation="talk") == [(8, 3)]


def test_clustering_uses_only_selected_languages(corpus):
    word = analyse_word(corpus, "payer", Options(languages=("German",), k=2, m=3))
    assert set(word.analysis.term_language) == {"de"}
    assert "languages:de|evidence:translations|preset:default|m:3|k:2|seed:0" in word.signature


def test_word_above_context_limit_keeps_every_use(sample_store, client, monkeypatch):
    monkeypatch.setattr(analysis, "MAX_USES_WITH_CONTEXT", 50)
    word = analyse_word(open_corpus(sample_store, "sample"), "remercier")
    assert word.matches.before.shape == (76, analysis.REDUCED_CONTEXT_TOKENS)
    thanked, dismissed = (word.analysis.supercluster[word.matches.rows == row - 1] for row in (1, 506))
    assert thanked != dismissed
    for subpath in ("", "/rare", "/concordance?sort=left", "/entry", "/pictures", "/compare"):
        assert client.get(f"/corpora/sample/words/remercier{subpath}").status_code == 200


def test_batched_and_stored_analyses_give_same_records(sample_store, monkeypatch):
    def list_records():
        monkeypatch.setattr(analysis, "_analysis_cache", analysis.WeightedLRUCache(10))
        return [line.record() for line in read_lines(analyse_word(corpus, "payer"))]

    corpus = open_corpus(sample_store, "sample")
    expected = list_records()
    monkeypatch.setattr("sensift.store.corpora.ROW_BATCH_SIZE", 7)
    monkeypatch.setattr(analysis, "MIN_ROWS_FOR_STORED_ANALYSIS", 1)
    assert list_records() == expected
    monkeypatch.setattr(analysis, "_compute_analysis", None)
    assert list_records() == expected
    assert plan_analysis(corpus, "glisser")[0].is_slow()
