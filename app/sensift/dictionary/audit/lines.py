"""Reading the uses of findings from the corpus, without analysing their words again."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

import numpy as np

from sensift.core.ragged import RaggedArray
from sensift.dictionary.audit.findings import Finding
from sensift.dictionary.audit.job import AuditState, load_positions
from sensift.review.entry import decode_position, encode_position
from sensift.search.matching import find_matches
from sensift.search.query import format_headword_query, parse_query
from sensift.senses.evidence import collect_evidence
from sensift.store.corpora import ROW_BATCH_SIZE, StoredCorpus
from sensift.words.lines import HighlightedText

type Positions = Sequence[int] | np.ndarray


class FindingLine(NamedTuple):
    row: int  # from 1
    source: HighlightedText
    translation: HighlightedText


def locate_uses(
    corpus: StoredCorpus, language: str, headword: str, positions: Positions
) -> list[tuple[int, list[int]]]:
    """Return the row index and the token indices of the use of `headword` at each of `positions`."""
    starts = [decode_position(int(position)) for position in positions]
    if not starts:
        return []
    query = parse_query(corpus, format_headword_query(corpus, language, headword), language)
    tokens_by_position: dict[int, list[int]] = {}
    rows = np.unique([row for row, _ in starts])
    for excerpt in corpus.iter_batches(rows, [language], include_texts=False) if query.is_phrase else ():
        matches = find_matches(excerpt.sides[language], query, 0)
        keys = encode_position(excerpt.row_indices[matches.rows], matches.first_tokens).tolist()
        tokens_by_position |= {key: matches.tokens[index].tolist() for index, key in enumerate(keys)}
    return [(row, tokens_by_position.get(encode_position(row, token), [token])) for row, token in starts]


def read_finding_lines(
    corpus: StoredCorpus, state: AuditState, finding: Finding, positions: Positions
) -> list[FindingLine]:
    """Return the uses at `positions`, each with its translation in a language of the dictionary."""
    source = state.language
    uses = locate_uses(corpus, source, finding.headword, positions)
    if not uses:
        return []
    target = next(iter([*finding.equivalents, *state.target_languages, *corpus.get_target_languages(source)]))
    distinct_rows, rows = np.unique([row for row, _ in uses], return_inverse=True)
    excerpt = corpus.read_rows(distinct_rows, [source, target])
    use_tokens = RaggedArray.from_rows([tokens for _, tokens in uses])
    links = collect_evidence(excerpt, source, [target], rows, use_tokens, include_context=False).links
    return [
        FindingLine(
            row + 1,
            HighlightedText(excerpt.sides[source], int(rows[index]), tokens),
            HighlightedText(excerpt.sides[target], int(rows[index]), links[index]["token"].tolist()),
        )
        for index, (row, tokens) in enumerate(uses)
    ]


def iter_use_records(corpus: StoredCorpus, state: AuditState, finding: Finding) -> Iterator[dict[str, int]]:
    """Yield `row`, `token` and `start` of every use of `finding`, as `sensift analyse --json` has them."""
    for positions in batched(load_positions(corpus, state, finding).tolist(), ROW_BATCH_SIZE, strict=False):
        starts = list(map(decode_position, positions))
        distinct_rows, rows = np.unique([row for row, _ in starts], return_inverse=True)
        side = corpus.read_rows(distinct_rows, [state.language]).sides[state.language]
        for (row, token), row_index in zip(starts, rows.tolist(), strict=True):
            yield {"row": row + 1, "token": token + 1, "start": side.get_token_spans(row_index)[token][0]}


def serialize_finding(
    finding: Finding, status: str, uses: Iterable[dict[str, int]] | None = None
) -> dict[str, Any]:
    """Serialize for the API and `sensift audit --json`."""
    return {
        "key": finding.key,
        "kind": finding.kind,
        "headword": finding.headword,
        "score": finding.score,
        "reason": finding.reason,
        "subject": finding.subject,
        "equivalents": finding.equivalents,
        "status": status,
        "use_count": finding.use_count,
        **({} if uses is None else {"uses": list(uses)}),
    }
