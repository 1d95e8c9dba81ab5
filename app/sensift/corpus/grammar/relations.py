"""Converting the trees of spaCy's English and German pipelines to Universal Dependencies (UD).

Their schemes, ClearNLP and TIGER, make prepositions, auxiliaries and copulas heads. In UD the content word
is the head. The conversion covers the relations between content words; other labels become `dep`.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from sensift.corpus.model import NO_HEAD

NOMINAL_TAGS = {"NOUN", "PROPN", "PRON", "NUM"}
VERBAL_TAGS = {"VERB", "AUX"}

# Labels that are not listed are already those of UD.
CLEARNLP_RELATIONS = {
    "acomp": "xcomp",
    "agent": "dep",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "dep",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc",
    "predet": "det",
    "prep": "dep",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
TIGER_RELATIONS = {
    "ag": "nmod",
    "ams": "obl",
    "app": "appos",
    "cc": "obl",
    "cd": "cc",
    "cj": "conj",
    "cm": "case",
    "cp": "mark",
    "cvc": "obl:arg",
    "da": "iobj",
    "ep": "expl",
    "ju": "cc",
    "mnr": "nmod",
    "ng": "advmod",
    "oa": "obj",
    "og": "obj",
    "op": "obl:arg",
    "par": "parataxis",
    "pd": "xcomp",
    "pg": "nmod",
    "ph": "expl",
    "pm": "mark",
    "pnc": "flat",
    "rc": "acl:relcl",
    "re": "ccomp",
    "sb": "nsubj",
    "sbp": "obl:agent",
    "svp": "compound:prt",
    "vo": "vocative",
    "ac": "case",
    **dict.fromkeys(("adc", "avc", "dm", "nmc", "rs", "uc"), "dep"),
}
# The relations of TIGER's `nk` (noun kernel) and `mo` (modifier) depend on the dependent's tag.
NOUN_KERNEL_RELATIONS = {"DET": "det", "ADJ": "amod", "NUM": "nummod", "ADV": "advmod"}
MODIFIER_RELATIONS = dict.fromkeys(NOMINAL_TAGS, "obl") | dict.fromkeys(VERBAL_TAGS, "advcl")


@dataclass
class ParsedRow:
    """A pipeline's output for one row. Each list has one item per token."""

    lemmas: list[str]
    tags: list[str]  # UPOS
    treebank_tags: list[str]
    heads: list[int]  # token positions, or `NO_HEAD`
    relations: list[str]

    def find_children(self, head: int, *relations: str) -> list[int]:
        return [
            token
            for token, token_head in enumerate(self.heads)
            if token_head == head and self.relations[token] in relations
        ]

    def promote_child(self, child: int, relation: str) -> None:
        """Give `child` the position of its head in the tree, and attach that head to it by `relation`."""
        head = self.heads[child]
        self.heads = [child if token_head == head else token_head for token_head in self.heads]
        self.heads[child] = self.heads[head]
        self.relations[child] = self.relations[head]
        self.heads[head] = child
        self.relations[head] = relation


def get_tree_converter(labels: Collection[str]) -> Callable[[ParsedRow], None] | None:
    """Return the in-place converter for a parser with `labels`, or None if it needs none."""
    if "pobj" in labels:
        return convert_clearnlp_tree
    return convert_tiger_tree if "nk" in labels else None


def convert_clearnlp_tree(row: ParsedRow) -> None:
    # Prepositions come first, since their relation depends on the tag of the original head.
    for token, label in enumerate(row.relations):
        if label in ("prep", "agent", "dative") and (objects := row.find_children(token, "pobj", "pcomp")):
            modifies_nominal = row.tags[row.heads[token]] in NOMINAL_TAGS
            if row.tags[objects[0]] in VERBAL_TAGS:
                row.relations[token] = "acl" if modifies_nominal else "advcl"
                row.promote_child(objects[0], "mark")
            else:
                oblique = "obl:agent" if label == "agent" else "obl"
                row.relations[token] = "nmod" if modifies_nominal else oblique
                row.promote_child(objects[0], "case")
    for token, lemma in enumerate(row.lemmas):
        if lemma == "be" and (predicates := row.find_children(token, "attr", "acomp")):
            if row.find_children(token, "expl"):
                row.relations[predicates[0]] = "nsubj"
            else:
                row.promote_child(predicates[0], "cop")
        elif row.treebank_tags[token] == "TO" and row.relations[token] == "aux":
            row.relations[token] = "mark"
    for token, label in enumerate(row.relations):
        if label == "cc":
            conjuncts = row.find_children(row.heads[token], "conj")
            row.heads[token] = next((other for other in conjuncts if other > token), row.heads[token])
    row.relations = [CLEARNLP_RELATIONS.get(label, label) for label in row.relations]
    _flatten_coordinations(row)


def convert_tiger_tree(row: ParsedRow) -> None:
    for token, tag in enumerate(row.tags):
        if row.treebank_tags[token] == "ADJD":  # predicative and adverbial adjectives are ADJ in UD
            row.tags[token] = "ADJ"
        if row.relations[token] == "cd" and (conjuncts := row.find_children(token, "cj")):
            row.relations[token] = "cj"
            row.promote_child(conjuncts[0], "cd")
        elif tag == "ADP" and (kernels := row.find_children(token, "nk")):
            nouns = (kernel for kernel in kernels if row.tags[kernel] in ("NOUN", "PROPN"))
            row.promote_child(next(nouns, kernels[-1]), "case")
        elif tag == "AUX":
            _demote_auxiliary(row, token)
    row.relations = [_convert_tiger_label(row, token) for token in range(len(row.relations))]
    _flatten_coordinations(row)


def _demote_auxiliary(row: ParsedRow, token: int) -> None:
    if verbs := [child for child in row.find_children(token, "oc") if row.tags[child] in VERBAL_TAGS]:
        is_passive = row.lemmas[token] == "werden" and row.treebank_tags[verbs[0]] == "VVPP"
        row.promote_child(verbs[0], "aux:pass" if is_passive else "aux")
    elif predicates := row.find_children(token, "pd"):
        row.promote_child(predicates[0], "cop")


def _convert_tiger_label(row: ParsedRow, token: int) -> str:
    match row.relations[token]:
        case "nk":
            return NOUN_KERNEL_RELATIONS.get(row.tags[token], "appos")
        case "mo":
            return MODIFIER_RELATIONS.get(row.tags[token], "advmod")
        case "oc" if row.tags[row.heads[token]] in NOMINAL_TAGS:
            return "acl"
        case "oc":
            return "ccomp" if row.find_children(token, "sb") else "xcomp"
        case "sb" if row.find_children(row.heads[token], "aux:pass"):
            return "nsubj:pass"
        case label:
            return TIGER_RELATIONS.get(label, label)


def _flatten_coordinations(row: ParsedRow) -> None:
    """Attach each conjunct to the first one, instead of the preceding one."""
    for token, relation in enumerate(row.relations):
        head = row.heads[token]
        if relation == "conj" and head != NO_HEAD and row.relations[head] == "conj":
            row.heads[token] = row.heads[head]
