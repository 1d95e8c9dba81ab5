import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from sensift.cli import app
from sensift.errors import InputError, NotFoundError
from sensift.importing.opus import (
    OpusError,
    download_corpus,
    find_opus_corpus,
    get_download_directory,
    search_corpora,
)
from sensift.importing.opus_codes import match_opus_codes
from sensift.store.corpora import open_corpus


def run_import_command(*arguments):
    return CliRunner().invoke(app, ["import", *arguments], catch_exceptions=False)


def test_europarl_comes_first_with_its_size(opus_server):
    lines = run_import_command(
        "--search-opus", "--source", "French", "--languages", "en,de,sv", "--json"
    ).stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        {
            "corpus": "Europarl",
            "version": "v8",
            "languages": ["en", "de"],
            "missing": ["sv"],
            "rows": 200,
            "size": 40960,
        },
        {
            "corpus": "Books",
            "version": "v1",
            "languages": ["en"],
            "missing": ["de", "sv"],
            "rows": 0,
            "size": 921600,
        },
    ]


def test_import_from_opus(opus_server, store, sample_rows):
    result = run_import_command("ep", "--opus", "europarl", "--source", "fr", "--languages", "en,de")
    assert "41.0 kB" in result.stderr
    corpus = open_corpus(store, "ep").read_rows()
    assert list(corpus.sides["fr"].texts) == sample_rows["fr"]
    assert list(corpus.sides["de"].texts) == [""] * 40 + sample_rows["de"][40:]
    assert {origin.date for origin in corpus.origins} == {"2000-01-17"}
    assert not get_download_directory(find_opus_corpus("Europarl", "fr", ["en", "de"])).exists()


def test_empty_and_failing_responses(opus_server):
    assert search_corpora("fr", ["sv"]) == []
    with pytest.raises(NotFoundError, match="It has Europarl, Books"):
        find_opus_corpus("Tanzil", "fr", ["en"])
    for fault, expected_message in (
        ("500", "500 Internal Server Error"),
        ("html", "not a list of OPUS corpora"),
    ):
        opus_server.faults = [fault]
        with pytest.raises(OpusError, match=expected_message):
            search_corpora("fr", ["en"])


@pytest.mark.parametrize(
    ("faults", "starts"),
    [
        (["cut"] * 4, [0, 1000, 2000, 3000, 4000]),
        (["cut", "no ranges"], [0, 1000]),
        (["html", "500"], [0, 0, 0]),
    ],
)
def test_interrupted_download_resumes(opus_server, faults, starts):
    opus_corpus = find_opus_corpus("Europarl", "fr", ["en"])
    opus_server.faults = faults
    [path] = download_corpus(opus_corpus, "fr")
    assert (path.read_bytes(), opus_server.starts) == (opus_server.zips["en-fr"], starts)


def test_later_attempt_resumes_download(opus_server):
    opus_corpus = find_opus_corpus("Europarl", "fr", ["en"])
    opus_server.faults = ["cut", "500", "500"]
    with pytest.raises(OpusError, match="broke off"):
        download_corpus(opus_corpus, "fr")
    assert download_corpus(opus_corpus, "fr")[0].read_bytes() == opus_server.zips["en-fr"]
    assert opus_server.starts[-1] == 1000


def add_language_pair(server, pair, row_counts, texts=("", "")):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for code, text in zip(pair.split("-"), texts, strict=True):
            archive.writestr(f"Corpus.{pair}.{code}", text)
    server.zips[pair] = content.getvalue()
    server.row_counts[pair] = row_counts


@pytest.mark.parametrize(
    ("tags", "expected_codes"),
    [
        (["fil"], ["fil", "tl", "tl_PH"]),
        (["zh-CN"], ["zh_CN", "zh_cn", "zhs"]),
        (["zh"], ["cmn", "zh", "zh_CN", "zh_cn", "zhs"]),
        (["pt-BR"], ["pt_BR", "pt_br"]),
        (["pt", "pt-BR"], ["pt", "pt_PT"]),
    ],
)
def test_all_codes_of_a_tag_match(tags, expected_codes):
    codes = [
        "784",
        "cmn",
        "fil",
        "pt",
        "pt_BR",
        "pt_PT",
        "pt_br",
        "simple",
        "tl",
        "tl_PH",
        "ze_zh",
        "zh",
        "zh_CN",
        "zh_TW",
        "zh_cn",
        "zhs",
        "zht",
    ]
    assert list(match_opus_codes(tags, codes)[tags[0]]) == expected_codes


def test_irregular_code_is_imported_as_requested_tag(opus_server, store):
    add_language_pair(opus_server, "fr-ja", {"Tatoeba": 10})
    add_language_pair(opus_server, "fr-jap", {"bible": 30_000}, ("Il paie.\n", "彼は払う。\n"))
    assert [offer.corpus for offer in search_corpora("ja", ["fr"])] == ["bible", "Tatoeba"]
    run_import_command("b", "--opus", "bible", "--source", "ja", "--languages", "fr")
    assert open_corpus(store, "b").languages == {"ja": 1, "fr": 1}


def test_running_text_of_importable_size_is_first(opus_server):
    row_counts = {
        "TED2020": 400_000,
        "Books": 20_000,
        "OpenSubtitles": 15_000_000,
        "WikiMatrix": 900_000,
        "Tiny": 50,
        "CCMatrix": 80_000_000,
    }
    add_language_pair(opus_server, "fr-tr", dict(sorted(row_counts.items())))
    assert [offer.corpus for offer in search_corpora("fr", ["tr"])] == list(row_counts)


def test_corpus_over_row_limit_is_refused_before_download(opus_server, client, run_queued):
    add_language_pair(opus_server, "fr-tr", {"CCMatrix": 80_000_000})
    form = {"offer": "CCMatrix", "source": "fr", "languages": "tr"}
    assert "about 80,000,000 rows" in client.post("/import/opus", data=form).text
    client.post("/api/opus/CCMatrix/import", json={"name": "a", "source": "fr", "languages": ["tr"]})
    with pytest.raises(InputError, match="over the limit of 20,000,000"):
        run_queued()
    assert opus_server.starts == []
    assert "/jobs/" in client.post("/import/opus", data=form | {"first": "1000"}).url.path


def test_opus_can_be_switched_off():
    with pytest.raises(OpusError, match="switched off"):
        search_corpora("fr", ["en"])
