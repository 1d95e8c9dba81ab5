import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensift.corpus.rows import Origin
from sensift.errors import InputError
from sensift.importing.pivot_join import match_rows, merge_tables
from sensift.importing.table import SegmentColumn, SegmentTable


def get_column_texts(table):
    return {tag: list(column) for tag, column in table.columns.items()}


def make_pair_table(tag, sentences, cuts):
    """Return a table of `sentences` split into rows at `cuts`, with an upper-case copy as language `tag`."""
    rows = [
        " ".join(sentences[start:end])
        for start, end in pairwise([0, *sorted(cuts), len(sentences)])
        if start < end
    ]
    return SegmentTable(
        tag, {"fr": SegmentColumn(rows), tag: SegmentColumn(map(str.upper, rows))}, [Origin()] * len(rows)
    )


def test_row_n_is_line_n(write_lines, combine_files):
    paths = [
        write_lines("a.en", ["One", "", "Three", "", "", ""]),
        write_lines("a.fr", ["", "", "Trois", "Quatre"]),
        write_lines("a.ids", ["ep-99-12-31:1", "ep-99-12-31:2", "Gen.1.1", "Gen.1.2"]),
    ]
    table, _ = combine_files(paths, "French")
    assert get_column_texts(table) == {"fr": ["", "", "Trois", "Quatre"], "en": ["One", "", "Three", ""]}
    assert table.origins[1:3] == [
        Origin("ep-99-12-31:2", "ep-99-12-31", "1999-12-31"),
        Origin("Gen.1.1", "Gen"),
    ]
    table, report = combine_files(paths, "fr", references="{document}.{speaker}.*")
    assert table.origins[2] == Origin("Gen.1.1", "Gen", "", "1")
    assert "does not fit 2 references" in report.notes[0]


@pytest.mark.parametrize(
    ("files", "source", "message"),
    [
        ({"a.fr": 2, "a.en": 3}, "fr", r"a\.fr: 2\s+a\.en: 3\s.*whole documents"),
        ({"a.fr": 2, "a.ids": 1}, "fr", r"a\.ids: 1"),
        ({"a.fr": 2, "a.xx": 2}, "fr", r"a\.xx: “xx” is not a known language"),
        ({"a.fr": 2, "a.en": 2}, "de", r"no German.*a\.fr: fr; a\.en: en"),
        ({"a.fr": 2, "a.fra": 2}, "fr", "both French"),
        ({"a.fr": 2, "b.fr": 2, "c.en": 2}, "fr", "which translate each other"),
        ({"a.ids": 2}, "fr", "no corpus text"),
    ],
)
def test_invalid_file_sets_are_rejected(write_lines, combine_files, files, source, message):
    with pytest.raises(InputError, match=message):
        combine_files([write_lines(name, ["Oui"] * lines) for name, lines in files.items()], source)


def test_documents_pair_by_name_and_keep_their_order(write_lines, combine_files):
    for name, line in {
        "fr/c1": "Un",
        "fr/c2": "Deux",
        "fr/c10": "Dix",
        "en/c10": "Ten",
        "en/c1": "One",
    }.items():
        directory = write_lines(f"{name}.txt", [line]).parents[1]
    table, _ = combine_files([directory], "fr")
    assert get_column_texts(table) == {"fr": ["Un", "Deux", "Dix"], "en": ["One", "", "Ten"]}
    assert [origin.document for origin in table.origins] == ["c1", "c2", "c10"]


def test_regional_tags_stay_distinct_and_aliases_merge(write_lines, combine_files):
    paths = [
        write_lines("a.csv", ["fr,fr-CA,DE_de,en-US", "a,b,c,d"]),
        write_lines("b.csv", ["French,German,en", "e,f,g"]),
    ]
    assert get_column_texts(combine_files(paths, "fr")[0]) == {
        "fr": ["a", "e"],
        "fr-CA": ["b", ""],
        "de": ["c", "f"],
        "en": ["d", "g"],
    }


def test_languages_option_filters_columns(write_lines, combine_files):
    paths = [
        write_lines("a.fr", ["Oui"]),
        write_lines("a.en", ["Yes"]),
        write_lines("a.de", ["Ja", "Zu lang"]),
    ]
    assert get_column_texts(combine_files(paths, "fr", languages=["English"])[0]) == {
        "fr": ["Oui"],
        "en": ["Yes"],
    }


def test_single_unidentified_text_becomes_source(write_lines, combine_files):
    assert get_column_texts(
        combine_files([write_lines("a.txt", ["Waaw"]), write_lines("a.en", ["Yes"])], "wo")[0]
    )["wo"] == ["Waaw"]


def test_skipping_a_column_named_text_keeps_its_file(write_lines, combine_files):
    path = write_lines("a.csv", ["fr,text", "Oui,Yes"])
    assert get_column_texts(combine_files([path], "fr", corrections={"a.csv:text": "skip"})[0]) == {
        "fr": ["Oui"]
    }


def test_plain_text_file_adds_column_to_table(write_lines, combine_files):
    paths = [write_lines("a.csv", ["fr,en", "Oui,Yes", "Non,No"]), write_lines("b.de", ["Ja", "Nein"])]
    assert get_column_texts(combine_files(paths, "fr")[0])["de"] == ["Ja", "Nein"]


def test_ambiguous_dates_keep_their_year_until_the_order_is_given(write_lines, combine_files):
    path = write_lines("a.csv", ["fr,en,date", "Oui,Yes,01/02/2024"])
    table, report = combine_files([path], "fr")
    assert table.origins[0].date == "2024"
    assert "date-dmy" in report.notes[0]
    assert combine_files([path], "fr", corrections={"date": "date-mdy"})[0].origins[0].date == "2024-01-02"
    with pytest.raises(InputError, match="No file or column is named dato"):
        combine_files([path], "fr", corrections={"dato": "date"})


def test_pairs_are_joined_on_a_language_that_is_not_the_source(write_lines, combine_files):
    paths = [
        write_lines("en-fr.en", ["Thanks.", "He pays.", "Thanks.", "She left. It rained.", "Only here."]),
        write_lines(
            "en-fr.fr", ["Merci 1.", "Il paie.", "Merci 2.", "Elle partit sous la pluie.", "Ici seul."]
        ),
        write_lines("de-en.en", ["He pays .", "Thanks.", "She left.", "It rained.", "Not in French."]),
        write_lines("de-en.de", ["Er zahlt.", "Danke 2.", "Sie ging.", "Es regnete.", "Nicht da."]),
    ]
    table, report = combine_files(paths, "fr")
    assert get_column_texts(table)["de"] == ["", "Er zahlt.", "Danke 2.", "Sie ging. Es regnete.", ""]
    assert [(skipped.reason, skipped.rows) for skipped in report.skipped] == [("no French text", 1)]


def test_pairs_without_a_shared_language(write_lines, combine_files):
    with pytest.raises(InputError, match="shares no language"):
        combine_files([write_lines("a.csv", ["fr,en", "a,b"]), write_lines("b.csv", ["de,it", "c,d"])], "fr")


@given(st.lists(st.sampled_from(["oui.", "non merci.", "bien."]), min_size=1, max_size=10), st.data())
def test_join_preserves_sentences_for_any_row_boundaries(sentences, data):
    sentences = [
        sentence if index % 3 == 2 else f"{index} {sentence}" for index, sentence in enumerate(sentences)
    ]
    cuts = st.sets(st.integers(0, len(sentences)))
    left, right = (make_pair_table(tag, sentences, data.draw(cuts)) for tag in ("en", "de"))
    joined = get_column_texts(
        merge_tables(left, right, match_rows(left.columns["fr"], right.columns["fr"]), "fr")
    )
    assert " ".join(joined["fr"]) == " ".join(sentences)
    assert joined["en"] == joined["de"] == [row.upper() for row in joined["fr"]]


@given(st.permutations(range(8)), st.integers(1, 8))
def test_join_is_independent_of_row_order(order, kept_count):
    sentences = [f"phrase {index}." for index in range(8)]
    left = make_pair_table("en", sentences, range(8))
    right = make_pair_table("de", [sentences[index] for index in order[:kept_count]], range(kept_count))
    joined = get_column_texts(
        merge_tables(left, right, match_rows(left.columns["fr"], right.columns["fr"]), "fr")
    )
    assert joined["de"] == [sentences[index].upper() * (index in order[:kept_count]) for index in range(8)]


def test_sentence_missing_from_one_pair_is_not_duplicated():
    sentences = ["La séance est ouverte à midi.", "Oui.", "Le débat reprendra demain matin."]
    left = make_pair_table("en", sentences[::2], [1])
    right = make_pair_table("de", sentences, [])
    joined = merge_tables(left, right, match_rows(left.columns["fr"], right.columns["fr"]), "fr")
    assert get_column_texts(joined)["fr"] == [" ".join(sentences)]


def test_unaligned_documents_with_a_gap_and_wrapped_lines(write_lines, combine_files, sample_rows):
    french = sample_rows["fr"]
    english = sample_rows["en"][:100] + sample_rows["en"][130:]
    paths = [
        write_lines("book.fr.txt", [" ".join(french[index : index + 6]) for index in range(0, 240, 6)]),
        write_lines(
            "book.en.txt",
            [textwrap.fill(" ".join(english[index : index + 10])) + "\n" for index in range(0, 210, 10)],
        ),
        write_lines("book.de.txt", sample_rows["de"]),
    ]
    actual = get_column_texts(combine_files(paths, "fr", unaligned=True)[0])
    assert " ".join(actual["fr"]).split() == " ".join(french).split()
    correct_rows = set(zip(*sample_rows.values(), strict=True)) & set(
        zip(actual["fr"], actual["en"], actual["de"], strict=True)
    )
    assert len(correct_rows) > 170
    assert actual["en"].count("") > 20
