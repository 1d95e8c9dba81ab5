import numpy as np
import pytest
from scipy.sparse import random_array
from scipy.stats import chi2_contingency

from sensift.contexts.discrimination import discriminate_by
from sensift.contexts.features import ContextVectorizer, _reduce_with_svd, compute_log_likelihood_ratio
from sensift.contexts.passages import LexicalSampleUse, TokenisedPassages
from sensift.contexts.recipe import Recipe
from sensift.contexts.senseclusters import SenseClustersPipeline
from sensift.errors import InputError

SHELLS = "she sells sea shells on the sea shore"


def make_uses(*texts):
    return [LexicalSampleUse(str(n), "x", *text.replace("]", "[").split("[")) for n, text in enumerate(texts)]


def build_space(texts, training=None, **settings):
    contexts = TokenisedPassages.from_uses(make_uses(*texts))
    recipe = Recipe(**{"frequency_cut": 1, "log_likelihood": 0} | settings)
    return ContextVectorizer(
        TokenisedPassages.from_texts(training) if training else contexts, recipe
    ).build_vector_space(contexts)


def select_pairs(text, **settings):
    passages = TokenisedPassages.from_texts([text])
    recipe = Recipe(**{"frequency_cut": 1, "log_likelihood": 0} | settings)
    result = ContextVectorizer(passages, recipe)._select_pairs(np.array(passages.words) == "shells").tocoo()
    return {f"{passages.words[a]} {passages.words[b]}" for a, b in zip(result.row, result.col, strict=True)}


def test_bigram_windows_purandare_example():
    by_window = [select_pairs(SHELLS, features="bigrams", window=window) for window in (2, 3, 4, 5)]
    assert by_window[0] == {"sells sea", "sea shells", "sea shore"}
    assert by_window[1] - by_window[0] == {"sells shells"}
    assert by_window[2] - by_window[1] == {"shells sea"}
    assert by_window[3] - by_window[2] == {"sea sea", "shells shore"}


def test_cooccurrences_are_unordered_and_filtered_by_target():
    assert select_pairs(SHELLS, features="bigrams", window=4, frequency_cut=2) == set()
    assert select_pairs(SHELLS, features="cooccurrences", window=4, frequency_cut=2) == {
        "sea shells",
        "shells sea",
    }
    assert select_pairs(SHELLS, features="target-cooccurrences", window=2) == {"sea shells", "shells sea"}


def test_custom_stop_words_replace_builtin_list():
    result = select_pairs("she sells sea shells", features="bigrams", window=2, stop_words=frozenset({"sea"}))
    assert result == {"she sells"}


def test_log_likelihood_is_the_g_test():
    expected = chi2_contingency([[10, 20], [5, 965]], correction=False, lambda_="log-likelihood").statistic
    assert compute_log_likelihood_ratio(*np.array([[10.0], [30], [15]]), 1000) == pytest.approx(expected)


def test_log_likelihood_rejects_independent_pairs():
    text = "red car the red bus the blue car the blue bus the " * 5 + "new york the " * 2
    assert select_pairs(text, features="bigrams", window=2, log_likelihood=3.841) == {"new york"}


def test_cosine_and_matching_of_first_order_vectors():
    texts = (
        "file file unix commands commands commands [x] system store store",
        "unix unix system store store [x] os",
    )
    vectors = build_space(texts)
    assert SenseClustersPipeline(vectors, Recipe()).vectors.compute_similarities()[0, 1] == pytest.approx(
        7 / np.sqrt(19 * 10)
    )
    assert (
        SenseClustersPipeline(vectors, Recipe.of(measure="matching")).vectors.compute_similarities()[0, 1]
        == 3
    )


def test_the_frequency_cut_drops_rare_unigrams():
    vectors = build_space(["sea sand [x] sea", "sand [x] unix"], frequency_cut=2)
    assert vectors.weights.toarray().tolist() == [[2, 1], [0, 1]]


@pytest.mark.parametrize("features", ["unigrams", "bigrams", "cooccurrences"])
def test_second_order_similarity_from_shared_cooccurrences(features):
    texts = ["rifle [x]", "shotgun [x]", "oyster [x]"]
    training = ["rifle shotgun fire", "oyster sea"]
    first, second = (
        build_space(texts, training, features=features, order=order).compute_similarities()
        for order in (1, 2)
    )
    assert first[0, 1] == 0 < second[0, 1]
    assert second[0, 2] == 0


def test_randomized_svd_matches_exact_singular_values():
    matrix = random_array((200, 100), density=0.1, rng=0, dtype=np.float32).multiply(0.93 ** np.arange(100))
    exact = np.linalg.svd(matrix.toarray(), compute_uv=False)[:20]
    assert np.linalg.svd(_reduce_with_svd(matrix.tocsr(), 20), compute_uv=False) == pytest.approx(
        exact, rel=0.01
    )


def test_local_training_takes_features_from_other_uses_of_the_lemma():
    test_uses = make_uses("rifle [x]", "oyster [x]", "shotgun [x]", "clam [x]")
    training = make_uses(*["rifle shotgun [x]", "oyster clam [x]"] * 2)
    assert discriminate_by(Recipe(order=2), test_uses, 2).featureless_count == 4
    assert discriminate_by(Recipe(order=2), test_uses, 2, training_uses=training).clusters.tolist() == [
        0,
        1,
        0,
        1,
    ]
    with pytest.raises(InputError, match="no use of x"):
        discriminate_by(Recipe(), test_uses, training_uses=[use._replace(lemma="y") for use in training])


GLOSSES = {
    "rifle": "a gun fired from the shoulder",
    "cannon": "a heavy gun on wheels",
    "oyster": "a mollusc that makes pearls",
    "clam": "a mollusc that digs in sand",
}


@pytest.fixture
def lexicon(tmp_path, monkeypatch):
    import wn

    entries = "".join(
        f'<LexicalEntry id="t-{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="t-{word}-1" synset="t-{word}-n"/></LexicalEntry>'
        for word in GLOSSES
    )
    synsets = "".join(
        f'<Synset id="t-{word}-n" ili="" partOfSpeech="n"><Definition>{gloss}</Definition></Synset>'
        for word, gloss in GLOSSES.items()
    )
    path = tmp_path / "tiny.xml"
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n'
        '<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">'
        '<Lexicon id="t" label="Tiny" language="en" email="" license="" version="1">'
        f"{entries}{synsets}</Lexicon></LexicalResource>"
    )
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(path, progress_handler=None)
    return path


@pytest.mark.parametrize("features", ["unigrams", "cooccurrences"])
def test_glosses_relate_words_without_cooccurrence(lexicon, features):
    test_uses = make_uses("a rifle [x]", "an oyster [x]", "a cannon [x]", "a clam [x]")
    for name in ("t:1", str(lexicon)):
        result = discriminate_by(Recipe.of(features=features, glosses=name, method="agglo"), test_uses, 2)
        assert (result.clusters.tolist(), result.featureless_count) == ([0, 1, 0, 1], 0)


def test_missing_wordnet_error_lists_installed_lexicons(lexicon):
    with pytest.raises(InputError, match=r"oewn.*\(t:1\).*wn download"):
        discriminate_by(Recipe.of(glosses="oewn"), make_uses("a rifle [x]"))
