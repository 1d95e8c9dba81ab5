import csv
import gzip
import subprocess
import sys

import pytest
from bank_senses import TOPIC_WORDS, clusters_match_senses, format_table, make_bank_uses
from hypothesis import given
from hypothesis import strategies as st

from sensift.contexts.discrimination import discriminate, discriminate_by
from sensift.contexts.passages import LexicalSampleUse
from sensift.contexts.recipe import PRESETS, Recipe
from sensift.contexts.samples import read_uses
from sensift.errors import InputError
from sensift.evaluate.metrics import score_clustering

HEADER = "id\tlemma\tleft\ttarget\tright\n"
SENSEVAL = """<?xml version="1.0" encoding="iso-8859-1"?>
<corpus lang="english"><lexelt item="bank.n">
<instance id="b.1"><answer instance="b.1" senseid="1"/><context>
The café by the <head>bank</head> &amp; <sat id="s">its</sat> reeds
</context></instance>
<instance id="b 2"><context><s>Two <head sats="s">banks</head></s></context></instance>
</lexelt></corpus>"""


@pytest.fixture
def write_file(tmp_path):
    def write_text(text, name="uses.tsv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding, newline="")
        return tmp_path / name

    return write_text


@pytest.mark.parametrize("senses", [("money",), ("money", "river"), tuple(TOPIC_WORDS)])
def test_default_method_estimates_senses_and_k(senses):
    uses = make_bank_uses(20, senses)
    assert clusters_match_senses(uses, discriminate(uses).clusters)


def test_discriminate_segments_text_without_spaces():
    sides = {
        "money": ["银行贷款利息", "贷款存款账户", "利息账户存款"],
        "river": ["河水小船芦苇", "小船洪水柳树", "柳树芦苇河水"],
    }
    uses = [
        LexicalSampleUse(f"{sense}-{n}", "x", texts[n % 3], "x", "")
        for sense, texts in sides.items()
        for n in range(9)
    ]
    assert clusters_match_senses(uses, discriminate(uses, 2).clusters)


def test_lemmas_are_clustered_independently(run_cli, write_file):
    banks = make_bank_uses()
    others = make_bank_uses(7, tuple(TOPIC_WORDS), "side")
    mixed = [use for pair in zip(banks, others, strict=False) for use in pair] + banks[len(others) :]
    together = run_cli("discriminate", write_file(format_table(mixed)), "--json")
    assert [row["id"] for row in together] == [use.id for use in mixed]
    assert [row for row in together if row["lemma"] == "bank"] == run_cli(
        "discriminate", write_file(format_table(banks)), "--json"
    )


@pytest.mark.parametrize("preset", ["PB3", "SC1", "sc2", "SC3"])
def test_presets_find_topics(run_cli, write_file, preset):
    uses = make_bank_uses(30, tuple(TOPIC_WORDS))
    rows = run_cli("discriminate", write_file(format_table(uses)), "--preset", preset, "-k", 3, "--json")
    assert clusters_match_senses(uses, [row["cluster"] for row in rows])


@pytest.mark.parametrize("preset", ["PB1", "PB2"])
def test_target_cooccurrence_presets_find_collocations(preset):
    far = "alpha beta gamma delta epsilon of the"
    uses = [
        LexicalSampleUse(f"{word}-{n}", "x", f"{far} {word}", "x", "")
        for word in ("sea", "unix")
        for n in range(9)
    ]
    assert clusters_match_senses(uses, discriminate_by(PRESETS[preset], uses, 2).clusters)


def test_global_training(run_cli, write_file):
    uses = [
        LexicalSampleUse(f"{sense}-{word}", "x", word, "x", "")
        for sense in TOPIC_WORDS
        for word in TOPIC_WORDS[sense].split()
    ]
    text = write_file("\n".join([*TOPIC_WORDS.values()] * 2), "text.txt")
    rows = run_cli(
        "discriminate", write_file(format_table(uses)), "--order", 2, "--train-text", text, "-k", 3, "--json"
    )
    assert clusters_match_senses(uses, [row["cluster"] for row in rows])


texts = st.lists(st.sampled_from(["the", "sea", "sand", "unix", ",", "7", "海"]), max_size=6).map(" ".join)
recipes = st.builds(
    Recipe.of,
    st.sampled_from([None, *PRESETS]),
    order=st.sampled_from([1, 2]),
    stop=st.sampled_from(["gap", "pk1", "pk2", "pk3"]),
    log_likelihood=st.sampled_from([0, 3.841]),
    method=st.sampled_from(["direct", "rbr", "agglo"]),
)


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=8), st.none() | st.integers(1, 9), recipes)
def test_every_use_is_labelled_with_minimal_context(sides, k, recipe):
    uses = [LexicalSampleUse(str(n), "x", left, "x", right) for n, (left, right) in enumerate(sides)]
    default = discriminate(uses, k).clusters
    other = discriminate_by(recipe, uses, k).clusters
    for clusters in (default, other):
        assert len(clusters) == len(uses)
        assert set(clusters) == set(range(clusters.max() + 1))
    assert not k or default.max() + 1 == min(k, len(uses))


def test_senseval_input_and_key_output(run_cli, write_file):
    path = write_file(SENSEVAL, "sample.xml", "latin-1")
    assert read_uses(path) == [
        LexicalSampleUse("b.1", "bank.n", "The café by the", "bank", "& its reeds"),
        LexicalSampleUse("b 2", "bank.n", "Two", "banks", ""),
    ]
    assert run_cli("discriminate", path, "--key", "-k", 2) == ["bank.n b.1 bank.n.C1", "bank.n b_2 bank.n.C2"]


def test_read_uses_table_formats_and_encodings(tmp_path, write_file):
    import openpyxl

    uses = [
        LexicalSampleUse("1", "café", '"Well, no; a', "café", 'then," she said.'),
        LexicalSampleUse("2", "café", "", "Cafés", ""),
    ]
    with (tmp_path / "excel.csv").open("w", encoding="cp1252", newline="") as file:
        titled = [["My sample"], [], [" ID", "Lemma", "Left", "Target", "Right"], *uses, [""] * 5]
        csv.writer(file, delimiter=";").writerows(titled)
    (tmp_path / "packed.tsv.gz").write_bytes(gzip.compress(format_table(uses).encode()))
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    for row in [LexicalSampleUse._fields, *uses]:
        sheet.append(row[::-1])
    book.save(tmp_path / "book.xlsx")
    write_file(format_table(uses).replace("\t\n", "\n"), "trimmed.txt", "utf-16")
    for name in ("excel.csv", "packed.tsv.gz", "book.xlsx", "trimmed.txt"):
        assert read_uses(tmp_path / name) == uses, name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "a\tx\tl\tx\tr\nb\tx\tl\t \tr\n", r"uses.tsv, line 3 \(id b\): the row has no target"),
        ("id\tlemma\ttext\na\tx\tt\n", "uses.tsv has no column named left, target, right"),
        (HEADER + "a\tx\tl\tx\tr\n" * 2, "line 3 .*has the same id"),
        (HEADER + "a\tx\tl\tl\tx\tr\n", "line 2 .*more cells"),
        (HEADER, "no rows"),
        ("", "no column named id"),
        (SENSEVAL.replace("head", "b"), "line 3: the instance b.1 has no target word"),
        ("<tmx/>", "not Senseval-2"),
    ],
)
def test_read_uses_error_messages(write_file, text, message):
    with pytest.raises(InputError, match=message):
        read_uses(write_file(text))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-k 0", "from 1 to"),
        ("--preset PB9", "PB1, PB2"),
        ("--method kmeans", "direct, rb, rbr, agglo"),
        ("--window 1", "window must be from 2"),
        ("--measure matching --space vector", "--space similarity"),
        ("--preset SC1 --encoder x", "default method"),
    ],
)
def test_invalid_option_error_messages(run_cli, write_file, options, message):
    with pytest.raises(SystemExit, match=message):
        run_cli("discriminate", write_file(format_table(make_bank_uses())), *options.split())


def test_discriminate_skips_slow_imports(write_file):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "sensift",
        "discriminate",
        write_file(format_table(make_bank_uses())),
    ]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "bank, cluster 2: 20 of 40 uses" in process.stdout
    imported = {line.split()[-1] for line in process.stderr.splitlines()}
    assert "scipy.sparse" in imported
    assert not imported & {"sklearn", "numba", "sqlalchemy", "onnxruntime", "huggingface_hub"}


def test_read_senseval2_sample(shared_directory):
    uses = read_uses(shared_directory / "formats" / "senseval2" / "begin.v-test.xml")
    assert len(uses) == 255
    assert {use.target for use in uses} == {"begin", "began", "begun", "begins", "beginning"}


def test_serve_ari_against_gold_senses(shared_directory):
    from sensift.formats.text_files import read_lines

    rows = [
        line.split("\t")
        for line in read_lines(shared_directory / "gold/contexts/line-hard-serve-interest.tsv.xz")
    ]
    rows = [row for row in rows if row[1] == "serve.v"]
    clusters = discriminate([LexicalSampleUse(*row[:2], *row[3:]) for row in rows], 4).clusters
    assert score_clustering([row[2] for row in rows], clusters).ari > 0.35  # plain LSA has 0.27
