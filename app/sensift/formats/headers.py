"""Header detection: which row of a table is the header, and what each header cell names."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from sensift.corpus.languages import find_language, get_base_language, parse_language_name

MAX_HEADER_SEARCH_ROWS = 20  # for a header of unknown column names
MAX_NAMED_HEADER_SEARCH_ROWS = 100  # for a header of required column names
MAX_WIDE_TITLE_ROWS = 3
MAX_HEADER_WORDS = 5
# Endings that turn an adjective's stem into a language's name: *italian-a* to *italian-o*.
LANGUAGE_NAME_ENDINGS = ("", "a", "e", "i", "o", "y", "ý", "ий")
# Header names in English, French, German, Spanish, Italian and Dutch. The first match is used.
METADATA_HEADER_PATTERNS = {
    "original": r"(original?|orig|source|src)? ?(language|lang)|langue( d.origine| originale)?|sprache",
    "date": r"(\w+ )?(date|datum|fecha|data|year|année|jahr|año|anno|jaar)( \w+)?|day|published|timestamp",
    "speaker": r"speaker( name)?|author|orat(eur|ore?)|locuteur|auteur|(sprech|redn)er|autore?|hablante"
    r"|spreker",
    "document": r"(doc|do[ck]umento?|file) ?(id|name|title)?|text ?(id|name|title)|fichier|datei|title|titre"
    r"|titel|título|titolo|book|livre|buch|work|url|article",
    "reference": r"(\w+ )?(id|no|nr|number)|#|n°?|num(ber|éro|mer|ero)?|r[eé]f([eé]ren(ce|z))?|key|line|row"
    r"|index|page|verse|chapter|cat",
}
TEXT_HEADER_WORDS = (
    "source|src|target|tgt|trg|text|texte|texto|testo|tekst|sentence|phrase|satz|segment|original|translation"
    "|traduction|übersetzung|traducción|traduzione|vertaling|cible|quelle|ziel|ausgangstext|zieltext|version|lang"
    "|seg|sent|frase|oración|zin|origen|destino|bron|doel|brontekst|doeltekst|quelltext|originale|текст|перевод"
    "|оригинал|предложение"
)
TEXT_HEADER_PATTERN = re.compile(rf"(?<![^\W_])({TEXT_HEADER_WORDS})(?![^\W\d_])", re.IGNORECASE)


def parse_header_field(header: str) -> str | None:
    """Return the `Origin` field that `header` names, or None."""
    words = re.sub(r"[\s_.:-]+", " ", header.casefold()).strip()
    return next(
        (field for field, pattern in METADATA_HEADER_PATTERNS.items() if re.fullmatch(pattern, words)), None
    )


def is_text_header(header: str) -> bool:
    """Return True for headers such as `src` or `Target text`, which name a text but no language."""
    return bool(TEXT_HEADER_PATTERN.search(header)) and not re.search(
        r"[^\W\d_]", TEXT_HEADER_PATTERN.sub("", header)
    )


def parse_header_language(header: str) -> str | None:
    """Return the language tag of a header such as `French`, `text_fra` or `Source (fr-CA)`."""
    header = header.strip()
    remainder = TEXT_HEADER_PATTERN.sub("", header).strip(" _-.:()[]")
    tag = find_language(header) or find_language(remainder)
    is_adjective = remainder.isalpha() and TEXT_HEADER_PATTERN.search(header)  # `Phrase française`
    return tag or (find_mentioned_language(remainder) if is_adjective else None)


@lru_cache(1024)
def find_mentioned_language(header: str) -> str | None:
    """Return the common language that a word of a short `header` names, also as an inflected adjective."""
    words = re.findall(r"[^\W\d_]+", header)
    if len(words) > MAX_HEADER_WORDS or len(header) > 40:
        return None
    tags = (
        parse_language_name(word[:length] + ending)
        for suffix_length in range(4)
        for word in words
        if (length := len(word) - suffix_length) >= 5
        for ending in LANGUAGE_NAME_ENDINGS
    )
    return next((tag for tag in tags if tag and len(tag) == 2), None)


def _list_named_languages(cells: list[str]) -> list[str | None]:
    """Return the language of each cell, without rare codes: `Oui` and `Yes` are two of them."""
    tags = [parse_header_language(cell) if len(cell) <= 40 else None for cell in cells]
    return [
        None if tag and len(get_base_language(tag)) == len(cell.strip()) == 3 and not cell.islower() else tag
        for tag, cell in zip(tags, cells, strict=True)
    ]


def _count_distinct(tags: Iterable[str | None]) -> int:
    return len(set(tags) - {None})


def count_header_cells(cells: list[str]) -> int:
    """Return the number of `cells` that are column names, or 0 if the row looks like data."""
    cells = [cell.strip() for cell in cells if cell.strip()]
    if any(len(cell) > 40 or cell.isdecimal() for cell in cells):
        return 0
    tags = _list_named_languages(cells)
    # A full stop ends an abbreviation in a known column name, or in a short cell beside two languages.
    if any(
        re.search(r"\w\w\s\w.*[.!?]$", cell)
        and not (is_text_header(cell) or parse_header_field(cell))
        and not (_count_distinct(tags) > 1 and len(cell.split()) <= 3)
        for cell in cells
    ):
        return 0
    text_column_count = sum(map(bool, tags)) + sum(map(is_text_header, cells))
    rare_code_count = sum(bool(parse_header_language(cell)) for cell in cells) - sum(map(bool, tags))
    field_count = sum(bool(parse_header_field(cell)) for cell in cells)
    return text_column_count and text_column_count + rare_code_count + field_count


def _mentions_languages(cells: list[str]) -> bool:
    return _count_distinct(map(find_mentioned_language, cells)) > 1


def _has_language_columns(cells: list[str], next_cells: list[str]) -> bool:
    """Return whether the languages in `cells` are values, which the next row has in the same columns."""
    tags = _list_named_languages(cells)
    return cells != next_cells and _count_distinct(tags) > 1 and tags == _list_named_languages(next_cells)


def _is_unambiguous_header(cells: list[str], body: list[list[str]]) -> bool:
    """Return whether `cells` name two languages, or two kinds of text above sentences."""
    if _count_distinct(_list_named_languages(cells)) > 1:
        return True
    sentence_count = sum(any(len(cell.split()) > 2 for cell in row) for row in body)
    text_headers = {cell.strip().casefold()[:4] for cell in cells if is_text_header(cell)}
    return len(text_headers) > 1 and 2 * sentence_count > len(body)


def find_header(rows: list[list[str]]) -> int | None:
    """Return the index of the header in the first `rows` of a corpus table, or None if there is none.

    Titles and blank rows may precede it. Only an unambiguous header may follow rows as wide as the table.
    """
    widths = [sum(map(bool, map(str.strip, cells))) for cells in rows]
    wide_row_count = 0
    descriptive_header = None  # such as `Mening på svenska`, whose other words are not known
    for index, cells in enumerate(rows[:MAX_HEADER_SEARCH_ROWS]):
        body = rows[index + 1 :]
        if (
            count_header_cells(cells) >= min(2, max(widths)) > 0
            and not (body and _has_language_columns(cells, body[0]))
            and (not wide_row_count or _is_unambiguous_header(cells, body))
        ):
            return index
        if descriptive_header is None and not any(re.search(r"[.!?]\s*$", cell) for cell in cells):
            descriptive_header = (
                index if _mentions_languages(cells) and not any(map(_mentions_languages, body[:1])) else None
            )
        if widths[index] > 2 or (widths[index] == max(widths) > 0 and not cells[0].strip().endswith(":")):
            wide_row_count += 1
        if wide_row_count > MAX_WIDE_TITLE_ROWS:
            break
    if descriptive_header is not None or not rows:
        return descriptive_header
    # Unknown column names are a header if they look like identifiers and the rows below hold sentences.
    index = widths.index(max(widths))
    candidate = rows[index]
    body = rows[index + 1 :]
    if not all(re.fullmatch(r"[^\W\d][\w-]*( \w+)?|", cell.strip()) for cell in candidate):
        return None
    is_lower_case = all(" " not in cell.strip() and cell == cell.lower() for cell in candidate)
    phrase_count = sum(" " in cell.strip() for cells in body for cell in cells)
    is_header = (is_lower_case or count_header_cells(candidate)) and phrase_count >= len(body) > 0
    return index if is_header else None


def find_named_header(rows: list[list[str]], column_names: Collection[str]) -> tuple[int, list[str]]:
    """Return the index and the lower-case cells of the first row that has the most `column_names`."""
    candidates = [[cell.strip().lower() for cell in cells] for cells in rows[:MAX_NAMED_HEADER_SEARCH_ROWS]]
    required = set(column_names)
    return max(enumerate(candidates), key=lambda item: len(required.intersection(item[1])), default=(0, []))
