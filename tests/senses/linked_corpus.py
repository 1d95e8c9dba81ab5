"""Tiny linked corpora, written out in full."""

from collections import Counter

import numpy as np

from sensift.core.ragged import RaggedArray, lengths_to_offsets
from sensift.corpus.lexicon import count_links
from sensift.corpus.model import LINK_DTYPE, Alignment, Corpus, Side, Vocabulary
from sensift.patterns.embeddings import build_lemma_embeddings
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.word_roles import build_language_profile
from sensift.senses.analysis import analyse_uses
from sensift.senses.evidence import collect_evidence
from sensift.senses.settings import ClusteringSettings
from sensift.senses.vectors import build_use_vectors
from sensift.senses.word_features import WordFeatures


def make_side(language, texts):
    rows = [[word.strip("*") for word in text.lstrip("!").split()] for text in texts]
    counts = Counter(word for row in rows for word in row)
    forms = list(counts)
    form_ids = {form: index for index, form in enumerate(forms)}
    lemma_of = np.arange(len(forms), dtype=np.int32)
    vocabulary = Vocabulary(forms, lemma_of, forms, [""] * len(forms), np.array(list(counts.values()), int))
    return Side(
        language, [], RaggedArray.from_rows([[form_ids[word] for word in row] for row in rows]), vocabulary
    )


def find_starred_tokens(text):
    return [index for index, word in enumerate(text.split()) if word.endswith("*")]


def make_word_features(rows, languages=("en", "de"), preset="default"):
    """The features of a word, from rows of a French text and its translations.

    The words that end in * are the use and the words linked to it. A text that begins with ! is misaligned.
    """
    texts = {language: [row[index] for row in rows] for index, language in enumerate(("fr", *languages))}
    sides = {language: make_side(language, column) for language, column in texts.items()}
    alignments = {}
    for language in languages:
        pairs = zip(texts["fr"], texts[language], strict=True)
        links = [
            [(i, j, 1) for i in find_starred_tokens(source_text) for j in find_starred_tokens(target_text)]
            for source_text, target_text in pairs
        ]
        values = np.array([link for row in links for link in row], LINK_DTYPE)
        fit = np.array([bool(text) and not text.startswith("!") for text in texts[language]], np.float32)
        alignments["fr", language] = Alignment(
            RaggedArray(values, lengths_to_offsets(list(map(len, links)))), fit
        )
    row_indices = np.arange(len(rows))
    tokens = RaggedArray.from_rows([find_starred_tokens(text) for text in texts["fr"]])
    with_use = np.flatnonzero(tokens.lengths)
    evidence = collect_evidence(
        Corpus(sides, alignments, [], row_indices), "fr", languages, with_use, tokens.take_rows(with_use)
    )
    vocabularies = {language: side.vocabulary for language, side in sides.items()}
    lexicons = {
        target: count_links(sides["fr"], sides[target], alignments["fr", target]) for target in languages
    }
    source = sides["fr"]
    resources = LanguageResources(
        "fr",
        source.vocabulary,
        build_language_profile(source.vocabulary, source.tokens.values),
        build_lemma_embeddings(source.vocabulary, source.tokens.values, lexicons),
    )
    return WordFeatures(
        evidence=evidence,
        vectors=build_use_vectors(evidence, vocabularies, ClusteringSettings(preset)),
        vocabularies=vocabularies,
        lexicons=lexicons,
        resources=resources,
    )


def analyse_rows(rows, languages=("en", "de"), **settings):
    settings = ClusteringSettings(**settings)
    return analyse_uses(make_word_features(rows, languages, settings.preset), settings)


def generate_uses(n, shares=(0.6, 0.3, 0.1)):
    """Rows and their senses, which decide 95% of the translations and half of the neighbours."""
    rng = np.random.default_rng(1)
    senses = np.repeat(np.arange(len(shares)), np.round(np.multiply(shares, n)).astype(int))

    def generate_neighbour(sense):
        return f"n{sense}x{rng.integers(10)}" if rng.random() < 0.5 else f"c{rng.integers(200)}"

    def generate_translation(sense):
        word = f"any{rng.integers(30)}" if rng.random() < 0.05 else f"s{sense}{rng.choice(list('aaab'))}"
        return f"t{rng.integers(40)} {word}* t{rng.integers(40)}"

    return [
        (
            f"{use} {generate_neighbour(sense)} w* {generate_neighbour(sense)}",
            generate_translation(sense),
            generate_translation(sense),
        )
        for use, sense in enumerate(senses)
    ], senses
