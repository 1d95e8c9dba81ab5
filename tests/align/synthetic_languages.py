"""Two made-up languages whose true links are known, since one is generated from the other."""

import random
from typing import NamedTuple

from sensift.corpus.rows import AnnotatedToken, TaggedText
from sensift.corpus.tokens import tokenise


class SentencePair(NamedTuple):
    source: list[str]
    target: list[str]
    links: set[tuple[int, int]]


def generate_pairs(count, seed=0, max_length=14):
    """No spelling is shared. The target swaps some neighbours, and adds a word that translates nothing."""
    rng = random.Random(0)
    sources = ["".join(rng.choices("bdgklmnprst", k=rng.randint(4, 9))) for _ in range(400)]
    targets = ["".join(rng.choices("бгджзклмнпф", k=len(word))) for word in sources]
    rng = random.Random(seed)
    pairs = []
    for _ in range(count):
        words = rng.choices(
            range(400), [1 / (rank + 10) for rank in range(400)], k=rng.randint(4, max_length)
        )
        order = list(range(len(words)))
        for position in range(len(words) - 1):
            if words[position] % 5 == 0:
                order[position], order[position + 1] = order[position + 1], order[position]
        if rng.random() < 0.5:
            order.insert(rng.randrange(len(order)), None)
        target = ["и" if i is None else targets[words[i]] for i in order]
        links = {(i, j) for j, i in enumerate(order) if i is not None}
        pairs.append(SentencePair([sources[word] for word in words], target, links))
    return pairs


def make_side(rows):
    return tokenise(
        "und", (TaggedText(" ".join(row), [AnnotatedToken(word, word) for word in row]) for row in rows)
    )


def make_sides(pairs):
    return make_side(pair[0] for pair in pairs), make_side(pair[1] for pair in pairs)


def get_links(alignment, row):
    return {(i, j) for i, j, _ in alignment.links[row].tolist()}
