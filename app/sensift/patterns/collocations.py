"""Extracting a word's collocates, by dependency relation or by window, and scoring them with logDice."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sensift.core.ragged import RaggedArray
from sensift.corpus.model import UPOS_TAGS, Side
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.word_roles import SyntacticRole

WINDOW_TOKENS = 5  # on either side of a use
OPEN_CLASS_TAGS = ("ADJ", "ADV", "NOUN", "PROPN", "VERB")


class Relation(NamedTuple):
    name: str  # what the collocate is, if it depends on the headword
    inverse_name: str  # what the collocate is, if the headword depends on it
    labels: tuple[str, ...] = ()  # Universal Dependencies relations; one without a subtype covers them all


OBJECT = Relation("object", "object of", ("obj", "nsubj:pass"))
SUBJECT = Relation("subject", "subject of", ("nsubj",))
MODIFIER = Relation("modifier", "modifies", ("amod", "advmod", "compound", "appos", "nmod", "obl"))
CLAUSE = Relation("modifying clause", "clause modifies", ("acl",))
PREPOSITIONAL = Relation("complement", "head")  # a modifier with a preposition
WINDOW = Relation("nearby", "nearby")
RELATIONS = (
    OBJECT,
    SUBJECT,
    Relation("indirect object", "indirect object of", ("iobj",)),
    MODIFIER,
    Relation("complement", "complement of", ("xcomp", "ccomp")),
    PREPOSITIONAL,
    CLAUSE,
    Relation("and/or", "and/or", ("conj",)),
    WINDOW,
)

# One collocate token of one use. `token` is its position in the row. `relation` is twice the index in
# `RELATIONS`, plus 1 for the inverse. `preposition` is a lemma or -1. `has_object` is set for a `CLAUSE`.
OCCURRENCE_DTYPE = np.dtype(
    [
        ("use", np.int32),
        ("token", np.int16),
        ("relation", np.int8),
        ("preposition", np.int32),
        ("lemma", np.int32),
        ("has_object", bool),
    ]
)


def encode_relation(relation: Relation) -> int:
    return 2 * RELATIONS.index(relation)


def get_relation_name(code: int) -> str:
    relation = RELATIONS[code // 2]
    return relation.inverse_name if code % 2 else relation.name


def compute_log_dice(
    pair_counts: np.ndarray, headword_count: int, collocate_counts: np.ndarray
) -> np.ndarray:
    """Return logDice (Rychlý 2008), which is 14 for two words that only occur together."""
    return np.asarray(14 + np.log2(2 * pair_counts / (headword_count + collocate_counts)))


def _is_collocate(types: np.ndarray, resources: LanguageResources) -> np.ndarray:
    """Return a mask of the content words among `types`: by the tag, or without one by distribution."""
    tags = resources.upos_of_type[types]
    is_open_class = np.isin(tags, [UPOS_TAGS.index(tag) + 1 for tag in OPEN_CLASS_TAGS])
    # A tagger sometimes gives an open class to a frequent preposition or determiner.
    is_closed_class = np.isin(
        resources.role_of_type[types], (SyntacticRole.PREPOSITION, SyntacticRole.DETERMINER)
    )
    is_content = is_open_class & ~is_closed_class & ~resources.is_excluded_type[types]
    return np.asarray(np.where(tags > 0, is_content, resources.is_content_type[types]))


def find_window_occurrences(
    before: np.ndarray, after: np.ndarray, tokens: RaggedArray, resources: LanguageResources
) -> np.ndarray:
    """Return the content words within `WINDOW_TOKENS` of each use, as an `OCCURRENCE_DTYPE` array.

    `before` and `after` (uses, width) are word types, nearest first. `tokens` has each use's positions.
    """
    types = np.hstack([before[:, :WINDOW_TOKENS], after[:, :WINDOW_TOKENS]])
    width = types.shape[1] // 2
    uses, columns = np.nonzero(_is_collocate(types, resources))
    first = tokens.values[tokens.offsets[uses]]
    last = tokens.values[tokens.offsets[uses + 1] - 1]
    occurrences = np.zeros(len(uses), OCCURRENCE_DTYPE)
    occurrences["use"] = uses
    occurrences["token"] = np.where(columns < width, first - columns - 1, last + columns - width + 1)
    occurrences["relation"] = encode_relation(WINDOW)
    occurrences["preposition"] = -1
    occurrences["lemma"] = resources.lemma_of_type[types[uses, columns]]
    return occurrences


def find_dependency_occurrences(
    side: Side, rows: np.ndarray, tokens: RaggedArray, resources: LanguageResources
) -> np.ndarray:
    """Return the content words that are a head or a dependent of a use, as an `OCCURRENCE_DTYPE` array.

    Use u is in row `rows[u]` of `side`, at the positions `tokens[u]`.
    """
    assert side.dependencies is not None
    types = side.tokens.values
    row_starts = side.tokens.offsets[side.tokens.get_row_indices()]
    heads = np.where(side.dependencies["head"] >= 0, row_starts + side.dependencies["head"], -1)
    is_content = _is_collocate(types, resources)
    relations, prepositions = _classify_edges(side, heads, resources)
    has_object = np.zeros(len(types), bool)
    has_object[heads[(relations == encode_relation(OBJECT)) & is_content]] = True

    # The sketch's edges as a (heads, dependents) matrix. An edge's relation is stored at its dependent.
    dependents = np.flatnonzero(relations >= 0)
    edges = csr_array((np.ones(len(dependents), bool), (heads[dependents], dependents)), (len(types),) * 2)
    token_uses = tokens.get_row_indices()
    own_tokens = side.tokens.offsets[rows[token_uses]] + tokens.values
    parents, children = edges[own_tokens].nonzero()
    governed = np.flatnonzero(relations[own_tokens] >= 0)
    uses = token_uses[np.concatenate([parents, governed])].astype(np.int64)
    collocates = np.concatenate([children, heads[own_tokens[governed]]])
    edge_dependents = np.concatenate([children, own_tokens[governed]])
    is_inverse = np.arange(len(uses)) >= len(children)

    occurrences = np.zeros(len(uses), OCCURRENCE_DTYPE)
    occurrences["use"] = uses
    occurrences["token"] = collocates - row_starts[collocates]
    is_symmetric = np.array([relation.name == relation.inverse_name for relation in RELATIONS])
    codes = relations[edge_dependents]
    occurrences["relation"] = codes + (is_inverse & ~is_symmetric[codes // 2])
    occurrences["preposition"] = prepositions[edge_dependents]
    occurrences["lemma"] = resources.lemma_of_type[types[collocates]]
    occurrences["has_object"] = has_object[edge_dependents]
    is_own_token = np.isin(uses << 32 | collocates, token_uses.astype(np.int64) << 32 | own_tokens)
    # *avoir* is excluded as an auxiliary, but is a full verb in *avoir du retard*.
    is_full_verb = (occurrences["relation"] == encode_relation(OBJECT) + 1) & (
        resources.upos_of_type[types[collocates]] == UPOS_TAGS.index("VERB") + 1
    )
    return np.asarray(occurrences[(is_content[collocates] | is_full_verb) & ~is_own_token])


def _classify_edges(
    side: Side, heads: np.ndarray, resources: LanguageResources
) -> tuple[np.ndarray, np.ndarray]:
    """Return per token the code of its relation to its head, and its preposition's lemma; -1 for none."""
    assert side.dependencies is not None
    code_by_label = {label: encode_relation(relation) for relation in RELATIONS for label in relation.labels}
    labels = side.vocabulary.relations
    label_ids = side.dependencies["relation"]
    codes = [code_by_label.get(label, code_by_label.get(label.partition(":")[0], -1)) for label in labels]
    relations = np.where(heads >= 0, np.array(codes, np.int8)[label_ids], -1)

    is_case = np.array([label.partition(":")[0] == "case" for label in labels])[label_ids] & (heads >= 0)
    case_tokens = np.flatnonzero(is_case)
    nouns, firsts = np.unique(heads[case_tokens], return_index=True)
    prepositions = np.full(len(heads), -1, np.int32)
    prepositions[nouns] = resources.lemma_of_type[side.tokens.values[case_tokens[firsts]]]
    is_prepositional = (relations == encode_relation(MODIFIER)) & (prepositions >= 0)
    return (
        np.where(is_prepositional, encode_relation(PREPOSITIONAL), relations),
        np.where(is_prepositional, prepositions, -1),
    )


def resolve_clause_relations(occurrences: np.ndarray) -> np.ndarray:
    """Return the relation codes of `occurrences`, with each clause's antecedent as its object or subject.

    The parse does not give the role of *leçons* in *les leçons tirées* or *les leçons que nous tirons*. It
    gets the role that the two lemmas have more often in other uses. A clause that has its own object can
    only lack its subject, and a pair that has neither role elsewhere stays a `CLAUSE`.
    """
    relations = occurrences["relation"].copy()
    lemmas = occurrences["lemma"]
    lemma_count = lemmas.max(initial=0) + 1
    for is_noun_headword in 0, 1:
        clauses = np.flatnonzero(relations == encode_relation(CLAUSE) + 1 - is_noun_headword)
        codes = [encode_relation(relation) + is_noun_headword for relation in (OBJECT, SUBJECT)]
        object_counts, subject_counts = (
            np.bincount(lemmas[occurrences["relation"] == code], minlength=lemma_count)[lemmas[clauses]]
            for code in codes
        )
        object_counts *= ~occurrences["has_object"][clauses]
        is_object = (object_counts > 0) & (object_counts >= subject_counts)
        relations[clauses] = np.select([is_object, subject_counts > 0], codes, relations[clauses])
    return np.asarray(relations)
