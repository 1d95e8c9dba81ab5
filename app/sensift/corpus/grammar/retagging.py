"""Rebuilding the word types of a language from a pipeline's tags and lemmas."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from sensift.core.ragged import RaggedArray
from sensift.corpus.grammar.parsing import Parse
from sensift.corpus.model import DEPENDENCY_DTYPE, Side, Vocabulary

# A lemma fits a tag if the tag's share of its tokens is at least this fraction of the best candidate's share.
MIN_RELATIVE_TAG_SHARE = 0.25
UNKNOWN_LEMMA = -1
INFLECTING_TAGS = {"NOUN", "VERB", "AUX", "ADJ"}

TypeKey = tuple[str, int, str, tuple[int, ...]]  # form, lemma id, tag and alternative lemma ids


def apply_parse(side: Side, parse: Parse) -> Side:
    """Return `side` with the tags and dependencies of `parse`, and with lemmas chosen by tag.

    Tokens and lemma ids keep their indices. A token whose lemma changes keeps the previous one as an
    alternative lemma, so a search finds every use that it found before.
    """
    previous = side.vocabulary
    shape = len(previous.forms), len(parse.tags.names), len(parse.lemmas.names)
    codes = np.ravel_multi_index((side.tokens.values, parse.tags.codes, parse.lemmas.codes), shape)
    distinct_codes, code_counts = np.unique(codes, return_counts=True)
    word_types, tag_codes, lemma_codes = np.unravel_index(distinct_codes, shape)
    lemma_ids = {lemma: lemma_id for lemma_id, lemma in enumerate(previous.lemmas)}
    proposed_lemmas = np.array(
        [lemma_ids.get(lemma, lemma_ids.get(lemma.lower(), UNKNOWN_LEMMA)) for lemma in parse.lemmas.names]
    )[lemma_codes]

    # The tags of each lemma are counted on the tokens for which the pipeline confirms that lemma.
    previous_lemmas = previous.lemma_of[word_types]
    tag_counts = np.zeros((len(previous.lemmas), len(parse.tags.names)))
    np.add.at(tag_counts, (previous_lemmas, tag_codes), code_counts * (proposed_lemmas == previous_lemmas))
    tag_shares = tag_counts / np.maximum(tag_counts.sum(axis=1, keepdims=True), 1)
    tag_shares[~tag_counts.any(axis=1)] = np.nan

    alternatives: dict[int, set[int]] = defaultdict(set)
    for word_type, lemma in previous.alternative_lemmas:
        alternatives[word_type].add(lemma)
    readings: dict[str, set[int]] = defaultdict(set)
    for word_type, lemma in enumerate(previous.lemma_of.tolist()):
        readings[previous.forms[word_type]] |= {lemma, *alternatives[word_type]}

    types: dict[TypeKey, int] = {}
    type_by_code = []
    for word_type, tag_code, proposed in zip(
        word_types.tolist(), tag_codes.tolist(), proposed_lemmas.tolist(), strict=True
    ):
        form = previous.forms[word_type]
        lemma = previous_lemma = int(previous.lemma_of[word_type])
        tag = parse.tags.names[tag_code]
        if form and not form.isupper():  # abbreviations and the later words of contractions keep their lemmas
            if tag in INFLECTING_TAGS:
                lemma = _choose_lemma(lemma, proposed, readings[form], tag_shares[:, tag_code])
            elif proposed in readings[form] and previous.lemmas[proposed].lower() == form.lower():
                # For other tags spaCy uses a table that ignores the tag: *entre* ADP would become *entrer*.
                lemma = _choose_lemma(lemma, proposed, {proposed}, tag_shares[:, tag_code])
        other_lemmas = tuple(sorted({previous_lemma, *alternatives[word_type]} - {lemma}))
        key = form, lemma, tag, other_lemmas
        type_by_code.append(types.setdefault(key, len(types)))
    tokens = np.array(type_by_code, np.int32)[np.searchsorted(distinct_codes, codes)]

    assigned = {(form, lemma) for form, first, _, others in types for lemma in (first, *others)}
    unassigned: list[TypeKey] = [
        (form, lemma, "", ())
        for form, lemmas in readings.items()
        for lemma in sorted(lemmas)
        if (form, lemma) not in assigned
    ]
    vocabulary = _build_vocabulary([*types, *unassigned], previous.lemmas, tokens)
    dependencies = None
    if any(parse.relations.names):
        vocabulary = replace(vocabulary, relations=parse.relations.names)
        dependencies = np.empty(len(tokens), DEPENDENCY_DTYPE)
        dependencies["head"] = parse.heads
        dependencies["relation"] = parse.relations.codes
    return Side(side.language, side.texts, RaggedArray(tokens, side.tokens.offsets), vocabulary, dependencies)


def _choose_lemma(previous: int, proposed: int, readings: set[int], tag_shares: np.ndarray) -> int:
    """Return the first candidate lemma that fits the token's tag.

    `previous` is the dictionary's choice among `readings`, and `proposed` the pipeline's, which comes first
    only if it is among `readings`. `tag_shares` has the tag's share for each lemma, or NaN if it is unknown.
    """
    if proposed in readings:
        candidates = [proposed, previous, *sorted(readings)]
    else:
        candidates = [previous, *sorted(readings), *[proposed] * (proposed != UNKNOWN_LEMMA)]
    shares = tag_shares[candidates]
    min_share = MIN_RELATIVE_TAG_SHARE * np.nan_to_num(shares).max()
    return next(
        lemma
        for lemma, share in zip(candidates, shares.tolist(), strict=True)
        if share >= min_share or (np.isnan(share) and lemma in (proposed, previous))
    )


def _build_vocabulary(types: list[TypeKey], lemmas: list[str], tokens: np.ndarray) -> Vocabulary:
    return Vocabulary(
        forms=[form for form, _, _, _ in types],
        lemma_of=np.array([lemma for _, lemma, _, _ in types], np.int32),
        lemmas=lemmas,
        tags=[tag for _, _, tag, _ in types],
        counts=np.bincount(tokens, minlength=len(types)),
        alternative_lemmas=[
            (word_type, lemma) for word_type, (_, _, _, others) in enumerate(types) for lemma in others
        ],
    )
