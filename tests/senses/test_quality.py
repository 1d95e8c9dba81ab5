"""The default method on a generated corpus with one translation, so that a regression fails the tests."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from senses.linked_corpus import make_side, make_word_features
from sklearn.metrics import adjusted_rand_score, average_precision_score

from sensift.core.linear_model import predict_probabilities
from sensift.core.ragged import RaggedArray
from sensift.corpus.model import DEPENDENCY_DTYPE, NO_HEAD, Corpus
from sensift.senses.analysis import analyse_uses
from sensift.senses.evidence import collect_evidence
from sensift.senses.settings import ClusteringSettings

SENSE_SIZES = 150, 90, 50
IDIOM_SIZE = 30
RARE_SIZE = 6
OBJECT_COUNT = 20
IDIOM, RARE = len(SENSE_SIZES), len(SENSE_SIZES) + 1


def generate_corpus(seed):
    """Return rows and senses. Each main sense has three synonymous translations and its own objects."""
    rng = np.random.default_rng(seed)
    senses = np.repeat(range(RARE + 1), [*SENSE_SIZES, IDIOM_SIZE, RARE_SIZE])

    def generate_filler(prefix, count):
        return " ".join(f"{prefix}{number}" for number in rng.integers(400, size=count))

    def generate_row(sense):
        if sense == IDIOM:
            source, target = "tirer* sonnette alarme", "warn*"
        else:
            noun = rng.integers(OBJECT_COUNT)
            source, target = (
                f"tirer* objet{sense}x{noun}",
                f"verb{sense}x{rng.integers(3)}* noun{sense}x{noun}",
            )
        return (
            f"{generate_filler('mot', 4)} {source} {generate_filler('mot', 4)}",
            f"{generate_filler('word', 2)} {target}",
        )

    background = [(generate_filler("mot", 12), generate_filler("word", 12)) for _ in range(1500)]
    # The objects of one sense also occur elsewhere, in similar contexts.
    for sense, noun, context in product(range(len(SENSE_SIZES)), range(OBJECT_COUNT), range(12)):
        background.append((f"{generate_filler('mot', 3)} sujet{sense}x{context} objet{sense}x{noun}", "x"))
    return [*map(generate_row, senses), *background], senses


@pytest.fixture(scope="module", params=[0, 1])
def analysed(request):
    rows, senses = generate_corpus(request.param)
    word = make_word_features(rows, ["en"])
    return word, analyse_uses(word, ClusteringSettings()), senses


def test_synonymous_translations_share_a_supercluster(analysed):
    # Grouping by translation alone, with three synonyms for each sense, has an ARI below 0.45.
    _, analysis, senses = analysed
    assert adjusted_rand_score(senses, analysis.supercluster) > 0.9


def test_idiom_has_a_citation_form_and_a_supercluster(analysed):
    _, analysis, senses = analysed
    idiom_uses = np.flatnonzero(senses == IDIOM)
    assert {analysis.get_citation_form(use) for use in idiom_uses} == {"tirer sonnette alarme"}
    assert (
        np.flatnonzero(analysis.supercluster == analysis.supercluster[idiom_uses[0]]).tolist()
        == idiom_uses.tolist()
    )


def test_phrase_query_has_no_expressions():
    rows, _ = generate_corpus(0)
    phrase_rows = [(source.replace("tirer*", "faire* tirer*"), target) for source, target in rows]
    assert not len(analyse_uses(make_word_features(phrase_rows, ["en"]), ClusteringSettings()).citation_forms)


def test_rare_sense_ranks_first_and_every_sense_is_read_early(analysed):
    _, analysis, senses = analysed
    assert average_precision_score(senses == RARE, analysis.rarity) > 0.8
    assert set(senses[analysis.reading_rank < 10]) == set(senses)


def test_parts_of_speech_share_no_supercluster_unless_k_is_given(analysed):
    word, _, senses = analysed
    tags = np.where(np.arange(len(senses)) % 3, "VERB", "NOUN")
    superclusters = analyse_uses(replace(word, tags=tags), ClusteringSettings()).supercluster
    assert not set(superclusters[tags == "VERB"]) & set(superclusters[tags == "NOUN"])
    assert analyse_uses(replace(word, tags=tags), ClusteringSettings(k=1)).k == 1


def test_encoder_separates_uses_that_nothing_else_does():
    word = make_word_features([(f"x{use} mot*", "word*") for use in range(60)], ["en"])
    senses = np.arange(60) % 2
    vectors = np.array([[1, 0], [-1, 0]], np.float32)[senses]
    analysis = analyse_uses(replace(word, encode_uses=lambda uses: vectors[uses]), ClusteringSettings())
    assert adjusted_rand_score(senses, analysis.supercluster) == 1


def test_arguments_are_the_governor_and_the_dependents():
    side = make_side("fr", ["rien", "il veut relever le défi ."])
    heads_and_relations = [(NO_HEAD, 1), (1, 2), (NO_HEAD, 1), (1, 3), (4, 4), (2, 5), (2, 6)]
    side = replace(side, dependencies=np.array(heads_and_relations, DEPENDENCY_DTYPE))
    excerpt = Corpus({"fr": side}, {}, [], np.arange(2))
    evidence = collect_evidence(excerpt, "fr", [], np.array([1]), RaggedArray.from_rows([[2]]))
    arguments = [
        (side.vocabulary.forms[word_type], relation)
        for word_type, relation in evidence.arguments[0]
        if word_type >= 0
    ]
    assert arguments == [("veut", 3), ("défi", 5)]


def test_logistic_model_with_a_product_term():
    # Log odds: 1 + (2 + 0.5 * 4) * x, for x = -0.25 and 0.
    weights = {"intercept": 1, "x": 2, "x*scale": 0.5, "absent": 9}
    probabilities = predict_probabilities({"x": np.array([-0.25, 0]), "scale": 4}, weights)
    assert probabilities == pytest.approx([0.5, 1 / (1 + np.exp(-1))])
