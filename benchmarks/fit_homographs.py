"""Fit `homograph_weights.json`: `python -m benchmarks.fit_homographs DATA CACHE_DIRECTORY`.

The labels are the even sentences of the PUD treebanks, and spaCy's lemmas for a sample of `europarl11`. Each
text is read in small parts, whole, and within `europarl11`, so that the weights suit corpora of any size.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.tagged_text import ReferenceWord, read_corpus_texts, read_treebank, tag_texts
from sensift.corpus.morphology.candidate_arrays import pack_candidates
from sensift.corpus.morphology.candidates import VERB_PARADIGM_SIZE, find_candidates
from sensift.corpus.morphology.homographs import WEIGHTS_PATH, HomographWeights, extract_features
from sensift.corpus.morphology.lemma_dictionary import LemmaCandidate, get_lemma_dictionary
from sensift.corpus.tokens import split_tokens

TREEBANK_LANGUAGES = ("fr", "de", "en")
TAGGED_LANGUAGES = ("es", "fr", "it", "nl", "pt", "sv")
TAGGED_ROW_COUNT = 2000
SMALL_CORPUS_ROW_COUNTS = (10, 30, 300)
UNIT_COUNT = 12
L2_PENALTY = 8.0
MAX_ITER = 200


class Examples(NamedTuple):
    """One entry per candidate of each labelled token, grouped by token."""

    features: np.ndarray  # (candidate_count, feature_count)
    candidate: np.ndarray  # (entry_count,) indices into `features`
    context_scores: np.ndarray  # (entry_count, 5)
    is_correct: np.ndarray  # (entry_count,)
    token: np.ndarray  # (entry_count,) ascending from 0
    weight: np.ndarray  # (token_count,)


def match_candidates(candidates: list[LemmaCandidate], reference: ReferenceWord | None) -> list[bool]:
    """Return which of `candidates` agree with `reference`."""
    if reference is None:
        return []
    matches = [candidate.lemma.lower() == reference.lemma.lower() for candidate in candidates]
    verb_flags = [candidate.paradigm_size >= VERB_PARADIGM_SIZE for candidate in candidates]
    # spaCy's tags are more reliable than its lemmas: a verb gets its own form, and *entre* gets *entrer*.
    if reference.tag == "VERB" and sum(verb_flags) == 1 and reference.lemma == reference.form.lower():
        return verb_flags
    is_verb_lemma = (
        any(map(all, zip(matches, verb_flags, strict=True))) and reference.lemma != reference.form.lower()
    )
    return [] if is_verb_lemma and reference.tag not in ("VERB", "AUX", "ADJ") else matches


def extract_examples(language: str, texts: list[str], labels: list[list[ReferenceWord]]) -> Examples:
    """Return the ambiguous tokens that have a label among their candidates. `labels` may end early."""
    _, tokens, words = split_tokens(language, texts)
    counts = np.bincount(tokens.values)
    candidates = find_candidates(words, counts.tolist(), get_lemma_dictionary(language))
    arrays = pack_candidates(words, candidates)
    model, features = extract_features(tokens, arrays)
    entries = []
    token_words = []
    for row, references in enumerate(labels):
        reference_by_start = {reference.start: reference for reference in references}
        contexts = [0, *model.context_of[tokens[row]].tolist(), 0]
        end = 0
        for position, word in enumerate(tokens[row].tolist()):
            start = texts[row].index(words[word].form, end)
            end = start + len(words[word].form)
            matches = match_candidates(candidates[word], reference_by_start.get(start))
            if any(matches) and not all(matches):
                for candidate, is_correct in enumerate(matches, arrays.offsets[word]):
                    entries.append(
                        (candidate, contexts[position], contexts[position + 2], is_correct, len(token_words))
                    )
                token_words.append(word)
    candidate, left, right, is_correct, token = np.array(entries).T
    context_scores = [
        scores[group_of[candidate], side, neighbours]
        for scores, group_of in ((model.class_scores, model.class_of), (model.lemma_scores, model.lemma_of))
        for side, neighbours in enumerate((left, right))
    ]
    context_scores.append(model.recasing_scores[left] * arrays.is_recased[candidate])
    distinct, candidate = np.unique(candidate, return_inverse=True)
    # Frequent words are damped, so that the weights do not memorise them.
    weight = (1 + np.bincount(token_words)[token_words] / 10) ** -0.5
    return Examples(features[distinct], candidate, np.column_stack(context_scores), is_correct, token, weight)


def iter_examples(data: Path, cache_directory: Path, language: str, is_treebank: bool) -> Iterator[Examples]:
    background = read_corpus_texts(data, "europarl11", language)
    if is_treebank:
        texts, labels = read_treebank(data, language)
        labels = [[] if row % 2 else words for row, words in enumerate(labels)]
    else:
        step = len(background) // TAGGED_ROW_COUNT
        cache_path = cache_directory / f"europarl11.{language}.json"
        texts, labels = tag_texts(background[::step][:TAGGED_ROW_COUNT], language, cache_path)
        background = [text for row, text in enumerate(background) if row % step]
    # spaCy's labels are more numerous and less reliable than a treebank's.
    factor = 1 if is_treebank else 0.3
    parts = [slice(index * 100, index * 100 + size) for index, size in enumerate(SMALL_CORPUS_ROW_COUNTS)]
    corpora = [(texts[part], labels[part]) for part in parts] + [
        (texts, labels),
        (texts + background, labels),
    ]
    for corpus_texts, corpus_labels in corpora:
        examples = extract_examples(language, corpus_texts, corpus_labels)
        yield examples._replace(weight=factor * examples.weight)


def fit_weights(parts: list[Examples]) -> HomographWeights:
    """Minimise the penalised negative log-likelihood of the correct candidates."""
    features, _, context_scores, is_correct, _, weight = map(np.concatenate, zip(*parts, strict=True))
    feature_offsets = np.cumsum([0, *(len(part.features) for part in parts)])
    token_offsets = np.cumsum([0, *(len(part.weight) for part in parts)])
    candidate = np.concatenate([part.candidate + feature_offsets[index] for index, part in enumerate(parts)])
    token = np.concatenate([part.token + token_offsets[index] for index, part in enumerate(parts)])
    inputs = np.column_stack([features, np.ones(len(features))])
    boundaries = np.cumsum([inputs.shape[1] * UNIT_COUNT, UNIT_COUNT, features.shape[1]])

    def unpack_weights(vector: np.ndarray) -> HomographWeights:
        hidden, output, linear, context = np.split(vector, boundaries)
        return HomographWeights(hidden.reshape(-1, UNIT_COUNT), output, linear, context)

    def compute_loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
        weights = unpack_weights(vector)
        hidden = np.tanh(inputs @ weights.hidden)
        priors = hidden @ weights.output + features @ weights.linear
        odds = np.exp(priors[candidate] + context_scores @ weights.context)
        totals = np.bincount(token, odds)
        correct_totals = np.bincount(token, odds * is_correct)
        errors = weight[token] * odds * (1 / totals[token] - is_correct / correct_totals[token])
        prior_errors = np.bincount(candidate, errors)
        hidden_errors = prior_errors[:, None] * weights.output * (1 - hidden**2)
        gradients = [
            (inputs.T @ hidden_errors).ravel(),
            prior_errors @ hidden,
            prior_errors @ features,
            errors @ context_scores,
        ]
        loss = weight @ np.log(totals / correct_totals) + L2_PENALTY * vector @ vector / 2
        return loss, np.concatenate(gradients) + L2_PENALTY * vector

    initial = np.random.default_rng(0).normal(0, 0.1, boundaries[-1] + context_scores.shape[1])
    return unpack_weights(
        minimize(compute_loss, initial, jac=True, method="L-BFGS-B", options={"maxiter": MAX_ITER}).x
    )


def write_weights(weights: HomographWeights) -> None:
    lines = (
        f'"{name}": {json.dumps(values.round(3).tolist())}' for name, values in weights._asdict().items()
    )
    WEIGHTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    data, cache_directory = map(Path, sys.argv[1:])
    sources = [(language, True) for language in TREEBANK_LANGUAGES]
    sources += [(language, False) for language in TAGGED_LANGUAGES]
    write_weights(
        fit_weights([part for source in sources for part in iter_examples(data, cache_directory, *source)])
    )
