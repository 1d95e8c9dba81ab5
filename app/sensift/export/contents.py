"""The contents of an export: one word, a list of words, or every word that has an entry."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sensift import __version__
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.languages import get_base_language, resolve_language
from sensift.dictionary.article import Article, build_article
from sensift.dictionary.homographs import split_homographs
from sensift.dictionary.languages import detect_text_language
from sensift.review.entry import Entry, open_entries
from sensift.search.query import NoUsesError, format_headword_query, resolve_source_language
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import WordAnalysis, plan_analysis, run_analysis
from sensift.words.options import Options


@dataclass(frozen=True)
class ExportContents:
    corpus: StoredCorpus
    entries: list[Entry]
    options: Options
    query: str | None = None
    progress: ProgressCallback = ignore_progress
    gloss_language: str = ""  # of the user's names, glosses and notes; detected per text if empty

    def __iter__(self) -> Iterator[tuple[Entry, WordAnalysis | None]]:
        """Yield each entry with its analysis, or with None if the corpus no longer has the word."""
        for index, entry in enumerate(self.entries):
            self.progress("Exporting", index / len(self.entries))
            word = analyse_entry(entry, self.options, self.query)
            yield word.entry if word else entry, word

    def iter_articles(self) -> Iterator[Article]:
        return (article for entry, word in self for article in split_homographs(build_article(entry, word)))

    @property
    def sources(self) -> list[str]:
        """The languages of the headwords."""
        return list(dict.fromkeys(entry.name.language for entry in self.entries)) or self.corpus.sources[:1]

    def get_target_languages(self, *sources: str) -> list[str]:
        """Return the target languages of the headword languages `sources`, by default of all of them."""
        return list(
            dict.fromkeys(
                target
                for source in sources or self.sources
                for target in self.corpus.get_target_languages(source)
            )
        )

    def rank_target_languages(self, source: str) -> list[str]:
        """Return the target languages of `source`: those of `options.languages` first, and then English."""
        targets = self.corpus.get_target_languages(source)
        requested = [resolve_language(language, targets) for language in self.options.languages if targets]
        return list(
            dict.fromkeys(requested + sorted(targets, key=lambda tag: get_base_language(tag) != "en"))
        )

    def detect_gloss_language(self, source: str, text: str) -> str:
        """Return the language tag of a `text` that the user wrote on a headword in the language `source`."""
        if self.gloss_language or source not in self.corpus.languages:
            return self.gloss_language or source
        return detect_text_language(self.corpus, [*self.rank_target_languages(source), source], text)

    @property
    def title(self) -> str:
        """The title of the export, and the stem of its file name."""
        return f"{self.entries[0].headword}-{self.corpus.name}" if self.query else self.corpus.name

    @property
    def producer(self) -> str:
        return f"Sensift {__version__}"


def analyse_entry(entry: Entry, options: Options, query: str | None = None) -> WordAnalysis | None:
    """Analyse the headword of `entry`, or `query`. Return None if the corpus no longer has the word."""
    language = entry.name.language
    if language not in entry.corpus.sources:
        return None
    query = query or format_headword_query(entry.corpus, language, entry.headword)
    try:
        plan, resolved_entry = plan_analysis(entry.corpus, query, replace(options, language=language))
        # A headword that has left the corpus may still be a form of another.
        return run_analysis(plan, resolved_entry) if resolved_entry.name == entry.name else None
    except NoUsesError:
        return None


def collect_headword_contents(
    corpus: StoredCorpus,
    queries: Iterable[str],
    options: Options,
    progress: ProgressCallback = ignore_progress,
) -> tuple[ExportContents, list[str]]:
    """Select the distinct entries of `queries`, in order. Also return the queries that match no word."""
    entries = {}
    unmatched_queries = []
    for query in queries:
        try:
            _, entry = plan_analysis(corpus, query, options)
            entries[entry.name] = entry
        except NoUsesError:
            unmatched_queries.append(query)
    return ExportContents(corpus, list(entries.values()), options, None, progress), unmatched_queries


def collect_export_contents(
    corpus: StoredCorpus, query: str | None, options: Options, progress: ProgressCallback = ignore_progress
) -> ExportContents:
    """Select the entry of `query`, or for None every entry in `options.language` (by default, in any)."""
    language = resolve_source_language(corpus, options.language)
    if query is None:
        entries = [
            candidate
            for candidate in open_entries(corpus)
            if not options.language or candidate.name.language == language
        ]
        return ExportContents(corpus=corpus, entries=entries, options=options, query=None, progress=progress)
    try:
        entry = run_analysis(*plan_analysis(corpus, query, options), progress).entry
    except NoUsesError:
        stored_entries = [
            candidate for candidate in open_entries(corpus) if candidate.name[1:] == (language, query.strip())
        ]
        if not stored_entries:
            raise
        entry = stored_entries[0]
    return ExportContents(corpus=corpus, entries=[entry], options=options, query=query, progress=progress)
