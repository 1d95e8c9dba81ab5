"""Date parsing: free-form dates to YYYY, YYYY-MM or YYYY-MM-DD."""

import re
from collections.abc import Iterable
from datetime import date
from unicodedata import normalize

# Unaccented prefixes of the month names in the main western European languages.
MONTH_PATTERNS = (
    "jan|ene|gen", "fe[bv]", "mar|maa|mrz", "a[pvb]r", "ma[iyg]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "se[pt]", "o[cktu]t", "nov", "d[ei][czs]",
)  # fmt: skip
YEAR_FIRST_PATTERN = re.compile(r"(\d{4})(?:[-/. ]\s?(\d\d?)(?:[-/. ]\s?(\d\d?))?|(\d\d)(\d\d))?(?:$|[T\s.])")
YEAR_LAST_PATTERN = re.compile(r"(\d\d?)([-/.])\s?(\d\d?)\2\s?(\d{4}|\d\d)(?!\d)")
EMBEDDED_DATE_PATTERN = re.compile(
    r"\bep-(\d\d)-(\d\d)-(\d\d)|(?<!\d)((?:1[5-9]|20)\d\d)([-_.]?)(\d\d)\5(\d\d)(?!\d)"
)
SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal()


def _format_iso_date(year: str, month: str | int | None = None, day: str | None = None) -> str:
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 60 else 1900)
    try:
        return date(full_year, int(month or 1), int(day or 1)).isoformat()[: 10 if day else 7 if month else 4]
    except ValueError:
        return ""


def extract_date(name: str) -> str:
    """Return the date in a document name such as `ep-00-01-17` or `lemonde_20150210`, or ""."""
    if not (match := EMBEDDED_DATE_PATTERN.search(name)):
        return ""
    return _format_iso_date(*match.group(1, 2, 3)) if match[1] else _format_iso_date(*match.group(4, 6, 7))


def detect_day_first(texts: Iterable[str]) -> bool | None:
    """Return whether the dates in `texts` put the day before the month; None if ambiguous."""
    matches = [match for text in texts if (match := YEAR_LAST_PATTERN.match(text))]
    day_first, month_first = (any(int(match[group]) > 12 for match in matches) for group in (1, 3))
    if day_first != month_first:
        return day_first
    return True if all(match[2] == "." or match[1] == match[3] for match in matches) else None


def parse_date(text: str, day_first: bool | None = None) -> str:
    """Return the unambiguous part of the date in `text`, or "" if it is not a date.

    With `day_first=None`, a date such as 01/02/2024 yields only its year.
    """
    if match := YEAR_LAST_PATTERN.match(text):
        first, _, second, year = match.groups()
        if day_first is None:
            return _format_iso_date(year)
        return _format_iso_date(year, second, first) if day_first else _format_iso_date(year, first, second)
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", text):
        return date.fromordinal(SPREADSHEET_EPOCH + int(text[:5])).isoformat()
    if month := _find_month_name(text):
        numbers = re.findall(r"(?<![\d:])\d+(?![\d:])", text)[:2]
        numbers.sort(key=lambda number: len(number) == 4)
        if len(numbers) == 2 or (numbers and len(numbers[0]) == 4):
            return _format_iso_date(numbers[-1][:4], month, numbers[0][:3] if len(numbers) == 2 else None)
    if match := YEAR_FIRST_PATTERN.match(text):
        return _format_iso_date(match[1], match[2] or match[4], match[3] or match[5])
    return extract_date(text)


def _find_month_name(text: str) -> int | None:
    # Search in reverse: a leading weekday name (mardi) can match a month prefix.
    words = re.findall("[a-z]{3,}", normalize("NFD", text.lower()).encode("ascii", "ignore").decode())[::-1]
    for word in words:
        for month, pattern in enumerate(MONTH_PATTERNS, 1):
            if re.match(pattern, word):
                return month
    return None
