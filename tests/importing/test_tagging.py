"""Tagging a stored corpus, with a rule-based spaCy pipeline and with the real French model."""

import io
import os
import shutil
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import conllu
import pytest

from sensift.corpus.grammar import spacy_models
from sensift.errors import SensiftError
from sensift.importing import tagging
from sensift.importing.imports import import_corpus
from sensift.jobs.runner import execute_job
from sensift.review import verdicts
from sensift.store.corpora import open_corpus
from sensift.store.jobs import list_active_jobs, update_job
from sensift.words.analysis import analyse_word

MODEL_NAME = "fr_core_news_md"
MODEL_STEM = f"{MODEL_NAME}-3.8.0"
PAYER_TAGS = ["VERB", "VERB", "X", "X", "X", "X", "VERB", "X"]


@pytest.fixture(autouse=True)
def configure_environment(monkeypatch):
    monkeypatch.setenv("SENSIFT_THREADS", "1")  # a worker process would import spaCy again
    monkeypatch.setenv("SENSIFT_JOBS", "worker")


@pytest.fixture(scope="module")
def rule_model(tmp_path_factory):
    """A pipeline that tags *paie* and *payons* as VERB, and all other words as X."""
    import spacy

    pipeline = spacy.blank("xx")
    pipeline.meta |= {"name": "rules", "version": "1.0", "license": "CC0"}
    ruler = pipeline.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X"})
    ruler.add([[{"LOWER": {"IN": ["paie", "payons"]}}]], {"POS": "VERB"})
    directory = tmp_path_factory.mktemp("model")
    pipeline.to_disk(directory)
    return directory


@pytest.fixture
def wheel_path(tmp_path, rule_model, monkeypatch):
    """The wheel of the default French model on a loopback server. It contains `rule_model`."""
    path = tmp_path / "releases" / MODEL_STEM / f"{MODEL_STEM}-py3-none-any.whl"
    path.parent.mkdir(parents=True)
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{MODEL_NAME}/__init__.py", "")
        for file in rule_model.rglob("*"):
            wheel.write(file, f"{MODEL_NAME}/{MODEL_STEM}/{file.relative_to(rule_model).as_posix()}")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=path.parents[1])) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SENSIFT_SPACY_MODELS_URL", f"http://127.0.0.1:{server.server_port}")
        yield path
        server.shutdown()


def execute_next_job(store):
    execute_job(store, update_job(store, list_active_jobs(store)[0], state="running"))


def list_payer_tags(run_cli):
    return [record["pos"] for record in run_cli("analyse", "tiny", "payer", "--json")]


def test_real_model_parses_sensift_tokens(store, tmp_path, run_cli, french_model):
    (tmp_path / "a.fr").write_text(
        "Il parle du projet de l’école.\nNous gardons une position ferme.\nIl habite dans une ferme.\n"
        "Je ferme la porte.\nLa porte est fermée.\n",
        "utf-8",
    )
    run_cli("import", "tiny", tmp_path / "a.fr", "--source", "fr", "--annotate", "--model", french_model)
    side = open_corpus(store, "tiny").read_rows().sides["fr"]
    vocabulary = side.vocabulary
    assert [
        (vocabulary.forms[token], vocabulary.tags[token], head, vocabulary.relations[relation].split(":")[0])
        for token, (head, relation) in zip(side.tokens[0], side.dependencies.tolist(), strict=False)
    ] == [
        ("Il", "PRON", 1, "nsubj"),
        ("parle", "VERB", -1, "root"),
        ("du", "ADP", 4, "case"),
        ("", "DET", 4, "det"),
        ("projet", "NOUN", 1, "obl"),
        ("de", "ADP", 7, "case"),
        ("l’", "DET", 7, "det"),
        ("école", "NOUN", 4, "nmod"),
        (".", "PUNCT", 1, "punct"),
    ]
    tags = {use["row"]: use["pos"] for use in run_cli("analyse", "tiny", "=ferme|fermer", "--json")}
    # The model mistags the noun in row 3 and the verb in row 4 as ADJ. They must still be found.
    assert (sorted(tags), tags[2], tags[5]) == ([2, 3, 4, 5], "ADJ", "VERB")


def test_tagging_keeps_verdicts_and_links(any_store, publish_tiny_corpus, rule_model, run_cli):
    word = analyse_word(publish_tiny_corpus(any_store), "payer")
    verdicts.flag(word.entry, word.uses([1]), "rare", note="kept")
    fields = "row", "token", "flags", "note", "translations"
    before = run_cli("analyse", "tiny", "payer", "--json")
    run_cli("annotate", "tiny", "--model", rule_model)
    after = run_cli("analyse", "tiny", "payer", "--json")
    assert ([use["pos"] for use in before], [use["pos"] for use in after]) == ([""] * 8, PAYER_TAGS)
    assert [[use[name] for name in fields] for use in after] == [
        [use[name] for name in fields] for use in before
    ]
    assert after[1]["note"] == "kept"


def test_interrupted_tagging_resumes(store, corpus, rule_model, run_cli, monkeypatch):
    monkeypatch.setattr(tagging, "TASK_ROW_COUNT", 2)
    request = tagging.TaggingRequest(model=str(rule_model))

    def interrupt_after_three_tasks(stage, share):
        if share == 3 / 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tagging.run_tagging_job(corpus, request, interrupt_after_three_tasks)
    assert list_payer_tags(run_cli) == [""] * 8
    progress = []
    tagging.run_tagging_job(corpus, request, lambda *values: progress.append(values))
    assert [share for stage, share in progress if stage == tagging.TAGGING_STAGE] == [3 / 5, 4 / 5, 1]
    assert list_payer_tags(run_cli) == PAYER_TAGS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], r"65 MB, licence LGPL-LR\) is not downloaded. Add --download"),
        (["--download"], "switched off"),
        (["--model", "de_core_news_md"], "is for German, not French"),
        (["--model", "no/such"], "“no/such” is neither"),
        (["--model", "json"], "“json” is neither"),
        (["--language", "en"], "English is not a headword language"),
    ],
)
def test_invalid_request_changes_nothing(store, corpus, run_cli, options, message):
    with pytest.raises(SystemExit, match=message):
        run_cli("annotate", "tiny", *options)
    assert open_corpus(store, "tiny").version == corpus.version


def test_damaged_model_is_reported(corpus, rule_model, tmp_path, run_cli):
    directory = shutil.copytree(rule_model, tmp_path / "damaged")
    (directory / "config.cfg").write_text("[nlp")
    with pytest.raises(SystemExit, match=r"spaCy cannot load the model in .*damaged"):
        run_cli("annotate", "tiny", "--model", directory)


def test_page_downloads_model_only_when_asked(store, corpus, client, wheel_path, rule_model, run_cli):
    assert "/corpora/tiny/annotate" in client.get("/corpora/tiny").text
    assert "65 MB, licence LGPL-LR" in client.get("/corpora/tiny/annotate").text
    assert client.post("/corpora/tiny/annotate", data={"model": MODEL_NAME}).status_code == 400
    assert client.post("/api/corpora/tiny/annotate", json={"model": str(rule_model)}).status_code == 400
    assert not list_active_jobs(store)

    client.post("/corpora/tiny/annotate", data={"download": MODEL_NAME})
    execute_next_job(store)
    assert list_payer_tags(run_cli) == PAYER_TAGS
    assert os.listdir(spacy_models.get_models_directory()) == [MODEL_NAME]  # noqa: PTH208
    wheel_path.unlink()
    assert "licence CC0" in client.get("/corpora/tiny/annotate").text
    assert client.post("/api/corpora/tiny/annotate", json={}).status_code == 202
    execute_next_job(store)


@pytest.mark.parametrize("cause", ["404", "not a zip file", "does not contain", "larger than the limit"])
def test_failed_download_leaves_no_files(corpus, wheel_path, monkeypatch, cause):
    if cause == "404":
        wheel_path.unlink()
    elif cause == "not a zip file":
        wheel_path.write_bytes(wheel_path.read_bytes()[:500])
    elif cause == "does not contain":
        zipfile.ZipFile(wheel_path, "w").close()
    else:
        monkeypatch.setitem(
            spacy_models.MODEL_RELEASES, MODEL_NAME, spacy_models.ModelRelease(MODEL_NAME, 0, "")
        )
    with pytest.raises(SensiftError, match=cause):
        tagging.run_tagging_job(corpus, tagging.TaggingRequest(allow_download=True))
    assert not any(spacy_models.get_models_directory().iterdir())


def test_import_option_queues_tagging(store, client, wheel_path, run_cli):
    preview = client.post("/import", files={"files": ("a.fr", io.BytesIO(b"Nous payons.\n"))})
    assert "French, 65 MB, licence LGPL-LR" in preview.text
    client.post(preview.url, data={"name": "tiny", "source": "fr", "annotate": "on"})
    execute_next_job(store)
    assert list_payer_tags(run_cli) == [""]
    execute_next_job(store)
    assert list_payer_tags(run_cli) == ["VERB"]


def test_conllu_dependencies_equal_reference_parser(store, shared_directory):
    paths = [shared_directory / "formats" / "conllu" / f"{tag}_pud-100.conllu" for tag in ("fr", "en")]
    import_corpus(store, "pud", paths, "fr")
    for path, side in zip(paths, open_corpus(store, "pud").read_rows().sides.values(), strict=True):
        words = [word for sentence in conllu.parse(path.read_text("utf-8")) for word in sentence]
        assert [(head + 1, side.vocabulary.relations[code]) for head, code in side.dependencies.tolist()] == [
            (word["head"], word["deprel"]) for word in words if isinstance(word["id"], int)
        ]


def test_conllu_with_missing_and_invalid_heads(store, tmp_path):
    line = "{}\t{}\t_\tX\t_\t_\t{}\t{}\t_\t_\n".format
    unparsed = line(1, "a", "_", "_")
    parsed = line(1, "b", 2, "nsubj") + line(2, "c", 0, "root") + line(3, "d", 9, "obj")
    (tmp_path / "a.fr.conllu").write_text(f"# text = Sans mots\n\n{unparsed}\n{parsed}\n{unparsed}")
    import_corpus(store, "a", [tmp_path / "a.fr.conllu"], "fr")
    side = open_corpus(store, "a").read_rows().sides["fr"]
    assert [(head, side.vocabulary.relations[code]) for head, code in side.dependencies.tolist()] == [
        *[(-1, "")] * 3,
        (1, "nsubj"),
        (-1, "root"),
        *[(-1, "")] * 2,
    ]
