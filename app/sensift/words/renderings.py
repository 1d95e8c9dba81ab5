"""The linked lemmas of each use as one string per language, by which a concordance is sorted."""

from collections import defaultdict
from itertools import count, groupby
from operator import itemgetter

import numpy as np

from sensift.core.owner_cache import cache_on_owner
from sensift.words.analysis import WordAnalysis
from sensift.words.linked_words import get_linked_words


@cache_on_owner
def get_renderings(word: WordAnalysis) -> tuple[list[str], np.ndarray]:
    """Return `(names, table)`. A rendering is the sequence of lemmas linked to one use.

    `names` has the distinct renderings.
    `table`, of shape `(uses, languages)`, has indices into `names`, or -1.
    """
    linked_words = get_linked_words(word)
    vocabularies = [word.corpus.get_vocabulary(language) for language in linked_words]
    rendering_ids: dict[tuple[int, ...], int] = defaultdict(count().__next__)
    table = np.full((len(word), len(linked_words)), -1, np.int32)
    for column, links in enumerate(linked_words.values()):
        pairs = zip(links["use"].tolist(), links["lemma"].tolist(), strict=True)
        for use, group in groupby(pairs, itemgetter(0)):
            table[use, column] = rendering_ids[column, *dict.fromkeys(lemma for _, lemma in group)]
    names = [
        " ".join(vocabularies[column].lemmas[lemma] for lemma in lemmas) for column, *lemmas in rendering_ids
    ]
    return names, table
