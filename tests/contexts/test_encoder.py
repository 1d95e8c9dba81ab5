"""The encoder, with models built by the tests, so that nothing is downloaded."""

import json

import numpy as np
import pytest
from bank_senses import TOPIC_WORDS, clusters_match_senses, format_table
from scipy.special import erf, softmax

from sensift.contexts import encoder_files
from sensift.contexts.encoder import Encoder
from sensift.contexts.passages import LexicalSampleUse
from sensift.core.cache import WeightedLRUCache
from sensift.errors import InputError
from sensift.store.jobs import list_jobs
from sensift.words.analysis import analyse_word, run_analysis_job
from sensift.words.encodings import encode_uses

onnx, tokenizers, safetensors, _ = (
    pytest.importorskip(name, reason="the `encoder` extra is not installed")
    for name in ("onnx", "tokenizers", "safetensors.numpy", "onnxruntime")
)

WORDS = ["[UNK]", *" ".join(TOPIC_WORDS.values()).split()]
WIDTH = 8


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    """Keep the tests' vectors and graphs out of the developer's cache."""
    directory = tmp_path / "encoder-cache"
    for module in ("sensift.contexts.encoder", "sensift.words.encodings"):
        monkeypatch.setattr(f"{module}.get_encoder_cache_directory", lambda: directory)
    return directory


@pytest.fixture
def model_directory(tmp_path):
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({w: n for n, w in enumerate(WORDS)}, "[UNK]")
    )
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    (tmp_path / "model").mkdir()
    tokenizer.save(str(tmp_path / "model" / "tokenizer.json"))
    return tmp_path / "model"


@pytest.fixture
def topic_model(model_directory):
    """An ONNX model in which a word's vector is its topic's."""
    table = np.eye(4, dtype=np.float32)[[3, *np.arange(len(WORDS) - 1) // 8]]
    describe = onnx.helper.make_tensor_value_info
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "topics",
        [describe(name, onnx.TensorProto.INT64, ["b", "t"]) for name in ("input_ids", "attention_mask")],
        [describe("states", onnx.TensorProto.FLOAT, ["b", "t", 4])],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, model_directory / "model.onnx")
    return model_directory


def test_encode_spans_averages_target_tokens(topic_model):
    target, whole = Encoder(str(topic_model)).encode_spans(["loan water pilot wing"], [(5, 16)])
    assert target.tolist() == [[0, 0.5, 0.5, 0]]
    assert whole.tolist() == [[0.25, 0.25, 0.5, 0]]


def test_encoder_clusters_uses_without_shared_words(topic_model, run_cli, tmp_path):
    uses = [
        LexicalSampleUse(f"{sense}-{word}", "x", word, "x", "")
        for sense in TOPIC_WORDS
        for word in TOPIC_WORDS[sense].split()
    ]
    (path := tmp_path / "uses.tsv").write_text(format_table(uses))
    plain, encoded = (
        run_cli("discriminate", path, "-k", 3, "--json", *options)
        for options in ([], ["--encoder", topic_model])
    )
    assert clusters_match_senses(uses, [row["cluster"] for row in encoded])
    assert not clusters_match_senses(uses, [row["cluster"] for row in plain])

    path.write_text(
        "id\tquery\turl\ttitle\tsnippet\n" + "".join(f"{use.id}\tx\t\t\t{use.left}\n" for use in uses)
    )
    assert clusters_match_senses(
        uses, [row["cluster"] for row in run_cli("snippets", path, "--encoder", topic_model, "--json")]
    )


@pytest.mark.parametrize(
    ("family", "prefix", "first_position"), [("bert", "", 0), ("xlm-roberta", "roberta.", 2)]
)
def test_safetensors_model_matches_numpy_reference(
    model_directory, cache_directory, family, prefix, first_position
):
    rng = np.random.default_rng(0)
    weights = {}

    def sample_weight(name, *shape):
        return weights.setdefault(prefix + name, rng.normal(0, 0.5, shape).astype(np.float32))

    def apply_linear(x, name, width=WIDTH):
        return x @ sample_weight(f"{name}.weight", width, x.shape[1]).T + sample_weight(f"{name}.bias", width)

    def apply_layer_norm(x, name):
        scores = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return scores * sample_weight(f"{name}.LayerNorm.weight", WIDTH) + sample_weight(
            f"{name}.LayerNorm.bias", WIDTH
        )

    tables = {"word": [1, 9, 17], "position": np.arange(3) + first_position, "token_type": [0]}
    x = apply_layer_norm(
        sum(
            sample_weight(f"embeddings.{n}_embeddings.weight", 30, WIDTH)[rows] for n, rows in tables.items()
        ),
        "embeddings",
    )
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        q, k, v = (
            np.split(apply_linear(x, f"{layer}.attention.self.{n}"), 2, axis=1)
            for n in ("query", "key", "value")
        )
        heads = np.hstack([softmax(q[h] @ k[h].T / 2, axis=1) @ v[h] for h in range(2)])
        x = apply_layer_norm(
            x + apply_linear(heads, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
        )
        wide = apply_linear(x, f"{layer}.intermediate.dense", 16)
        x = apply_layer_norm(
            x + apply_linear(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output"
        )

    safetensors.save_file(weights, model_directory / "model.safetensors")
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": 2, "num_attention_heads": 2, "pad_token_id": 1}
    (model_directory / "config.json").write_text(json.dumps({"model_type": family, **sizes}))
    assert Encoder(str(model_directory)).encode_spans(["loan water pilot"], [(5, 10)])[0, 0] == pytest.approx(
        x[1], abs=1e-4
    )

    texts = ["loan water pilot", "wing wing loan"]
    quantised = Encoder(str(model_directory), quantise=True).encode_spans(texts, [(5, 10)] * 2)[0, 0]
    assert 1e-4 < np.abs(quantised - x[1]).max() < 0.1
    # A corrupt graph is rebuilt, and the vector does not depend on the other text.
    [graph_path] = cache_directory.glob("*.onnx")
    graph_path.write_text("truncated")
    alone = Encoder(str(model_directory), quantise=True).encode_spans(texts[:1], [(5, 10)])[0, 0]
    assert alone.tolist() == quantised.tolist()


def test_invalid_model_error_messages(model_directory):
    with pytest.raises(InputError, match="is not a directory"):
        Encoder(str(model_directory / "missing"))
    with pytest.raises(InputError, match=r"one of model\.onnx"):
        Encoder(str(model_directory))
    (model_directory / "model.onnx").write_text("not a model")
    with pytest.raises(InputError, match="cannot be used"):
        Encoder(str(model_directory))


@pytest.fixture
def downloaded_model(topic_model, tmp_path, monkeypatch):
    """The name of `topic_model` in a private, offline Hugging Face cache, which child processes share."""
    constants = pytest.importorskip("huggingface_hub.constants")
    (topic_model / "config.json").write_text('{"model_type": "bert"}')
    repository = tmp_path / "cache" / "models--maker--topics"
    for part in ("refs", "snapshots"):
        (repository / part).mkdir(parents=True)
    (repository / "refs" / "main").write_text("a" * 40)
    topic_model.rename(repository / "snapshots" / ("a" * 40))
    for name, value in ("HF_HUB_CACHE", str(tmp_path / "cache")), ("HF_HUB_OFFLINE", "1"):
        monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv(name, value)
    return "maker/topics"


def test_cached_model_loads_offline(downloaded_model):
    assert Encoder("maker/topics").encode_spans(["loan"], [(0, 4)])[0].tolist() == [[1, 0, 0, 0]]
    with pytest.raises(InputError, match=r"maker/other .* cannot be fetched"):
        Encoder("maker/other")


def test_encode_spans_with_special_tokens_and_subwords(topic_model):
    tokenizer = tokenizers.Tokenizer.from_file(topic_model / "tokenizer.json")
    template = [{"ids": [24]}, {"seq": "A"}, {"ids": [24]}]
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(template)
    tokenizer.save(topic_model / "tokenizer.json")
    texts = ["loan-loan water pilot", "water loan", "loan pilot"]
    spans = [(10, 15), (0, 5), (5, 10)]
    assert Encoder(str(topic_model)).encode_spans(texts, spans)[0].tolist() == np.eye(4)[[1, 1, 2]].tolist()


@pytest.fixture
def topic_corpus(store, publish_tiny_corpus):
    """24 uses of `x` with one translation, each next to a different word of the three topics."""
    rows = [(f"{word} x", f"w{index}@0 y@1") for index, word in enumerate(WORDS[1:])]
    return publish_tiny_corpus(store, rows, ("en", "de"))


def test_encode_uses_reads_cached_vectors_without_model(topic_model, topic_corpus, monkeypatch):
    matches = analyse_word(topic_corpus, "x").matches
    uses = np.array([16, 0, 8, 1, 9, 17])
    vectors = encode_uses(topic_corpus, "en", matches, uses, str(topic_model))
    # Three orthogonal topics of equal size have the cosine -1/2 once centred.
    topics = uses // 8
    assert vectors @ vectors.T == pytest.approx(np.where(topics[:, None] == topics, 1, -0.5), abs=0.01)

    monkeypatch.delattr("sensift.words.encodings.Encoder")
    assert encode_uses(topic_corpus, "en", matches, uses, str(topic_model)).tolist() == vectors.tolist()


def test_analyse_with_encoder_directory(topic_model, topic_corpus, run_cli, cache_directory):
    assert "encoder" not in run_cli("analyse", "tiny", "x", "--json")[0]["signature"]
    assert not cache_directory.exists()
    records = run_cli("analyse", "tiny", "x", "--encoder", topic_model, "--json")
    assert f"|encoder:{topic_model}|" in records[0]["signature"]
    assert (cache_directory / "vectors").exists()


def test_page_runs_encoder_as_job(downloaded_model, topic_corpus, client, store, monkeypatch):
    monkeypatch.setenv("SENSIFT_JOBS", "worker")
    assert f'<option value="{downloaded_model}"' in client.get("/corpora/tiny/words/x").text
    url = f"/corpora/tiny/words/x?encoder={downloaded_model}"
    assert client.get(url).status_code == 202
    [job] = list_jobs(store)
    stages = set()
    run_analysis_job(store, job.arguments, lambda stage, _: stages.add(stage))
    assert "Encoding" in stages
    # The job's process has another memory cache, so the page must find the result in the store.
    monkeypatch.setattr("sensift.words.analysis._analysis_cache", WeightedLRUCache(10**6))
    assert f"|encoder:{downloaded_model}|" in client.get(url).text
    assert client.get(f"{url}&regroup=split-1.2").status_code == 200


def test_web_refuses_paths_and_downloads(downloaded_model, topic_corpus, client):
    directory = encoder_files.find_encoder_files(downloaded_model).directory
    for name in (str(directory), "maker/other"):
        subset = {"corpus": "tiny", "query": "x", "options": {"encoder": name}, "side": "", "against": ""}
        compared = json.dumps(subset | {"supercluster": ["tiny", 1], "side_index": 0})
        for parameters in ({"encoder": name}, {"compared": compared}):
            response = client.get("/api/corpora/tiny/words/x/uses", params=parameters)
            assert response.status_code == 400
            assert "is not installed on this server. Choose from maker/topics." in response.json()["detail"]
