"""Model-written uses of *bank*, whose senses share no content word."""

import random

from sensift.contexts.passages import LexicalSampleUse

TOPIC_WORDS = {
    "money": "loan deposit interest account credit cashier savings mortgage",
    "river": "water fish reeds muddy stream boat willow flood",
    "plane": "pilot wing turn rudder altitude runway cockpit glider",
}


def make_bank_uses(uses_per_sense=20, senses=("money", "river"), lemma="bank", seed=1):
    """Return `uses_per_sense` uses of each sense. The id of a use begins with its sense."""
    rng = random.Random(seed)
    uses = []
    for number in range(uses_per_sense):
        for sense in senses:
            a, b, c, d, e = rng.sample(TOPIC_WORDS[sense].split(), 5)
            uses.append(
                LexicalSampleUse(
                    f"{sense}-{lemma}{number}", lemma, f"The {a} and a {b} {e}", lemma, f"of {c}, {d}."
                )
            )
    return uses


def clusters_match_senses(uses, clusters):
    """Return whether `clusters` partitions `uses` exactly as their senses do."""
    senses = [use.id.split("-")[0] for use in uses]
    return len(set(zip(senses, clusters, strict=True))) == len(set(senses)) == len(set(clusters))


def format_table(uses, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in [LexicalSampleUse._fields, *uses])
