"""Which languages of a corpus a dictionary is in, by overlap with the vocabularies. Few files declare it."""

from collections.abc import Iterable, Sequence

from sensift.core.owner_cache import cache_on_owner
from sensift.corpus.languages import match_language_tags, parse_language_code
from sensift.corpus.tokens import split_words
from sensift.dictionary.model import SourceDictionary
from sensift.store.corpora import StoredCorpus

# Equivalents without a language tag are in a target language only if its vocabulary has this share of them.
MIN_KNOWN_EQUIVALENT_SHARE = 0.2


@cache_on_owner
def _get_words(corpus: StoredCorpus, language: str) -> frozenset[str]:
    vocabulary = corpus.get_vocabulary(language)
    return frozenset(word.casefold() for words in (vocabulary.lemmas, vocabulary.forms) for word in words)


def count_known_texts(corpus: StoredCorpus, language: str, texts: Iterable[str]) -> int:
    """Count the `texts` whose words are all in the corpus's vocabulary of `language`."""
    words = _get_words(corpus, language)
    return sum(words.issuperset(text.casefold().split()) for text in texts)


def detect_text_language(corpus: StoredCorpus, languages: Sequence[str], text: str) -> str:
    """Return the first of `languages` whose vocabulary has the most words of the short `text`."""
    words = [word for word in split_words(text, languages[0]) if word.isalpha()]
    return max(languages, key=lambda language: count_known_texts(corpus, language, words))


def match_languages(corpus: StoredCorpus, dictionary: SourceDictionary) -> None:
    """Set the languages of `dictionary`, and key its equivalents by the corpus's language tags."""
    headwords = [entry.headword for entry in dictionary.entries]
    dictionary.language = max(corpus.sources, key=lambda tag: count_known_texts(corpus, tag, headwords))
    targets = corpus.get_target_languages(dictionary.language)
    senses = [sense for entry in dictionary.entries for sense in entry.list_all_senses()]
    corpus_tags = {}
    for file_tag in dict.fromkeys(tag for sense in senses for tag in sense.equivalents):
        if file_tag:
            matches = match_language_tags(parse_language_code(file_tag) or file_tag, targets)
        else:
            matches = _detect_target_languages(corpus, dictionary)
        if matches:
            corpus_tags[file_tag] = matches[0]
            dictionary.target_tags.setdefault(matches[0], file_tag)
    for sense in senses:
        equivalents: dict[str, list[str]] = {}
        for file_tag, texts in sense.equivalents.items():
            equivalents.setdefault(corpus_tags.get(file_tag, file_tag), []).extend(texts)
        sense.equivalents = equivalents


def _detect_target_languages(corpus: StoredCorpus, dictionary: SourceDictionary) -> list[str]:
    """Return the target languages that have enough of the untagged equivalents, best first."""
    texts = [
        text
        for entry in dictionary.entries
        if count_known_texts(corpus, dictionary.language, [entry.headword])
        for sense in entry.list_all_senses()
        for text in sense.equivalents.get("", ())
    ]
    targets = corpus.get_target_languages(dictionary.language)
    counts = {tag: count_known_texts(corpus, tag, texts) for tag in targets}
    min_count = max(1, MIN_KNOWN_EQUIVALENT_SHARE * len(texts))
    return sorted((tag for tag in counts if counts[tag] >= min_count), key=lambda tag: -counts[tag])
