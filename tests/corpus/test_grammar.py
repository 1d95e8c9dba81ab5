"""Converting trees to Universal Dependencies, and choosing lemmas by tag. The sentences are model-written."""

from dataclasses import replace

import numpy as np
import pytest
from tiny_corpus import make_side

from sensift.corpus.grammar.parsing import Parse, StringColumn
from sensift.corpus.grammar.relations import ParsedRow, convert_clearnlp_tree, convert_tiger_tree
from sensift.corpus.grammar.retagging import apply_parse


@pytest.mark.parametrize(
    ("convert_tree", "tokens", "expected"),
    [
        (
            convert_clearnlp_tree,
            "it/PRON/nsubjpass/raised be/AUX/auxpass/raised raised/VERB/root/ by/ADP/agent/raised "
            "members/NOUN/pobj/by of/ADP/prep/members Council/PROPN/pobj/of",
            "nsubj:pass/raised aux:pass/raised root/ case/members obl:agent/raised case/Council nmod/members",
        ),
        (
            convert_clearnlp_tree,
            "it/PRON/nsubj/be be/AUX/root/ red/ADJ/acomp/be white/ADJ/conj/red and/CCONJ/cc/white "
            "blue/ADJ/conj/white",
            "nsubj/red cop/red root/ conj/red cc/blue conj/red",
        ),
        (
            convert_clearnlp_tree,
            "there/PRON/expl/be be/VERB/root/ doubt/NOUN/attr/be about/ADP/prep/doubt going/VERB/pcomp/about",
            "expl/be root/ nsubj/be mark/going acl/doubt",
        ),
        (
            convert_tiger_tree,
            "er/PRON/sb/hat hat/AUX/root/ mit/ADP/mo/gestellt dem/DET/nk/mit Rat/NOUN/nk/mit "
            "neue/ADJ/nk/Fragen Fragen/NOUN/oa/gestellt gestellt/VERB:VVPP/oc/hat",
            "nsubj/gestellt aux/gestellt case/Rat det/Rat obl/gestellt amod/Fragen obj/gestellt root/",
        ),
        (
            convert_tiger_tree,
            "Rat/NOUN/sb/kann und/CCONJ/cd/Rat Volk/NOUN/cj/und kann/AUX/root/ gefragt/VERB:VVPP/oc/werden "
            "werden/AUX/oc/kann",
            "nsubj:pass/gefragt cc/Volk conj/Rat aux/gefragt root/ aux:pass/gefragt",
        ),
    ],
)
def test_tree_conversion(convert_tree, tokens, expected):
    lemmas, tags, labels, heads = map(list, zip(*(token.split("/") for token in tokens.split()), strict=True))
    row = ParsedRow(
        lemmas=lemmas,
        tags=[tag.partition(":")[0] for tag in tags],
        treebank_tags=[tag.partition(":")[2] for tag in tags],
        heads=[lemmas.index(head) if head else -1 for head in heads],
        relations=labels,
    )
    convert_tree(row)
    arcs = zip(row.relations, row.heads, strict=True)
    assert " ".join(f"{relation}/{[*lemmas, ''][head]}" for relation, head in arcs) == expected


def test_tag_chooses_lemma_and_previous_lemmas_stay_searchable():
    # The dictionary's `form/lemma`, the pipeline's lemma and tag, and the expected lemma and alternatives.
    cases = [
        *[("fermons/fermer", "fermer", "VERB", "fermer")] * 3,
        *[("ferme", "ferme", "ADJ", "ferme")] * 5,
        ("ferme/fermer", "ferme", "ADJ", "ferme fermer"),
        ("ferme", "ferme", "VERB", "fermer ferme"),  # both are wrong, but the tag is right
        ("ferme/fermer", "ferme", "VERB", "fermer"),
        ("fermés/fermer", "fermé", "ADJ", "fermer"),  # the corpus has no lemma *fermé*
        ("cour", "cour", "NOUN", "cour"),
        ("cours", "cours", "NOUN", "cours"),
        ("cours", "cour", "NOUN", "cours"),  # not a reading of this form
        ("entre/entrer", "entrer", "ADP", "entrer"),
        ("entre", "entrer", "ADP", "entre"),
        ("M/mètre", "mètre", "NOUN", "mètre"),
        ("M", "mètre", "NOUN", "m"),
        ("tient/tenir", "tenir", "VERB", "tenir tendre"),
        ("tendre", "tendre", "VERB", "tendre"),
    ]
    words, lemmas, tags, expected = zip(*cases, strict=True)
    side = make_side("fr", [" ".join(words)])
    alternative = side.vocabulary.forms.index("tient"), side.vocabulary.lemmas.index("tendre")
    side = replace(side, vocabulary=replace(side.vocabulary, alternative_lemmas=[alternative]))
    columns = (StringColumn.from_strings(iter(values)) for values in (lemmas, tags, [""] * len(cases)))
    tagged = apply_parse(side, Parse(*columns, np.full(len(cases), -1, np.int16)))

    vocabulary = tagged.vocabulary
    lemma_ids = [
        [
            vocabulary.lemma_of[token],
            *(lemma for word, lemma in vocabulary.alternative_lemmas if word == token),
        ]
        for token in tagged.tokens.values
    ]
    assert [" ".join(vocabulary.lemmas[lemma] for lemma in ids) for ids in lemma_ids] == list(expected)
    assert [vocabulary.tags[token] for token in tagged.tokens.values] == list(tags)
    assert (tagged.dependencies, vocabulary.relations) == (None, [])
