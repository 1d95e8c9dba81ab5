"""CoNLL-U: a row for each sentence, with its words, lemmas, parts of speech and dependencies."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from sensift.corpus.rows import AnnotatedToken, Dependency, Origin, ParallelRow, TaggedText
from sensift.errors import InputError
from sensift.formats.input_file import TEXT_LABEL, InputFile
from sensift.formats.pretokenised import get_form, make_annotated_token, memoize_unary
from sensift.formats.text_files import MAX_LINE_CHARACTERS, normalize_line

NAME = "CoNLL-U"
COLUMN_COUNT = 10
# German *meldet ... an* is a use of *anmelden*. English *give up* stays two words.
SEPARABLE_VERB_LANGUAGE_PATTERN = re.compile(r"(af|de|gsw|hu|lb|nl)\b")

# For speed a sentence is one string, with a line end before each of its lines. The conllu package would
# parse every field of every word, of which only half are needed.
BLANK_LINE_PATTERN = re.compile(r"\n[ \t]*+(?=\n)")
COMMENT_PATTERN = re.compile(r"\n#[ \t]*+(?:meta::)?([^=\n]*)=?(.*)")
ID_PATTERN = re.compile(r"\n[0-9]{1,9}(?:[-.][0-9]{1,9})?\t")
WORD_PATTERN = re.compile(r"\n[0-9]++\t([^\t]*+\t[^\t]*+\t[^\t]*+)")  # form, lemma and UPOS
DEPENDENCY_PATTERN = re.compile(r"\n([0-9]++)\t(?:[^\t]*+\t){5}([^\t]*+\t[^\t]*+)")  # ID, HEAD and DEPREL
CONTRACTION_PATTERN = re.compile(r"\n([0-9]{1,9}+)-([0-9]{1,9})\t([^\t]*)")
TOKEN_PATTERN = re.compile(r"\n([0-9]{1,9})(?:-([0-9]{1,9}))?\t(.*)")
PARTICLE_PATTERN = re.compile(r"\n[0-9]++\t([^\t]*+)(?:\t[^\t]*+){4}\t([0-9]+)\tcompound:prt\t")


def recognises(file: InputFile) -> bool:
    return file.suffix == ".conllu" or any(
        re.fullmatch(r"1(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}", line) for line in file.head_lines[:30]
    )


def read(file: InputFile) -> Iterator[ParallelRow]:
    has_separable_verbs = any(map(SEPARABLE_VERB_LANGUAGE_PATTERN.match, file.languages))
    comments: dict[str, str] = {}
    document: dict[str, str] = {}
    for line_number, line_count, sentence in _iter_sentences(file):
        start = match.start() if (match := ID_PATTERN.search(sentence)) else len(sentence)
        comment_lines = COMMENT_PATTERN.findall(sentence, 0, start)
        body = sentence[start:]
        for key, value in comment_lines:
            comments[key.strip()] = value.strip()
        if has_separable_verbs and "compound:prt" in body:
            body = _attach_particles(body)
        words, parsed_count = _parse_words(body)
        if (
            len(comment_lines) + parsed_count != line_count
            or body.count("\t") != (COLUMN_COUNT - 1) * parsed_count
        ):
            _check_lines(file, line_number, sentence)
        if words or "sent_id" in comments or "text" in comments:
            if "newdoc id" in comments:
                document = {"document": comments["newdoc id"], "date": comments.get("date", "")}
            metadata = document | {key: comments[key] for key in ("date", "speaker") if key in comments}
            text = normalize_line(comments.get("text", ""))
            if not _contains_forms(text, words):
                text = _reconstruct_text(body, words)
            dependencies = list(map(_parse_dependency, DEPENDENCY_PATTERN.findall(body)))
            segment = TaggedText(text, words, dependencies) if words else text
            yield ParallelRow({TEXT_LABEL: segment}, Origin(comments.get("sent_id", ""), **metadata))
            comments = {}


def _iter_sentences(file: InputFile) -> Iterator[tuple[int, int, str]]:
    """Yield the first line number, the line count and the text of each sentence."""
    line_number = 1
    rest = ""
    for block in file.iter_blocks():
        *sentences, rest = BLANK_LINE_PATTERN.split(f"{rest}\n{block}")
        for sentence in sentences:
            yield line_number, (line_count := sentence.count("\n")), sentence
            line_number += line_count + 1
        if len(rest) > MAX_LINE_CHARACTERS:
            raise InputError(f"{file.name}, line {line_number}: no empty line ends this sentence.")
    yield line_number, rest.count("\n"), rest


def _check_lines(file: InputFile, first_line_number: int, sentence: str) -> None:
    for line_number, line in enumerate(map(str.rstrip, sentence.split("\n")[1:]), first_line_number):
        if line[:1] not in ("", "#") and not (
            ID_PATTERN.match(f"\n{line}") and line.count("\t") == COLUMN_COUNT - 1
        ):
            raise InputError(
                f"{file.name}, line {line_number}: a word needs an id and {COLUMN_COUNT} tabbed columns."
            )


@memoize_unary
def _parse_token(cells: str) -> AnnotatedToken:
    return make_annotated_token(*cells.split("\t"))


@memoize_unary
def _parse_dependency(cells: tuple[str, str]) -> Dependency:
    word_id, head_and_relation = cells
    head, relation = head_and_relation.split("\t")
    if not re.fullmatch("[0-9]{1,9}", head) or len(word_id) > 9 or relation == "_":
        return Dependency()
    return Dependency(int(head) and int(head) - int(word_id), normalize_line(relation))


def _parse_words(body: str) -> tuple[list[AnnotatedToken], int]:
    """Return the tokens of `body` and the number of lines parsed."""
    plain, *rest = CONTRACTION_PATTERN.split(body)
    words = list(map(_parse_token, WORD_PATTERN.findall(plain)))
    for first, last, contraction, after in zip(*[iter(rest)] * 4, strict=True):
        start = len(words)
        words += map(_parse_token, WORD_PATTERN.findall(after))
        for index, (form, lemma, tag) in enumerate(words[start : start + int(last) - int(first) + 1], start):
            words[index] = _parse_token(f"{contraction * (index == start)}\t{lemma or form}\t{tag}")
    return words, len(words) + len(rest) // 4


def _attach_particles(body: str) -> str:
    """Prefix each separable verb's lemma with its `compound:prt` particle."""
    for verb, particle in {verb: form.lower() for form, verb in PARTICLE_PATTERN.findall(body)}.items():
        before, line, after = body.partition(f"\n{verb}\t")
        if len(cells := after.split("\t", 2)) == 3:
            form, lemma, rest = cells
            if lemma != "_" and not lemma.replace("_", "").startswith(particle):
                body = f"{before}{line}{form}\t{particle}{lemma}\t{rest}"
    return body


def _contains_forms(text: str, words: list[AnnotatedToken]) -> bool:
    """Return whether the forms of `words` occur in `text` in order."""
    end = 0
    try:
        for form in map(get_form, words):
            end = text.index(form, end) + len(form)
    except ValueError:
        return False
    return True


def _reconstruct_text(body: str, words: list[AnnotatedToken]) -> str:
    """Reconstruct a sentence's text from its forms and `SpaceAfter=No` annotations."""
    no_space_flags = []
    contraction_end = 0
    for first, last, rest in TOKEN_PATTERN.findall(body) if "SpaceAfter=No" in body else ():
        if last or int(first) > contraction_end:
            no_space_flags.append("SpaceAfter=No" in rest)
            contraction_end = int(last or 0)
    forms = filter(None, map(get_form, words))
    pieces = (
        form if no_space else f"{form} " for form, no_space in zip_longest(forms, no_space_flags) if form
    )
    return "".join(pieces).rstrip(" ")
