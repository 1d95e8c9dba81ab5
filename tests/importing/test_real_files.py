"""Files written by other tools, checked against independently obtained counts."""

import numpy as np
import pytest

from sensift.errors import InputError
from sensift.importing.build import build_corpus
from sensift.importing.options import ImportOptions

HORN_OF_AFRICA_TAGS = ("en", "aaf", "am", "om", "so", "ti")
# Files, source language, rows, and each language's non-empty rows or (with a minus) its tokens.
EXPECTED_COUNTS = [
    ("moses/ntrex-100/*", "fr", 100, dict.fromkeys(["en", "fr", "fr-CA", "de", "zh-CN", "ar"], 100)),
    ("opus/moses-zip/en-fr*", "en", 98, {"en": 98, "fr": 98}),
    ("opus/moses-zip/en-zh*", "en", 144, {"en": 144, "zh": 144}),
    ("opus/moses-zip/en-ru*", "en", 4072, {"en": 4072, "ru": 4072}),
    ("opus/xml-zip/*", "fi", 3757, {"fi": -54548}),
    ("opus/xces", "de", 151, {"de": -2592, "en": -2738}),
    ("opus/xces-latin1/*", "sv", 285, {"sv": -3904, "en": -4952}),
    ("tmx/ImportTest1A.tmx", "fr", 2, {"en-US": 2, "fr-CA": 2}),
    ("tmx/ImportTest1C.tmx", "fr", 3, dict.fromkeys(["en-US", "en-GB", "ja-JP", "fr-CA", "es"], 3)),
    ("tmx/ImportTest1[DGH].tmx", "en-US", 9, {"en-US": 9, "en-GB": 9}),
    ("tmx/ImportTest1I.tmx", "ja", 1, {"en-US": 1, "ja-JP": 1}),
    ("tmx/ImportTest1J_many.tmx", "es", 3, {"en-US": 3, "en-GB": 2, "es": 1}),
    ("tmx/ImportTest1K.tmx", "en", 2, {"en-GB": 2, "de": 1, "fr-CA": 1}),
    ("tmx/ImportTest1L.tmx", "fr", 1, {"en-US": 1, "fr": 1, "en-GB": 1}),
    ("tmx/ImportTest2A.tmx", "en", 7, {"en-US": 7, "fr-CA": 7}),
    ("tmx/test-level1.tmx", "be", 4, {"be": 4, "en": 3, "es": 2, "en-US": 1, "en-GB": 1}),
    ("tmx/test-missingSource.tmx", "en", 4, {"be": 4, "en": 2, "es": 2, "en-GB": 1}),
    ("tmx/test-level2.tmx.gz", "en", 4, {"en": 4, "be": 4}),
    ("tmx/parallel_en-de.tmx", "en", 3, {"en": 3, "de": 3}),
    ("xliff/*tags.xlf", "en", 10, {"en": 9, "be": 9, "en-US": 1, "fr": 1}),
    ("xliff/*1221.xlf", "de", 4, {"de": 4, "en-GB": 4}),
    ("xliff/en-ca.xlf", "en", 3, {"en": 3, "ca": 3}),
    ("xliff/en-xx.xlf", "en", 8, {"en": 8, "xx": 3}),
    ("xliff/ex.9.5.xlf", "en", 8, {"en": 8, "fr": 1}),
    ("table/*.tab", "en", 3, {"en": 3, "de": 3}),
    ("table/*.xlsx", "en", 2030, dict.fromkeys(HORN_OF_AFRICA_TAGS, 2030)),
    ("table/*.csv", "en", 40, dict.fromkeys(HORN_OF_AFRICA_TAGS, 40)),
    ("table/ru-en.tsv", "ru", 3, {"ru": 3, "en": 3}),
    ("conllu", "fr", 100, {"fr": -2604, "de": -2264, "en": -2232}),
    ("vertical/susanne*", "en", 30, {"en": -786}),
    ("vertical/emagyar*", "hu", 7, {"hu": -39}),  # its seventh sentence is empty
    ("vertical/T99*", "de", 2, {"de": -16}),
    ("vertical/wacky*", "de", 818, {"de": -12946}),
    ("europarl/aligned", "fr", 760, {"en": 760, "fr": 759}),
    ("pharaoh/enfr.src-tgt", "fr", 447, {"en": 447, "fr": 447}),
    ("pharaoh/xl-wa*", "en", 105, {"en": 105, "es": 105}),
    ("giza", "en", 10, {"en": 10, "sv": 10}),
    ("senseval2", "en", 255, {"en": 255}),
]


@pytest.fixture
def formats_directory(shared_directory):
    return shared_directory / "formats"


@pytest.mark.parametrize(
    ("pattern", "source", "rows", "counts"), EXPECTED_COUNTS, ids=[case[0] for case in EXPECTED_COUNTS]
)
def test_row_and_token_counts(formats_directory, combine_files, pattern, source, rows, counts):
    table, _ = combine_files(sorted(formats_directory.glob(pattern)), source)
    actual = {
        tag: -len(column.words) or np.count_nonzero(column.row_byte_counts)
        for tag, column in table.columns.items()
    }
    assert (len(table), actual) == (rows, counts)


def test_unequal_files(formats_directory, combine_files):
    with pytest.raises(InputError, match=r"wol.txt: 2,019\s.*zul.txt: 1,998\s.*eng.txt: 1,997"):
        combine_files([formats_directory / "moses" / "ntrex-unequal"], "en")


def test_five_languages_from_five_pairs(formats_directory, combine_files):
    table, _ = combine_files([formats_directory / "opus" / "europarl-xces"], "fr")
    assert set(table.columns) == {"fr", "en", "it", "nl", "sv"}
    assert len(table.columns["fr"].words) <= 17599  # the words of the French document: none is doubled
    row = next(row for row in range(len(table)) if "je confirme ce que" in table.columns["fr"].get_text(row))
    assert table.origins[row][1:] == ("ep-00-12-15", "2000-12-15", "Berthu", "fr")
    assert all("Posselt" in column.get_text(row) for column in table.columns.values())


def test_europarl_turns_take_their_language_from_either_file(formats_directory, combine_files):
    table, report = combine_files(sorted(formats_directory.glob("europarl/aligned/*/ep-00-01-17.txt")), "fr")
    # Turns 20, 50, 56 and 81 have a language, but no text in either file. A fifth has neither.
    assert len({origin.reference for origin in table.origins if origin.original}) == 64 - 4
    assert [(skipped.rows, skipped.first) for skipped in report.skipped] == [(5, "line 140")] * 2


@pytest.mark.parametrize(
    ("text", "links", "count"),
    [
        ("pharaoh/enfr.src-tgt", ["pharaoh/enfr.awesome-align.out"], 6038),
        ("pharaoh/enfr.src-tgt", ["pharaoh/enfr.gold"], 4038 + 13400),
        ("pharaoh/xl-wa-es-dev.tsv", [], 1961),
        ("giza/en-sv.A3.final", [], 107),
    ],
)
def test_external_link_counts(formats_directory, text, links, count):
    corpus = build_corpus(
        [formats_directory / text], "en", ImportOptions(links=[formats_directory / name for name in links])
    )
    [alignment] = corpus.alignments.values()
    assert count <= len(alignment.links.values) <= 1.3 * count  # *du* and *ANSI-89* are two tokens
