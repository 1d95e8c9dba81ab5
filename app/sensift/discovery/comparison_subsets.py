"""The selection behind each count of a comparison."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from sensift.contexts.encoder_files import validate_downloaded_encoder
from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.languages import get_base_language
from sensift.discovery.comparison import ComparisonFinding, compare_word
from sensift.discovery.subcorpora import Subcorpus, resolve_subcorpora
from sensift.errors import InputError, NotFoundError
from sensift.store.corpora import open_corpus
from sensift.words.analysis import WordAnalysis, analyse_word
from sensift.words.options import Options


@dataclass(frozen=True)
class MatchedSubset:
    """The uses of one side that a comparison of two corpora matched to a supercluster.

    They depend on the analyses of both corpora, so the selection condition `compared` holds all the
    arguments of the comparison, as JSON.
    """

    corpus: str
    query: str
    options: Options
    side: str
    against: str
    supercluster: tuple[str, int]  # the name of its corpus, and its number
    side_index: Annotated[int, Field(ge=0, le=1)]


SUBSET_ADAPTER = TypeAdapter(MatchedSubset)


def build_finding_selection(
    word: WordAnalysis,
    side: str,
    against: str,
    parts: tuple[Subcorpus, Subcorpus],
    finding: ComparisonFinding,
    side_index: int,
) -> dict[str, Any]:
    """Return the conditions that select `finding.counts[side_index]` uses of `parts[side_index].word`.

    `parts` and `finding` come from `compare_word(word, side, against)`.
    """
    part = parts[side_index]
    if finding.term:
        # The corpora may tag one language differently, such as en and en-GB.
        language = finding.term.language
        tags = [
            tag for tag in part.word.plan.languages if get_base_language(tag) == get_base_language(language)
        ]
        tag = language if language in tags else tags[0]
        return part.selection | {"translation": f"{tag}:{finding.term.lemma}"}
    if parts[0].word.corpus.name == parts[1].word.corpus.name:
        return part.selection | finding.selection
    plan = word.plan
    subset = MatchedSubset(
        corpus=plan.corpus.name,
        query=plan.query.text,
        options=plan.options,
        side=side,
        against=against,
        supercluster=_get_key(finding),
        side_index=side_index,
    )
    return {"compared": SUBSET_ADAPTER.dump_json(subset, exclude_defaults=True).decode()}


def select_compared_uses(word: WordAnalysis, serialized_subset: str) -> np.ndarray:
    """Return the indices in `word` of a `MatchedSubset`, with -1 for a use that `word` does not have."""
    try:
        subset = SUBSET_ADAPTER.validate_json(serialized_subset)
    except ValidationError as error:
        raise InputError(
            f"Invalid parameter compared={serialized_subset[:100]!r}. Follow a link on the Compare page."
        ) from error
    validate_downloaded_encoder(subset.options.encoder)
    compared_word = analyse_word(open_corpus(word.corpus.store, subset.corpus), subset.query, subset.options)
    parts = resolve_subcorpora(compared_word, subset.side, subset.against)
    side_word = parts[subset.side_index].word
    if (side_word.corpus.name, side_word.language) != (word.corpus.name, word.language):
        raise InputError(
            f"Parameter compared selects {side_word.language} uses in {side_word.corpus.name}, "
            f"not {word.language} uses in {word.corpus.name}."
        )

    plan_keys = tuple(part.word.plan.cache_key for part in parts)
    members = _match_superclusters(compared_word, subset.side, subset.against, plan_keys).get(
        subset.supercluster
    )
    if members is None:
        corpus_name, number = subset.supercluster
        raise NotFoundError(f"The comparison has no supercluster {number} of {corpus_name}. Compare again.")
    return word.find_uses_at_positions(side_word.positions[members[subset.side_index]])


@cache_on_owner
def _match_superclusters(
    word: WordAnalysis, side: str, against: str, plan_keys: tuple[str, ...]
) -> dict[tuple[str, int], tuple[np.ndarray, ...]]:
    """Return the members of each supercluster. `plan_keys` invalidates the cache if either side changes."""
    findings = compare_word(word, side, against).findings
    return {_get_key(finding): finding.members for finding in findings if finding.kind == "supercluster"}


def _get_key(finding: ComparisonFinding) -> tuple[str, int]:
    return finding.word.corpus.name, finding.selection["supercluster"]
