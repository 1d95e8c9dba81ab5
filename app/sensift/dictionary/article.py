"""A word's dictionary entry, as the page shows it and every dictionary format writes it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sensift.core.owner_cache import cache_on_owner_by
from sensift.dictionary.equivalents import Equivalent, find_equivalents, merge_equivalents
from sensift.dictionary.examples import suggest_examples
from sensift.dictionary.records import serialize_sense
from sensift.review.annotations import Annotation, load_annotations
from sensift.review.entry import FLAG_LABELS, Entry, Verdict
from sensift.review.outline import Sense
from sensift.senses.vectors import UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import compute_document_spread, summarise_superclusters
from sensift.words.lines import ConcordanceLine, read_lines
from sensift.words.parts_of_speech import (
    count_parts_of_speech,
    count_sense_tags,
    get_headword_tags,
    get_use_tags,
)
from sensift.words.patterns import list_patterns
from sensift.words.review_state import DISMISSING, get_flag_mask, get_review_state, get_subtree_indices

REJECTED_EXAMPLE_TAG = "poor example"  # the tag that keeps a sentence from being suggested
DRAFT_LABEL = "unreviewed"  # the label of a supercluster that stands in for a sense
SUGGESTION_COUNT = 3  # examples suggested for a sense without a picked example
EXTRA_SUGGESTION_COUNT = 2  # examples suggested for a sense with one
MAX_PATTERNS = 6
MAX_FLAGGED_USES_PER_SENSE = 20  # the flagged uses that a page shows under one sense
# Below 1, or sampling noise would deny the dominant sense half of its own patterns.
MIN_RELATIVE_PATTERN_SHARE = 0.8


@dataclass(frozen=True)
class Quote:
    text: str
    spans: list[tuple[int, int]]  # of the headword, or of the words that translate it

    def to_record(self) -> dict[str, Any]:
        return {"text": self.text, "spans": self.spans}


@dataclass(frozen=True)
class Example:
    quote: Quote  # the user's shortened text, if any
    reference: str
    use: str = ""  # ROW.TOKEN; empty unless it is a current use of the word
    original: str = ""  # the whole sentence, if the user shortened it
    translations: dict[str, Quote] = field(default_factory=dict)  # those that are well aligned
    picked: bool = False
    labels: tuple[str, ...] = ()  # the user's flags, and "suggested" or "not found again"
    note: str = ""

    def to_record(self) -> dict[str, Any]:
        return {
            "quote": self.quote.to_record(),
            "reference": self.reference,
            "use": self.use,
            "original": self.original,
            "translations": {language: quote.to_record() for language, quote in self.translations.items()},
            "picked": self.picked,
            "labels": self.labels,
            "note": self.note,
        }


@dataclass
class ArticleSense:
    """A sense, a subsense or a subentry, with its corpus evidence."""

    sense: Sense
    uses: int = 0  # with those of its subsenses, like `share` and `documents`
    share: float = 0
    documents: int = 0
    equivalents: dict[str, list[Equivalent]] = field(default_factory=dict)
    patterns: list[tuple[str, int]] = field(default_factory=list)
    dropped_patterns: list[str] = field(default_factory=list)  # the labels that the user omits
    examples: list[Example] = field(default_factory=list)  # picked by the user
    suggestions: list[Example] = field(default_factory=list)
    flagged: list[Example] = field(default_factory=list)  # its other uses with a flag or a note
    notes: list[str] = field(default_factory=list)  # on groups of its uses
    subsenses: list[ArticleSense] = field(default_factory=list)
    part_of_speech: str = ""  # that of most uses of its main sense, or else the article's

    @property
    def cited_examples(self) -> list[Example]:
        """The examples that an export quotes. Suggestions are included only if none is picked."""
        earlier = [Example(Quote(text, []), "earlier entry") for text in self.sense.examples]
        quoted = self.examples or self.suggestions
        uses = {example.use for example in quoted}
        return [*quoted, *earlier, *(example for example in self.flagged if example.use not in uses)]

    @property
    def frequency_label(self) -> str:
        return f"{self.uses:,} use{'s' * (self.uses != 1)} ({self.share:.0%})"

    def to_record(self) -> dict[str, Any]:
        return {
            "sense": serialize_sense(self.sense),
            "part_of_speech": self.part_of_speech,
            "uses": self.uses,
            "share": self.share,
            "documents": self.documents,
            "equivalents": {
                language: [equivalent.to_record() for equivalent in equivalents]
                for language, equivalents in self.equivalents.items()
            },
            "patterns": self.patterns,
            "dropped_patterns": self.dropped_patterns,
            "examples": [example.to_record() for example in self.examples],
            "suggestions": [example.to_record() for example in self.suggestions],
            "flagged": [example.to_record() for example in self.flagged],
            "notes": self.notes,
            "subsenses": [subsense.to_record() for subsense in self.subsenses],
        }


@dataclass(frozen=True)
class Article:
    headword: str
    language: str
    part_of_speech: str  # empty where the corpus has no tags
    signature: str  # empty if the corpus no longer has the word
    status: str
    uses: int
    draft: bool  # the entry has no senses, so `senses` holds the superclusters
    senses: list[ArticleSense]
    subentries: list[ArticleSense]  # constructions and idioms; their name is their citation form
    unsorted: ArticleSense  # the flags and notes on uses that have no sense
    dismissed: ArticleSense  # the same on dismissed uses, which no dictionary format quotes
    homograph_key: Annotated[str, Field(exclude=True)] = ""  # from `split_homographs`; not in the HTTP API

    def list_all_senses(self) -> list[ArticleSense]:
        """All its senses, subsenses and subentries, in order."""
        return [
            article_sense
            for parent in self.senses + self.subentries
            for article_sense in (parent, *parent.subsenses)
        ]

    def to_record(self) -> dict[str, Any]:
        return {
            "headword": self.headword,
            "language": self.language,
            "part_of_speech": self.part_of_speech,
            "signature": self.signature,
            "status": self.status,
            "uses": self.uses,
            "draft": self.draft,
            "senses": [sense.to_record() for sense in self.senses],
            "subentries": [subentry.to_record() for subentry in self.subentries],
            "unsorted": self.unsorted.to_record(),
            "dismissed": self.dismissed.to_record(),
        }


def build_article(entry: Entry, word: WordAnalysis | None, max_flagged: int | None = None) -> Article:
    """Combine `entry` with its corpus evidence.

    `word` is None if the corpus no longer has the word. `max_flagged` limits each list of flagged uses.
    """
    senses = list(entry.senses)
    labels = np.empty(0, int)
    tag_counts: list[Counter[str]] = [Counter() for _ in senses]
    main_tag = _get_main_tag(word) if word else ""
    if word:
        state = get_review_state(word)
        labels = state.sense
        tag_counts = count_sense_tags(word)
        if not senses:
            senses = [
                Sense(f"g{group.number}", str(group.number), str(group.heading), label=DRAFT_LABEL)
                for group in summarise_superclusters(word, _select_heading_languages(word))
            ]
            labels = np.where(word.analysis.status == UseStatus.BROKEN, -1, word.analysis.supercluster)
            labels[state.dismissed] = -1
            use_tags = get_use_tags(word)
            tag_counts = [Counter(filter(None, use_tags[labels == index])) for index in range(len(senses))]

    article_senses = {
        sense.key: ArticleSense(sense, part_of_speech=max(counts, key=counts.__getitem__, default=main_tag))
        for sense, counts in zip(senses, tag_counts, strict=True)
    }
    unsorted = ArticleSense(Sense("unsorted", "", "uses without a sense"), part_of_speech=main_tag)
    dismissed = ArticleSense(Sense("dismissed", "", "dismissed uses"))
    for key, article_sense in article_senses.items():
        article_sense.dropped_patterns = entry.get_dropped_patterns(key)
    if word:
        dismissed.uses = int(get_review_state(word).dismissed.sum())
        _add_evidence(word, list(article_senses.values()), labels)
    _add_verdicts(entry, word, article_senses, unsorted, dismissed, max_flagged)
    top_level: list[ArticleSense] = []
    for key, article_sense in article_senses.items():
        chosen = entry.get_chosen_equivalents(key)
        article_sense.equivalents = merge_equivalents(chosen, article_sense.equivalents)
        nested = article_sense.sense.parent and article_sense.sense.kind == "sense"
        (article_senses[article_sense.sense.parent].subsenses if nested else top_level).append(article_sense)
    if word and word.plan.options.pos:
        top_level = [sense for sense in top_level if sense.part_of_speech == main_tag or sense.uses]
    return Article(
        headword=entry.headword,
        language=entry.name.language,
        part_of_speech=main_tag,
        signature=word.signature if word else "",
        status=entry.status,
        uses=len(word) if word else 0,
        draft=bool(senses and not entry.senses),
        senses=[article_sense for article_sense in top_level if article_sense.sense.kind == "sense"],
        subentries=[article_sense for article_sense in top_level if article_sense.sense.kind != "sense"],
        unsorted=unsorted,
        dismissed=dismissed,
    )


@cache_on_owner_by(lambda word: word.entry.revision)
def get_page_article(word: WordAnalysis) -> Article:
    """Return the article for the pages, with at most `MAX_FLAGGED_USES_PER_SENSE` flagged uses per sense."""
    return build_article(word.entry, word, MAX_FLAGGED_USES_PER_SENSE)


def _get_main_tag(word: WordAnalysis) -> str:
    """Return the tag that `word` is restricted to, or else its most frequent one, or ""."""
    if word.plan.options.pos:
        return str(get_use_tags(word)[0])
    return next((tag for tag, _ in count_parts_of_speech(word)), "")


def _select_heading_languages(word: WordAnalysis) -> list[str]:
    return sorted(word.plan.languages, key=lambda language: language != "en")[:2]


def _add_evidence(word: WordAnalysis, article_senses: list[ArticleSense], labels: np.ndarray) -> None:
    picked = get_flag_mask(word, "example")
    total = int(np.sum(~get_review_state(word).dismissed))
    sentence_ids = np.where(word.analysis.repeats < 0, np.arange(len(word)), word.analysis.repeats)
    excluded = picked | np.isin(
        sentence_ids, sentence_ids[get_flag_mask(word, REJECTED_EXAMPLE_TAG, "unsure")]
    )  # Repetitions of an excluded sentence are excluded too.
    shortened = np.isin(word.positions, list(word.entry.get_field_values("example"))) & ~excluded
    for sense_index, article_sense in enumerate(article_senses):
        direct_uses = np.flatnonzero(labels == sense_index)
        subtree = get_subtree_indices([other.sense for other in article_senses], article_sense.sense.key)
        subtree_uses = np.flatnonzero(np.isin(labels, subtree))
        article_sense.uses = len(subtree_uses)
        article_sense.share = len(subtree_uses) / max(total, 1)
        article_sense.documents = compute_document_spread(word, subtree_uses).documents
        if not len(direct_uses):
            continue
        article_sense.equivalents = find_equivalents(word, direct_uses, article_sense.sense.kind != "sense")
        article_sense.patterns = _select_patterns(word, labels, sense_index, article_sense.dropped_patterns)
        # A shortened sentence stays among the suggestions, so that the user can still pick it.
        picked_lines, shortened_lines = (
            list(read_lines(word, direct_uses[mask[direct_uses]])) for mask in (picked, shortened)
        )
        limit = (EXTRA_SUGGESTION_COUNT if picked_lines else SUGGESTION_COUNT) - len(shortened_lines)
        suggested = shortened_lines + suggest_examples(
            word, direct_uses, excluded | shortened, limit, picked_lines + shortened_lines
        )
        article_sense.examples = [_build_example(line) for line in picked_lines]
        article_sense.suggestions = [_build_example(line, "suggested") for line in suggested]


def _select_patterns(
    word: WordAnalysis, labels: np.ndarray, sense_index: int, dropped_labels: list[str]
) -> list[tuple[str, int]]:
    """Return `(label, use_count)` for the patterns at least about as frequent in this sense as overall."""
    min_share = MIN_RELATIVE_PATTERN_SHARE * np.mean(labels[labels >= 0] == sense_index)
    patterns = []
    for pattern in list_patterns(word):
        if pattern.label in dropped_labels:
            continue
        pattern_labels = labels[pattern.uses]
        if (use_count := int(np.sum(pattern_labels == sense_index))) >= max(
            2, min_share * np.sum(pattern_labels >= 0)
        ):
            patterns.append((pattern.label, use_count))
    return sorted(patterns[:MAX_PATTERNS], key=lambda counted: -counted[1])


def _add_verdicts(
    entry: Entry,
    word: WordAnalysis | None,
    article_senses: dict[str, ArticleSense],
    unsorted: ArticleSense,
    dismissed: ArticleSense,
    max_flagged: int | None,
) -> None:
    """Attach every flag, note and shortened sentence to its sense, except those on picked examples."""
    senses = entry.get_field_values("sense")
    flags = (owned_positions for flag, owned_positions in entry.flags.items() if flag != REJECTED_EXAMPLE_TAG)
    dismissed_positions = {position for flag in DISMISSING for position in entry.flags.get(flag, ())}

    def find_owner(position: int) -> ArticleSense:
        if position in dismissed_positions:
            return dismissed
        return article_senses[senses[position].key] if position in senses else unsorted

    for group, note in entry.group_notes.items():
        positions = sorted(set(group) - dismissed_positions or group)
        for article_sense in (
            {id(find_owner(position)): find_owner(position) for position in positions}.values()
            if note
            else ()
        ):
            article_sense.notes.append(note)

    picked_use_ids = {
        example.use for article_sense in article_senses.values() for example in article_sense.examples
    }
    annotated_positions = set(entry.get_field_values("note")).union(entry.get_field_values("example"), *flags)
    if word and word.plan.options.pos:  # the uses of another part of speech are not missing
        annotated_positions -= set(np.setdiff1d(get_headword_tags(word)[0], word.positions).tolist())
    positions_by_sense: dict[str, list[int]] = {}
    for position in sorted(annotated_positions):
        positions_by_sense.setdefault(find_owner(position).sense.key, []).append(position)
    for owned_positions in positions_by_sense.values():
        article_sense = find_owner(owned_positions[0])
        uses = word.find_uses_at_positions(owned_positions) if word else np.full(len(owned_positions), -1)
        if word:
            others = [use for use in uses[uses >= 0] if word.format_use_id(use) not in picked_use_ids]
            article_sense.flagged = [_build_example(line) for line in read_lines(word, others[:max_flagged])]
        unmatched = [position for position, use in zip(owned_positions, uses, strict=True) if use < 0]
        article_sense.flagged += map(
            _build_unmatched_example, load_annotations(entry, unmatched[:max_flagged])
        )


def _build_example(line: ConcordanceLine, *labels: str) -> Example:
    example = Example(
        Quote(line.source.text, line.source.spans),
        line.origin.reference or f"row {line.row}",
        line.word.format_use_id(line.use),
        translations={
            language: Quote(passage.text, passage.spans)
            for language, passage in line.translations.items()
            if passage.text and not passage.misaligned
        },
    )
    return _apply_verdict(example, line.verdict, *labels)


def _build_unmatched_example(annotation: Annotation) -> Example:
    example = Example(
        Quote(annotation.text, annotation.spans),
        annotation.reference or (f"row {annotation.row}" if annotation.row else ""),
    )
    return _apply_verdict(
        example, annotation.verdict, "no longer a use of the word" if annotation.row else "not found again"
    )


def _apply_verdict(example: Example, verdict: Verdict, *labels: str) -> Example:
    if verdict.example:
        example = replace(
            example, quote=_shorten_quote(example.quote, verdict.example), original=example.quote.text
        )
    flags = [FLAG_LABELS.get(flag, flag) for flag in verdict.flags]
    return replace(example, picked="example" in verdict.flags, labels=(*flags, *labels), note=verdict.note)


def _shorten_quote(quote: Quote, text: str) -> Quote:
    """Return the shortened `text` as a quote, with the headword's spans located again."""
    spans = [(0, 0)]
    for start, end in quote.spans:
        # In scripts with spaces the form must be a whole word: paie is not marked in paiement.
        boundary = r"\b" if " " in quote.text else ""
        form = re.compile(f"{boundary}{re.escape(quote.text[start:end])}{boundary}", re.IGNORECASE)
        if match := form.search(text, spans[-1][1]):
            spans.append(match.span())
    return Quote(text, spans[1:])
