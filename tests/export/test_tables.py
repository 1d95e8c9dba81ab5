"""CSV, XLSX and JSON, from Python, the command line and the API."""

import csv
import gzip
import io
import json
from zipfile import ZipFile

import openpyxl
import pytest
import tiny_corpus
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from sensift.cli import app
from sensift.errors import InputError, NotFoundError
from sensift.export import csv_table, worksheets
from sensift.export.registry import EXPORT_FORMATS
from sensift.export.worksheets import RichTextCell, Sheet, SheetColumn, write_workbook
from sensift.review import verdicts
from sensift.review.entry_settings import set_form_overrides
from sensift.words.analysis import analyse_word


def flag_use(corpus, query, row, token, note, name="novel"):
    word = analyse_word(corpus, query)
    return verdicts.flag(word.entry, word.uses([word.find_use(row, token)]), name, note=note)


def parse_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_every_use_is_listed_with_its_annotations(corpus, export_bytes):
    flag_use(corpus, "payer", 4, 3, "charge")
    word = analyse_word(corpus, "payer")
    entry = verdicts.assign_sense(word.entry, word.uses([0, 1], "cluster"), "1", "to pay")
    verdicts.write_note(entry, word.uses([0, 1], "cluster"), "routine")
    data = export_bytes(corpus, "csv", "payer")
    rows = {(int(row["row"]), int(row["token"])): row for row in parse_csv(data)}
    assert data.startswith(b"\xef\xbb\xbfheadword,")
    assert sorted(rows) == [(1, 2), (2, 2), (4, 3), (5, 1), (5, 5), (6, 4), (8, 3), (9, 2)]
    assert [rows[4, 3][name] for name in ("flags", "note", "en")] == ["novel", "charge", "charge"]
    assert [rows[1, 2][name] for name in ("sense", "sense_name", "group_notes")] == ["1", "to pay", "routine"]
    assert rows[1, 2]["German (de)"] == "Er zahlt die Rechnung"
    assert {row["signature"] for row in rows.values()} == {word.signature}


def test_unmatched_verdicts_are_exported_with_status(store, corpus, publish_tiny_corpus, export_bytes):
    flag_use(corpus, "payer", 4, 3, "sentence removed")
    set_form_overrides(flag_use(corpus, "payer", 2, 2, "form dropped"), {"payons": False})
    flag_use(corpus, "arriver", 10, 3, "word removed")
    corpus = publish_tiny_corpus(store, tiny_corpus.PAYER_ROWS[:3] + tiny_corpus.PAYER_ROWS[4:9])
    expected = {"sentence removed": "lost", "form dropped": "excluded", "word removed": "lost"}
    assert {r["note"]: r["status"] for r in parse_csv(export_bytes(corpus, "csv")) if r["note"]} == expected
    uses = [use for word in json.loads(export_bytes(corpus, "json"))["words"] for use in word["uses"]]
    assert {use["note"]: use["status"] for use in uses if use["note"]} == expected
    assert [row["text"] for row in parse_csv(export_bytes(corpus, "csv", "arriver"))] == ["La paie arrive"]
    for format in ("tei", "dmlex", "lift", "lexonomy"):
        assert all(note.encode() in export_bytes(corpus, format) for note in expected)
    with pytest.raises(NotFoundError):
        export_bytes(corpus, "csv", "xyzzy")


@given(st.lists(st.text('=+-@;,"\t\r\n a', max_size=8), min_size=2, max_size=4))
def test_csv_has_no_formula_with_any_separator(cells):
    text = io.StringIO(newline="")
    csv.writer(text).writerow(["payer", *map(csv_table.escape_formula, cells)])
    for separator in ",;\t":
        rows = list(csv.reader(io.StringIO(text.getvalue(), newline=""), delimiter=separator))
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    assert [csv_table.escape_formula(cell).replace("'", "") for cell in cells] == cells


def test_workbook_has_fills_bold_runs_and_no_formula(store, publish_tiny_corpus, export_bytes):
    corpus = publish_tiny_corpus(store, [*tiny_corpus.PAYER_ROWS, ("=1+1 <r> & payer \x07😀", "pay@3", "")])
    flag_use(corpus, "payer", 1, 2, "=HYPERLINK(A1)")
    flag_use(corpus, "payer", 2, 2, "<r>&</r>")
    flag_use(corpus, "payer", 4, 3, "😀" * 20_000)
    book = openpyxl.load_workbook(io.BytesIO(export_bytes(corpus, "xlsx", "payer")), rich_text=True)
    header, *cells = book["Uses"].rows
    rows = [dict(zip((cell.value for cell in header), row, strict=True)) for row in cells]
    rows = {row["row"].value: row for row in rows}

    def list_bold_runs(cell):
        return [run.text for run in cell.value if not isinstance(run, str) and run.font.b]

    assert (list_bold_runs(rows[1]["text"]), list_bold_runs(rows[1]["German (de)"])) == (["paie"], ["zahlt"])
    assert (rows[11]["English (en)"].value, rows[11]["English (en)"].font.b) == ("pay", True)
    assert [str(rows[n]["note"].value) for n in (1, 2)] == ["=HYPERLINK(A1)", "<r>&</r>"]
    prefix, _, notice = rows[4]["note"].value.partition("…")
    assert set(prefix) == {"😀"} and "Truncated: 20,000 characters" in notice
    assert len(rows[4]["note"].value.encode("utf-16-le")) // 2 in (32_766, 32_767)
    assert not any(cell.data_type == "f" for sheet in book for row in sheet.rows for cell in row)
    rated = [row["integrity"] for row in rows.values() if row["integrity"].value is not None]
    assert rated and all(cell.fill.fill_type == "solid" for cell in rated)


@pytest.mark.parametrize(
    "text",
    [
        "a_x0041_b",
        "_x005F_",
        "bell\x07 and\r\nbreak",
        " <t> &amp; ",
        "snake_case_x",
        "007",
        "\uffff",
        "_x0041_x0042_",
        "{=A1}",
        "https://example.org/",
        "<r>a</r>",
    ],
)
def test_workbook_text_round_trips(text):
    file = io.BytesIO()
    columns = [SheetColumn(f"c{n}", 9) for n in range(28)]
    row = [
        text,
        RichTextCell(f"{text} payer", [(len(text) + 1, len(text) + 6)]),
        RichTextCell(text, [(0, len(text))]),
        *[None] * 24,
        0,
    ]
    write_workbook(file, [Sheet("One", columns, [row])], [])
    file.seek(0)
    _, actual = (
        CalamineWorkbook.from_filelike(file).get_sheet_by_name("One", load_merged_cells=False).to_python()
    )
    assert actual == [text, f"{text} payer", text, *[""] * 24, 0]


def test_workbook_rejects_rows_beyond_limit(monkeypatch):
    monkeypatch.setattr(worksheets, "MAX_ROWS", 3)
    columns = [SheetColumn("number", 9)]
    write_workbook(io.BytesIO(), [Sheet("One", columns, [[1], [2]])], [])
    with pytest.raises(InputError, match="Export as CSV"):
        write_workbook(io.BytesIO(), [Sheet("One", columns, [[1], [2], [3]])], [])


def test_gzipped_workbook(corpus, tmp_path):
    path = tmp_path / "payer.xlsx.gz"
    assert CliRunner().invoke(app, ["export", "tiny", "payer", "-o", str(path)]).exit_code == 0
    assert openpyxl.load_workbook(io.BytesIO(gzip.decompress(path.read_bytes())))["Uses"].max_row == 9


def test_cli_export_applies_options_and_compresses(corpus, tmp_path):
    path = tmp_path / "payer.json.gz"
    assert CliRunner().invoke(app, ["export", "tiny", "paie", "-k", "2", "-o", str(path)]).exit_code == 0
    (word,) = json.loads(gzip.decompress(path.read_bytes()))["words"]
    assert word["headword"] == "payer" and "|k:2|" in word["signature"]


def test_failed_export_preserves_existing_file(store, corpus, tmp_path, monkeypatch):
    def raise_disk_full(contents, file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    (output_directory := tmp_path / "out").mkdir()
    (path := output_directory / "payer.csv").write_text("last week's")
    monkeypatch.setattr(csv_table, "write", raise_disk_full)
    for output, cause in [
        (path, "No space left"),
        (output_directory / "no" / "a", "No such"),
        (store, "the store itself"),
    ]:
        error = CliRunner().invoke(app, ["export", "tiny", "payer", "--format", "csv", "-o", str(output)])
        assert isinstance(error.exception, InputError) and cause in str(error.exception)
    assert [file.read_text() for file in output_directory.iterdir()] == ["last week's"]


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_download_has_file_name_and_notes(corpus, client, format):
    flag_use(corpus, "payer", 4, 3, "my note")
    for path, name in (("/words/paie", "payer-tiny"), ("", "tiny")):
        response = client.get(f"/api/corpora/tiny{path}/export", params={"format": format})
        assert response.headers["content-disposition"].endswith(name + EXPORT_FORMATS[format].suffix)
        assert response.content.startswith(b"PK") if format == "xlsx" else "my note" in response.text
    assert client.get("/api/corpora/tiny/words/xyzzy/export", params={"format": format}).status_code == 404


def test_factored_corpus_download_link(corpus, client):
    [link] = html.fromstring(client.get("/corpora/tiny").text).xpath("//a[.='French and German']/@href")
    with ZipFile(io.BytesIO(client.get(link).content)) as archive:
        french, german, links = (archive.read(f"corpus.{end}").decode() for end in ("fr", "de", "align"))
    assert french.split()[1].startswith("paie|payer|") and german.split()[1].startswith("zahlt|zahlen|")
    assert links.splitlines()[0] == "0-0 1-1 2-2 3-3"
    assert client.get(f"{link},en").status_code == 400
