"""Warming the caches at startup, so that no request waits for the JIT compiler or for a vocabulary."""

from sensift.discovery.headword_suggestions import complete_headword, find_ambiguous_headwords
from sensift.discovery.word_lists import WordListRequest, build_word_list
from sensift.store.corpora import FACETS, list_corpora
from sensift.store.database import Store
from sensift.words.kernel_warmup import warm_kernels


def warm_caches(store: Store) -> None:
    for corpus in list_corpora(store):
        for name in FACETS:
            corpus.get_facet(name)
        for source in corpus.sources:
            complete_headword(corpus, "a", source)
            find_ambiguous_headwords(corpus, source)
            warm_kernels(corpus, source)
            next(build_word_list(corpus, WordListRequest(source)).iter_records(slice(1)), None)
