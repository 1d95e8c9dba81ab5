"""Files as translation and corpus tools write them. The sample text is model-written."""

import zipfile

import psutil
import pytest

from sensift.corpus.rows import Origin
from sensift.errors import InputError
from sensift.formats import archives

GERMAN = [
    "Er zahlt die Rechnung und geht.",
    "Wo ist der Schlüssel zum Keller?",
    "Wir haben die Miete bezahlt.",
]
ITALIAN = ["Paga il conto e se ne va.", "Dov'è la chiave della cantina?", "Abbiamo pagato l'affitto."]
EXPECTED = [{"de": de, "it": it} for de, it in zip(GERMAN, ITALIAN, strict=True)]
TABLE_BODY = "".join(f"{row['de']},{row['it']}\n" for row in EXPECTED)


def make_tmx(segment, tool="Export", properties="", tuv_attributes=""):
    tuv = f'<tuv xml:lang="de" {tuv_attributes}><seg>{segment}</seg></tuv>'
    return f'<tmx><header creationtool="{tool}"/><body><tu>{properties}{tuv}</tu></body></tmx>'


def make_xliff(unit_content, unit_attributes=""):
    return (
        '<xliff xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff">'
        f'<file source-language="it" target-language="de"><trans-unit {unit_attributes}>{unit_content}'
        "</trans-unit></file></xliff>"
    )


def test_tracked_deletions_are_left_out(files):
    target = 'Er <mrk mtype="x-sdl-deleted"><g>kauft</g>e</mrk><mrk mtype="x-sdl-added">zahlt</mrk> bar.'
    content = make_xliff(f"<source>Paga.</source><target>{target}</target>")
    assert files.read_texts("a.sdlxliff", content) == [{"it": "Paga.", "de": "Er zahlt bar."}]


def test_trados_fuzzy_match_needs_confirmation_or_editing(files):
    statuses = [
        'conf="Draft" origin="tm" percent="78"',
        'conf="Translated" origin="tm" percent="78"',
        'conf="Draft" origin="interactive" percent="78"',
        'conf="Draft" origin="tm" percent="100"',
    ]
    marks = "".join(f'<mrk mtype="seg" mid="{index}">Text</mrk>' for index in range(4))
    definitions = "".join(f'<sdl:seg id="{index}" {status}/>' for index, status in enumerate(statuses))
    unit = (
        f"<seg-source>{marks}</seg-source><target>{marks}</target><sdl:seg-defs>{definitions}</sdl:seg-defs>"
    )
    rows = files.read_texts("a.sdlxliff", make_xliff(unit))
    assert [list(row) for row in rows] == [["it"], ["it", "de"], ["it", "de"], ["it", "de"]]
    assert files.detected_files[0].file.skip_counts.total() == 1


@pytest.mark.parametrize(
    ("unit_attributes", "target_attributes", "is_kept"),
    [
        ('mq:status="Pretranslated" mq:percent="80"', "", False),
        ('mq:status="ManuallyConfirmed" mq:percent="80"', "", True),
        ("", 'state="needs-review-translation" state-qualifier="fuzzy-match"', False),
        ("", 'state="final" state-qualifier="fuzzy-match"', True),
    ],
)
def test_fuzzy_matches_of_other_tools(files, unit_attributes, target_attributes, is_kept):
    content = make_xliff(f"<source>Sì</source><target {target_attributes}>Ja</target>", unit_attributes)
    assert ("de" in files.read_texts("a.xlf", content)[0]) == is_kept


def test_omegat_tags_and_dates(files):
    segment = "&lt;t0/>Er &lt;f1>z&lt;/f1>ahlt&lt;br2/>bar."
    dates = 'changedate="20220301T101010Z" creationdate="20210117T112458Z"'
    [row] = files.read_rows("a.tmx", make_tmx(segment, "OmegaT", tuv_attributes=dates))
    assert (row.segments["de"], row.origin.date) == ("Er zahlt bar.", "20210117")
    assert files.read_texts("a.tmx", make_tmx("Das Tag &lt;h1>")) == [{"de": "Das Tag <h1>"}]


def test_tmx_properties_match_whole_names(files):
    values = {
        "Txt::Doc. No.": "32019R1",
        "x-Author:SingleString": "Ana",
        "x-filetype": "docx",
        "x-DocumentStatus": "final",
        "x-authorized": "yes",
        "x-dateformat": "ISO",
    }
    properties = "".join(f'<prop type="{name}">{value}</prop>' for name, value in values.items())
    [row] = files.read_rows("a.tmx", make_tmx("Ja", properties=properties))
    assert row.origin == Origin(document="32019R1", speaker="Ana")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_control_characters_in_tmx(files, encoding):
    # The odd length of the repeated text puts a block boundary inside some of its references.
    segment = "Ü&#xB;b\x0cc&#30;d&#x1F;e&#65; " * 9000
    content = ('<?xml version="1.0"?>' + make_tmx(segment)).encode(encoding)
    assert files.read_texts("a.tmx", content) == [{"de": " ".join(["Ü b c-deA"] * 9000)}]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("dell&apos; acqua &quot; &#91; &bar; &#93;", "dell' acqua \" [ | ]"),
        ("caff&egrave; caff&#232; caff&#xE8; caff&amp;egrave;", "caffè caffè caffè caffè"),
        ("italo @-@ tedesco", "italo-tedesco"),
        ("R&S; AT&T a.it?b=1&copy=2 &notizia;", "R&S; AT&T a.it?b=1&copy=2 &notizia;"),
    ],
)
def test_escapes_are_decoded(files, line, expected):
    assert files.read_texts("a.it", line) == [{"it": expected}]


def test_moses_hyphen_keeps_word_indices_for_external_links(files):
    rows = files.read_texts("a.tsv", "de\tit\tlinks\nE @-@ Mail da\tposta qui\t0-0 3-1\n")
    assert rows[0]["de"] == "E - Mail da"


def test_hunalign_text_output(files):
    lines = [
        f"{GERMAN[0]} ~~~ {GERMAN[1]}\t{ITALIAN[0]}\t0.41",
        "<p>\t<p>\t0",
        f"\t{ITALIAN[1]}\t-0.3",
        "<p>\t\t-0.3",
        f"{GERMAN[2]}\t{ITALIAN[2]}\t1.25",
    ]
    assert files.read_texts("aligned.txt", "\n".join(lines)) == [
        {"de": f"{GERMAN[0]} {GERMAN[1]}", "it": ITALIAN[0]},
        {"it": ITALIAN[1]},
        EXPECTED[2],
    ]
    assert not any(row.origin.reference for row in files.read_rows("aligned.txt"))


@pytest.mark.parametrize(
    "head",
    [
        "Src Seg.,Tgt Seg.",
        "Deutscher Satz,Frase italiana",
        "Phrase allemande,Phrase italienne",
        "Mening på tyska,Mening på italienska",
        "Projekt Alpha,Stand März 2024\nde,it",
        "German corpus,Italian corpus\n,\nSource,Target",
    ],
)
def test_titles_and_headers_are_not_sentences(files, head):
    assert files.read_texts("a.csv", f"{head}\n{TABLE_BODY}") == EXPECTED


def test_header_with_unknown_abbreviation(files):
    body = "".join(f"{index},{line}\n" for index, line in enumerate(TABLE_BODY.splitlines()))
    assert files.read_texts("a.csv", f"Lfd Nr.,de_DE,it\n{body}")[0] == {"de-DE": GERMAN[0], "it": ITALIAN[0]}


@pytest.mark.parametrize("line", ["Er spricht Deutsch,Parla tedesco", "Erstes Kapitel,Primo capitolo"])
def test_phrases_are_not_headers(files, line):
    assert len(files.read_texts("a.csv", f"{line}\n{TABLE_BODY}")) == 4


def test_header_row_option(files):
    content = f"Mein Korpus,Zweite Fassung\nLinke Seite hier,Rechte Seite hier\n{TABLE_BODY}"
    assert files.read_texts("a.csv", content, header_row=2) == EXPECTED
    assert len(files.read_texts("a.csv", f"de,it\n{TABLE_BODY}", header_row=0)) == 4
    with pytest.raises(InputError, match=r"a\.csv, line 9 cannot be the header"):
        files.read_texts("a.csv", header_row=9)


@pytest.mark.parametrize(
    "identifiers", [["MAT 1:1", "MAT 1:2", "MAT 1:3"], ["the bill", "the key", "the rent"]]
)
def test_id_column_with_spaces_is_not_indonesian(files, identifiers):
    body = "".join(f"{key},{line}\n" for key, line in zip(identifiers, TABLE_BODY.splitlines(), strict=True))
    assert files.read_texts("a.csv", f"id,de,it\n{body}") == EXPECTED
    assert [row.origin.reference for row in files.read_rows("a.csv")] == identifiers


def test_usfm_keeps_only_verse_text(files):
    content = r"""\id MRK Test
\h Markus
\ip Eine Einleitung.
\c 2
\s1 Der Hirte
\p
\v 1 Der \w Hirte|strong="G1"\w* zählt\f + \fr 2:1 \ft Oder \+it rechnet\+it*.\f* die \nd S\nd*chafe.
\q1 \v 2-3 \vp 2b\vp* Er geht
\q2 hinaus. \fig Ein Bild|src="a.png"\fig*
\s1 Die Suche \r (Lk 15)
\p \zaln-s |x-strong="G2"\*\w Dann|x-occurrence="1"\w*\zaln-e\* ruft er.
\v 4a Er sucht \x - \xo 2:4 \xt Ps 23\x* \v 4b und findet.
\v 5
"""
    assert [(row.origin.reference, row.segments["de"]) for row in files.read_rows("a.de.sfm", content)] == [
        ("MRK 2:1", "Der Hirte zählt die Schafe."),
        ("MRK 2:2-3", "Er geht hinaus. Dann ruft er."),
        ("MRK 2:4", "Er sucht und findet."),
    ]
    assert files.detected_files[0].file.skip_counts == {"a heading": 2, "a footnote or cross-reference": 2}


def test_usfm_verse_without_number_is_rejected(files):
    with pytest.raises(InputError, match=r"a\.de\.usfm, line 3: the USFM marker \\v has no number"):
        files.read_rows("a.de.usfm", "\\id MRK\n\\c 1\n\\v Text")


def test_error_inside_zip_leaves_no_open_file(files, tmp_path, monkeypatch):
    open_paths = []

    class RecordingDirectory(archives.TemporaryDirectory):
        def cleanup(self):
            open_paths.extend(file.path for file in psutil.Process().open_files() if self.name in file.path)
            super().cleanup()

    monkeypatch.setattr(archives, "TemporaryDirectory", RecordingDirectory)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", f'de,it\n"Ja"x,Sì\n{TABLE_BODY}')
    with pytest.raises(InputError, match="quotes"):
        files.read_rows("a.zip")
    assert open_paths == []
