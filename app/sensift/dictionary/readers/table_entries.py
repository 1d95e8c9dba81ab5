"""Reading a table with a row per sense: a headword, its equivalents, and optional further columns."""

import re
from dataclasses import dataclass, field

from sensift.dictionary.model import SourceEntry, SourceSense
from sensift.errors import InputError
from sensift.formats.headers import MAX_HEADER_SEARCH_ROWS, count_header_cells, parse_header_language
from sensift.formats.readers.grid import TableRecord
from sensift.formats.text_files import normalize_line

# Header names in English, French, German, Spanish, Italian and Dutch, by column role.
HEADER_PATTERNS = {
    "headword": r"head ?word|lemma|lemme|lema|word|term[eo]?|entry|lexeme|source|mot|vedette|entrée|"
    r"(stich)?wort|palabra|parola|voce|(tref)?woord",
    "equivalents": r"(equivalent|translation|traduction|équivalent|equivalente)s?|gloss(es)?|target|"
    r"übersetzung(en)?|traducci(ón|ones)|traduzion[ei]|vertaling(en)?",
    "part_of_speech": r"pos|part of speech|word class|category|catégorie|nature|wortart|categoría|woordsoort",
    "citation_form": r"expression|idiom|phrase|locution|citation form|wendung|expresión|uitdrukking",
    "indicator": r"indicator|sense name",
    "definition": r"definition|meaning|définition|bedeutung|definición|definizione|definitie",
    "label": r"label|usage|register",
    "examples": r"(example|exemple|ejemplo)s?|beispiele?|esempi|esempio|voorbeeld(en)?",
    "variants": r"variante?s?",
}
# A semicolon or a comma that is not within parentheses.
SEPARATOR_PATTERNS = {separator: re.compile(rf"{separator}(?![^(]*\))|\n") for separator in ";,"}


@dataclass
class TableEntryReader:
    """Reads `records`, and records the columns and each sense's row for the editor."""

    records: list[TableRecord]
    file_name: str
    header_index: int | None = None  # into `records`
    columns: dict[str, int] = field(default_factory=dict)  # column indices by role, except the equivalents
    equivalent_columns: dict[str, int] = field(default_factory=dict)  # by language tag; "" if unknown
    record_indices: dict[int, int] = field(default_factory=dict)  # by `id(sense)`

    def read_entries(self) -> list[SourceEntry]:
        """Return an entry per headword and part of speech. A row without a headword continues the last."""
        self._detect_columns()
        entries: dict[tuple[str, str], SourceEntry] = {}
        entry = None
        header = None if self.header_index is None else self.records[self.header_index][1]
        for index in range(0 if self.header_index is None else self.header_index + 1, len(self.records)):
            cells = self.records[index][1]
            if cells == header or get_cell(cells, 0).startswith("```"):  # a Markdown code fence
                continue
            values = {role: normalize_line(get_cell(cells, column)) for role, column in self.columns.items()}
            if headword := values["headword"]:
                part_of_speech = values.get("part_of_speech", "")
                entry = entries.setdefault(
                    (headword, part_of_speech), SourceEntry(headword, [], part_of_speech)
                )
                entry.variants += split_items(values.get("variants", ""))
            examples = get_cell(cells, self.columns.get("examples", len(cells))).splitlines()
            sense = SourceSense(
                citation_form=values.get("citation_form", ""),
                indicator=values.get("indicator", ""),
                definition=values.get("definition", ""),
                label=values.get("label", ""),
                equivalents={
                    tag: items
                    for tag, column in self.equivalent_columns.items()
                    if (items := split_items(get_cell(cells, column)))
                },
                examples=list(filter(None, map(normalize_line, examples))),
            )
            if entry and sense != SourceSense():
                sense.kind = "idiom" if sense.citation_form else "sense"
                (entry.expressions if sense.citation_form else entry.senses).append(sense)
                self.record_indices[id(sense)] = index
        return list(entries.values())

    def _detect_columns(self) -> None:
        """Use the header, which only titles may precede. Without one, a table must have two columns."""
        rows = [cells for _, cells in self.records]
        filled_columns = sorted(
            {column for cells in rows for column, cell in enumerate(cells) if cell.strip()}
        )
        for index, cells in enumerate(rows[:MAX_HEADER_SEARCH_ROWS]):
            if sum(bool(cell.strip()) for cell in cells) > 1:
                if self._parse_header(cells):
                    self.header_index = index
                    return
                break
        if len(filled_columns) != 2:
            raise InputError(
                f"{self.file_name} is not a dictionary in TEI, LIFT, DMLex, Lexonomy XML or NVH. "
                "A table needs a header with “headword” and “equivalents” or “definition”, or with two "
                "languages, unless it has exactly two columns."
            )
        self.columns = {"headword": filled_columns[0]}
        self.equivalent_columns = {"": filled_columns[1]}

    def _parse_header(self, cells: list[str]) -> bool:
        columns: dict[str, int] = {}
        language_columns: list[tuple[str, int]] = []
        for column, cell in enumerate(cells):
            name = re.sub(r"[\s_.:-]+", " ", normalize_line(cell)).strip()
            role, qualifier = _parse_role(name)
            if role == "equivalents":
                language_columns.append((parse_header_language(qualifier) or "", column))
            elif role:
                columns.setdefault(role, column)
            # `count_header_cells` rejects words that are the codes of rare languages, such as *Oui*.
            elif name.lower() not in ("id", "no") and count_header_cells([cell]):
                language_columns += [(tag, column)] if (tag := parse_header_language(cell)) else []
        is_header = "headword" in (cell.strip().lower() for cell in cells)  # other names may be data
        if is_header and not (language_columns or "definition" in columns):
            raise InputError(f"{self.file_name} has no column “equivalents” or “definition”.")
        if "headword" not in columns and language_columns:
            columns["headword"] = language_columns.pop(0)[1]
        if "headword" not in columns or not (language_columns or "definition" in columns):
            return False
        self.columns = columns
        for tag, column in language_columns:
            self.equivalent_columns.setdefault(tag, column)
        return True


def _parse_role(name: str) -> tuple[str, str]:
    """Return the role of the header cell `name`, and its other words, as in *equivalents (German)*."""
    for role, pattern in HEADER_PATTERNS.items():
        if match := re.search(rf"\b(?:{pattern})\b", name, re.IGNORECASE):
            qualifier = (name[: match.start()] + name[match.end() :]).strip(" ()[]")
            if not qualifier or parse_header_language(qualifier):
                return role, qualifier
    return "", ""


def get_cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def split_items(cell: str) -> list[str]:
    """Split `cell` at line breaks and semicolons, or at commas if it has no semicolon."""
    items = SEPARATOR_PATTERNS[";" if ";" in cell else ","].split(cell)
    return list(dict.fromkeys(filter(None, map(normalize_line, items))))
