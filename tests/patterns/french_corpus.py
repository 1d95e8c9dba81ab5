"""A generated corpus of French function words and invented content words, whose patterns are known."""

import random

import numpy as np
import tiny_corpus

from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus

# By name: a clause, its English and German translations, and its count. N is any noun, and V any verb.
CLAUSES = {
    "plain": ("le N paie/payer le N", "pay", "zahlen", 110),
    "modal": ("nous devons/devoir payer le N", "must", "müssen", 15),
    "negated": ("il ne paie/payer pas le N", "refuse", "weigern", 15),
    "reflexive": ("le N se paie/payer le N", "afford", "leisten", 14),
    "idiom": ("le N paie/payer les/le pots/pot cassés/casser", "suffer", "büßen", 8),
    "preposition": ("le N paie/payer pour le N", "pay", "zahlen", 7),
    "negated preposition": ("il ne paie/payer pas pour le N", "pay", "zahlen", 3),
    "gapped preposition": ("le N paie/payer le N sur le N", "pay", "zahlen", 9),
    "collocate": ("le N paie/payer le N impôts/impôt", "pay", "zahlen", 2),
}
BACKGROUND_CLAUSES = [
    "le N V le N",
    "le N V pour le N",
    "le N se V le N pour le N",
    "le N V sur le N",
    "V le N pour le N sur le N",
]


def publish_french_corpus(store):
    """Return the corpus, and the name in `CLAUSES` of each row's clause."""
    rng = random.Random(0)

    def generate_sentence(clause):
        sizes = {"N": 900, "V": 300}
        words = (
            f"{word.lower()}om{rng.randrange(sizes[word])}" if word in sizes else word
            for word in clause.split()
        )
        return " ".join(words) + " ."

    rows = [("", generate_sentence(rng.choice(BACKGROUND_CLAUSES)), "x", "x") for _ in range(3000)]
    for name, (clause, *translations, count) in CLAUSES.items():
        position = [word.endswith("payer") for word in clause.split()].index(True)
        rows += [
            (name, generate_sentence(clause), *(f"{word}@{position}" for word in translations))
            for _ in range(count)
        ]
    rng.shuffle(rows)
    origins = [tiny_corpus.Origin(document=f"speech {number // 20}") for number in range(len(rows))]
    publish_corpus(
        store, "generated", tiny_corpus.make_corpus([row[1:] for row in rows], origins=origins), ["fr"]
    )
    return open_corpus(store, "generated"), np.array([row[0] for row in rows])
