"""`sensift evaluate`."""

import json

import pytest
import tiny_corpus
from typer.testing import CliRunner

from sensift.cli import app
from sensift.errors import InputError
from sensift.review.verdicts import assign_sense
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word

# Rows 1 to 6 are translated one way and 7 to 10 another, but row 6 has the second sense.
SENSES = ["fly"] * 5 + ["steal"] * 5
EXPECTED = {"uses": 10, "purity": 0.9, "entropy": 0.39, "ari": 0.597, "accuracy": 0.9, "majority": 0.5}


@pytest.fixture(autouse=True)
def corpus(store):
    rows = [(f"a{n} voler", "fly@1", "fliegen@1") for n in range(6)]
    rows += [(f"b{n} voler", "steal@1", "stehlen@1") for n in range(4)]
    rows += [(f"c{n} nager", "swim@1", "schwimmen@1") for n in range(9)]
    rows += [(f"d{n} courir", "run@1", "laufen@1") for n in range(5)] + [
        ("courir courir", "run@0", "laufen@0")
    ]
    publish_corpus(store, "c", tiny_corpus.make_corpus(rows), ["fr"])
    return open_corpus(store, "c")


def run_evaluate(*arguments):
    result = CliRunner().invoke(
        app, ["evaluate", "c", "--json", *map(str, arguments)], catch_exceptions=False
    )
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def get_approximate_scores(record):
    return {name: pytest.approx(record[name], abs=1e-3) for name in EXPECTED}


def test_pseudowords_from_argument_file_or_sample(tmp_path):
    (result, mean), _ = run_evaluate("nager|courir", "--preset", "paper")
    assert (result["uses"], result["groups"], result["majority"]) == (16, 2, 0.5625)
    assert result["purity"] >= 15 / 16
    assert (mean["query"], mean["words"], mean["purity"]) == (None, 1, result["purity"])
    (tmp_path / "pairs.txt").write_text("\nnager|courir\n", encoding="utf-16")
    assert run_evaluate("--words", tmp_path / "pairs.txt", "--preset", "paper")[0] == [result, mean]
    sampled, _ = run_evaluate("--pairs", 1)
    assert len(set(sampled[0]["query"].split("|")) & {"voler", "nager", "courir"}) == 2
    assert sampled == run_evaluate("--pairs", 1)[0]
    with pytest.raises(InputError, match="not a pseudoword"):
        run_evaluate("voler")


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        ("row\ttoken\tlemma\tsense", "{}\t2\tvoler\t{}", []),
        ("My labels\n\nSense;Word;Row", "{1};Voler;{0}", []),
        ("row,sense", "{}.0,{}", ["voler"]),
    ],
)
def test_label_file_scores(tmp_path, header, line, words):
    lines = [line.format(row, sense) for row, sense in enumerate(SENSES, 1)]
    (tmp_path / "labels.csv").write_text("\n".join([header, *lines]))
    (result, _), stderr = run_evaluate(*words, "--labels", tmp_path / "labels.csv", "-k", 2)
    assert (get_approximate_scores(result), stderr) == (EXPECTED, "")


def test_labels_that_match_no_use_are_reported(tmp_path):
    (tmp_path / "l.csv").write_text("lemma,row,sense\nvoler,1,a\nvoler,2,\nvoler,99,b\nramper,3,c\n")
    (result, _), stderr = run_evaluate("--labels", tmp_path / "l.csv")
    assert result["uses"] == 1
    assert "line 4: voler has no use there. Left out: 1 of its 2" in stderr
    assert "line 5: “ramper” has no uses" in stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lemma,row\nvoler,1", "no column named sense"),
        ("lemma,row,sense\nvoler,0,a", "line 2: the row is “0”"),
        ("row,sense\n1,a", "line 2: no word is named"),
        ("lemma,row,sense\ncourir,25,a", "line 2: row 25 has 2 uses of courir"),
        ("lemma,row,sense\nvoler,1,a\nvoler,1,b", "line 3: an earlier line"),
        ("lemma,row,sense\nvoler,20,a", "No use in c has a label"),
    ],
)
def test_invalid_label_file_error_messages(tmp_path, text, message):
    (tmp_path / "l.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        run_evaluate("--labels", tmp_path / "l.csv")


def test_user_senses_are_scored_with_circularity_warning(corpus):
    with pytest.raises(InputError, match="No use in c has a sense"):
        run_evaluate("--senses")
    word = analyse_word(corpus, "voler")
    entry = assign_sense(word.entry, word.uses(range(5)), "new")
    assign_sense(entry, word.uses(range(5, 10), "cluster"), "new")
    (result, _), stderr = run_evaluate("--senses", "-k", 2)
    assert get_approximate_scores(result) == EXPECTED
    assert "5 of 10 uses got their sense with a group" in stderr
    assert "0.597" in CliRunner().invoke(app, ["evaluate", "c", "voler", "--senses", "-k", "2"]).stdout
