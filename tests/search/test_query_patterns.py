"""Wildcards, options in a slot, and CQL."""

import re
from dataclasses import replace

import pytest
import tiny_corpus
from hypothesis import given, settings
from hypothesis import strategies as st

from sensift.review import verdicts
from sensift.search import cql, slots
from sensift.search.matching import find_candidate_rows, find_matches
from sensift.search.query import NoUsesError, format_headword_query, parse_query
from sensift.search.slots import QueryError
from sensift.store.corpora import StoredCorpus, open_corpus
from sensift.store.database import open_store
from sensift.store.versions import publish_corpus
from sensift.words.analysis import analyse_word

ROWS = [
    "Il tire/tirer la leçon",
    "Tirons/tirer vite de bonnes/bon leçons/leçon",
    "Elle tire/tirer une conclusion",
    "La leçon tirée/tirer",
    "Le cybercrime et les Cyberattaques/cyberattaque",
    "Un accord-cadre et une loi - cadre",
    "Une grande belle ferme",
    "Il tire/tirer un trait sur cette triste leçon",
    "( rires ) aujourd’hui",
]
TAGS = {"tirer": "VERB", "leçon": "NOUN", "ferme": "NOUN", "bon": "ADJ", "grande": "ADJ", "belle": "ADJ"}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    store = open_store(f"sqlite:///{tmp_path_factory.mktemp('patterns') / 'store.db'}")
    rows = tiny_corpus.make_corpus([(row, "x@0") for row in ROWS], ("fr", "en"))
    side = rows.sides["fr"]
    tags = [TAGS.get(side.vocabulary.lemmas[lemma], "X") for lemma in side.vocabulary.lemma_of]
    rows.sides["fr"] = replace(side, vocabulary=replace(side.vocabulary, tags=tags))
    yield publish_corpus(store, "patterns", rows, ["fr"])
    store.close()


def list_matches(corpus, text):
    query = parse_query(corpus, text)
    side = corpus.read_rows(find_candidate_rows(corpus, query)).sides["fr"]
    matches = find_matches(side, query)
    forms = [side.vocabulary.forms[word_type] for word_type in matches.types]
    return [
        " ".join(forms[start:end])
        for start, end in zip(matches.tokens.offsets, matches.tokens.offsets[1:], strict=False)
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cyber*", ["cybercrime", "Cyberattaques"]),
        ("*attaque", ["Cyberattaques"]),
        ("*-cadre", ["accord-cadre", "loi - cadre"]),
        ("tirer * leçon", ["tire la leçon"]),
        ("cyber*|ferme", ["cybercrime", "Cyberattaques", "ferme"]),
        ("tirer ... (leçon|conclusion)", ["tire leçon", "Tirons leçons", "tire conclusion"]),
        ("tirer (la leçon|un trait|zzz)", ["tire la leçon", "tire un trait"]),
        ("( rires )", ["( rires )"]),
        ("(", ["("]),
        ('[lemma="tirer" & pos="VERB"] []{0,3} [word="leçons?"]', ["tire leçon", "Tirons leçons"]),
        ('[lemma="tirer"] []{2,} [lemma="leçon"]', ["Tirons leçons", "tire leçon"]),
        ('[lemma="tirer" & word!="tire"]', ["Tirons", "tirée"]),
        ('[lemma="tirer" & !(word="tire" | word="tirée")]', ["Tirons"]),
        ('[word="ferme" | word="leçons" & pos="VERB"]', ["ferme"]),
        ('[word="cyber.*"]', ["cybercrime"]),
        ('[lc="cyber.*"]', ["cybercrime", "Cyberattaques"]),
        ('"TIRONS"%c', ["Tirons"]),
        (r'[word="le\wons"]', ["leçons"]),
        ('[word=="("] []', ["( rires"]),
        ('"aujourd\'hui"', ["aujourd’hui"]),
        ('"aujourd’h.*"', ["aujourd’hui"]),
        ('[pos="ADJ"]* "ferme"', ["grande belle ferme"]),
        ('[pos="ADJ"]{2} [pos="NOUN"]', ["grande belle ferme"]),
        ('[pos="ADJ"]+ [pos="NOUN"]', ["bonnes leçons", "grande belle ferme"]),
        ('"tire" ("la" | "un" "trait")', ["tire la", "tire un trait"]),
        ('"leçon" [pos="VERB"]?', ["leçon", "leçon tirée", "leçon"]),
    ],
)
def test_query_matches(corpus, query, expected):
    assert list_matches(corpus, query) == expected


@pytest.mark.parametrize(
    ("query", "position", "reason"),
    [
        ('[lemma="tirer"', 15, "ends too early"),
        ('[lemma="tirer]', 8, "not closed"),
        ("[lemma=tirer]", 8, "straight quotes"),
        ("[lemma=“tirer”]", 8, "straight quotes"),
        ('lemma="tirer"', 1, "not supported here"),
        ('[lemma="tirer"]  within <s/>', 18, "“within” is not supported"),
        ('(meet "a" "b" -1 1)', 2, "“meet”"),
        ('[deprel="obj"]', 2, "attribute"),
        ('[pos="VREB"]', 7, "ADJ, NOUN, VERB, X"),
        ('[word="a(b"]', 11, "Invalid regular expression"),
        ('[word="(?R)"]', 8, "groups"),
        ('[word="(a{999}){999}"]', 10, "multiply"),
        ('"tire" []{3,1} "la"', 10, "m ≤ n"),
        ('"tire" []{0,99} "la"', 10, "≤ 50"),
        ('("tire" "la")+', 14, "maximum count"),
        ('"a"? "b"? "c"? "d"? "e"? "f"?', 29, "32 sequences"),
        ('"tirer parti"', 1, "one word"),
        ("tirer (leçon|conclusion", 7, "Close this parenthesis"),
        ("tirer (leçon|)", 14, "An option"),
        ("leçon(s|)", 6, "whole words"),
        ("cyber.*", 6, "only wildcard"),
        ("tirer []{0,3} leçon", 7, "Outside CQL"),
        ("tirer ...99 leçon", 7, "at most 50"),
    ],
)
def test_invalid_query_reports_position(corpus, query, position, reason):
    with pytest.raises(QueryError, match=re.escape(reason)) as error:
        parse_query(corpus, query)
    assert error.value.position == position


@pytest.mark.parametrize("query", ["zzz*", '[lemma="zzz"]', "tirer (zzz|yyy)"])
def test_valid_query_without_matches_has_no_uses(corpus, query):
    with pytest.raises(NoUsesError):
        analyse_word(corpus, query)


def test_exponential_regex_is_refused(store, publish_tiny_corpus, monkeypatch):
    monkeypatch.setattr(cql, "REGEX_TIMEOUT_SECONDS", 0.2)
    corpus = publish_tiny_corpus(store, [("a" * 60 + "!", "x@0")], ("fr", "en"))
    with pytest.raises(QueryError, match=r"Character 8 .* takes too long"):
        parse_query(corpus, '[word="(a|aa)+[bc]"]')


def test_pos_on_untagged_corpus_is_an_error(store, publish_tiny_corpus):
    with pytest.raises(QueryError, match="no parts of speech"):
        parse_query(publish_tiny_corpus(store), '[pos="VERB"]')


def test_pattern_needs_one_term_below_frequency_limit(corpus, monkeypatch):
    monkeypatch.setattr(slots, "MAX_RAREST_TERM_TOKENS", 10)
    for query in ("* *", '[pos="X"] []'):
        with pytest.raises(QueryError, match="would take too long"):
            parse_query(corpus, query)
    assert list_matches(corpus, '[pos="X"] "conclusion"') == ["une conclusion"]


def test_only_the_rarest_term_is_read(corpus, monkeypatch):
    requested_types = []
    find_rows = StoredCorpus.find_rows_with_types

    def record_types(self, source, words):
        requested_types.extend(words)
        return find_rows(self, source, words)

    monkeypatch.setattr(StoredCorpus, "find_rows_with_types", record_types)
    assert find_candidate_rows(corpus, parse_query(corpus, '[pos!="VERB"] "conclusion"')).tolist() == [2]
    assert len(requested_types) == 1


def test_contraction_is_one_word_in_cql(sample_store):
    corpus = open_corpus(sample_store, "sample")
    texts = corpus.read_rows().sides["fr"].texts
    expected = sum(len(re.findall(r"\bdu (?=\w)", text)) for text in texts)
    assert len(list_matches(corpus, r'"du" [word="\w.*"]')) == expected > 0
    assert all(match.split(" ")[1] for match in list_matches(corpus, '"du" [word!="x"]'))


@pytest.mark.parametrize(
    "spellings",
    [
        ('[lemma="payer|paie|x"] []{0,1} "la|le"', '[ lemma = "payer|paie|x" ][]{0, 1}"la|le"'),
        ("payer ... (facture|paie|loyer)", "Payer…( facture | paie | loyer )"),
        ("pa*", "PA*"),
    ],
)
def test_verdict_on_pattern_is_found_from_its_headword(store, publish_tiny_corpus, spellings):
    corpus = publish_tiny_corpus(store)
    word = analyse_word(corpus, spellings[1])
    verdicts.flag(word.entry, word.uses([0]), "rare")
    assert word.headword == spellings[0]
    reopened = analyse_word(corpus, format_headword_query(corpus, "fr", word.headword))
    assert (len(reopened), list(reopened.entry.flags)) == (len(word), ["rare"])


TERMS = st.tuples(
    st.sampled_from(["a", "b", "[ab]", "."]), st.sampled_from(["", "?", "+", "{2}", "{0,2}", "{2,3}"])
)


@pytest.fixture(scope="module")
def letter_corpus(corpus):
    rows = ["a b c a a b b a", "c c a b a b", "b", "a a a a c b b b c", "b c c a"]
    return publish_corpus(
        corpus.store, "letters", tiny_corpus.make_corpus([(row,) for row in rows], ("fr",)), ["fr"]
    )


@settings(max_examples=150)
@given(st.lists(TERMS, max_size=3))
def test_cql_starts_agree_with_a_regular_expression(letter_corpus, terms):
    """Only the first term has `c` as a matched token, so no match is the tail of another."""
    terms = [("c", ""), *terms, ("b", "")]
    text = " ".join(("[]" if atom == "." else f'"{atom}"') + quantifier for atom, quantifier in terms)
    side = letter_corpus.read_rows().sides["fr"]
    matches = find_matches(side, parse_query(letter_corpus, text))
    pattern = re.compile(f"(?={''.join(map(''.join, terms))})")
    expected = [
        (row, match.start())
        for row, line in enumerate(side.texts)
        for match in pattern.finditer(line.replace(" ", ""))
    ]
    assert list(zip(matches.rows.tolist(), matches.first_tokens.tolist(), strict=True)) == expected
