import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensift.corpus.row_metadata import compile_reference_rule, parse_default_reference
from sensift.corpus.rows import AnnotatedToken, Origin, TaggedText
from sensift.errors import InputError

FORMS = st.text("abéz", min_size=2, max_size=6)
SENTENCES = st.lists(st.lists(FORMS, min_size=1, max_size=5), min_size=1, max_size=5)


def make_conllu(*words):
    """Each word is `id form lemma tag head relation misc`."""
    line = "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t{}\n".format
    return "".join(line(*word.split()) for word in words) + "\n"


def test_conllu_contractions_empty_nodes_and_spacing(files):
    words = make_conllu(
        "1 Pense penser VERB 0 root _",
        "2-3 au _ _ _ _ SpaceAfter=No",
        "2 à à ADP 1 case _",
        "3 le le DET 1 det _",
        "3.1 x x X _ _ _",
        "4 … _ PUNCT 1 punct _",
    )
    [row] = files.read_rows("a.fr.conllu", "# newdoc id = d\n# sent_id = s1\n# text_en = Think\n" + words)
    assert row.origin == Origin("s1", "d")
    assert row.segments["fr"] == TaggedText(
        "Pense au…",
        [
            AnnotatedToken("Pense", "penser", "VERB"),
            AnnotatedToken("au", "à", "ADP"),
            AnnotatedToken("", "le", "DET"),
            AnnotatedToken("…", "", "PUNCT"),
        ],
        [(0, "root"), (-1, "case"), (-2, "det"), (-3, "punct")],
    )


@pytest.mark.parametrize(("language", "lemma"), [("de", "anmelden"), ("en", "melden")])
def test_separable_verb_lemma_includes_particle(files, language, lemma):
    words = make_conllu("1 meldet melden VERB 0 root _", "2 an an ADP 1 compound:prt _")
    assert files.read_rows(f"a.{language}.conllu", words)[0].segments[language].words[0].lemma == lemma


def test_malformed_conllu_reports_line_number(files):
    with pytest.raises(InputError, match=r"a\.fr\.conllu, line 3"):
        files.read_rows("a.fr.conllu", make_conllu("1 a a X 0 root _") + "1 b b\n")


@given(SENTENCES)
def test_conllu_round_trip(module_files, sentences):
    text = "".join(
        make_conllu(*(f"{index} {form} {form}s X 0 dep _" for index, form in enumerate(forms, 1)))
        for forms in sentences
    )
    assert [row.segments["fr"] for row in module_files.read_rows("a.fr.conllu", text.rstrip())] == [
        TaggedText(
            " ".join(forms),
            [AnnotatedToken(form, f"{form}s", "X") for form in forms],
            [(0, "dep")] * len(forms),
        )
        for forms in sentences
    ]


@given(SENTENCES, st.sampled_from(["{0}\t{0}s\tNN\n", "{0}\tNN\t{0}s\n", "{0}\t{0}\tNN\t{0}s-n\t{0}s\n"]))
def test_vertical_round_trip_with_any_column_order(module_files, sentences, line):
    body = "".join("<s>\n" + "".join(map(line.format, forms)) + "</s>\n" for forms in sentences)
    rows = module_files.read_rows("a.fr.txt", f'<doc id="d" date="1999" author="Ana">\n{body}</doc>\n')
    assert [row.segments["fr"].words for row in rows] == [
        [AnnotatedToken(form, f"{form}s", "NN") for form in forms] for forms in sentences
    ]
    assert rows[-1].origin == Origin("", "d", "1999", "Ana")


def test_vertical_rows_follow_alignment_units_or_else_full_stops(files):
    aligned = (
        "<align>\n<s>\nOui\n</s>\n<s>\nR&amp;D\n</s>\n</align>\n<align>\n</align>\n<align>\nNon\n</align>\n"
    )
    assert files.read_texts("a.fr.vert", aligned) == [{"fr": "Oui R&D"}, {}, {"fr": "Non"}]
    assert files.read_texts("a.fr.vert", "<p>\nOui\n<g/>\n.\nNon\n!\n</p>\n") == [
        {"fr": "Oui."},
        {"fr": "Non !"},
    ]


@given(SENTENCES)
def test_europarl_tags_set_row_origins(module_files, turns):
    tag = '<SPEAKER ID={0} LANGUAGE="DE" NAME="Evans, R {0}">\n'.format
    text = "<CHAPTER ID=3>\n" + "".join(
        tag(index) + "\n<P>\n".join(lines) + "\n" for index, lines in enumerate(turns)
    )
    assert [(row.segments["fr"], row.origin) for row in module_files.read_rows("ep-00-01-17.fr", text)] == [
        (line, Origin(f"ep-00-01-17, chapter 3, turn {index}", "ep-00-01-17", "", f"Evans, R {index}", "de"))
        for index, lines in enumerate(turns)
        for line in lines
    ]


@given(SENTENCES)
def test_fast_align_giza_and_pharaoh_round_trip(module_files, sentences):
    texts = [(" ".join(forms), " ".join(forms[::-1])) for forms in sentences]
    links = [
        " ".join(f"{index}-{len(forms) - 1 - index}" for index in range(len(forms))) for forms in sentences
    ]
    giza = "".join(
        f"# Sentence pair (1) source length 1\n{' '.join(forms[::-1])}\nNULL ({{ }}) "
        + "".join(f"{form} ({{ {len(forms) - index} }}) " for index, form in enumerate(forms))
        + "\n"
        for forms in sentences
    )
    expected = [{"wo": first, "zu": second} for first, second in texts]
    roles = {"column 1": "wo", "column 2": "zu", "source": "wo", "target": "zu"}
    assert (
        module_files.read_texts("a.txt", "".join(f"{a} ||| {b}\n" for a, b in texts), corrections=roles)
        == expected
    )
    assert module_files.read_texts("a.align", "\n".join(links)) == [{"links": row} for row in links]
    assert module_files.read_texts("a.final", giza, corrections=roles) == [
        row | {"links": pairs} for row, pairs in zip(expected, links, strict=True)
    ]


def test_fast_align_missing_separator_reports_line_number(files):
    with pytest.raises(InputError, match="line 3"):
        files.read_rows("a.txt", "a b ||| c d\ne f ||| g h\ni j\n")


@pytest.mark.parametrize(
    ("reference", "document"),
    [("ep-00-01-17:5:209", "ep-00-01-17"), ("1Cor.20.4", "1Cor"), ("guide/a#par_3", "guide/a"),
     ("bbc.381790", "bbc.381790"), ("17", "")],
)  # fmt: skip
def test_parse_default_reference(reference, document):
    assert parse_default_reference(reference) == Origin(reference, document)


@given(st.lists(st.tuples(FORMS, st.integers(0, 99)), min_size=1))
def test_references_round_trip(module_files, references):
    rows = module_files.read_rows("a.ids", "".join(f"{document}:{index}\n" for document, index in references))
    assert [row.origin for row in rows] == [
        Origin(f"{document}:{index}", document) for document, index in references
    ]


def test_compile_reference_rule():
    rule = compile_reference_rule("{speaker}/{day}.{month}.{year}/{document}_*")
    assert rule("Ana/10.02.15/blog_7_2") == Origin("Ana/10.02.15/blog_7_2", "blog", "2015-02-10", "Ana")
    assert rule("blog_7") is None
    for pattern in ("*", "{title}", "{date}{document}", "{date}:{date}"):
        with pytest.raises(InputError, match="not a rule"):
            compile_reference_rule(pattern)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("block", [64, 77, 101])
def test_sentences_and_line_numbers_are_independent_of_block_size(files, monkeypatch, block, end):
    monkeypatch.setattr("sensift.formats.text_files.BLOCK_SIZE", block)
    text = (
        "# text = Il a dû\n" + make_conllu("1 Il il X 0 _ _", "2 a avoir X 0 _ _", "3 dû devoir X 0 _ _")
    ) * 40
    assert files.read_texts("a.fr.conllu", text.replace("\n", end)) == [{"fr": "Il a dû"}] * 40
    with pytest.raises(InputError, match="line 202:"):
        files.read_rows("a.fr.conllu", (text + "# c\n1\tIl\n").replace("\n", end))
    vertical = "<s>\nIl\na\ndû\n<g/>\n.\n</s>\n" * 40
    assert files.read_texts("a.fr.vert", vertical.replace("\n", end)) == [{"fr": "Il a dû."}] * 40


SKETCH_ENGINE = """NAME "Verbs"
LANGUAGE "French"
ATTRIBUTE word
ATTRIBUTE lc
{
    DYNAMIC utf8lowercase
}
ATTRIBUTE "norm" { LABEL "spelling" }
ATTRIBUTE lemma
ATTRIBUTE tag
STRUCTURE doc {
    ATTRIBUTE pos
}
"""
CWB = '##:: language = "fr" # ISO code\nATTRIBUTE word\nATTRIBUTE norm\nATTRIBUTE lemma\nATTRIBUTE pos\n'


@pytest.mark.parametrize("settings", [SKETCH_ENGINE, CWB])
def test_registry_sets_language_and_columns(files, settings):
    files.write("all/registry/verbs", settings)
    files.write("all/verbs.vert", "<s>\nestoit\tétait\têtre\tv\nvois\tvais\taller\tv\n</s>\n")
    [row] = files.read_rows("all")
    assert row.segments["fr"].words == [
        AnnotatedToken("estoit", "être", "v"),
        AnnotatedToken("vois", "aller", "v"),
    ]


@pytest.mark.parametrize(("line", "tag"), [("{}\t{}-v\n", "v"), ("{}\tVB\t{}-v\n", "VB")])
def test_vertical_lempos_gives_lemma_and_missing_tag(files, line, tag):
    pairs = [("pays", "pay"), ("co-opted", "co-opt"), ("runs", "run")]
    [row] = files.read_rows("a.en.vert", "<s>\n" + "".join(line.format(*pair) for pair in pairs) + "</s>\n")
    assert row.segments["en"].words == [AnnotatedToken(form, lemma, tag) for form, lemma in pairs]
