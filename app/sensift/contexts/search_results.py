"""Reader for tables of search results."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from sensift.corpus.languages import find_language
from sensift.formats.input_file import InputFile
from sensift.formats.named_columns import MAX_ROWS, read_rows_with_unique_ids

REQUIRED_COLUMNS = "id", "query", "url", "title", "snippet"
TRANSLATED_COLUMN_PATTERN = re.compile(r"(query|title|snippet)[ _.:(\[-]+([^)\]]+)[)\]]?")
# Requires the semicolon: in a URL, `&copy=1` is a query parameter.
HTML_ENTITY_PATTERN = re.compile(r"&(?:amp;)*(#?\w{1,32};)")
EMPHASIS_TAG_PATTERN = re.compile(r"</?(?:b|em|strong|mark)>")


class SearchResultTranslation(NamedTuple):
    query: str = ""
    title: str = ""
    snippet: str = ""


class SearchResult(NamedTuple):
    id: str
    query: str
    url: str
    title: str
    snippet: str
    translations: dict[str, SearchResultTranslation] = {}  # noqa: RUF012 - by language; never changed


def read_search_results(path: Path, name: str = "", limit: int = MAX_ROWS) -> list[SearchResult]:
    """Read at most `limit` results. Columns such as `title_it` and `snippet_it` supply translations."""
    results: list[SearchResult] = []
    columns_by_language: dict[str, dict[str, str]] = {}
    for row in read_rows_with_unique_ids(
        InputFile(Path(path), name or str(path)), REQUIRED_COLUMNS, ("id", "query"), limit
    ):
        for column in () if results else row:
            if (match := TRANSLATED_COLUMN_PATTERN.fullmatch(column)) and (
                language := find_language(match[2])
            ):
                columns_by_language.setdefault(language, {})[match[1]] = column
        translations = {
            language: SearchResultTranslation(
                **{part: _strip_html(row[column]) for part, column in columns.items()}
            )
            for language, columns in columns_by_language.items()
        }
        url, title, snippet = (_strip_html(row[column]) for column in REQUIRED_COLUMNS[2:])
        results.append(SearchResult(row["id"], row["query"], url, title, snippet, translations))
    return results


def _strip_html(text: str) -> str:
    """Remove emphasis tags and unescape entities, which search engines often escape twice."""
    return HTML_ENTITY_PATTERN.sub(
        lambda match: html.unescape("&" + match[1]), EMPHASIS_TAG_PATTERN.sub("", text)
    )
