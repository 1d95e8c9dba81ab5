"""The parts of speech of a word's uses and senses."""

from collections import Counter
from dataclasses import replace

import numpy as np

from sensift.core.owner_cache import cache_on_owner_by
from sensift.review.entry import encode_position
from sensift.search.matching import Matches, find_matches
from sensift.words.analysis import WordAnalysis, plan_analysis
from sensift.words.options import Options
from sensift.words.tag_corrections import get_match_tags, get_tag_corrections


def _get_tag_cache_key(word: WordAnalysis) -> tuple[object, ...]:
    return word.plan.options.pos, tuple(word.entry.forms.items()), get_tag_corrections(word.entry)


@cache_on_owner_by(lambda word: word.entry.revision)
def get_use_tags(word: WordAnalysis) -> np.ndarray:
    """Return the tag of each use, or "", as objects of shape (uses,)."""
    vocabulary = word.corpus.get_vocabulary(word.language)
    return get_match_tags(word.matches, vocabulary, get_tag_corrections(word.entry))


@cache_on_owner_by(_get_tag_cache_key)
def get_headword_tags(word: WordAnalysis) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted position keys and the tags of all uses, including those that `pos` excludes."""
    if not word.plan.options.pos:
        return word.positions, get_use_tags(word)
    plan, _ = plan_analysis(word.corpus, word.plan.query.text, Options(word.language))
    batches = []
    for excerpt in word.corpus.iter_batches(plan.candidate_rows, [word.language], include_texts=False):
        matches = find_matches(excerpt.sides[word.language], plan.query, context_size=0)
        batches.append(replace(matches, rows=excerpt.row_indices[matches.rows]))
    matches = Matches.concatenate(batches)
    tags = get_match_tags(matches, word.corpus.get_vocabulary(word.language), get_tag_corrections(word.entry))
    return encode_position(matches.rows, matches.first_tokens), tags


@cache_on_owner_by(_get_tag_cache_key)
def count_parts_of_speech(word: WordAnalysis) -> list[tuple[str, int]]:
    """Return each tag with the use count that `pos=TAG` gives, most frequent first; none without tags."""
    return Counter(filter(None, get_headword_tags(word)[1])).most_common()


@cache_on_owner_by(lambda word: (word.plan.options.pos, word.entry.revision))
def count_sense_tags(word: WordAnalysis) -> list[Counter[str]]:
    """Return the tag counts of the uses of each of `entry.senses`, pooled over a sense and its subsenses."""
    senses = word.entry.senses
    counts: dict[str, Counter[str]] = {sense.parent or sense.key: Counter() for sense in senses}
    if count_parts_of_speech(word):
        sense_by_position = word.entry.get_field_values("sense")
        positions, tags = get_headword_tags(word)
        is_assigned = np.isin(positions, list(sense_by_position)) & (tags != "")
        for position, tag in zip(positions[is_assigned].tolist(), tags[is_assigned], strict=True):
            sense = sense_by_position[position]
            counts[sense.parent or sense.key][tag] += 1
    return [counts[sense.parent or sense.key] for sense in senses]


def find_tag_mismatches(word: WordAnalysis, sense_indices: np.ndarray) -> np.ndarray:
    """Return a mask of the uses whose sense in `sense_indices` (-1 for none) has uses of other tags only."""
    is_mismatch = np.zeros(len(word), bool)
    for sense_index, tag_counts in enumerate(count_sense_tags(word)):
        if tag_counts:
            uses = np.flatnonzero(sense_indices == sense_index)
            is_mismatch[uses] = [bool(tag) and tag not in tag_counts for tag in get_use_tags(word)[uses]]
    return is_mismatch
