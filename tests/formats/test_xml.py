import gzip
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensift.corpus.rows import AnnotatedToken, Origin, TaggedText
from sensift.errors import InputError

TEXT = st.lists(st.text("aé<&\"'>字", min_size=1), min_size=1, max_size=4).map(" ".join)
PAIRS = st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=5)


def make_tmx(*units, prolog=""):
    body = "".join(f"<tu>{unit}</tu>" for unit in units)
    return f'{prolog}<tmx version="1.4"><header srclang="fr"/><body>{body}</body></tmx>'


def make_tuv(language, text):
    return f'<tuv xml:lang="{language}"><seg>{text}</seg></tuv>'


def make_opus_document(sentences):
    body = "".join(f'<s id="{index}">{escape(text)}</s>' for index, text in enumerate(sentences))
    return f"<text>{body}</text>"


def make_xces_links(targets, source="fr/a.xml.gz", target="en/a.xml.gz"):
    body = "".join(f'<link xtargets="{ids}"/>' for ids in targets)
    return f'<cesAlign><linkGrp fromDoc="{source}" toDoc="{target}">{body}</linkGrp></cesAlign>'


@given(PAIRS, st.sampled_from(["utf-8", "utf-16"]))
def test_tmx_round_trip(module_files, pairs, encoding):
    content = make_tmx(*(make_tuv("FR", escape(fr)) + make_tuv("en", escape(en)) for fr, en in pairs)).encode(
        encoding
    )
    assert module_files.read_texts("memory.xml", content) == [{"fr": fr, "en": en} for fr, en in pairs]


@given(PAIRS, st.booleans())
def test_xliff_round_trip(module_files, pairs, is_version_2):
    parts = [f"<source>{escape(fr)}</source><target>{escape(en)}</target>" for fr, en in pairs]
    if is_version_2:
        segments = "<ignorable><source> </source></ignorable>".join(f"<segment>{p}</segment>" for p in parts)
        content = f'<xliff xmlns="two" srcLang="fr" trgLang="en"><file><unit>{segments}</unit></file></xliff>'
    else:
        other = "<alt-trans><source>no</source><target>no</target></alt-trans>"
        units = "".join(f"<trans-unit>{part}{other}</trans-unit>" for part in parts)
        content = f'<xliff><file source-language="fr" target-language="en">{units}</file></xliff>'
    assert module_files.read_texts("a.xlf", content) == [{"fr": fr, "en": en} for fr, en in pairs]


@given(PAIRS)
def test_xces_round_trip(module_files, pairs):
    module_files.write("opus/fr/a.xml.gz", gzip.compress(make_opus_document(fr for fr, _ in pairs).encode()))
    module_files.write("opus/en/a.xml", make_opus_document(en for _, en in reversed(pairs)))
    module_files.write(
        "opus/en-fr.xml", make_xces_links(f"{index};{len(pairs) - 1 - index}" for index in range(len(pairs)))
    )
    assert (
        module_files.read_texts("opus")
        == module_files.read_texts("opus/en-fr.xml")
        == [{"fr": fr, "en": en} for fr, en in pairs]
    )
    assert module_files.read_texts("opus/fr/a.xml.gz", languages=["fr"]) == [{"fr": fr} for fr, _ in pairs]


@given(st.lists(TEXT, min_size=1))
def test_senseval_round_trip(module_files, texts):
    body = "".join(f"<instance><context>{escape(text)} <head>x</head></context></instance>" for text in texts)
    content = f"<corpus lang='english'><lexelt item='x'>{body}</lexelt></corpus>"
    assert module_files.read_texts("a.xml", content) == [{"en": f"{text} x"} for text in texts]


def test_tmx_inline_codes_are_removed(files):
    text = "Le <bpt>&lt;b></bpt>gros<ept>&lt;/b></ept>\n   <hi>chat</hi><ph>&lt;br/></ph>dort<ph/>."
    properties = '<prop type="x-document">Fables</prop><prop type="date">1668</prop>'
    [row] = files.read_rows(
        "a.tmx", make_tmx(properties + make_tuv("fr", text) + make_tuv("fr", "Autre."), make_tuv("fr", ""))
    )
    assert (row.segments, row.origin) == ({"fr": "Le gros chat dort."}, Origin("", "Fables", "1668"))
    assert files.detected_files[0].file.skip_counts.total() == 2


def test_utf8_that_is_declared_as_utf16(files):
    content = make_tmx(make_tuv("fr", "été"), prolog='<?xml version="1.0" encoding="UTF-16"?>')
    assert (
        files.read_texts("a.tmx", content)
        == files.read_texts("a.tmx", content.encode("utf-16"))
        == [{"fr": "été"}]
    )


def test_tmx_language_first_seen_after_sample(files):
    units = [make_tuv("fr", "Oui")] * 300 + [make_tuv("fr", "Non") + make_tuv("DE-at", "Nein")]
    assert files.read_texts("a.tmx", make_tmx(*units))[-1] == {"fr": "Non", "de-AT": "Nein"}


def test_xliff_segment_marks_split_rows(files):
    mark = '<mrk mtype="seg" mid="{}">{}</mrk>'.format
    unit = (
        f"<source>Oui. Non.</source><seg-source>{mark(1, 'Oui.')} {mark(2, 'Non.')}</seg-source>"
        f"<target>{mark(2, 'No.')} {mark(1, 'Yes.')}</target>"
    )
    languages = 'source-language="fr" target-language="en"'
    content = f"<xliff><file {languages}><trans-unit>{unit}</trans-unit></file></xliff>"
    assert files.read_texts("a.xlf", content) == [{"fr": "Oui.", "en": "Yes."}, {"fr": "Non.", "en": "No."}]


def test_xces_keeps_tokens_lemmas_and_speakers(files):
    words = (
        """<s id="1"><w lem="le">L'</w><w lem="été" pos="NOM">été</w><w>.</w></s><s id="2"><w>Oui</w></s>"""
    )
    files.write(
        "fr/a.xml", f'<text><SPEAKER NAME="Ana" LANGUAGE="ES">{words}<s id="3">Non</s></SPEAKER></text>'
    )
    files.write("en/a.xml", make_opus_document(["Summer, yes."]))
    [row] = files.read_rows("links.xml", make_xces_links(["1 2 ; 0"]))
    assert row.segments["fr"] == TaggedText(
        "L'été. Oui",
        [
            AnnotatedToken("L'", "le"),
            AnnotatedToken("été", "été", "NOM"),
            AnnotatedToken("."),
            AnnotatedToken("Oui"),
        ],
    )
    assert row.origin == Origin("a:1 2", "a", "", "Ana", "es")
    assert files.detected_files[0].file.skip_counts.total() == 1
    with pytest.raises(InputError, match="no sentence '9'"):
        files.read_rows("links.xml", make_xces_links(["9;0"]))


def test_xces_links_may_cross_and_repeat(files):
    files.write("fr/a.xml", make_opus_document(["Un.", "Deux.", "Trois.", "Quatre."]))
    files.write("en/a.xml", make_opus_document(["Two.", "One.", "Again."]))
    assert files.read_texts("links.xml", make_xces_links(["1;0", "0;1", "1;2"])) == [
        {"fr": "Deux.", "en": "Two."}, {"fr": "Un.", "en": "One."}, {"fr": "Deux.", "en": "Again."}
    ]  # fmt: skip
    assert files.detected_files[0].file.skip_counts.total() == 2


def test_xces_links_cannot_leave_their_directory(files):
    secret = files.write("secret.xml", make_opus_document(["Secret"]))
    for name in ("../secret.xml", secret, "sub/../../secret.xml"):
        assert files.read_texts("upload/links.xml", make_xces_links(["0;0"], name, name)) == [{}]


def test_no_external_entity_is_expanded_and_no_dtd_is_read(files):
    secret = files.write("secret.txt", "Secret")
    dtd = files.write("a.dtd", '<!ENTITY e "Secret">')
    for doctype in (f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]', f'SYSTEM "{dtd.as_uri()}"'):
        with pytest.raises(InputError, match="not well-formed") as error_info:
            files.read_rows("a.tmx", make_tmx(make_tuv("fr", "a &e;"), prolog=f"<!DOCTYPE tmx {doctype}>"))
        assert "Secret" not in str(error_info.value)
    internal_doctype = '<!DOCTYPE tmx [<!ENTITY e "été">]>'
    assert files.read_texts("a.tmx", make_tmx(make_tuv("fr", "un &e;"), prolog=internal_doctype)) == [
        {"fr": "un été"}
    ]


def test_limits_of_expansion_and_nesting(files):
    entities = "".join(f'<!ENTITY e{index + 1} "{f"&e{index};" * 10}">' for index in range(9))
    for content in (
        make_tmx(make_tuv("fr", "&e9;"), prolog=f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{entities}]>'),
        make_tmx(make_tuv("fr", "<hi>" * 300 + "</hi>" * 300)),
        make_tmx(make_tuv("fr", "cut"))[:-20],
    ):
        with pytest.raises(InputError, match=r"a\.tmx is not well-formed"):
            files.read_rows("a.tmx", content)


def test_unknown_xml_is_rejected(files):
    with pytest.raises(InputError, match="no format that Sensift reads"):
        files.read_rows("a.fr", '<?xml version="1.0"?>\n<TEI>\n<p>Oui.</p>\n</TEI>')
