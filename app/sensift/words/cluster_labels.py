"""The word in each cluster's box: a translation, or a collocate where that tells more."""

from itertools import chain

from sensift.core.owner_cache import cache_on_owner
from sensift.senses.descriptions import TranslationTerm, select_heading_terms
from sensift.words.analysis import WordAnalysis
from sensift.words.cluster_summaries import get_heading_languages, summarise_clusters
from sensift.words.context_words import COLLOCATE_WINDOW_TOKENS, select_context_words

MIN_LABEL_SHARE = 0.3  # of a cluster's uses, for a word to be typical of it
CANDIDATE_COUNT = 2  # per language, and of collocates


@cache_on_owner
def label_clusters(word: WordAnalysis, languages: tuple[str, ...]) -> list[TranslationTerm | None]:
    """Return a term per cluster, or None if it has no candidate. A collocate has the headword's language.

    The candidates are the translations in the first of `languages`, the collocates, and the other languages'
    translations; on contexts, the collocates come first. The label is the first typical candidate that no
    earlier cluster of the supercluster has, or else the first typical one, or else the most frequent.
    """
    clusters = word.analysis.cluster
    sources = [
        select_heading_terms(word.analysis, clusters, CANDIDATE_COUNT, [language])
        for language in get_heading_languages(word, languages)
    ]
    collocates = select_context_words(word, clusters, CANDIDATE_COUNT, COLLOCATE_WINDOW_TOKENS)
    sources.insert(0 if word.plan.evidence == "contexts" else 1, collocates)
    used_labels = set()
    labels = []
    for cluster, *term_lists in zip(summarise_clusters(word), *sources, strict=True):
        candidates = list(chain.from_iterable(term_lists))
        typical = [term for term in candidates if term.uses >= MIN_LABEL_SHARE * cluster.members]
        unused = [term for term in typical if (cluster.supercluster, term.lemma) not in used_labels]
        label = next(chain(unused, typical), None) or max(
            candidates, key=lambda term: term.uses, default=None
        )
        if label:
            used_labels.add((cluster.supercluster, label.lemma))
        labels.append(label)
    return labels
