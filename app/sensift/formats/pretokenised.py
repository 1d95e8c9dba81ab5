"""Building segments from formats that supply their own tokens."""

import re
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from sensift.corpus.rows import AnnotatedToken, Dependency, Segment, TaggedText
from sensift.formats.text_files import normalize_line

MISSING_VALUE_MARKERS = {"", "_", "-", "--", "<unknown>", "@card@", "@ord@"}
NO_SPACE_MARKER = "\0"  # removes the preceding space; never occurs in a form
NO_SPACE_BEFORE_PATTERN = re.compile(r"[.,;:!?%)\]}…]+$|['’](s|re|ve|ll|d|m)$|n['’]t$|-\w")
NO_SPACE_AFTER_PATTERN = re.compile(r"[(\[{¿¡]$|\w{1,6}(?<!s)['’]$|s['’]$")

TOKEN_CACHE_SIZE = 1 << 17  # distinct tokens


get_form = itemgetter(0)


def memoize_unary[Key, Value](function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Cache a per-token function. Twice as fast as `lru_cache`, which tracks the order of use."""

    class BoundedCache(dict[Key, Value]):
        def __missing__(self, key: Key) -> Value:
            if len(self) > TOKEN_CACHE_SIZE:
                self.clear()
            return self.setdefault(key, function(key))

    return BoundedCache().__getitem__


def make_annotated_token(form: str, lemma: str = "", tag: str = "") -> AnnotatedToken:
    """Return a token. Missing-value markers become empty, and a lemma `a|b` becomes `a`."""
    lemma = "" if lemma in MISSING_VALUE_MARKERS else lemma.partition("|")[0]
    return AnnotatedToken(
        normalize_line(form),
        normalize_line(lemma),
        "" if tag in MISSING_VALUE_MARKERS else normalize_line(tag),
    )


@memoize_unary
def add_spacing(form: str) -> str:
    """Return `form` with a trailing space or a leading `NO_SPACE_MARKER`, as its punctuation requires."""
    return (
        NO_SPACE_MARKER * bool(NO_SPACE_BEFORE_PATTERN.match(form))
        + form
        + " " * bool(form and not NO_SPACE_AFTER_PATTERN.match(form))
    )


def join_pieces(pieces: Iterable[str]) -> str:
    return "".join(pieces).replace(f" {NO_SPACE_MARKER}", "").replace(NO_SPACE_MARKER, "").rstrip(" ")


def detokenise_words(words: list[AnnotatedToken]) -> TaggedText:
    """Reconstruct the text of tokens that carry no spacing information."""
    return TaggedText(join_pieces(map(add_spacing, map(get_form, words))), words)


def get_segment_text(segment: Segment) -> str:
    return segment.text if isinstance(segment, TaggedText) else segment


def append_dependencies(target: list[Dependency], start: int, dependencies: Sequence[Dependency]) -> None:
    """Add `dependencies` to `target` at the index `start`, padding it with unparsed tokens."""
    if dependencies:
        target += [Dependency()] * (start - len(target))
        target += dependencies


def join_segments(segments: Sequence[Segment]) -> Segment:
    """Join `segments` with spaces. Tokens are kept only if every non-empty segment has them."""
    if len(segments) == 1:
        return segments[0]
    text = " ".join(filter(None, map(get_segment_text, segments)))
    tagged = [segment for segment in segments if isinstance(segment, TaggedText)]
    if tagged and len(tagged) == sum(map(bool, segments)):
        words: list[AnnotatedToken] = []
        dependencies: list[Dependency] = []
        for segment in tagged:
            append_dependencies(dependencies, len(words), segment.dependencies)
            words += segment.words
        return TaggedText(text, words, dependencies or ())
    return text
