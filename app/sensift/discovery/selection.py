"""Filtering and sorting the uses of a word: a cluster, the rare uses or a filtered concordance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.spelling import make_search_key
from sensift.discovery.comparison_subsets import select_compared_uses
from sensift.errors import NotFoundError
from sensift.review.group_notes import find_group_note
from sensift.review.senses import find_sense
from sensift.review.verdicts import VerdictTarget, normalize_flag
from sensift.search.vocabulary_index import fold_case_and_accents, get_vocabulary_index
from sensift.senses.descriptions import find_nearest_uses
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.facets import deduplicate_uses, match_facet
from sensift.words.findings import list_finding_uses
from sensift.words.linked_words import match_translation
from sensift.words.patterns import find_pattern_uses
from sensift.words.renderings import get_renderings
from sensift.words.review_state import get_flag_mask, get_review_state, get_subtree_indices

SortOrder = Literal["corpus", "cluster", "reading", "rarity", "left", "right", "translation"]
UseFilter = Literal[
    "rare", "todo", "suggested", "misfit", "annotated", "paraphrased", "broken", "dismissed", "valid"
]
FACET_FILTERS = ("date", "document", "speaker", "original", "outside")
SIMILAR_USE_COUNT = 20  # how many uses "like this one" shows


@dataclass(frozen=True)
class Selection:
    """The uses that meet all the conditions given. Numbers count from 1, and a use is `ROW.TOKEN`."""

    supercluster: int | None = None
    cluster: int | None = None
    pattern: str | None = None
    use: tuple[str, ...] = ()
    like: str | None = None
    finding: str | None = None  # a use, which stands for all the uses of its finding
    only: UseFilter | None = None
    sense: str | None = None  # with `only="suggested"`, the one that is suggested
    direct: bool = False  # `sense` excludes its subsenses
    flag: str | None = None
    note: str | None = None  # the key of a group note
    translation: str | None = None  # see `match_translation`
    form: str | None = None
    date: str | None = None  # a period: 2001, 2001-03, 1998..1999
    document: str | None = None
    speaker: str | None = None
    original: str | None = None  # the language that the passage was first written in
    outside: str | None = None  # FACET:VALUE, whose uses are excluded
    distinct: bool = False  # `deduplicate_uses`, applied after `FACET_FILTERS` and before the other filters
    compared: str | None = None  # a serialized `MatchedSubset`: uses matched across corpora
    text: str | None = None  # in the sentence or any translation
    sort: SortOrder | None = None

    def get_conditions(self) -> dict[str, object]:
        """Return the conditions that are set, by URL parameter name."""
        conditions = {
            "supercluster": self.supercluster,
            "cluster": self.cluster,
            "pattern": self.pattern,
            "use": self.use,
            "like": self.like,
            "finding": self.finding,
            "only": self.only,
            "sense": self.sense,
            "direct": self.direct,
            "flag": self.flag,
            "note": self.note,
            "translation": self.translation,
            "form": self.form,
            "date": self.date,
            "document": self.document,
            "speaker": self.speaker,
            "original": self.original,
            "outside": self.outside,
            "distinct": self.distinct,
            "compared": self.compared,
            "text": self.text,
            "sort": self.sort,
        }
        return {name: value for name, value in conditions.items() if value or type(value) is int}

    @property
    def scope(self) -> str:
        """The scope of a verdict on this selection. Filters without a scope of their own count as a pattern.

        A selection by sense has the scope `use`, so that its verdict overrides the one that assigned the
        sense.
        """
        conditions = self.get_conditions().keys() - {"sort", "direct"}
        if self.only == "suggested":
            conditions -= {"sense"}
        if conditions <= {"supercluster"}:
            return "supercluster"
        if conditions == {"cluster"}:
            return "cluster"
        return "use" if conditions & {"use", "sense"} else "pattern"


def parse_use_id(word: WordAnalysis, name: str) -> int:
    row, _, token = name.partition(".")
    if not (name.isascii() and row.isdigit() and token.isdigit() and len(name) < 20):
        raise NotFoundError(f"“{name}” does not name a use. Write ROW.TOKEN, such as 120.4.")
    return word.find_use(int(row), int(token))


def select_uses(word: WordAnalysis, selection: Selection, languages: Sequence[str] = ()) -> np.ndarray:
    """Return the sorted indices of the selected uses. `sort="translation"` compares `languages` first."""
    conditions = replace(selection, sort=None, sense=None, direct=False, distinct=False).get_conditions()
    keep = np.ones(len(word), bool)
    for condition in conditions.keys() & FACET_FILTERS:
        keep &= _match_condition(word, condition, conditions.pop(condition))
    if selection.distinct:
        keep = _build_mask(word, deduplicate_uses(word, np.flatnonzero(keep)))
    if selection.sense:
        keep &= _match_sense(word, selection.sense, selection.only == "suggested", selection.direct)
    for condition, value in conditions.items():
        keep &= _match_condition(word, condition, value)
    if selection.like and not selection.sort:
        order = _list_similar_uses(word, selection.like)
    elif selection.sort == "translation":
        order = _sort_by_translation(word, languages or word.plan.languages)
    else:
        default_order: SortOrder = "rarity" if selection.only == "rare" else "corpus"
        order = _sort_uses(word, selection.sort or default_order)
    return np.asarray(order[keep[order]])


def select_verdict_target(word: WordAnalysis, selection: Selection) -> VerdictTarget:
    """Return the uses of `selection` as the target of a verdict, with its scope and display name."""
    uses = np.sort(select_uses(word, selection))
    scope = selection.scope
    if scope in ("cluster", "supercluster") and selection.get_conditions().get(scope):
        return word.uses(uses, scope, f"{scope} {getattr(selection, scope)}")
    return word.uses(uses, scope, f"“{selection.pattern}”" if selection.pattern else "")


def _build_mask(word: WordAnalysis, uses: object) -> np.ndarray:
    mask = np.zeros(len(word) + 1, bool)  # the extra element absorbs the index -1
    mask[np.asarray(uses, int)] = True
    return mask[:-1]


def _list_similar_uses(word: WordAnalysis, name: str) -> np.ndarray:
    use = parse_use_id(word, name)
    return np.concatenate([[use], find_nearest_uses(word.analysis, use, SIMILAR_USE_COUNT)[0]])


def _match_sense(word: WordAnalysis, name: str, suggested: bool, direct: bool) -> np.ndarray:
    sense = find_sense(word.entry, name)
    senses = word.entry.senses
    indices = [senses.index(sense)] if direct else get_subtree_indices(senses, sense.key)
    state = get_review_state(word)
    return np.isin(state.suggested if suggested else state.sense, indices)


def _match_condition(word: WordAnalysis, condition: str, value: object) -> np.ndarray:
    analysis = word.analysis
    matches = word.matches
    match condition, value:
        case "supercluster" | "cluster", int(number):
            groups = getattr(analysis, condition)
            if not 0 < number <= groups.max() + 1:
                raise NotFoundError(
                    f"With these settings {word.headword} has {condition}s 1 to {groups.max() + 1}."
                )
            return np.asarray(groups == number - 1)
        case "pattern", str(label):
            return _build_mask(word, find_pattern_uses(word, label))
        case "use", tuple(names):
            return _build_mask(word, [parse_use_id(word, name) for name in names])
        case "like", str(name):
            return _build_mask(word, _list_similar_uses(word, name))
        case "finding", str(name):
            return _build_mask(word, list_finding_uses(word, parse_use_id(word, name)))
        case "only", "rare":
            return np.asarray((analysis.status != UseStatus.BROKEN) & (analysis.repeats < 0))
        case "only", "paraphrased" | "broken" as status:
            return np.asarray(analysis.status == UseStatus[str(status).upper()])
        case "only", "todo":
            return get_review_state(word).pending
        case "only", "suggested":
            return get_review_state(word).suggested >= 0
        case "only", "misfit":
            return get_review_state(word).misfits
        case "only", "annotated":
            return _build_mask(word, word.find_uses_at_positions(word.entry.annotated_positions))
        case "only", "dismissed":
            return get_review_state(word).dismissed
        case "only", "valid":
            return np.asarray((analysis.status != UseStatus.BROKEN) & ~get_review_state(word).dismissed)
        case "note", str(key):
            return _build_mask(word, word.find_uses_at_positions(find_group_note(word.entry, key).positions))
        case "compared", str(subset):
            return _build_mask(word, select_compared_uses(word, subset))
        case "flag", str(flag):
            return get_flag_mask(word, normalize_flag(flag))
        case "translation", str(query):
            return match_translation(word, query)
        case "form", str(form):
            types = get_vocabulary_index(word.corpus, word.language).find_form_types(form)
            return _build_mask(word, matches.tokens.get_row_indices()[np.isin(matches.types, types)])
        case "date" | "document" | "speaker" | "original", str(name):
            return match_facet(word, condition, name)
        case "outside", str(facet_and_name):
            facet, _, name = facet_and_name.partition(":")
            return ~match_facet(word, facet, name)
        case "text", str(text):
            return _match_text(word, text)
    raise ValueError(f"unknown condition {condition}={value!r}")


@cache_on_owner
def _match_text(word: WordAnalysis, substring: str) -> np.ndarray:
    keys = {language: make_search_key(substring, language) for language in word.corpus.languages}
    rows = [
        row
        for excerpt in word.corpus.iter_batches(np.unique(word.matches.rows))
        for row, *texts in zip(
            excerpt.row_indices, *(side.texts for side in excerpt.sides.values()), strict=True
        )
        if any(
            keys[language] in make_search_key(text, language)
            for language, text in zip(excerpt.sides, texts, strict=True)
        )
    ]
    return np.isin(word.matches.rows, rows)


def _rank_alphabetically(indices: np.ndarray, names: list[str]) -> np.ndarray:
    """Return the rank of `names[index]` for each of `indices`. The index -1 has the rank -1."""
    distinct = np.unique(indices[indices >= 0])
    ranks = np.full(len(names) + 1, -1)
    ranks[distinct] = np.unique(
        [fold_case_and_accents(names[index]) for index in distinct], return_inverse=True
    )[1]
    return np.asarray(ranks[indices])


def _sort_by_translation(word: WordAnalysis, languages: Sequence[str]) -> np.ndarray:
    """Sort by the linked lemmas in each of `languages` in turn. Uses without any come last."""
    names, table = get_renderings(word)
    targets = word.corpus.get_target_languages(word.language)
    columns = [targets.index(language) for language in languages]
    ranks = _rank_alphabetically(table[:, columns], names)
    return np.lexsort([np.arange(len(word)), *np.where(ranks < 0, len(names), ranks).T[::-1]])


@cache_on_owner
def _sort_uses(word: WordAnalysis, order: SortOrder) -> np.ndarray:
    analysis = word.analysis
    if order in ("left", "right"):
        context = word.matches.before if order == "left" else word.matches.after
        forms = word.corpus.get_vocabulary(word.language).forms
        return np.lexsort(_rank_alphabetically(context[:, :4], forms).T[::-1])
    if order == "cluster":
        return np.lexsort((analysis.rarity, analysis.cluster))
    if order == "rarity":
        return np.lexsort((analysis.reading_rank, -analysis.rarity))
    return np.argsort(analysis.reading_rank) if order == "reading" else np.arange(len(word))


VERDICT_INDEPENDENT_CONDITIONS = {"supercluster", "cluster", "pattern", "use", "finding", "note", "sort"}


def depends_on_verdicts(selection: Selection) -> bool:
    """Return whether a verdict may change which uses `selection` matches."""
    return not selection.get_conditions().keys() <= VERDICT_INDEPENDENT_CONDITIONS


def get_group_note_key(selection: Selection) -> str | None:
    """Return the key of a group note if that is the only condition of `selection`."""
    return selection.note if selection.get_conditions().keys() <= {"note", "sort"} else None
