"""The lemma candidates of each word of a corpus, before its context is considered."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from os.path import commonprefix

from sensift.corpus.morphology import lemma_overrides
from sensift.corpus.morphology.clitics import list_pronoun_hosts
from sensift.corpus.morphology.lemma_dictionary import LemmaCandidate, LemmaDictionary
from sensift.corpus.morphology.respelling import PERSIAN_VERB_PREFIX_PATTERN, Respeller
from sensift.corpus.rows import AnnotatedToken
from sensift.corpus.spelling import (
    convert_to_lowercase,
    normalize_spelling,
    strip_compound_marks,
    strip_typography,
)

MAX_LEMMA_CANDIDATES = 4
# Confidence of a lemma derived from affixes, or of an unknown form used as its own lemma.
UNLISTED_LEMMA_CONFIDENCE = 0.5
SUPPLETIVE_LEMMA_CONFIDENCE = 0.5
GUESSED_NOUN_CONFIDENCE = 0.1
VERB_PARADIGM_SIZE = 20  # a proxy for part of speech, which the dictionary lacks
# A verb form may be an unlisted noun if this share of the forms with its rule have a listed noun reading.
MIN_NOUN_HOMOGRAPH_SHARE = 0.15
MIN_NOUN_HOMOGRAPH_COUNT = 5
MIN_PLURAL_RULE_SHARE = 0.15  # of the inflected forms of two-form paradigms

CandidatesByForm = dict[str, list[LemmaCandidate]]


def find_candidates(
    words: Sequence[AnnotatedToken], counts: Sequence[int], dictionary: LemmaDictionary
) -> list[list[LemmaCandidate]]:
    """Return the candidates of each of `words` by descending confidence. `counts` are their token counts."""
    form_counts: Counter[str] = Counter()
    for word, count in zip(words, counts, strict=True):
        if not word.lemma and any(map(str.isalpha, word.form)):
            form_counts[word.form] += count
    respeller = Respeller(dict(form_counts.most_common()), dictionary)
    by_form = _look_up_forms(respeller) if dictionary.exists and form_counts else {}
    _add_guessed_nouns(by_form)

    def find_word_candidates(word: AnnotatedToken) -> list[LemmaCandidate]:
        if word.lemma:
            return [LemmaCandidate(strip_compound_marks(word.lemma, word.form), 1)]
        if word.form in by_form:
            return by_form[word.form]
        form = respeller.restore_diacritics(word.form)
        return [LemmaCandidate(convert_to_lowercase(strip_typography(form) or form, dictionary.language), 1)]

    return _unify_lemma_spellings(list(map(find_word_candidates, words)), counts, dictionary.language)


def _look_up_forms(respeller: Respeller) -> CandidatesByForm:
    dictionary = respeller.dictionary
    language = dictionary.language
    spellings_by_form = {form: respeller.list_spellings(form) for form in respeller.forms}
    suppletive_lemmas = lemma_overrides.SUPPLETIVE_LEMMAS.get(language, {})
    overrides = lemma_overrides.LEMMA_OVERRIDES.get(language, {})
    by_spelling = dictionary.find_lemma_candidates(
        {spelling for spellings in spellings_by_form.values() for spelling in spellings}.union(
            suppletive_lemmas.values()
        )
    )

    def find_form_candidates(form: str) -> list[LemmaCandidate]:
        lower = convert_to_lowercase(form, language)
        if lower in overrides:
            return [LemmaCandidate(overrides[lower], 1)]
        spellings = spellings_by_form[form]
        candidates = [
            candidate if factor == 1 else candidate._replace(confidence=factor * candidate.confidence)
            for spelling, factor in spellings.items()
            for candidate in by_spelling[spelling]
        ]
        if not any(candidate.confidence == 1 for candidate in candidates):
            spelling = next(iter(spellings))
            lemma = _find_host_lemma(lower, dictionary) or dictionary.derive_lemma(spelling) or spelling
            if lemma == form != lower and lower in spellings_by_form:
                return find_form_candidates(lower)
            if all(candidate.lemma != lemma for candidate in candidates):
                candidates.append(LemmaCandidate(lemma, UNLISTED_LEMMA_CONFIDENCE))
        if lower in suppletive_lemmas:
            verb = by_spelling[suppletive_lemmas[lower]][0]
            candidates.append(
                candidates[0]._replace(lemma=verb.lemma, confidence=SUPPLETIVE_LEMMA_CONFIDENCE)
            )
        if language in ("es", "it", "fa"):
            candidates = [_replace_by_infinitive(candidate, form, dictionary) for candidate in candidates]
        return _select_distinct(candidates)

    return {form: find_form_candidates(form) for form in spellings_by_form}


def _find_host_lemma(form: str, dictionary: LemmaDictionary) -> str | None:
    """Return the lemma of the verb in `form`, if it has attached pronouns."""
    return next(filter(None, map(dictionary.get, list_pronoun_hosts(form, dictionary.language))), None)


def _replace_by_infinitive(
    candidate: LemmaCandidate, form: str, dictionary: LemmaDictionary
) -> LemmaCandidate:
    """Replace a reflexive infinitive (*convertirse*) or a Persian past stem by the plain infinitive."""
    lemma = candidate.lemma
    if dictionary.language == "fa":
        infinitive = dictionary.get(f"{lemma}ن") if PERSIAN_VERB_PREFIX_PATTERN.match(form) else None
        return (
            candidate._replace(lemma=infinitive) if infinitive == f"{lemma}ن" and lemma != form else candidate
        )
    if lemma.endswith(("rse", "rsi")) and (infinitive := _find_host_lemma(lemma, dictionary)):
        return candidate._replace(lemma=infinitive)
    return candidate


def _select_distinct(candidates: list[LemmaCandidate]) -> list[LemmaCandidate]:
    if len(candidates) == 1:
        return candidates
    distinct: dict[str, LemmaCandidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.confidence):
        distinct.setdefault(candidate.lemma, candidate)
    return list(distinct.values())[:MAX_LEMMA_CANDIDATES]


def _add_guessed_nouns(by_form: CandidatesByForm) -> None:
    """Add a noun reading to verb forms such as *souffle* and *lavoro*, for which the dictionary has none."""
    verb_forms_by_rule = defaultdict(list)
    homograph_counts: Counter[int] = Counter()
    plural_rules: Counter[tuple[str, str]] = Counter()
    for form, candidates in by_form.items():
        if not form.islower():
            continue
        verbs = [candidate for candidate in candidates if candidate.paradigm_size >= VERB_PARADIGM_SIZE]
        first = candidates[0]
        if len(verbs) == len(candidates):
            verb_forms_by_rule[first.rule].append(form)
        elif verbs:
            homograph_counts[verbs[0].rule] += 1
        elif first.paradigm_size == 2 and first.lemma != form:
            stem_length = len(commonprefix([form, first.lemma]))  # noqa: RUF071
            plural_rules[form[stem_length:], first.lemma[stem_length:]] += 1
    noun_forms = {
        form
        for rule, forms in verb_forms_by_rule.items()
        if homograph_counts[rule]
        >= max(MIN_NOUN_HOMOGRAPH_COUNT, MIN_NOUN_HOMOGRAPH_SHARE * (homograph_counts[rule] + len(forms)))
        for form in forms
        if by_form[form][0].lemma != form
    }
    min_rule_count = MIN_PLURAL_RULE_SHARE * plural_rules.total()
    endings = [rule for rule, count in plural_rules.most_common(3) if count >= min_rule_count]
    for form, candidates in by_form.items():
        lower = form.lower()
        if lower in noun_forms and all(
            candidate.paradigm_size >= VERB_PARADIGM_SIZE for candidate in candidates
        ):
            singulars = (
                lower.removesuffix(plural) + singular
                for plural, singular in endings
                if lower.endswith(plural)
            )
            lemma = next(filter(noun_forms.__contains__, singulars), lower)
            if all(candidate.lemma != lemma for candidate in candidates):
                noun = LemmaCandidate(lemma, GUESSED_NOUN_CONFIDENCE, paradigm_size=2, is_guessed=True)
                by_form[form] = [*candidates[: MAX_LEMMA_CANDIDATES - 1], noun]


def _unify_lemma_spellings(
    candidates: list[list[LemmaCandidate]], counts: Sequence[int], language: str
) -> list[list[LemmaCandidate]]:
    """Give the lemmas that differ only in encoding (*ha'u*, *ha’u*) their most frequent spelling."""
    lemma_counts: dict[str, int] = defaultdict(int)
    for word_candidates, count in zip(candidates, counts, strict=True):
        for candidate in word_candidates:
            lemma_counts[candidate.lemma] += count
    spellings_by_key = defaultdict(list)
    for lemma in lemma_counts:
        # Punctuation keeps its distinctions, such as those of quotation marks.
        if any(map(str.isalpha, lemma)):
            spellings_by_key[normalize_spelling(lemma, language)].append(lemma)
    replacements = {
        lemma: max(spellings, key=lambda spelling: (lemma_counts[spelling], spelling == key))
        for key, spellings in spellings_by_key.items()
        if len(spellings) > 1
        for lemma in spellings
    }
    for index, word_candidates in enumerate(candidates if replacements else ()):
        if any(candidate.lemma in replacements for candidate in word_candidates):
            candidates[index] = _select_distinct(
                [
                    candidate._replace(lemma=replacements.get(candidate.lemma, candidate.lemma))
                    for candidate in word_candidates
                ]
            )
    return candidates
