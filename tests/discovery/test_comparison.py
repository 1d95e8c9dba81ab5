"""Comparing a word between periods, documents and corpora."""

import json
import re

import numpy as np
import pytest
import tiny_corpus
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from scipy.stats import binomtest
from typer.testing import CliRunner

from sensift.cli import app
from sensift.core.sparse_vectors import encode_one_hot
from sensift.discovery.comparison import compare_word
from sensift.errors import InputError, NotFoundError
from sensift.senses.novelty import compute_p_values, count_groups
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word
from sensift.words.options import Options

ANIMAL = ("mouse@1", "Maus@1")
DEVICE = ("pointer@1", "Zeiger@1")


def import_souris_corpus(store, name, *batches, languages=("fr", "en", "de")):
    """Each batch is (translations, date, uses, documents)."""
    rows = []
    origins = []
    for translations, date, uses, documents in batches:
        for use in range(uses):
            rows.append((f"{name}{len(rows)} souris", *translations))
            origins.append(tiny_corpus.Origin(document=f"{date} no. {use % documents}", date=date))
    publish_corpus(store, name, tiny_corpus.make_corpus(rows, languages, origins), ["fr"])
    return analyse_word(open_corpus(store, name), "souris")


def list_verdicts(comparison):
    return [
        (
            finding.verdict,
            comparison.subcorpora[finding.side].name,
            finding.counts,
            finding.heading.translations[0].lemma,
        )
        for finding in comparison.findings
        if finding.verdict
    ]


def make_group_counts(count, total):
    return count_groups(
        encode_one_hot(np.array([0] * count + [-1] * (total - count)), 1), np.zeros(total, int)
    )


@given(st.integers(4, 30), st.integers(0, 30), st.integers(30, 200), st.integers(30, 200))
def test_p_value_without_documents_equals_binomial_test(a, b, total_a, total_b):
    tails = (
        binomtest(a, a + b, total_a / (total_a + total_b), alternative).pvalue
        for alternative in ("less", "greater")
    )
    assert compute_p_values(make_group_counts(a, total_a), make_group_counts(b, total_b))[0] == pytest.approx(
        min(1, 2 * min(tails)), rel=1e-4
    )


def test_new_sense_is_reported_once(store):
    word = import_souris_corpus(
        store, "a", (ANIMAL, "1980", 40, 20), (ANIMAL, "1990", 28, 14), (DEVICE, "1990", 12, 12)
    )
    ((verdict, side_name, counts, translation),) = list_verdicts(compare_word(word, "1990"))
    assert (verdict, side_name, counts) == ("new", "1990", (12, 0))
    assert translation in ("pointer", "zeiger")
    assert list_verdicts(compare_word(word, "1980", "1990"))[0][:3] == ("new", "1990", (0, 12))


def test_small_counts_are_not_significant_with_unequal_sides(store):
    result = compare_word(
        import_souris_corpus(store, "a", (ANIMAL, "1980", 300, 30), (DEVICE, "1990", 3, 3)), "1990"
    )
    assert list_verdicts(result) == []
    assert (sorted(result.isolated_uses[0]), len(result.subcorpora[0].uses)) == ([300, 301, 302], 3)


def test_sense_in_single_document_is_not_new(store):
    word = import_souris_corpus(
        store, "a", (ANIMAL, "1980", 60, 20), (ANIMAL, "1990", 60, 20), (DEVICE, "1990-05", 12, 1)
    )
    assert list_verdicts(compare_word(word, "1990")) == []
    assert list_verdicts(compare_word(word, "1990-05 no. 0"))[0][:3] == ("new", "1990-05 no. 0", (12, 0))


def test_language_missing_on_one_side_gives_no_finding(store):
    word = import_souris_corpus(store, "a", (("mouse@1", ""), "1980", 40, 20), (ANIMAL, "1990", 40, 20))
    result = compare_word(word, "1990")
    assert (list_verdicts(result), [len(uses) for uses in result.isolated_uses]) == ([], [0, 0])


def test_repeated_and_misaligned_sentences_are_not_evidence(store):
    rows = [(f"w{n} souris", *ANIMAL) for n in range(40)] + [("la souris", *DEVICE)] * 10
    rows += [(f"x{n} souris", "!pointer@1", "!Zeiger@1") for n in range(10)]
    origins = [tiny_corpus.Origin(date="1980" if n < 30 else "1990") for n in range(len(rows))]
    publish_corpus(store, "a", tiny_corpus.make_corpus(rows, origins=origins), ["fr"])
    result = compare_word(analyse_word(open_corpus(store, "a"), "souris"), "1990")
    assert ([len(part.uses) for part in result.subcorpora], list_verdicts(result)) == ([11, 30], [])


def test_corpora_are_compared_on_shared_languages(store):
    manual = (("pointer@1", "topo@1"), "", 20, 20), (("mouse@1", "topo@1"), "", 20, 20)
    import_souris_corpus(store, "manual", *manual, languages=("fr", "en-GB", "it"))
    word = import_souris_corpus(store, "novels", (ANIMAL, "", 40, 20))
    assert list_verdicts(compare_word(word, against="manual"))[0] == ("new", "manual", (0, 20), "pointer")
    import_souris_corpus(store, "polish", (("mysz@1",), "", 5, 1), languages=("fr", "pl"))
    with pytest.raises(InputError, match="no language of translation in common"):
        compare_word(word, against="polish")


@pytest.mark.parametrize(
    ("sides", "sizes"),
    [
        (("1990", ""), [14, 1]),
        (("1980-1990", "1980"), [14, 1]),
        (("1990-2..", "..1990-01"), [12, 3]),
        (("1990-02–1990-03-31", "corpus:a"), [4, 11]),
        ((" document:1980 no. 0 ", ""), [1, 14]),
    ],
)
def test_period_notations(store, sides, sizes):
    dates = {"1980": 1, "1990-01-31": 2, "1990-02-01": 4, "1990-11": 8}
    word = import_souris_corpus(store, "a", *((ANIMAL, date, uses, 1) for date, uses in dates.items()))
    assert [len(part.uses) for part in compare_word(word, *sides).subcorpora] == sizes


def follow_count_links(client, path):
    """Return the count of each link on a compare page with the rows that it opens, in document order."""
    links = html.fromstring(client.get(path).text).xpath("//a[@data-count]")
    responses = (client.get(f"/api{link.get('href')}&size=200").json() for link in links)
    return [
        (int(link.get("data-count")), [use["row"] for use in response["uses"]])
        for link, response in zip(links, responses, strict=True)
    ]


@pytest.mark.parametrize(
    ("parameters", "side_rows"),
    [
        ("side=1990", [[1, *range(24, 34)], [2, *range(4, 24)]]),
        ("side=1980..1990&against=1980", [[1, *range(24, 34)], [2, *range(4, 24)]]),
        ("side=Dupont&against=1990", [[1], list(range(24, 34))]),
    ],
)
def test_counts_open_counted_rows(store, client, parameters, side_rows):
    """Rows 1 to 3 are one sentence, in both years. Row 34 is misaligned."""
    rows = [("la souris", *ANIMAL)] * 3
    rows += [(f"w{index} souris", *(ANIMAL if index < 20 else DEVICE)) for index in range(30)]
    rows += [("une souris", "!mouse@1", "!Maus@1")]
    dates = ["1990", *["1980"] * 22, *["1990"] * 11]
    origins = [
        tiny_corpus.Origin(date=date, speaker="Dupont" * (index < 3)) for index, date in enumerate(dates)
    ]
    publish_corpus(store, "a", tiny_corpus.make_corpus(rows, origins=origins), ["fr"])
    links = follow_count_links(client, f"/corpora/a/words/souris/compare?{parameters}")
    assert [count for count, _ in links] == [len(rows) for _, rows in links]
    assert all((len(rows), rows) in links for rows in side_rows)


def test_cross_corpus_counts_open_matched_rows(store, client):
    batches = (("pointer@1", "topo@1"), "", 20, 20), (("mouse@1", "topo@1"), "", 15, 15)
    import_souris_corpus(store, "manual", *batches, languages=("fr", "en-GB", "it"))
    import_souris_corpus(store, "novels", (ANIMAL, "", 40, 20), (DEVICE, "", 1, 1))
    links = follow_count_links(client, "/corpora/novels/words/souris/compare?against=manual&k=2")
    assert [count for count, _ in links] == [len(rows) for _, rows in links]
    for rows in (range(1, 21), range(21, 36), range(1, 41), [41]):
        assert (len(rows), list(rows)) in links


def test_invalid_compared_parameter_is_refused(store, client):
    import_souris_corpus(store, "a", (ANIMAL, "1980", 5, 1))
    response = client.get("/api/corpora/a/words/souris/uses?compared=[]")
    assert (response.status_code, "Invalid parameter compared" in response.text) == (400, True)


def import_translation_variants(store, new_translations):
    """Analyse 200 uses from 1980 and 38 from 1990, 8 of them with `new_translations`, with K=1."""
    usual_translations = (*ANIMAL, "mus@1")
    batches = (usual_translations, "1980", 200, 20), (usual_translations, "1990", 30, 15)
    word = import_souris_corpus(
        store, "a", *batches, (new_translations, "1990", 8, 8), languages=("fr", "en", "de", "da")
    )
    return analyse_word(word.corpus, "souris", Options(k=1))


def test_translation_new_in_one_of_three_languages_is_not_new(store):
    word = import_translation_variants(store, (*ANIMAL, "musen@1"))
    assert list_verdicts(compare_word(word, "1990", languages=["en"])) == []


def test_new_translation_names_tested_term_and_no_shared_term(store, client):
    word = import_translation_variants(store, ("mouse@1", "Zeiger@1", "markør@1"))
    (finding,) = (each for each in compare_word(word, "1990", languages=["en"]).findings if each.verdict)
    assert (finding.verdict, finding.counts) == ("new", (8, 0))
    assert finding.selection == {"translation": f"{finding.term.language}:{finding.term.lemma}"}
    assert {term.lemma for term in finding.heading.translations} <= {"zeiger", "markør"}
    page = html.fromstring(client.get("/corpora/a/words/souris/compare?side=1990&k=1&show=en").text)
    assert re.search("Translated as (German zeiger|Danish markør)", page.text_content())


def test_invalid_side_error_names_cause(store):
    word = import_souris_corpus(store, "a", (ANIMAL, "1980", 5, 1), (ANIMAL, "1990", 5, 1))
    with pytest.raises(NotFoundError, match="dates run from 1980 to 1990"):
        compare_word(word, "2001")
    with pytest.raises(NotFoundError, match="no uses in 1990 outside 1990"):
        compare_word(word, "1990", "1990")
    with pytest.raises(InputError, match="Name a period"):
        compare_word(word, " ")


def test_cli_and_api_find_new_sense_in_sample(sample_store, client):
    arguments = ["compare", "sample", "remercier", "--side", "2023..2024"]
    printed = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert printed == client.get("/api/corpora/sample/words/remercier/compare?side=2023..2024").json()
    best = printed["findings"][0]
    assert (best["verdict"], best["side"], best["counts"]) == ("new", "2023..2024", [5, 0])
    assert {use["row"] for use in best["examples"]} <= {506, 510, 538, 557, 578}
    assert "new in" in CliRunner().invoke(app, arguments).stdout
