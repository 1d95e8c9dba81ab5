"""Lemma corrections for a few frequent forms that neither the dictionaries nor analogy handle."""

# Suppletive forms that the dictionary gives to a rare word.
LEMMA_OVERRIDES = {"fr": {"sommes": "être"}}

# Suppletive forms that two verbs share, and the verb that the dictionary omits. The context decides.
SUPPLETIVE_LEMMAS = {
    "es": dict.fromkeys(["fui", "fuiste", "fue", "fuimos", "fueron"], "ir"),
    "pt": dict.fromkeys(["fui", "foste", "foi", "fomos", "foram"], "ir"),
}

# Alternative lemmas that always match a form in a search.
ALTERNATIVE_LEMMAS = {
    "en": {"'d": ("have",)},
    "fr": {"des": ("de",), "sommes": ("somme",)},
    "pt": {"nos": ("em",)},
}
