import gzip
import lzma

import pytest
from align.synthetic_languages import generate_pairs
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from sensift.align.token_encoding import encode_tokens
from sensift.cli import app
from sensift.errors import InputError


def run_align_command(*arguments):
    return (
        CliRunner().invoke(app, ["align", *map(str, arguments)], catch_exceptions=False).stdout.splitlines()
    )


@pytest.fixture
def write_files(tmp_path):
    def write_pair(source, target):
        (tmp_path / "a.gz").write_bytes(gzip.compress("".join(line + "\r\n" for line in source).encode()))
        (tmp_path / "b").write_text("".join(line + "\n" for line in target), "utf-16")
        return tmp_path / "a.gz", tmp_path / "b"

    return write_pair


def test_links_are_printed_a_line_for_each_pair(write_files):
    pairs = generate_pairs(400)
    lines = run_align_command(
        *write_files(["", *(" ".join(p.source) for p in pairs)], ["и", *("  ".join(p.target) for p in pairs)])
    )
    expected = [" ".join(f"{i}-{j}" for i, j in sorted(pair.links)) for pair in pairs]
    assert lines[0] == ""
    assert sum(line == expected_line for line, expected_line in zip(lines[1:], expected, strict=True)) > 250


def test_sentence_pairs_are_printed(write_files):
    source = [
        "Il pleut.",
        "Nous restons donc à la maison.",
        "En 1956, Paul lisait un très long roman de Tolstoï.",
    ]
    target = [
        "It is raining, so we are staying at home.",
        "In 1956, Paul was reading a very long Tolstoy novel.",
    ]
    assert run_align_command("--sentences", *write_files(source, target)) == ["[0, 1]:[0]", "[2]:[1]"]


def test_unequal_line_counts_name_both_files(write_files):
    with pytest.raises(InputError, match=r"a\.gz has 2 and .*b has 1\..*--sentences"):
        run_align_command(*write_files(["un", "deux"], ["one"]))


def test_too_long_line_error_names_line(write_files):
    with pytest.raises(InputError, match=r"a\.gz, line 2: .*65,535 tokens"):
        run_align_command(*write_files(["un", "a " * 70_000], ["one", "two"]))


@given(st.lists(st.text("ab é中\t", max_size=20), max_size=8))
def test_encode_tokens_matches_str_split(lines):
    tokens, words = encode_tokens(lines)
    assert [[words[word] for word in tokens[row]] for row in range(len(tokens))] == [s.split() for s in lines]
    assert len(set(words)) == len(words)


def test_error_rate_on_a_small_real_corpus(shared_directory):
    base = shared_directory / "gold" / "links" / "xl-wa-en-nl"
    with lzma.open(f"{base}.tsv.xz", "rt", encoding="utf-8") as file:
        gold = [set(line.split("\t")[2].split()) for line in list(file)[1:]]
    predicted = [
        set(line.split()) for line in run_align_command(f"{base}.source.xz", f"{base}.target.xz")[: len(gold)]
    ]
    matches = sum(len(a & b) for a, b in zip(predicted, gold, strict=True))
    assert 1 - 2 * matches / sum(map(len, predicted + gold)) < 0.1
