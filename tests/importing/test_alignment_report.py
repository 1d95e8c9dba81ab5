"""The report on corpora that are misaligned as a whole, or in large part."""

import numpy as np
import pytest
from markupsafe import escape

from sensift.importing.build import build_corpus
from sensift.importing.imports import import_corpus
from sensift.importing.options import ImportOptions
from sensift.importing.report import ImportReport


@pytest.fixture
def build_pair(write_lines):
    def build(french, english, **options):
        report = ImportReport()
        paths = [write_lines("a.fr", french), write_lines("a.en", english)]
        corpus = build_corpus(paths, "fr", ImportOptions(**options), report=report)
        return corpus.alignments["fr", "en"].fit, report

    return build


def test_translation_has_high_quality(build_pair, sample_rows):
    _, report = build_pair(sample_rows["fr"], sample_rows["en"])
    [summary] = report.alignment
    assert summary.quality > 0.9
    assert (summary.offset, summary.warning, summary.examples) == (0, "", [41, 121, 201])


@pytest.mark.parametrize("offset", [1, -2, 25])
def test_constant_offset_is_named(build_pair, sample_rows, offset):
    fit, report = build_pair(sample_rows["fr"], np.roll(sample_rows["en"], offset))
    assert report.alignment[0].offset == report.misaligned[0].offset == offset
    assert report.notes[0].startswith("English is misaligned")
    assert np.mean(fit < 0.5) > 0.95


def test_rows_before_a_missing_line_stay_evidence(build_pair, sample_rows):
    fit, report = build_pair(sample_rows["fr"], [*sample_rows["en"][:80], *sample_rows["en"][81:], "End."])
    assert report.misaligned[0].offset == -1
    assert abs(report.misaligned[0].first - 81) <= 4
    assert np.mean(fit[:76] > 0.5) > 0.9
    assert not fit[85:].any()


def test_unrelated_documents_are_no_evidence(build_pair, sample_rows):
    fit, report = build_pair(sample_rows["fr"][:120], sample_rows["en"][120:], unaligned=True)
    assert report.alignment[0].quality < 0.5
    assert "does not seem to be a translation" in report.notes[0]
    assert not fit.any()


def test_word_list_is_not_measured(build_pair):
    words = [first + second + "ble" for first in "bcdfg" for second in "aeiouyrlmn"]
    fit, report = build_pair(words, [word[::-1] for word in words])
    assert (report.alignment[0].quality, report.alignment[0].warning) == (None, "")
    assert fit.min() > 0.5


def test_pages_warn_of_shifted_corpus(client, store, write_lines, sample_rows):
    english = ["Title", *sample_rows["en"][:-1]]
    import_corpus(store, "a", [write_lines("a.fr", sample_rows["fr"]), write_lines("a.en", english)], "fr")
    for path in ("/corpora/a", "/corpora/a/words/payer", "/corpora/a/report"):
        assert "translation is 1 row further down" in client.get(path).text
    assert escape(english[40]) in client.get("/corpora/a/report").text
    assert client.get("/api/corpora/a/report").json()["alignment"][0]["offset"] == 1
