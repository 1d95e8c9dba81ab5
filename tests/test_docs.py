"""The docs cover every command, option and setting, their links resolve, and their examples run."""

import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import sensift
from sensift.cli import app
from sensift.core import resources
from sensift.review.annotations import list_annotations

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
# An option that only the changelog mentions is undocumented.
MANUAL_TEXT = "\n".join(text for page, text in PAGES.items() if page != "CHANGELOG.md")
# The Python examples and names in the docs of each release, verbatim. They must keep working.
RELEASED_DOCS = (ROOT / "tests" / "snapshots" / "released_python_api.md").read_text(encoding="utf-8")
PYTHON_DOCS = pytest.mark.parametrize("text", [MANUAL_TEXT, RELEASED_DOCS], ids=["current", "released"])


def iter_commands(group, prefix):
    for name, command in getattr(group, "commands", {}).items():
        if not command.hidden:
            yield f"{prefix} {name}", command
            yield from iter_commands(command, f"{prefix} {name}")


def find_code_blocks(text, language):
    return re.findall(f"```{language}\n(.*?)```", text, re.S)


def list_shell_arguments(page):
    lines = "".join(find_code_blocks(PAGES[page], "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines]


def contains_whole_name(text, name):
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def list_anchors(path):
    """Return the anchors that GitHub derives from the headings of the Markdown file at `path`."""
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture
def example_files(tmp_path, monkeypatch):
    """Change to a directory that holds the files which the examples read."""
    monkeypatch.chdir(tmp_path)
    for language in ("fr", "en", "de"):
        shutil.copy(resources.PACKAGE_DIRECTORY / "sample" / f"sample.{language}", f"corpus.{language}")
    contexts = ["river water", "money loan", "steep grass", "account manager"] * 5
    rows = [f"{index}\tbank\t{words} near\tbank\t{words}\n" for index, words in enumerate(contexts)]
    Path("uses.tsv").write_text("id\tlemma\tleft\ttarget\tright\n" + "".join(rows), encoding="utf-8")


@pytest.mark.parametrize("name", ["-o", "--train", "--language"])
def test_part_of_a_longer_option_is_not_a_match(name):
    assert not contains_whole_name("`--output`, `--train-text`, `--languages`", name)
    assert contains_whole_name(f"`{name} VALUE`", name)


def test_every_command_and_option_is_documented():
    commands = dict(iter_commands(typer.main.get_command(app), "sensift"))
    names = set(commands)
    for command in commands.values():
        names.update(name for parameter in command.params for name in parameter.opts if name.startswith("-"))
    assert {"sensift users add", "--output", "-o"} <= names
    assert {name for name in names if not contains_whole_name(MANUAL_TEXT, name)} == set()


def test_every_setting_is_documented():
    sources = (path.read_text(encoding="utf-8") for path in resources.PACKAGE_DIRECTORY.rglob("*.py"))
    settings = {setting for source in sources for setting in re.findall(r"SENSIFT_[A-Z_]+", source)}
    assert "SENSIFT_DATABASE_URL" in settings
    reference = PAGES["docs/reference/settings.md"]
    assert {setting for setting in settings if not contains_whole_name(reference, setting)} == set()


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve_to_files_and_headings(page):
    for relative_path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", PAGES[page]):
        path = (ROOT / page).parent / relative_path if relative_path else ROOT / page
        assert path.exists()
        assert not anchor or anchor in list_anchors(path), f"{relative_path}#{anchor}"


def test_readme_links_to_every_page():
    assert [page for page in PAGES if page != "README.md" and f"({page})" not in PAGES["README.md"]] == []


def test_readme_figures_are_on_the_evaluation_page():
    section = PAGES["README.md"].partition("## What to expect")[2].partition("\n## ")[0]
    number_pattern = r"\d+(?:[.,]\d+)*"
    figures = set(re.findall(number_pattern, section))
    assert figures
    assert figures - set(re.findall(number_pattern, PAGES["docs/evaluation.md"])) == set()


def test_readme_commands_run(store, example_files):
    for arguments in list_shell_arguments("README.md"):
        if arguments[0] in ("demo", "serve"):  # these run until stopped, and have their own tests
            arguments.append("--help")
        assert CliRunner().invoke(app, arguments).exit_code == 0, arguments
    assert sensift.open_corpus(store, "mycorpus").row_count == 600


def test_command_reference_examples_run(sample_store):
    for arguments in list_shell_arguments("docs/reference/commands.md"):
        assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0, arguments
    [(entry, _)] = list_annotations(sensift.open_corpus(sample_store, "sample"))
    assert entry.flags.keys() == {"idiom"}


@PYTHON_DOCS
def test_python_examples_run(text, sample_store, example_files):
    variables = {}
    for example in find_code_blocks(text, "python"):
        namespace = {}
        exec(example, namespace)
        variables |= namespace
    [(entry, _)] = list_annotations(sensift.open_corpus(sample_store, "sample"))
    assert entry.flags.keys() == {"rare"}
    assert len(variables["clusters"]) == 20


@PYTHON_DOCS
def test_documented_python_names_exist(text):
    names = re.findall(r"`(sensift(?:\.\w+){2,})", text)
    assert names
    for name in names:
        assert callable(pkgutil.resolve_name(name)), name


@pytest.mark.parametrize("name", sensift.__all__)
def test_exported_name_is_documented(name):
    [dotted_name] = re.findall(rf"`(sensift\.[\w.]+\.{name})`", PAGES["docs/reference/python.md"])
    assert getattr(sensift, name) is pkgutil.resolve_name(dotted_name)
    assert name in dir(sensift)
