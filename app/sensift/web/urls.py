"""Building URLs in which any query, including one with a slash such as *et/ou*, is one path segment."""

from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import quote, unquote, urlencode

from pydantic import AfterValidator

# A path parameter with user text. `EscapedSlashMiddleware` leaves its % and / escaped.
PathSegment = Annotated[str, AfterValidator(lambda text: unquote(text))]


def build_url(*segments: object, **parameters: Any) -> str:
    """Return a path relative to the site prefix, with a query string of the non-empty `parameters`."""
    # Browsers resolve . and .. even when escaped. Queries are stripped, so a trailing space is harmless.
    texts = (f"{segment} " if segment in (".", "..") else str(segment) for segment in segments)
    path = "".join(f"/{quote(text, safe='')}" for text in texts)
    query = build_query_string(parameters)
    return f"{path}?{query}" if query else path


def build_query_string(parameters: Mapping[str, Any]) -> str:
    non_empty = {name: value for name, value in parameters.items() if value not in (None, "", (), [])}
    return urlencode(non_empty, doseq=True)
