"""Concordance lines: each use's sentence and translations, with the linked words highlighted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np

from sensift.corpus.model import Corpus, Side
from sensift.corpus.rows import Origin
from sensift.review.entry import Verdict
from sensift.senses.evidence import collect_evidence
from sensift.senses.vectors import MIN_ALIGNMENT_FIT, UseStatus
from sensift.words.analysis import WordAnalysis
from sensift.words.link_corrections import apply_link_corrections
from sensift.words.parts_of_speech import get_use_tags
from sensift.words.review_state import get_counted_sense

USE_BATCH_SIZE = 2000
MIN_LINK_CONFIDENCE = 0.5


@dataclass(frozen=True, eq=False)
class HighlightedText:
    """One language's text of a row, with the positions of its highlighted `tokens`."""

    side: Side
    row_index: int  # the row, in the excerpt
    tokens: list[int]
    misaligned: bool = False
    uncertain_tokens: tuple[int, ...] = ()  # the subset of `tokens` with a low-confidence link

    @property
    def language(self) -> str:
        return self.side.language

    @property
    def text(self) -> str:
        """Empty for a missing translation."""
        return self.side.texts[self.row_index]

    @cached_property
    def token_spans(self) -> list[tuple[int, int]]:
        return self.side.get_token_spans(self.row_index)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The character spans of the highlighted words. The words of a contraction share one span."""
        return sorted({self.token_spans[token] for token in self.tokens})

    @property
    def words(self) -> list[str]:
        """The surface forms of the highlighted words."""
        forms = self.side.vocabulary.forms
        row = self.side.tokens[self.row_index]
        words = [forms[row[token]] for token in self.tokens]
        return words if all(words) else [self.text[start:end] for start, end in self.spans]

    @property
    def lemmas(self) -> list[str]:
        vocabulary = self.side.vocabulary
        row = self.side.tokens[self.row_index]
        return [vocabulary.lemmas[vocabulary.lemma_of[row[token]]] for token in self.tokens]

    @property
    def uncertain_starts(self) -> set[int]:
        return {self.token_spans[token][0] for token in self.uncertain_tokens}

    @property
    def lemma_by_start(self) -> dict[int, str]:
        """The lemma of each highlighted word, by its start offset."""
        return dict(zip((self.token_spans[token][0] for token in self.tokens), self.lemmas, strict=True))


@dataclass(frozen=True)
class ConcordanceLine:
    word: WordAnalysis
    use: int
    source: HighlightedText
    translations: dict[str, HighlightedText]
    origin: Origin

    @property
    def row(self) -> int:
        """The one-based row number. `token`, `cluster` and `supercluster` are one-based too."""
        return int(self.word.matches.rows[self.use]) + 1

    @property
    def token(self) -> int:
        return self.source.tokens[0] + 1

    @property
    def cluster(self) -> int:
        return int(self.word.analysis.cluster[self.use]) + 1

    @property
    def supercluster(self) -> int:
        return int(self.word.analysis.supercluster[self.use]) + 1

    @property
    def lemma(self) -> str:
        if self.word.plan.query.syntax != "words":
            return " ".join(self.source.lemmas)
        return str(self.word.plan.query.alternatives[self.word.matches.alternative[self.use]].lemma)

    @property
    def pos(self) -> str:
        """The part of speech, or "" in a corpus without tags."""
        return str(get_use_tags(self.word)[self.use])

    @property
    def status(self) -> str:
        """linked, paraphrased or broken."""
        return UseStatus(self.word.analysis.status[self.use]).name.lower()

    @property
    def position(self) -> int:
        return int(self.word.positions[self.use])

    @cached_property
    def verdict(self) -> Verdict:
        return self.word.entry.get_verdict(self.position)

    def record(self) -> dict[str, Any]:
        """Serialize the line as `sensift analyse --json` prints it."""
        analysis = self.word.analysis
        spans = self.source.spans
        text = self.source.text
        verdict = self.verdict
        start = spans[0][0]
        end = spans[-1][1]
        sense = get_counted_sense(verdict)
        return {
            "query": self.word.plan.query.text,
            "row": self.row,
            "token": self.token,
            "start": start,
            "end": end,
            "text": text,
            "form": text[start:end],
            "lemma": self.lemma,
            "expression": analysis.get_citation_form(self.use),
            "pos": self.pos,
            "cluster": self.cluster,
            "supercluster": self.supercluster,
            "integrity": round_score(analysis.integrity[self.cluster - 1]),
            "rarity": round(float(analysis.rarity[self.use]), 6),
            "reading_rank": int(analysis.reading_rank[self.use]) + 1,
            "translations": {language: passage.words for language, passage in self.translations.items()},
            "status": self.status,
            "reference": self.origin.reference,
            "document": self.origin.document,
            "date": self.origin.date,
            "speaker": self.origin.speaker,
            "original": self.origin.original,
            "sense": sense.number if sense else "",
            "flags": list(verdict.flags),
            "note": verdict.note,
            "group_notes": list(verdict.group_notes),
        }


def round_score(value: float) -> float | None:
    """Round an integrity or a similarity for JSON, where NaN becomes None."""
    return None if isnan(value) else round(float(value), 4)


def read_lines(
    word: WordAnalysis, uses: Sequence[int] | np.ndarray | None = None
) -> Iterator[ConcordanceLine]:
    """Yield a line for each of the use indices `uses`, or for all uses in corpus order."""
    uses = np.arange(len(word)) if uses is None else np.asarray(uses, np.int64)
    for first in range(0, len(uses), USE_BATCH_SIZE):
        batch = uses[first : first + USE_BATCH_SIZE]
        excerpt = word.corpus.read_rows(np.unique(word.matches.rows[batch]))
        yield from _build_lines(
            word, batch, apply_link_corrections(excerpt, word.language, word.matches, word.plan.corrections)
        )


def read_surrounding_rows(word: WordAnalysis, row: int, context_rows: int) -> Corpus:
    """Read the zero-based `row`, and `context_rows` rows on either side of it."""
    return word.corpus.read_rows(
        np.arange(max(row - context_rows, 0), min(row + context_rows + 1, word.corpus.row_count))
    )


def _build_lines(word: WordAnalysis, uses: np.ndarray, excerpt: Corpus) -> Iterator[ConcordanceLine]:
    languages = word.corpus.get_target_languages(word.language)
    rows = np.searchsorted(excerpt.row_indices, word.matches.rows[uses])
    tokens = word.matches.tokens.take_rows(uses)
    evidence = collect_evidence(excerpt, word.language, languages, rows, tokens)
    misaligned = (evidence.fit < MIN_ALIGNMENT_FIT).tolist()
    paraphrased = (word.analysis.status[uses] == UseStatus.PARAPHRASED).tolist()
    for index, (use, row_index) in enumerate(zip(uses.tolist(), rows.tolist(), strict=True)):
        linked: list[list[int]] = [[] for _ in languages]
        uncertain: list[tuple[int, ...]] = [()] * len(languages)
        min_confidence = np.inf if paraphrased[index] else MIN_LINK_CONFIDENCE
        for language, token, _, confidence in evidence.links[index].tolist():
            linked[language].append(token)
            uncertain[language] += (token,) * (confidence < min_confidence)
        translations = {
            language: HighlightedText(
                side=excerpt.sides[language],
                row_index=row_index,
                tokens=linked[language_index],
                misaligned=misaligned[index][language_index],
                uncertain_tokens=uncertain[language_index],
            )
            for language_index, language in enumerate(languages)
        }
        source = HighlightedText(excerpt.sides[word.language], row_index, tokens[index].tolist())
        yield ConcordanceLine(
            word=word, use=use, source=source, translations=translations, origin=excerpt.origins[row_index]
        )
