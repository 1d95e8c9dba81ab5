"""Combine the posteriors of the two directions into one confidence per link.

Agreement alone gives one-to-one links. A logistic model over a link and its neighbours also keeps the second
word of a phrase or compound if no other link competes for it, and calibrates the confidence.
"""

import numpy as np

from sensift.align.link_counts import WEIGHTED_LINK_DTYPE
from sensift.align.posteriors import compute_spelling_similarity
from sensift.align.stems import FUNCTION_WORD_MIN_SHARE, StemmedSide
from sensift.core.jit import jit_kernel

# A logistic regression on the even gold pairs of Hansards and XL-WA together.
BIAS = -2.0
MIN_POSTERIOR_WEIGHT = 3.75  # of the link's two posteriors
MAX_POSTERIOR_WEIGHT = 1.3
SPELLING_SIMILARITY_WEIGHT = 3.5  # for cognates
PHRASE_WEIGHT = 2.7  # links from the same word to the neighbours of the word that generated this link
REVERSE_PHRASE_WEIGHT = 1.5  # the same, with the two words exchanged
SWAPPED_NEIGHBOUR_WEIGHT = 1.1  # neighbouring links in reverse order
COMPETING_LINK_WEIGHT = -1.3  # other links of either word
FREQUENCY_DIFFERENCE_WEIGHT = -0.2  # the difference in log frequency: an article for a noun
FREQUENCY_SMOOTHING = 0.001  # below this share of the tokens, frequencies count as equal
# A link between content words is kept above this agreement, whatever its confidence. That costs
# 0.3 points of error rate, and finds the German verb of a sixth more French verbs.
MIN_CONTENT_WORD_AGREEMENT = 0.3


@jit_kernel
def decode_links(source: StemmedSide, target: StemmedSide, candidates: np.ndarray) -> np.ndarray:
    """Return the probable links among `candidates` (sorted by row), with their probability as weight."""
    links = np.empty(len(candidates), WEIGHTED_LINK_DTYPE)
    link_count = 0
    end = 0
    while end < len(candidates):
        start = end
        row = candidates[end].row
        m = source.offsets[row + 1] - source.offsets[row]
        n = target.offsets[row + 1] - target.offsets[row]
        # Positions count from 1 here, so that every cell has neighbours.
        agreement = np.zeros((m + 2, n + 2), np.float32)
        totals = np.zeros((2, max(m, n) + 1), np.float32)
        while end < len(candidates) and candidates[end].row == row:
            link = candidates[end]
            link_agreement = np.sqrt(link.forward * link.backward)
            agreement[link.source + 1, link.target + 1] = link_agreement
            totals[0, link.source + 1] += link_agreement
            totals[1, link.target + 1] += link_agreement
            end += 1
        for link in candidates[start:end]:
            i = link.source + 1
            j = link.target + 1
            s = source.words[source.offsets[row] + i - 1]
            t = target.words[target.offsets[row] + j - 1]
            adjacent_agreement = (
                agreement[i, j - 1] + agreement[i, j + 1],
                agreement[i - 1, j] + agreement[i + 1, j],
            )
            phrase_agreement, reverse_phrase_agreement = (
                adjacent_agreement if link.forward > link.backward else adjacent_agreement[::-1]
            )
            shares = (
                source.counts[source.stem_of[s]] / len(source.words),
                target.counts[target.stem_of[t]] / len(target.words),
            )
            odds = np.exp(
                BIAS
                + MIN_POSTERIOR_WEIGHT * min(link.forward, link.backward)
                + MAX_POSTERIOR_WEIGHT * max(link.forward, link.backward)
                + SPELLING_SIMILARITY_WEIGHT
                * compute_spelling_similarity(source.spelling_of[s], target.spelling_of[t])
                + PHRASE_WEIGHT * phrase_agreement
                + REVERSE_PHRASE_WEIGHT * reverse_phrase_agreement
                + SWAPPED_NEIGHBOUR_WEIGHT * (agreement[i + 1, j - 1] + agreement[i - 1, j + 1])
                + COMPETING_LINK_WEIGHT * (totals[0, i] + totals[1, j] - 2 * agreement[i, j])
                + FREQUENCY_DIFFERENCE_WEIGHT
                * abs(np.log((shares[0] + FREQUENCY_SMOOTHING) / (shares[1] + FREQUENCY_SMOOTHING)))
            )
            if odds > 1 or (
                agreement[i, j] > MIN_CONTENT_WORD_AGREEMENT and max(shares) < FUNCTION_WORD_MIN_SHARE
            ):
                decoded = links[link_count]
                decoded.row = row
                decoded.source = link.source
                decoded.target = link.target
                decoded.weight = odds / (1 + odds)
                link_count += 1
    return links[:link_count].copy()
