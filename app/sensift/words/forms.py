"""Counts of the forms and alternative headwords of a query."""

from collections import Counter
from dataclasses import dataclass

from sensift.corpus.spelling import convert_to_lowercase
from sensift.search.query import format_headword_query
from sensift.search.vocabulary_index import fold_case, get_vocabulary_index
from sensift.words.analysis import WordAnalysis, plan_analysis
from sensift.words.options import Options


@dataclass(frozen=True)
class FormCount:
    form: str
    uses: int
    left_out: int  # its other tokens: dropped by the user, or lemmatised as another word
    chosen: bool | None  # True if the user added the form, False if dropped


def count_forms(word: WordAnalysis) -> list[FormCount]:
    """Return the forms of `word`, most frequent first. For a phrase, return those of its first word."""
    index = get_vocabulary_index(word.corpus, word.language)
    vocabulary = index.vocabulary
    type_counts = Counter(word.matches.types[word.matches.tokens.offsets[:-1]].tolist())
    spellings = [vocabulary.forms[word_type] for word_type, _ in type_counts.most_common()]
    spellings += word.entry.forms
    for lemma in sorted({alternative.lemma for alternative in word.plan.query.alternatives}):
        spellings += index.list_forms(lemma)
    overrides = {
        word_type: is_included
        for form, is_included in word.entry.forms.items()
        for word_type in index.find_form_types(form)
    }
    forms = []
    listed_types: set[int] = set()
    # The spellings of one form share a line, under the most frequent of them.
    for form in dict.fromkeys(
        fold_case(convert_to_lowercase(text, word.language)) for text in spellings if text
    ):
        types = index.find_form_types(form)
        if types and listed_types.issuperset(types):
            continue
        listed_types.update(types)
        use_count = sum(type_counts[word_type] for word_type in types)
        left_out = (
            0 if word.plan.query.is_phrase and use_count else int(vocabulary.counts[types].sum()) - use_count
        )
        forms.append(
            FormCount(
                form, use_count, left_out, overrides.get(types[0]) if types else word.entry.forms.get(form)
            )
        )
    return sorted(forms, key=lambda form: (-form.uses, -form.left_out))


def list_alternative_headwords(word: WordAnalysis) -> list[tuple[str, str, int]]:
    """Return `(headword, query, use_count)` for the other lemmas that the query text could mean."""
    index = get_vocabulary_index(word.corpus, word.language)
    query_text = word.plan.query.text.strip().removeprefix("=")
    readings = []
    for lemma in dict.fromkeys([*index.find_lemmas(query_text), *index.count_readings(query_text)]):
        name = index.vocabulary.lemmas[lemma]
        if name != word.headword:
            query = format_headword_query(word.corpus, word.language, name)
            plan, _ = plan_analysis(word.corpus, query, Options(word.language))
            types = list(plan.query.alternatives[0].slots[0].types)
            readings.append((name, query, int(index.vocabulary.counts[types].sum())))
    return readings
