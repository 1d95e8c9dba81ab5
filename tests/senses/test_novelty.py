import numpy as np

from sensift.senses.novelty import apply_benjamini_hochberg


def test_benjamini_hochberg_accepts_all_below_the_largest_passing_rank():
    # The thresholds are 0.0125, 0.025, 0.0375 and 0.05: 0.03 fails its own, but 0.035 passes the next.
    assert apply_benjamini_hochberg(np.array([0.035, 0.2, 0.01, 0.03])).tolist() == [True, False, True, True]


def test_benjamini_hochberg_with_no_or_one_p_value():
    assert apply_benjamini_hochberg(np.array([])).tolist() == []
    assert apply_benjamini_hochberg(np.array([0.04])).tolist() == [True]
