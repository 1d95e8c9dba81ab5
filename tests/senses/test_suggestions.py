import numpy as np
import pytest
from senses.linked_corpus import analyse_rows, generate_uses

from sensift.senses.suggestions import suggest_senses
from sensift.words.review_state import MISFIT_THRESHOLD


@pytest.fixture(scope="module")
def analysed_word():
    rows, senses = generate_uses(1000)
    return analyse_rows(rows), senses


def test_without_labels_next_use_is_from_main_sense(analysed_word):
    analysis, senses = analysed_word
    suggestions = suggest_senses(analysis, np.full(len(senses), -1))
    assert set(suggestions.sense) == {-1}
    assert senses[suggestions.next_use_to_label] == 0


def test_ten_labels_predict_most_uses(analysed_word):
    analysis, senses = analysed_word
    sense_ids = np.array([70, 5, 10**12])[senses]
    labels = np.full(len(senses), -1)
    for _ in range(10):
        use = suggest_senses(analysis, labels).next_use_to_label
        assert labels[use] < 0
        labels[use] = sense_ids[use]
    suggestions = suggest_senses(analysis, labels)
    is_correct = suggestions.sense == sense_ids
    assert is_correct.mean() > 0.9
    assert suggestions.confidence[is_correct].mean() > suggestions.confidence[~is_correct].mean() + 0.2


def test_uses_of_unlabelled_sense_are_outliers(analysed_word):
    analysis, senses = analysed_word
    labels = np.where((np.arange(len(senses)) % 20 == 0) & (senses < 2), senses, -1)
    is_outlier = suggest_senses(analysis, labels).outlier_score >= MISFIT_THRESHOLD
    assert is_outlier[senses == 2].mean() > 0.9
    assert is_outlier[senses < 2].mean() < 0.2


def test_single_label_is_not_outweighed_by_supercluster(analysed_word):
    analysis, senses = analysed_word
    labels = np.where(senses == 0, 0, -1)
    labels[np.flatnonzero(senses == 1)[analysis.rarity[senses == 1].argmin()]] = 1
    assert (suggest_senses(analysis, labels).sense[senses == 1] == 1).mean() > 0.8


def test_labels_are_kept_and_no_next_use_remains(analysed_word):
    analysis, senses = analysed_word
    arbitrary_labels = np.arange(len(senses)) % 3
    suggestions = suggest_senses(analysis, arbitrary_labels)
    assert (suggestions.sense == arbitrary_labels).all()
    assert suggestions.next_use_to_label is None
