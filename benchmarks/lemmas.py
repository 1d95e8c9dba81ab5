"""Recall and precision of lemma searches for verbs in plain text, against treebanks and spaCy's pipelines."""

from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import report_metric, run_benchmark
from benchmarks.tagged_text import TaggedSentences, read_corpus_texts, read_treebank, tag_texts
from sensift.corpus.model import Side
from sensift.corpus.morphology.lemma_dictionary import get_lemma_dictionary
from sensift.corpus.tokens import tokenise

VERBS = {"VERB", "AUX"}
INFINITIVE_ENDINGS = {"es": "r", "it": "re", "pt": "r"}


class Token(NamedTuple):
    row: int
    form: str
    lemma: str  # the reference's, in lower case
    tag: str
    word: int  # Sensift's word type at that offset, or -1


def match_tokens(sentences: TaggedSentences, side: Side) -> Iterator[Token]:
    """Yield each reference word with the Sensift token that covers its first character."""
    for row, references in enumerate(sentences.words):
        type_by_offset: dict[int, int] = {}
        for (start, end), word in reversed(
            list(zip(side.get_token_spans(row), side.tokens[row], strict=True))
        ):
            type_by_offset |= dict.fromkeys(range(start, end), int(word))
        for start, form, lemma, tag in references:
            yield Token(row, form, lemma.lower(), tag, type_by_offset.get(start, -1))


def run_searches(side: Side) -> dict[int, set[str]]:
    """Return the lemmas that match each word type in a search."""
    vocabulary = side.vocabulary
    lemmas_by_type = defaultdict(set)
    for word, lemma in [*enumerate(vocabulary.lemma_of), *vocabulary.alternative_lemmas]:
        lemmas_by_type[word].add(vocabulary.lemmas[lemma].lower())
    return lemmas_by_type


def compute_scores(
    tokens: list[Token], lemmas_by_type: dict[int, set[str]], tags: set[str]
) -> tuple[float, float]:
    """Return the recall of the tokens with `tags`, and the precision of searches for their lemmas."""
    verbs = [token for token in tokens if token.tag in tags]
    queries = {token.lemma for token in verbs}
    hits = [query == token.lemma for token in tokens for query in lemmas_by_type[token.word] & queries]
    return sum(token.lemma in lemmas_by_type[token.word] for token in verbs) / len(verbs), sum(hits) / len(
        hits
    )


def benchmark(data: Path, scratch: Path) -> None:
    for language in ("fr", "de", "en"):
        sentences = read_treebank(data, language)
        side = tokenise(language, sentences.texts)
        held_out = [token for token in match_tokens(sentences, side) if token.row % 2]
        for name, tags in (("verbs", {"VERB"}), ("verbs and auxiliaries", VERBS)):
            recall, precision = compute_scores(held_out, run_searches(side), tags)
            report_metric(f"lemmas, {language}: share of {name} found", recall, at_least=0.97)
            report_metric(f"lemmas, {language}: precision for {name}", precision, at_least=0.93)
    for language in INFINITIVE_ENDINGS:
        if find_spec(f"{language}_core_news_md"):
            benchmark_against_pipeline(data, scratch, language)


def benchmark_against_pipeline(data: Path, scratch: Path, language: str) -> None:
    texts = read_corpus_texts(data, "ntrex13", language)
    side = tokenise(language, texts)
    tokens = list(match_tokens(tag_texts(texts, language, scratch / f"ntrex13.{language}.json"), side))
    recall, precision = compute_scores(tokens, run_searches(side), {"VERB"})
    report_metric(f"lemmas, {language}: share of verbs found, all of spaCy's lemmas", recall)
    report_metric(f"lemmas, {language}: precision for verbs, all of spaCy's lemmas", precision)
    # spaCy invents infinitives (*mantengere*), and leaves some forms unchanged.
    dictionary = get_lemma_dictionary(language)
    tokens = [
        token
        for token in tokens
        if token.tag not in VERBS
        or (token.lemma.endswith(INFINITIVE_ENDINGS[language]) and token.lemma in dictionary)
    ]
    recall, precision = compute_scores(tokens, run_searches(side), {"VERB"})
    report_metric(f"lemmas, {language}: share of verbs found", recall, at_least=0.96)
    report_metric(f"lemmas, {language}: precision for verbs", precision, at_least=0.92)


if __name__ == "__main__":
    run_benchmark(benchmark)
