import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from typer.testing import CliRunner

from sensift.cli import app
from sensift.errors import ConflictError, InputError
from sensift.importing.build import build_corpus
from sensift.importing.imports import add_languages, add_source, import_corpus
from sensift.importing.options import ImportOptions
from sensift.importing.report import find_misaligned_ranges
from sensift.store.corpora import list_corpora, open_corpus


def get_linked_forms(corpus, language_pair, row):
    """Return the (source form, target form) pairs that are linked in `row`."""
    forms = [
        [side.vocabulary.forms[word] for word in side.tokens[row]]
        for side in map(corpus.sides.get, language_pair)
    ]
    return [
        (forms[0][link["source"]], forms[1][link["target"]])
        for link in corpus.alignments[language_pair].links[row]
    ]


@pytest.fixture
def pair_paths(write_lines, sample_rows):
    return [write_lines(f"a.{tag}", sample_rows[tag]) for tag in ("en", "fr")]


def test_import_stores_text_and_report(store, pair_paths, sample_rows):
    report = import_corpus(store, "a", pair_paths, "fr")
    stored = open_corpus(store, "a")
    assert (stored.sources, stored.languages) == (["fr"], {"fr": 240, "en": 240})
    assert list(stored.read_rows().sides["en"].texts) == sample_rows["en"]
    assert (report.rows, report.misaligned, stored.read_report()["coverage"]) == (240, [], stored.languages)
    with pytest.raises(ConflictError, match="already a corpus named a"):
        import_corpus(store, "a", pair_paths, "fr")


def test_import_monolingual_corpus(store, write_lines):
    import_corpus(store, "a", [write_lines("a.fr", ["Il paie.", "", "Elle dort."])], "fr")
    assert (open_corpus(store, "a").row_count, open_corpus(store, "a").languages) == (3, {"fr": 2})


def test_failed_replacement_keeps_corpus(store, pair_paths, write_lines):
    import_corpus(store, "a", pair_paths, "fr")
    previous = list_corpora(store)
    with pytest.raises(InputError, match=r"b\.fr, row 2: the French text has 9,000 words"):
        import_corpus(store, "a", [write_lines("b.fr", ["Oui.", "mot " * 9000])], "fr", replace=True)
    assert list_corpora(store) == previous


def test_shifted_range_is_reported(store, write_lines, sample_rows):
    english = sample_rows["en"][:100] + sample_rows["en"][101:130] + ["Nothing."] + sample_rows["en"][130:]
    [misaligned_range] = import_corpus(
        store, "a", [write_lines("a.fr", sample_rows["fr"]), write_lines("a.en", english)], "fr"
    ).misaligned
    assert misaligned_range.language == "en"
    assert abs(misaligned_range.first - 101) <= 3 and abs(misaligned_range.last - 130) <= 3


def test_misaligned_ranges_ignore_untranslated_and_isolated_rows():
    fit = np.ones(100)
    translated = np.ones(100, bool)
    fit[[5, 90]] = 0
    fit[20:60] = 0
    translated[30:50] = False
    assert find_misaligned_ranges(fit, translated) == [[*range(20, 30), *range(50, 60)]]


@pytest.mark.parametrize(
    ("name", "links"),
    [("a.align", "0-0 1-2 2p1"), ("a.align", "1-1 2-3 3p2"), ("fr-en.align", "0-0 2-1 1p2")],
    ids=["from 0", "from 1", "reversed"],
)
def test_external_links_index_space_separated_words(write_lines, name, links):
    paths = [write_lines("a.en", ["The black cat!"]), write_lines("a.fr", ["Le chat, noir"])]
    corpus = build_corpus(paths, "fr", ImportOptions(links=[write_lines(name, [links])]))
    assert get_linked_forms(corpus, ("fr", "en"), 0) == [("Le", "The"), ("chat", "cat"), ("noir", "black")]
    assert corpus.alignments["fr", "en"].links[0]["confidence"].tolist() == [1, 0.5, 1]


def test_out_of_range_links_are_rejected(write_lines):
    paths = [write_lines("a.en", ["Yes", "No"]), write_lines("a.fr", ["Oui", "Non"])]
    with pytest.raises(InputError, match=r"row 2 \(0-7\) point past"):
        build_corpus(paths, "fr", ImportOptions(links=[write_lines("a.align", ["0-0", "0-7"])]))


@pytest.mark.parametrize("input_kind", ["lines", "pair", "unaligned"])
def test_languages_are_added_later(store, pair_paths, write_lines, sample_rows, input_kind):
    import_corpus(store, "a", pair_paths, "fr")
    previous = open_corpus(store, "a").read_rows().alignments["fr", "en"].links.values
    tsv_lines = [f"{en}\t{de}" for en, de in zip(sample_rows["en"], sample_rows["de"], strict=True)]
    paths = {
        "lines": [write_lines("a.de", sample_rows["de"])],
        "pair": [write_lines("b.tsv", ["en\tde", "Not there.\tNicht da.", *tsv_lines[::-1]])],
        "unaligned": [write_lines("book.de", [" ".join(sample_rows["de"])])],
    }
    add_languages(store, "a", paths[input_kind], options=ImportOptions(unaligned=input_kind == "unaligned"))
    corpus = open_corpus(store, "a").read_rows()
    correct_count = sum(map(str.__eq__, corpus.sides["de"].texts, sample_rows["de"], strict=True))
    assert correct_count >= (
        200 if input_kind == "unaligned" else 240
    )  # a row of two sentences may be split otherwise
    assert np.array_equal(corpus.alignments["fr", "en"].links.values, previous)
    assert len(corpus.alignments["fr", "de"].links.values) > 1000
    with pytest.raises(InputError, match="already has every language"):
        add_languages(store, "a", paths[input_kind])


def test_second_headword_language_survives_replacement(store, pair_paths, write_lines, sample_rows):
    paths = [*pair_paths, write_lines("a.de", sample_rows["de"])]
    import_corpus(store, "a", paths, "fr")
    assert add_source(store, "a", "English") == "en"
    corpus = open_corpus(store, "a").read_rows()
    assert sorted(get_linked_forms(corpus, ("en", "fr"), 3)) == sorted(
        link[::-1] for link in get_linked_forms(corpus, ("fr", "en"), 3)
    )
    assert ("and", "und") in [
        link for row in range(240) for link in get_linked_forms(corpus, ("en", "de"), row)
    ]
    with pytest.raises(ConflictError):
        add_source(store, "a", "en")
    import_corpus(store, "a", paths, "fr", replace=True)
    assert open_corpus(store, "a").sources == ["fr", "en"]


def test_import_and_headwords_commands(store, pair_paths, write_lines, sample_rows):
    def run_command(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    report = json.loads(
        run_command("import", "a", *pair_paths, "--source", "fr", "--first", 50, "--json").stdout
    )
    assert (report["name"], report["coverage"]) == ("a", {"fr": 50, "en": 50})
    assert (
        "German"
        in run_command(
            "import", "a", write_lines("b.txt", sample_rows["de"][:50]), "--add", "--read", "b.txt=deu"
        ).stdout
    )
    run_command("headwords", "a", "de")
    assert open_corpus(store, "a").sources == ["fr", "de"]
    with pytest.raises(InputError, match="--source fr"):
        run_command("import", "b", *pair_paths)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT for one process")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_interrupted_import_leaves_no_corpus_or_process(store, write_lines, sample_rows, signal_name):
    paths = [write_lines(f"a.{tag}", lines * 100) for tag, lines in sample_rows.items()]
    command = [sys.executable, "-m", "sensift", "import", "a", *paths, "--source", "fr"]
    process = psutil.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"SENSIFT_THREADS": "2"})
    while len(workers := process.children()) < 3:  # two workers, and Python's tracker of their locks
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(0.3)
    process.send_signal(getattr(signal, signal_name))
    _, stderr = process.communicate(timeout=30)  # the workers hold the pipe open for as long as they live
    assert process.returncode != 0
    assert signal_name == "SIGKILL" or b"Traceback" not in stderr
    psutil.wait_procs(workers, timeout=1)
    assert all(not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE for worker in workers)
    assert list_corpora(store) == []
