"""Parsing of a row's document, date and speaker from its reference."""

import re
from collections.abc import Callable

from sensift.corpus.rows import Origin
from sensift.errors import InputError

# A sitting or a page comes before `:` or `#`, and a book before its chapter and verse.
POSITION_SUFFIX_PATTERN = re.compile(r":(?!//).*|#.*|[. _]\d+[.:]\d+$")
REFERENCE_FIELDS = ("document", "date", "year", "month", "day", "speaker")


def parse_default_reference(reference: str) -> Origin:
    """Derive the document: `ep-00-01-17:5:209` gives `ep-00-01-17`, and `Gen.20.4` gives `Gen`."""
    document = POSITION_SUFFIX_PATTERN.sub("", reference, 1)
    return Origin(reference, "" if reference.isdigit() else document)


def compile_reference_rule(pattern: str) -> Callable[[str], Origin | None]:
    """Compile a pattern such as `{document}/{date}/*` to a parser that returns None on a mismatch."""
    pieces = re.split(r"(\{\w*\}|\*)", pattern)
    names = [piece.strip("{}") for piece in pieces[1::2]]
    field_names = [name for name in names if name != "*"]
    if (
        not field_names
        or not set(field_names) <= set(REFERENCE_FIELDS)
        or len(set(field_names)) < len(field_names)
        or not all(pieces[2:-1:2])
    ):
        raise InputError(
            f"“{pattern}” is not a rule for references. Write a reference with its parts replaced by "
            f"{', '.join('{' + name + '}' for name in REFERENCE_FIELDS)} or *, each apart from the next, "
            "as in {document}:{date}:*"
        )
    # Each part runs to the first occurrence of what follows it. Atomic groups keep the time linear.
    expression = re.escape(pieces[0])
    for index, (name, separator) in enumerate(zip(names, pieces[2::2], strict=True), 1):
        group = ".*?" if name == "*" else f"(?P<{name}>.*?)"
        expression += f"(?>{group}{re.escape(separator)}{'$' * (index == len(names))})"
    compiled = re.compile(expression)

    def parse_reference(reference: str) -> Origin | None:
        if not (match := compiled.match(reference)):
            return None
        parts = dict.fromkeys(REFERENCE_FIELDS, "") | match.groupdict()
        if parts["year"]:
            year = (
                parts["year"]
                if len(parts["year"]) != 2
                else ("20" if parts["year"] < "60" else "19") + parts["year"]
            )
            parts["date"] = "-".join(filter(None, [year, parts["month"], parts["day"]]))
        return Origin(reference, parts["document"], parts["date"], parts["speaker"])

    return parse_reference


def merge_origins(origin: Origin, other: Origin) -> Origin:
    """Return `origin` with its empty fields filled from `other`."""
    if not any(other) or origin == other:
        return origin
    if not any(origin):
        return other
    return Origin(*[value or fallback for value, fallback in zip(origin, other, strict=True)])
