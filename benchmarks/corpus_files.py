"""The same French and English sentence pairs, written in each format that Sensift imports."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import xlsxwriter

Pairs = list[tuple[str, str]]
LANGUAGES = "fr", "en"
PAIRS_PER_DOCUMENT = 1000  # about one Europarl sitting
TAGS = "NOUN", "VERB", "ADJ", "ADP", "DET"


def _write_parts(path: Path, parts: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(parts)


def _write_each_language(
    directory: Path, name: str, pairs: Pairs, format_sentence: Callable[[int, str], str]
) -> None:
    for side, tag in enumerate(LANGUAGES):
        _write_parts(
            directory / name.format(tag),
            (format_sentence(index, pair[side]) for index, pair in enumerate(pairs)),
        )


def _iter_tokens(text: str) -> Iterator[tuple[int, str, str, str]]:
    """Yield number, form, lemma and tag. Lemmas and tags are synthetic, with realistic size and variety."""
    for number, form in enumerate(re.findall(r"\w+'?|\S", text), 1):
        yield number, form, form.lower().removesuffix("s") or form, TAGS[len(form) % len(TAGS)]


def write_moses(directory: Path, pairs: Pairs) -> None:
    _write_each_language(directory, "corpus.{}", pairs, lambda _, text: f"{text}\n")


def write_europarl(directory: Path, pairs: Pairs) -> None:
    def format_line(index: int, text: str) -> str:
        return (
            f'<SPEAKER ID={index} NAME="President">\n' * (index % 12 == 0)
            + "<P>\n" * (index % 3 == 1)
            + f"{text}\n"
        )

    _write_each_language(directory, "ep-00-01-17.{}", pairs, format_line)


def write_fast_align(directory: Path, pairs: Pairs) -> None:
    _write_parts(directory / "corpus.fr-en", (f"{fr} ||| {en}\n" for fr, en in pairs))


def write_giza(directory: Path, pairs: Pairs) -> None:
    def format_pair(index: int, fr: str, en: str) -> str:
        words = (
            f"{form} ({{ {min(position, len(en.split()))} }})" for position, form in enumerate(fr.split(), 1)
        )
        return f"# Sentence pair ({index})\n{en}\nNULL ({{ }}) {' '.join(words)}\n"

    _write_parts(
        directory / "fr-en.A3.final", (format_pair(index, *pair) for index, pair in enumerate(pairs, 1))
    )


def write_csv(directory: Path, pairs: Pairs) -> None:
    with (directory / "corpus.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([LANGUAGES, *pairs])


def write_tsv(directory: Path, pairs: Pairs) -> None:
    with (directory / "corpus.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab").writerows([LANGUAGES, *pairs])


def write_xlsx(directory: Path, pairs: Pairs) -> None:
    with xlsxwriter.Workbook(directory / "corpus.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([LANGUAGES, *pairs]):
            sheet.write_row(row, 0, cells)


def write_docx(directory: Path, pairs: Pairs) -> None:
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    rows = "".join(f"<w:tr>{cell(escape(fr))}{cell(escape(en))}</w:tr>" for fr, en in [LANGUAGES, *pairs])
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(directory / "corpus.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{namespace}"><w:body><w:tbl>{rows}</w:tbl></w:body></w:document>',
        )


def write_tmx(directory: Path, pairs: Pairs) -> None:
    variant = ' <tuv xml:lang="{}"><seg>{}</seg></tuv>\n'.format
    units = (f"<tu>\n{variant('fr', escape(fr))}{variant('en', escape(en))}</tu>\n" for fr, en in pairs)
    opening = '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="fr"/><body>\n'
    _write_parts(directory / "corpus.tmx", chain([opening], units, ["</body></tmx>\n"]))


def write_xliff(directory: Path, pairs: Pairs) -> None:
    unit = '<trans-unit id="{}">\n <source>{}</source>\n <target>{}</target>\n</trans-unit>\n'.format
    opening = (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        '<file original="corpus" datatype="plaintext" source-language="fr" target-language="en"><body>\n'
    )
    units = (unit(index, *map(escape, pair)) for index, pair in enumerate(pairs))
    _write_parts(directory / "corpus.xlf", chain([opening], units, ["</body></file></xliff>\n"]))


def write_conllu(directory: Path, pairs: Pairs) -> None:
    def format_sentence(index: int, text: str) -> str:
        word = "{0}\t{1}\t{2}\t{3}\t_\tNumber=Sing\t{4}\tdep\t_\t_\n".format
        words = "".join(word(*token, token[0] - 1) for token in _iter_tokens(text))
        return f"# sent_id = {index}\n# text = {text}\n{words}\n"

    _write_each_language(directory, "corpus.{}.conllu", pairs, format_sentence)


def write_vertical(directory: Path, pairs: Pairs) -> None:
    def format_sentence(_: int, text: str) -> str:
        words = (
            "<g/>\n" * (form in ".,") + escape(f"{form}\t{lemma}\t{tag}\n")
            for _, form, lemma, tag in _iter_tokens(text)
        )
        return f"<s>\n{''.join(words)}</s>\n"

    _write_each_language(directory, "corpus.{}.vert", pairs, format_sentence)


def write_xces(directory: Path, pairs: Pairs) -> None:
    def format_sentence(index: int, text: str) -> str:
        words = (
            f' <w id="w{index}.{position}" lem={quoteattr(lemma)} pos="{tag}">{escape(form)}</w>\n'
            for position, form, lemma, tag in _iter_tokens(text)
        )
        return f'<s id="{index}">\n{"".join(words)}</s>\n'

    groups = []
    for first in range(0, len(pairs), PAIRS_PER_DOCUMENT):
        document_pairs = pairs[first : first + PAIRS_PER_DOCUMENT]
        for side, tag in enumerate(LANGUAGES):
            sentences = (format_sentence(index, pair[side]) for index, pair in enumerate(document_pairs))
            _write_parts(directory / tag / f"{first}.xml", ["<document>\n", *sentences, "</document>\n"])
        links = "".join(f'<link xtargets="{index};{index}"/>\n' for index in range(len(document_pairs)))
        groups.append(f'<linkGrp fromDoc="fr/{first}.xml" toDoc="en/{first}.xml">\n{links}</linkGrp>\n')
    _write_parts(directory / "fr-en.xml", ["<cesAlign>\n", *groups, "</cesAlign>\n"])


WRITERS = {
    "Moses": write_moses,
    "Europarl": write_europarl,
    "source ||| target": write_fast_align,
    "GIZA++": write_giza,
    "CSV": write_csv,
    "TSV": write_tsv,
    "XLSX": write_xlsx,
    "DOCX": write_docx,
    "TMX": write_tmx,
    "XLIFF": write_xliff,
    "CoNLL-U": write_conllu,
    "vertical": write_vertical,
    "XCES": write_xces,
}
