"""Bible translations in USFM and in eBible's layout."""

import pytest

from sensift.errors import InputError
from sensift.importing.imports import add_languages, import_corpus
from sensift.store.corpora import open_corpus


@pytest.fixture
def write_book(write_lines):
    def write(name, book, verses):
        return write_lines(name, [f"\\id {book}", "\\c 1", *(f"\\v {verse}" for verse in verses)])

    return write


def list_rows(table):
    return list(zip((origin.reference for origin in table.origins), *table.columns.values(), strict=True))


def test_usfm_is_joined_by_verse(write_book, write_lines, combine_files, tmp_path):
    write_book("a/41-MATqucNT.usfm", "MAT", ["1 a", "2-3 b", "4 c", "6 d"])
    write_book("a/42-MRKqucNT.usfm", "MRK", ["1 e"])
    write_book("a/00-FRTqucNT.usfm", "FRT", [])
    write_lines("a/gentium.css", ["p { margin: 0 }"])
    write_book("Spanish/42MRKrv.SFM", "MRK", ["1 E"])
    write_book("Spanish/41MATrv.SFM", "MAT", ["1 A", "2 B", "3-4 C", "5 X", "6 D"])
    table, _ = combine_files([tmp_path / "files"], "quc")
    assert list(table.columns) == ["quc", "es"]
    assert list_rows(table) == [
        ("MAT 1:1", "a", "A"),
        ("MAT 1:2-4", "b c", "B C"),
        ("MAT 1:5", "", "X"),
        ("MAT 1:6", "d", "D"),
        ("MRK 1:1", "e", "E"),
    ]


def test_two_bibles_in_one_language_are_refused(write_book, combine_files):
    paths = [write_book(f"{name}.fr.usfm", "MRK", ["1 a"]) for name in ("old", "new")]
    with pytest.raises(InputError, match="both have MRK 1 in French"):
        combine_files(paths, "fr")


def test_ebible_ranges_merge_rows(write_lines, combine_files):
    paths = [
        write_lines(
            "vref.txt",
            [*(f"MAL 1:{verse}" for verse in range(1, 301)), *(f"MAT 1:{verse}" for verse in range(1, 6))],
        ),
        write_lines("kab-kabNT.txt", [""] * 300 + ["a", "<range>", "b", "c", ""]),
        write_lines("spa-spaRV.txt", [""] * 300 + ["A", "B", "<range>", "C", ""]),
    ]
    table, _ = combine_files(paths, "kab")
    assert list_rows(table)[300:302] == [("MAT 1:1-3", "a b", "A B"), ("MAT 1:4", "c", "C")]
    assert table.origins[300].document == "MAT"


def test_added_bibles_keep_the_rows_of_the_corpus(store, write_book, write_lines):
    import_corpus(store, "b", [write_book("42-MRKkab.usfm", "MRK", ["1-2 a", "3 b", "4 c"])], "kab")
    report = add_languages(store, "b", [write_book("42-MRKquc.usfm", "MRK", ["1 A", "2 B", "3-4 C"])])
    add_languages(store, "b", [write_lines("tet-tet.txt", ["x", "<range>", "y"])])
    sides = open_corpus(store, "b").read_rows().sides
    assert (list(sides["quc"].texts), list(sides["tet"].texts)) == (["A B", "", ""], ["", "", "y"])
    assert [skipped.rows for skipped in report.skipped] == [1]
