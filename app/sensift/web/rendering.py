"""The Jinja environment, with its globals and filters."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sensift import __version__
from sensift.core import resources
from sensift.corpus.grammar.spacy_models import find_release
from sensift.corpus.languages import get_language_name, is_rtl
from sensift.export.registry import EXPORT_FORMATS
from sensift.review.entry import FLAG_LABELS
from sensift.web.urls import build_query_string, build_url
from sensift.words.cluster_summaries import get_integrity_shade
from sensift.words.lines import HighlightedText

MAX_NODE_GAP_CHARS = 45  # a matched token that ends further after the first stays in the right-hand context
MIN_CONTEXT_CHARS = 15
WIDE_CHARACTER = re.compile("[\u2e80-\ud7af\uff00-\uff60]")  # CJK characters are two columns wide


def mark_spans(
    text: str,
    spans: Iterable[Sequence[int]],
    offset: int = 0,
    link: Callable[[int], str] | None = None,
    weak: Container[int] = (),
) -> Markup:
    """Escape `text[offset:]` and wrap each span in `<mark>`, linked to `link(start)` if `link` is given.

    `weak` holds the start offsets of the spans whose alignment is uncertain.
    """
    parts = []
    for start, end in spans:
        if offset <= start < len(text):
            tag = '<mark class="weak" title="An uncertain link">' if start in weak else "<mark>"
            mark = Markup(f"{tag}%s</mark>") % text[start:end]
            parts.append(escape(text[offset:start]))
            parts.append(Markup('<a href="%s">%s</a>') % (link(start), mark) if link else mark)
            offset = end
    return Markup("").join([*parts, text[offset:]])


def get_node_span(passage: HighlightedText) -> tuple[int, int]:
    """Return the character span of the node, the middle column of a concordance line."""
    text = passage.text
    start, first_end = passage.spans[0]
    end = max(end for _, end in passage.spans if end <= first_end + MAX_NODE_GAP_CHARS)
    if is_rtl(passage.language):  # extend to whole words: Arabic letters do not join across columns
        start = text.rfind(" ", 0, start) + 1
        end = f"{text} ".index(" ", end)
    return start, end


def get_excerpt_span(passage: HighlightedText, width: int, source: HighlightedText) -> tuple[int, int]:
    """Return a span about `width` columns wide around the highlighted tokens of `passage`.

    Without highlights, the span is centred on the relative position of the highlight in `source`.
    """
    text = passage.text
    width = width * len(text) // (len(text) + len(WIDE_CHARACTER.findall(text)))
    if len(text) <= width:
        return 0, len(text)
    if passage.spans:
        focus_start = passage.spans[0][0]
        focus_end = passage.spans[-1][1]
    else:
        focus_start = source.spans[0][0] * len(text) // len(source.text)
        focus_end = focus_start
    width = max(width, focus_end - focus_start + 2 * MIN_CONTEXT_CHARS)
    start = max(0, min((focus_start + focus_end - width) // 2, len(text) - width))
    end = min(start + width, len(text))
    # Shrink to word boundaries, if the text has spaces.
    if start > 0 and (space := text.find(" ", start, focus_start)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", focus_end, end)) >= 0:
        end = space
    return start, end


def format_language_attributes(tag: str) -> Markup:
    return Markup('lang="%s" dir="%s"') % (tag, "rtl" if is_rtl(tag) else "ltr")


def format_count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def get_integrity_class(integrity: float | None) -> str:
    """Return the CSS class that colours a cluster. `shade-0` is the lowest integrity."""
    return "shade-none" if integrity is None else f"shade-{get_integrity_shade(integrity)}"


templates = Environment(
    loader=FileSystemLoader(resources.get_resource_directory("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {
    "mark_spans": mark_spans,
    "get_node_span": get_node_span,
    "get_excerpt_span": get_excerpt_span,
    "language_attributes": format_language_attributes,
    "format_count": format_count,
    "export_formats": EXPORT_FORMATS,
    "version": __version__,
}
templates.filters |= {
    "language_name": get_language_name,
    "model_release": find_release,
    "integrity_class": get_integrity_class,
    "format_number": "{:,}".format,
    "format_decimal": lambda value, digits=2: "–" if value is None else f"{value:.{digits}f}",
    "timestamp": lambda seconds: datetime.fromtimestamp(seconds, UTC).isoformat("T", "seconds"),
    "flag_label": lambda flag: FLAG_LABELS.get(flag, flag),
    "query_string": build_query_string,
    "lookup_in": lambda key, mapping: mapping[key],
    "pick_keys": lambda mapping, *keys: {key: mapping[key] for key in keys if key in mapping},
    "as_options": lambda values, labels=None: (
        [(value, value) for value in values] if labels is None else [*zip(values, labels, strict=True)]
    ),
}


def render_page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    """Render a page or a fragment. In the template, `url("corpora", name, page=2)` builds a site URL."""
    root: str = request.scope.get("root_path", "")

    def build_site_url(*segments: object, **parameters: Any) -> str:
        return root + (build_url(*segments, **parameters) or "/")

    def build_current_url(**overrides: Any) -> str:
        parameters = {name: request.query_params.getlist(name) for name in request.query_params}
        path = request.scope["path"].replace("?", "%3F").replace("#", "%23")
        return f"{path}?{build_query_string(parameters | overrides)}"

    html = templates.get_template(template).render(
        request=request, root=root, url=build_site_url, current_url=build_current_url, **context
    )
    # Not cacheable: the Back button must show current verdicts, and one URL may be a page or a fragment.
    return HTMLResponse(html, status, {"Cache-Control": "no-store"})
