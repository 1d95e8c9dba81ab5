"""Writing the user's changes into the attached dictionary."""

import io
import lzma

import openpyxl
import pytest
from dictionary.sample_dictionaries import DICTIONARIES, NVH, TEI
from export.test_dictionaries import validate_export
from lxml import etree

from sensift.dictionary.attachment import attach_dictionary
from sensift.dictionary.source_senses import adopt_source_senses
from sensift.export.write_back.revision import build_revised_dictionary
from sensift.formats.input_file import InputFile
from sensift.review import verdicts
from sensift.review.actions import PendingAction, record_action, undo_action
from sensift.review.entry import open_entry
from sensift.review.senses import add_senses, edit_sense, move_sense, remove_sense
from sensift.words.analysis import analyse_word

SCHEMA_FORMATS = {"lex0.xml": "tei", "words.lift": "lift", "dmlex.xml": "dmlex", "lexonomy.xml": "lexonomy"}


@pytest.fixture
def attach_content(corpus, tmp_path):
    def attach_bytes(name, content):
        (tmp_path / name).write_bytes(content)
        return attach_dictionary(corpus, InputFile(tmp_path / name, name))

    return attach_bytes


@pytest.fixture
def adopt_payer(corpus, attach_content):
    def attach_and_adopt(name, content=None):
        dictionary = attach_content(name, content or DICTIONARIES[name])
        return adopt_source_senses(open_entry(corpus, "fr", "payer"), dictionary)

    return attach_and_adopt


def choose_equivalents(entry, sense_index, texts, language="en"):
    change = {"sense": entry.senses[sense_index].key, "field": f"equivalents:{language}", "value": texts}
    return record_action(entry, None, lambda _: PendingAction("Chose equivalents", [change]))


def revise_payer(corpus, entry):
    """Edit sense 1, remove sense 2, and add a sense, an expression and the entry of arriver."""
    word = analyse_word(corpus, "payer")
    entry = remove_sense(choose_equivalents(entry, 0, ["pay", "pay <off> & go"]), "2")
    additions = [
        {"name": "make pay", "equivalents:en": ["charge"], "equivalents:de": ["berechnen"]},
        {"name": "se payer de mots", "kind": "idiom", "equivalents:en": ["be all talk"]},
    ]
    entry = verdicts.assign_sense(add_senses(entry, additions), word.uses([2]), "2")
    entry = verdicts.assign_sense(entry, word.uses([0, 1]), "1")
    verdicts.flag(entry, word.uses([1]), "example")
    add_senses(open_entry(corpus, "fr", "arriver"), [{"name": "arrive", "equivalents:en": ["arrive"]}])


@pytest.mark.parametrize("name", DICTIONARIES)
def test_adopting_flagging_and_undone_changes_leave_the_bytes_unchanged(corpus, adopt_payer, name):
    word = analyse_word(corpus, "payer")
    entry = verdicts.assign_sense(adopt_payer(name), word.uses([0]), "1")
    undo_action(remove_sense(verdicts.flag(entry, word.uses([0]), "rare"), "2"))
    assert build_revised_dictionary(corpus).content == DICTIONARIES[name]


@pytest.mark.parametrize("name", DICTIONARIES)
def test_changes_are_written_once(corpus, adopt_payer, attach_content, name):
    revise_payer(corpus, adopt_payer(name))
    revised = build_revised_dictionary(corpus)
    assert revised.changed_headwords == ["arriver", "payer"]
    dictionary = attach_content(name, revised.content)
    assert [
        (sense.citation_form, sense.indicator, sense.equivalents, sense.examples)
        for headword in ("payer", "débat", "arriver")
        for sense in dictionary.list_senses(headword)
    ] == [
        ("", "", {"en": ["pay", "pay <off> & go"]}, ["Nous payons le loyer"]),
        ("", "make pay", {"en": ["charge"]}, ["Ils font payer la visite"]),
        ("se payer de mots", "", {"en": ["be all talk"]}, []),
        ("", "", {"en": ["debate"]}, []),
        ("", "", {"en": ["arrive"]}, []),
    ]
    assert name == "words.xlsx" or b"peje" in revised.content
    assert build_revised_dictionary(corpus).changed_headwords == []


@pytest.mark.parametrize("name", SCHEMA_FORMATS)
def test_revised_dictionary_is_schema_valid(shared_directory, corpus, adopt_payer, name):
    entry = edit_sense(
        adopt_payer(name), "1", {"gloss": "give \x01money", "label": "formal", "name": "money"}
    )
    revise_payer(corpus, entry)
    add_senses(entry, [{"name": "rent", "gloss": "monthly", "label": "rare", "parent": "1"}])
    root = etree.fromstring(build_revised_dictionary(corpus).content)
    root.tag = "dictionary" if name == "lexonomy.xml" else root.tag
    validate_export(shared_directory, SCHEMA_FORMATS[name], etree.tostring(root))


def test_tei_edits_follow_the_markup_and_indentation(corpus, adopt_payer):
    entry = choose_equivalents(adopt_payer("words.tei"), 0, ["settle", "pay"])
    entry = move_sense(edit_sense(entry, "2", {"gloss": "treat to"}), "2", -1)
    add_senses(entry, [{"name": "charge", "equivalents:en": ["charge"]}])
    expected = """
    <sense n="1">
      <def>treat to</def>
      <cit type="trans"><quote>buy</quote></cit>
    </sense>
    <sense n="2">
      <cit type="trans"><quote>settle</quote><quote>pay</quote></cit>
    </sense>
    <sense n="3">
      <cit type="trans"><quote>charge</quote></cit>
    </sense>
  """
    expected = TEI[: TEI.index('\n    <sense n="1">')] + expected + TEI[TEI.index("</entry>") :]
    assert (
        build_revised_dictionary(corpus).content.decode().partition("<TEI")[2]
        == expected.partition("<TEI")[2]
    )


def test_other_lines_of_text_formats_are_copied(corpus, adopt_payer):
    entry = choose_equivalents(adopt_payer("words.nvh"), 1, ["buy", "treat\nto"])
    assert build_revised_dictionary(corpus).content.decode() == NVH.replace(
        "buy\r\n", "buy\r\n\t\ttranslation: treat to\r\n"
    )
    adopt_payer("words.csv")
    choose_equivalents(entry, 1, ["=1+1"])
    expected = DICTIONARIES["words.csv"].replace(b";buy;", b";'=1+1;")
    assert build_revised_dictionary(corpus).content == expected


def test_workbook_keeps_formulas_and_styles_and_new_text_is_no_formula(corpus, adopt_payer):
    choose_equivalents(adopt_payer("words.xlsx"), 1, ["=1+1"])
    sheet = openpyxl.load_workbook(io.BytesIO(build_revised_dictionary(corpus).content)).active
    assert (sheet["A1"].font.bold, sheet["C4"].value, sheet["C4"].data_type) == (True, "=LEN(A4)", "f")
    assert (sheet["B3"].value, sheet["B3"].data_type) == ("=1+1", "s")


def test_table_without_header_gets_one_with_its_third_column(corpus, adopt_payer):
    edit_sense(adopt_payer("words.tsv", b"payer\tpay\n"), "1", {"gloss": "give money"})
    assert build_revised_dictionary(corpus).content == (
        b"headword\tequivalents\tdefinition\npayer\tpay\tgive money\n"
    )


def test_later_edits_of_the_file_are_not_overwritten(corpus, adopt_payer, attach_content):
    choose_equivalents(adopt_payer("words.tei"), 0, ["pay", "settle", "pay off"])
    edited = TEI.replace("<quote>settle</quote>", "<quote>remit</quote>").replace(">buy<", ">purchase<")
    attach_content("words.tei", edited.encode())
    dictionary = attach_content("words.tei", build_revised_dictionary(corpus).content)
    assert [set(sense.list_equivalents()) for sense in dictionary.list_senses("payer")] == [
        {"pay", "remit", "pay off"},
        {"purchase"},
    ]


def test_removing_a_sense_keeps_its_subsenses(corpus, adopt_payer, attach_content):
    content = b"<entry><orth>payer</orth><sense><def>a</def><sense><def>b</def></sense></sense></entry>"
    remove_sense(adopt_payer("words.tei", content), "1")
    add_senses(open_entry(corpus, "fr", "arriver"), [{"gloss": "c"}])
    dictionary = attach_content("words.tei", build_revised_dictionary(corpus).content)
    assert [sense.definition for entry in dictionary.entries for sense in entry.list_all_senses()] == [
        "b",
        "c",
    ]


@pytest.mark.parametrize(
    ("name", "headword", "entry_count"),
    [
        ("flex-sena.lift.xz", "nyumba", 1462),
        ("freedict-eng-pol-k.xml", "keen", 98),
        ("freedict-fra-eng.tei.xz", "payer", 8505),
    ],
)
def test_only_the_changed_entry_of_a_real_dictionary_differs(
    shared_directory, corpus, name, headword, entry_count
):
    path = shared_directory / "formats" / "dictionaries" / name
    content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    dictionary = attach_dictionary(corpus, InputFile(path, name))
    assert len(dictionary.entries) == entry_count
    entry = adopt_source_senses(open_entry(corpus, "fr", headword), dictionary)
    assert build_revised_dictionary(corpus).content == content
    add_senses(edit_sense(entry, "1", {"gloss": "an edit"}), [{"gloss": "an addition"}])
    original, revised = (
        etree.fromstring(each).getroottree() for each in (content, build_revised_dictionary(corpus).content)
    )
    ((old_entry, new_entry),) = (
        pair
        for pair in zip(original.iter("{*}entry"), revised.iter("{*}entry"), strict=True)
        if etree.tostring(pair[0]) != etree.tostring(pair[1])
    )
    assert {"an edit", "an addition"} <= set(new_entry.itertext())
    old_entry.clear(keep_tail=True)
    new_entry.clear(keep_tail=True)
    assert etree.tostring(original, method="c14n") == etree.tostring(revised, method="c14n")


def test_commands_and_routes(corpus, client, run_cli, tmp_path):
    url = "/api/corpora/tiny/dictionary"
    assert client.get(f"{url}/export").status_code == 404
    summary = client.post(url, files={"file": ("words.nvh", DICTIONARIES["words.nvh"])}).json()
    assert summary == client.get(url).json()
    assert (summary["format"], summary["sense_count"], summary["attested_entry_count"]) == ("nvh", 3, 2)
    response = client.get(f"{url}/export")
    assert response.content == DICTIONARIES["words.nvh"]
    assert response.headers["Content-Disposition"].endswith("''words.nvh")
    (tmp_path / "words.tei").write_bytes(DICTIONARIES["words.tei"])
    run_cli("dictionary", "import", "tiny", tmp_path / "words.tei")
    run_cli("dictionary", "export", "tiny", "--output", tmp_path / "revised.tei.xz")
    assert lzma.decompress((tmp_path / "revised.tei.xz").read_bytes()) == DICTIONARIES["words.tei"]
