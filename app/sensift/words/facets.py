"""Filtering the uses of a word by the metadata of their rows: date, document, speaker, original language."""

import re

import numpy as np

from sensift.errors import InputError
from sensift.senses.vectors import UseStatus
from sensift.store.corpora import FACETS
from sensift.words.analysis import WordAnalysis

DATE = r"(\d{4}(?:-\d\d?){0,2})"
PERIOD = re.compile(rf"{DATE}?\s*(?:\.\.+|–|…)\s*{DATE}?|(\d{{4}})\s*-\s*(\d{{4}})|{DATE}")


def match_period(dates: list[str], period: str) -> list[bool]:
    """Return whether each ISO date is in `period`. Raise `InputError` if `period` does not match `PERIOD`."""
    if not (match := PERIOD.fullmatch(period.strip())):
        raise InputError(f"Invalid date “{period}”. Write 2001, 2001-03, 2001-03-15, 1998..1999 or 2001..")
    bounds = match[1] or match[3] or match[5] or "", match[2] or match[4] or match[5] or ""
    first, last = ("-".join(part.zfill(2) for part in bound.split("-") if part) for bound in bounds)
    return [bool(date) and date >= first and date[: len(last)] <= last for date in dates]


def match_facet(word: WordAnalysis, facet: str, value: str) -> np.ndarray:
    """Return a boolean mask of the uses whose row has `value`. For the facet `date`, `value` is a period."""
    if facet not in FACETS:
        raise InputError(f"Unknown facet “{facet}”. Write FACET:VALUE, with one of {', '.join(FACETS)}.")
    names, codes = word.corpus.get_facet(facet)
    matches = match_period(names, value) if facet == "date" else [name == value for name in names]
    return np.asarray(np.array(matches, bool)[codes[word.matches.rows]])


def deduplicate_uses(word: WordAnalysis, uses: np.ndarray) -> np.ndarray:
    """Return the ascending `uses` without the broken ones, and with the first of each repeated sentence."""
    analysis = word.analysis
    uses = uses[analysis.status[uses] != UseStatus.BROKEN]
    sentences = np.where(analysis.repeats[uses] < 0, uses, analysis.repeats[uses])
    return np.asarray(np.sort(uses[np.unique(sentences, return_index=True)[1]]))
