"""Corpora written out word by word, so that expected values can be calculated by hand.

A word is `form` or `form/lemma`. A translation's word may end in `@2` or `@2@3`: the source words, from 0,
that it is linked to. A translation that starts with `!` is misaligned.
"""

import numpy as np

from sensift.core.ragged import RaggedArray, lengths_to_offsets
from sensift.corpus.model import LINK_DTYPE, Alignment, Corpus, Side, Vocabulary
from sensift.corpus.rows import Origin

PAYER_ROWS = [
    ("Il paie/payer la facture", "He@0 pays/pay@1 the@2 bill@3", "Er@0 zahlt/zahlen@1 die@2 Rechnung@3"),
    ("Nous payons/payer le loyer", "We@0 pay@1 the@2 rent@3", "Wir@0 zahlen@1 die@2 Miete@3"),
    ("Le débat est/être clos", "The@0 debate@1 is@2 closed@3", "Die@0 Aussprache@1 ist@2 geschlossen@3"),
    ("Ils font/faire payer la visite", "They@0 charge@1@2 for the@3 tour@4", "Sie@0 berechnen@1@2 das@4"),
    ("Payer ou ne pas payer", "To pay@0 or@1 not@3 to pay@4", "Zahlen/zahlen@0 oder@1 nicht@3 zahlen@4"),
    (
        "Elle fait/faire souvent payer le café",
        "She@0 often@2 charges/charge@3",
        "Sie@0 berechnet/berechnen@3",
    ),
    ("Le débat est/être clos", "The@0 debate@1 is@2 closed@3", ""),
    ("Il se paie/payer de mots", "He@0 is all talk", "Er@0 redet nur"),
    ("Qui paiera/payer ?", "!Good morning", "!Guten Morgen"),
    ("La paie arrive/arriver", "The@0 wages@1 arrive@2", "Der@0 Lohn@1 kommt@2"),
]


def make_side(language, lines):
    types = {}
    lemmas = {}
    rows = []
    for line in lines:
        words = [word.split("@")[0].split("/", 1) for word in line.lstrip("!").split()]
        rows.append([types.setdefault((word[0], word[-1].lower()), len(types)) for word in words])
    forms = [form for form, _ in types]
    tokens = RaggedArray.from_rows(rows)
    lemma_ids = np.array([lemmas.setdefault(lemma, len(lemmas)) for _, lemma in types], np.int32)
    counts = np.bincount(tokens.values, minlength=len(types))
    vocabulary = Vocabulary(forms, lemma_ids, list(lemmas), [""] * len(types), counts)
    return Side(language, [" ".join(forms[word] for word in row) for row in rows], tokens, vocabulary)


def make_alignment(lines):
    rows = [
        sorted(
            (int(source_index), target_index, 1.0)
            for target_index, word in enumerate(line.split())
            for source_index in word.split("@")[1:]
        )
        for line in lines
    ]
    links = RaggedArray(
        np.array([link for row in rows for link in row], LINK_DTYPE),
        lengths_to_offsets([len(row) for row in rows]),
    )
    return Alignment(links, np.array([bool(line) and line[0] != "!" for line in lines], np.float32))


def make_corpus(rows=PAYER_ROWS, languages=("fr", "en", "de"), origins=None):
    columns = dict(zip(languages, zip(*rows, strict=True), strict=True))
    return Corpus(
        {tag: make_side(tag, lines) for tag, lines in columns.items()},
        {(languages[0], tag): make_alignment(columns[tag]) for tag in languages[1:]},
        origins or [Origin()] * len(rows),
        np.arange(len(rows)),
    )
