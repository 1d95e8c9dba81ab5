import csv
import io
import zipfile
from datetime import date
from unicodedata import normalize

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensift.corpus.dates import detect_day_first, parse_date
from sensift.corpus.rows import Origin
from sensift.errors import InputError

FRENCH = [
    "Il a payé l'addition, puis il est parti.",
    '"Non", dit-elle ; ça ne paie pas.',
    "Où est la clé du grenier ?",
]
ENGLISH = [
    "He paid the bill, then left.",
    '"No", she said; it does not pay.',
    "Where is the key to the attic?",
]
PAIRS = list(zip(FRENCH, ENGLISH, strict=True))
EXPECTED = [{"fr": fr, "en": en} for fr, en in PAIRS]
CELLS = st.text("abé ,;\"'\t\n|", min_size=1).map(lambda text: f"x{text}x")


def make_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def make_xlsx(**sheets):
    book = openpyxl.Workbook()
    content = io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def make_docx(body):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>')
    return content.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", [[], [["Glossary, second draft"], []]])
@pytest.mark.parametrize("header", [["fr", "en"], ["FRENCH ", "Anglais"], ["text_fra", "Target (en)"]])
def test_separators_titles_and_headers(files, separator, title, header):
    rows = [*title, header, PAIRS[0], ["", ""], *PAIRS[1:]]
    assert files.read_texts("a.csv", make_csv(rows, delimiter=separator).encode("cp1252")) == EXPECTED


@pytest.mark.parametrize("header", [[], [["src", "trg"]], [["left", "right"]]])
def test_languages_from_content(files, header):
    assert files.read_texts("a.csv", make_csv([*header, *PAIRS])) == EXPECTED


def test_languages_option_labels_undetected_columns(files):
    rows = "aaa bbb\tccc ddd\neee fff\tggg hhh\n"
    assert files.read_texts("a.tsv", rows, languages=["wo", "zu"])[0] == {"wo": "aaa bbb", "zu": "ccc ddd"}
    assert files.read_texts("a.csv", make_csv(PAIRS), languages=["en", "fr"]) == EXPECTED


def test_short_words_are_not_a_header(files):
    assert len(files.read_texts("a.tsv", "Oui\tYes\nNon\tNo\n", languages=["fr", "en"])) == 2


def test_table_with_language_in_file_name(files):
    assert files.read_texts("fra.txt", "".join(f"{en}\t{fr}\n" for fr, en in PAIRS)) == EXPECTED


def test_a_raw_tsv_keeps_its_quotes(files):
    rows = [("fr", "en"), ('"Viens ici', '"Come here'), ('tout de suite."', 'at once."')]
    assert files.read_texts("a.tsv", "".join(f"{fr}\t{en}\n" for fr, en in rows)) == [
        {"fr": fr, "en": en} for fr, en in rows[1:]
    ]


def test_other_columns_are_metadata(files):
    header = ["ID", "Title", "Speaker", "Date", "Original language", "fr", "en"]
    rows = [
        [f"s{index}", "Le Procès", "Ana", "2015-02-10", "German", *pair] for index, pair in enumerate(PAIRS)
    ]
    assert files.read_rows("a.csv", make_csv([header, *rows]))[1].origin == Origin(
        "s1", "Le Procès", "2015-02-10", "Ana", "de"
    )


def test_id_header_is_indonesian_if_column_is_prose(files):
    rows = [["en", "id"], [ENGLISH[0], "Dia membayar tagihan itu."], [ENGLISH[2], "Di mana kuncinya?"]]
    assert set(files.read_texts("a.csv", make_csv(rows))[0]) == {"en", "id"}


def test_corrections_override_column_roles(files):
    table = make_csv([["fr", "aaf", "de"], *([*pair, "Ja, gut."] for pair in PAIRS)])
    assert files.read_texts("a.csv", table, corrections={"aaf": "English", "a.csv:de": "skip"}) == EXPECTED


def test_unquoted_comma_and_unclosed_quote_are_rejected(files):
    with pytest.raises(InputError, match=r"a\.csv, line 3: more cells"):
        files.read_rows("a.csv", "fr,en\nOui merci,Yes thanks\nNon, merci,No thanks\n")
    with pytest.raises(InputError, match=r"a\.csv, line 2: .* quotes"):
        files.read_rows("a.csv", 'fr,en\n"Oui merci,Yes thanks\nNon merci,No thanks\n')


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;\t"))
def test_csv_round_trip(module_files, rows, separator):
    actual = module_files.read_texts("a.csv", make_csv([["fr", "en"], *rows], delimiter=separator))
    assert [(row["fr"].split(), row["en"].split()) for row in actual] == [
        (a.split(), b.split()) for a, b in rows
    ]


@given(
    st.lists(
        st.tuples(*[st.text("abe\u0301 <&", min_size=1).map(lambda text: f"x{text}x")] * 2),
        min_size=1,
        max_size=4,
    )
)
def test_spreadsheet_round_trip(module_files, rows):
    assert module_files.read_texts("a.xlsx", make_xlsx(data=[["fr", "en"], *rows])) == [
        {"fr": normalize("NFC", fr), "en": normalize("NFC", en)} for fr, en in rows
    ]


def test_every_sheet_with_a_header_is_read(files):
    book = make_xlsx(
        about=[["Made for the second edition."]],
        one=[["Corpus"], ["fr", "en", "date", "page"], [*PAIRS[0], date(2015, 2, 10), 12]],
        two=[["en", "fr"], PAIRS[1][::-1]],
    )
    assert files.read_texts("a.xlsx", book) == EXPECTED[:2]
    assert files.read_rows("a.xlsx")[0].origin == Origin("12", "one", "2015-02-10")
    assert files.detected_files[0].file.skip_counts.total() == 1


def test_sheet_over_cell_limit_is_rejected(files):
    book = openpyxl.Workbook()
    content = io.BytesIO()
    book.active["A1"] = "fr"
    book.active["XFD90000"] = "oops"
    book.save(content)
    with pytest.raises(InputError, match="stray cells"):
        files.read_rows("a.xlsx", content.getvalue())


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx", "a.xls"])
def test_damaged_office_files(files, name):
    with pytest.raises(InputError, match=f"{name} is damaged"):
        files.read_rows(name, b"PK\3\4 and no more")


@given(st.lists(st.lists(st.text("abé", min_size=1), min_size=1), min_size=1))
def test_docx_paragraphs_exclude_deleted_runs(module_files, paragraphs):
    deleted = "<w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
    body = "".join(
        "<w:p>" + deleted.join(f"<w:r><w:t>{run}</w:t></w:r>" for run in runs) + "</w:p><w:p/>"
        for runs in paragraphs
    )
    assert module_files.read_texts("a.fr.docx", make_docx(body)) == [
        {"fr": "".join(runs)} for runs in paragraphs
    ]


def test_docx_notes_are_reported_as_skipped(files):
    paragraph = "<w:p><w:r><w:t>Il paie.</w:t></w:r>{}</w:p>".format
    footnote = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    other_notes = '<w:r><w:endnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r>'
    body = paragraph("") + paragraph(footnote * 2) + paragraph(other_notes)
    assert files.read_texts("a.fr.docx", make_docx(body)) == [{"fr": "Il paie."}] * 3
    file = files.detected_files[0].file
    assert file.skip_counts == {"a footnote": 2, "an endnote": 1, "a comment": 1}
    assert file.first_skip_locations["a footnote"] == "paragraph 2"


def test_docx_table_of_translations(files):
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    body = "".join(f"<w:tr>{cell(fr)}{cell(en)}</w:tr>" for fr, en in PAIRS)
    assert files.read_texts("a.docx", make_docx(f"<w:tbl>{body}</w:tbl>")) == EXPECTED


@pytest.mark.parametrize(
    "text",
    ["2015-02-10", "2015/2/10", "20150210", "2015-02-10T08:00", "10.02.2015", "10/02/15", "42045",
     "10 February 2015", "Feb 10, 2015", "mardi 10 février 2015", "10-Feb-15"],
)  # fmt: skip
def test_parse_date_formats(text):
    assert parse_date(text, day_first=True) == "2015-02-10"


def test_ambiguous_dates_keep_only_unambiguous_fields():
    assert detect_day_first(["01/02/2024", "25/02/2024"]) is True
    assert detect_day_first(["01/02/2024", "02/25/2024"]) is False
    assert detect_day_first(["01/02/2024"]) is None
    assert [parse_date(text) for text in ("01/02/2024", "1988", "May 1988", "2015-02-30", "soon")] == [
        "2024", "1988", "1988-05", "", ""
    ]  # fmt: skip
