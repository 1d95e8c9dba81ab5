"""The citation form of a pattern, as a dictionary would print it, from the way its uses spell it."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from sensift.corpus.languages import get_base_language
from sensift.patterns.candidates import Candidates, ItemKind
from sensift.patterns.citation_rules import (
    INFINITIVE_MARKERS,
    VERB_FINAL_LANGUAGES,
    cite_possessive,
    cite_predicative,
)
from sensift.patterns.language_resources import LanguageResources
from sensift.patterns.windows import OFFSETS, REACH_TOKENS, ClauseWindows
from sensift.patterns.word_roles import SyntacticRole

GAP_MARKER = "…"
HEAD = REACH_TOKENS  # the headword's column, once it is inserted into a window
MAX_EXAMPLES = 200
MIN_GROWTH_SHARE = 0.75  # of the examples that have a word, for it to be cited beyond the pattern's own
MAX_GROWTH_TOKENS = 3
MIN_RELIABLE_EXAMPLES = 4  # fewer may be one repeated sentence, or share a word by chance
MIN_FROZEN_SHARE = 0.8  # of the uses that have one form of a word, for it to be cited in that form
BASE_FORM_PREFERENCE = 4  # the weight of an example, for each cited word that stands in its lemma's form
REDUNDANT_SPACE = re.compile(r"(?<=\w['’]) (?=\w)| (?=[-'’]\w)|(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")
LOOSE_ROLES = SyntacticRole.DETERMINER, SyntacticRole.GRAMMATICAL  # at an edge, these belong to another word


def format_citation_form(
    candidates: Candidates, candidate: int, uses: np.ndarray, windows: ClauseWindows
) -> str:
    """Return the citation form of the `uses` of a candidate, or "" if it would be the bare headword."""
    resources = windows.resources
    uses = uses[:: len(uses) // MAX_EXAMPLES + 1]
    types = np.insert(windows.types[uses], HEAD, windows.head_types[uses], axis=1)
    key_type = candidates.key_types[candidate]
    is_lexical = resources.is_content_type[key_type]
    key_column, examples = _select_examples(types, key_type, windows) if is_lexical else (HEAD, types)

    core_columns = [HEAD, key_column]
    for kind, item_types in zip(candidates.kinds[candidate], candidates.types[candidate], strict=True):
        if kind in (ItemKind.LEFT, ItemKind.RIGHT) and not resources.is_content_type[item_types].any():
            core_columns.append(HEAD + np.sum(item_types >= 0) * (1 if kind == ItemKind.RIGHT else -1))
    if particle_verb := _join_separable_verb(examples[0], key_column, windows):
        return particle_verb
    if _has_irregular_gap(examples, key_column, windows):
        head_lemma, key_lemma = resources.lemma_of_type[examples[0, [HEAD, key_column]]]
        words = [resources.vocabulary.lemmas[head_lemma], GAP_MARKER, resources.vocabulary.lemmas[key_lemma]]
        words = words if key_column > HEAD else words[::-1]
    else:
        first, last = _grow_span(examples, min(core_columns), max(core_columns), windows)
        last = _trim_genitive(examples, first, last, key_column, windows)
        words = _spell_span(examples, first, last, key_column, types, windows)
    if windows.is_reflexive[uses].mean() >= MIN_GROWTH_SHARE:
        return add_reflexive_pronoun(join_words(words), resources)
    return join_words(words) if sum(map(bool, words)) > 1 else ""


def join_words(words: Iterable[str]) -> str:
    """Join the non-empty `words` with spaces, except after an elision and in scripts without spaces."""
    return REDUNDANT_SPACE.sub("", " ".join(filter(None, words)))


def add_reflexive_pronoun(citation_form: str, resources: LanguageResources) -> str:
    """Return the reflexive of `citation_form`, or itself if the language has no rule that matches."""
    for pattern, replacement in (
        resources.function_words.reflexive_citation if resources.function_words else ()
    ):
        if re.search(pattern, citation_form):
            return re.sub(pattern, replacement, citation_form, count=1)
    return citation_form


def is_base_form(types: np.ndarray, windows: ClauseWindows) -> np.ndarray:
    """Return a mask of the `types` that are spelt like their lemma."""
    vocabulary = windows.resources.vocabulary
    distinct_types, inverse = np.unique(types, return_inverse=True)
    is_base = [
        vocabulary.forms[word_type].lower() == vocabulary.lemmas[vocabulary.lemma_of[word_type]].lower()
        for word_type in distinct_types.tolist()
    ]
    return np.asarray(np.array(is_base)[inverse])


def _select_examples(types: np.ndarray, key_type: int, windows: ClauseWindows) -> tuple[int, np.ndarray]:
    """Return the key's usual column, and the rows of `types` that have it there. Base forms count most."""
    lemma_of_type = windows.resources.lemma_of_type
    distances = np.insert(abs(OFFSETS), HEAD, 99) + 99 * (lemma_of_type[types] != lemma_of_type[key_type])
    key_columns = distances.argmin(axis=1)
    weights = np.where(is_base_form(types[:, HEAD], windows), BASE_FORM_PREFERENCE, 1)
    key_column = int(np.bincount(key_columns, weights / np.sqrt(distances.min(axis=1))).argmax())
    return key_column, types[key_columns == key_column]


def _find_majority(values: np.ndarray) -> tuple[int, float]:
    """Return the commonest value and its share."""
    value, count = Counter(values.tolist()).most_common(1)[0]
    return value, count / len(values)


def _join_separable_verb(example: np.ndarray, key_column: int, windows: ClauseWindows) -> str:
    """Return *feststellen* for *stellen … fest* if the corpus has that lemma, and otherwise ""."""
    vocabulary = windows.resources.vocabulary
    is_verb_final = get_base_language(windows.resources.language) in VERB_FINAL_LANGUAGES
    if not is_verb_final or key_column <= HEAD or windows.is_nominal:
        return ""
    verb = vocabulary.forms[example[key_column]] + vocabulary.lemmas[vocabulary.lemma_of[example[HEAD]]]
    return verb if verb.islower() and verb in vocabulary.lemmas else ""


def _has_irregular_gap(examples: np.ndarray, key_column: int, windows: ClauseWindows) -> bool:
    """Whether the key is distant, and the examples are too few to tell which words belong in between."""
    between = examples[:, min(HEAD, key_column) + 1 : max(HEAD, key_column)]
    if len(examples) >= MIN_RELIABLE_EXAMPLES or between.shape[1] < 2:
        return False
    lemmas = windows.resources.lemma_of_type[between]
    is_fixed = len(examples) > 1 and between.shape[1] <= MAX_GROWTH_TOKENS and (lemmas == lemmas[0]).all()
    return bool(not is_fixed or windows.resources.is_excluded_type[between].any())


def _trim_genitive(
    examples: np.ndarray, first: int, last: int, key_column: int, windows: ClauseWindows
) -> int:
    """Return `last`, less a genitive preposition after a plain noun phrase, as in *grandes lignes de*."""
    resources = windows.resources
    if not (windows.is_nominal and first > 0 and key_column != HEAD and last > max(HEAD, key_column)):
        return last
    ends_in_genitive = (
        _find_majority(resources.lemma_of_type[examples[:, last]])[0] == resources.profile.genitive
    )
    follows_determiner = (
        np.mean(resources.role_of_type[examples[:, first - 1]] == SyntacticRole.DETERMINER) >= 0.5
    )
    return last - bool(ends_in_genitive and follows_determiner and first >= HEAD - 1)


def _grow_span(examples: np.ndarray, first: int, last: int, windows: ClauseWindows) -> tuple[int, int]:
    """Extend the columns `first` to `last` over the words that nearly all examples share."""
    resources = windows.resources
    is_reliable = len(examples) >= MIN_RELIABLE_EXAMPLES
    edges = []
    for start, step in (first, -1), (last, 1):
        edge = start
        for column in range(edge + step, edge + step * (MAX_GROWTH_TOKENS + 1), step):
            if not 0 <= column < examples.shape[1]:
                break
            lemma, share = _find_majority(resources.lemma_of_type[examples[:, column]])
            word_type = examples[resources.lemma_of_type[examples[:, column]] == lemma, column][0]
            # One example is held out, since a few uses share a neighbour by chance.
            if (
                share * len(examples) / (len(examples) + 0.5) < MIN_GROWTH_SHARE
                or resources.is_excluded_type[word_type]
            ):
                break
            role = resources.role_of_type[word_type]
            if role not in LOOSE_ROLES and (role != SyntacticRole.PREPOSITION or len(examples) > 2):
                edge = column
        else:
            # A few examples that agree up to the limit are a repeated sentence.
            edge = edge if is_reliable else start
        edges.append(edge)
    return edges[0], edges[1]


def _spell_span(
    examples: np.ndarray, first: int, last: int, key_column: int, types: np.ndarray, windows: ClauseWindows
) -> list[str]:
    """Return the words of the columns `first` to `last`. `types` has all sampled uses of the pattern."""
    resources = windows.resources
    vocabulary = resources.vocabulary
    lemmas = resources.lemma_of_type[examples]
    majorities = {column: _find_majority(lemmas[:, column]) for column in range(first, last + 1)}
    agreement = sum(lemmas[:, column] == lemma for column, (lemma, _) in majorities.items())
    spellings = examples[agreement == np.max(agreement)]
    weights = BASE_FORM_PREFERENCE ** is_base_form(spellings[:, first : last + 1], windows).mean(axis=1)
    spelling_ids = np.unique(
        resources.form_of_type[spellings[:, first : last + 1]], axis=0, return_inverse=True
    )[1]
    spelling = spellings[np.argmax(np.bincount(spelling_ids, weights)[spelling_ids])]

    follows_key = key_column < HEAD
    head_lemma = vocabulary.lemmas[vocabulary.lemma_of[spelling[HEAD]]]
    language = get_base_language(resources.language)
    is_verb_final = language in VERB_FINAL_LANGUAGES
    words: list[str] = []
    for column, (_, share) in majorities.items():
        word_type = spelling[column]
        role = resources.role_of_type[word_type]
        lemma = vocabulary.lemmas[vocabulary.lemma_of[word_type]]
        form = vocabulary.forms[word_type].lower() if lemma.islower() else vocabulary.forms[word_type]
        if column == HEAD:
            is_final_verb = is_verb_final and first < HEAD == last and not windows.is_nominal
            keeps_form = follows_key or _keeps_head_form(types[:, HEAD], word_type, first, windows)
            has_marker = (
                form == lemma and not windows.is_nominal and words[-1:] == [INFINITIVE_MARKERS.get(language)]
            )
            if has_marker and (is_final_verb or first == HEAD - 1):
                words.pop()
            words.append(form if keeps_form and not (is_final_verb and follows_key) else lemma)
        elif column == key_column == last == HEAD + 1 and language == "de" and windows.is_nominal:
            words.append(lemma if lemma.islower() else form)  # only a verb follows a noun in lower case
        elif column == key_column:
            # A verb that governs the headword is cited as its lemma; an adjective agrees with the headword.
            form_share = _find_majority(resources.form_of_type[examples[:, column]])[1]
            is_frozen = form_share * len(examples) / (len(examples) + 1) >= MIN_FROZEN_SHARE
            governs = column < HEAD - 1 if windows.is_nominal else is_base_form(spelling[HEAD], windows)
            if column == last > HEAD and not windows.is_nominal and not is_frozen:
                form = cite_predicative(form, lemma, language) if words[-1] == head_lemma else form
            words.append(lemma if column == first and governs and not is_frozen else form)
        elif resources.is_excluded_type[word_type] or (share <= 0.5 and role != SyntacticRole.DETERMINER):
            is_regular_gap = first < column < last and len(examples) >= MIN_GROWTH_SHARE * len(types)
            if is_regular_gap and words[-1:] != [GAP_MARKER]:
                words.append(GAP_MARKER)
        elif column < last and role != SyntacticRole.PREPOSITION:
            noun_forms = resources.form_of_type[types[:, 1:]]
            neighbours = types[:, :-1][noun_forms == resources.form_of_type[spelling[column + 1]]]
            determiners = [vocabulary.forms[neighbour].lower() for neighbour in neighbours[neighbours >= 0]]
            words.append(cite_possessive(form, determiners, language))
        else:
            # A final preposition is cited as *à* and *de*, not as *au* and *d'*.
            words.append(lemma if column == last and role == SyntacticRole.PREPOSITION else form)
    return words


def _keeps_head_form(head_types: np.ndarray, head_type: int, first: int, windows: ClauseWindows) -> bool:
    """Whether the headword is cited in the form of `head_type`, as in *bien entendu* and *grandes lignes*."""
    if windows.is_nominal:
        return True
    form_of_type = windows.resources.form_of_type
    count = np.sum(form_of_type[head_types] == form_of_type[head_type])
    overall_share = np.mean(form_of_type[windows.head_types] == form_of_type[head_type])
    is_frozen = count >= max(3, MIN_FROZEN_SHARE * len(head_types)) and overall_share**count < 1e-3
    lacks_base_form = len(head_types) >= 8 and not is_base_form(head_types, windows).any()
    return bool(is_frozen or (lacks_base_form and first < HEAD))
