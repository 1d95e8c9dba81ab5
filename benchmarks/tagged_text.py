"""Sentences with reference lemmas, from a treebank or from a spaCy pipeline."""

import json
import lzma
from pathlib import Path
from typing import NamedTuple

import conllu


class ReferenceWord(NamedTuple):
    start: int  # character offset, or -1
    form: str
    lemma: str
    tag: str


class TaggedSentences(NamedTuple):
    texts: list[str]
    words: list[list[ReferenceWord]]


def read_treebank(data: Path, language: str) -> TaggedSentences:
    """Read the PUD treebank of `language`."""
    with lzma.open(data / "gold" / "lemmas" / f"pud.{language}.conllu.xz", "rt", encoding="utf-8") as file:
        sentences = list(conllu.parse_incr(file))
    return TaggedSentences(
        [sentence.metadata["text"] for sentence in sentences], list(map(_locate_words, sentences))
    )


def read_corpus_texts(data: Path, corpus: str, language: str) -> list[str]:
    with lzma.open(data / "corpora" / corpus / f"{corpus}.{language}.xz", "rt", encoding="utf-8") as file:
        return [" ".join(line.split()) for line in file]


def tag_texts(texts: list[str], language: str, cache_path: Path) -> TaggedSentences:
    """Tag `texts` with the spaCy pipeline `LANGUAGE_core_news_md`, or read the tags from `cache_path`."""
    if not cache_path.exists():
        import spacy

        pipeline = spacy.load(f"{language}_core_news_md", exclude=["ner", "parser"])
        rows = [
            [(word.idx, word.text, word.lemma_, word.pos_) for word in text] for text in pipeline.pipe(texts)
        ]
        cache_path.write_text(json.dumps(rows), encoding="utf-8")
    rows = json.loads(cache_path.read_text(encoding="utf-8"))
    # The lemma of a verb with attached pronouns is several words: `dar él`.
    words = [
        [ReferenceWord(start, form, lemma.partition(" ")[0], tag) for start, form, lemma, tag in row]
        for row in rows
    ]
    return TaggedSentences(texts, words)


def _locate_words(sentence: conllu.TokenList) -> list[ReferenceWord]:
    text = sentence.metadata["text"]
    words = []
    end = 0
    contraction_end_id = 0
    contraction_offset = 0
    for token in sentence:
        if isinstance(token["id"], tuple) and token["id"][1] == "-":
            contraction_end_id = token["id"][2]
            contraction_offset = text.index(token["form"], end)
            end = contraction_offset + len(token["form"])
        elif isinstance(token["id"], int):
            if token["id"] > contraction_end_id:
                start = text.index(token["form"], end)
                end = start + len(token["form"])
            elif (start := text.find(token["form"], contraction_offset, end)) >= 0:
                contraction_offset = start + len(token["form"])
            words.append(ReferenceWord(start, token["form"], token["lemma"], token["upos"]))
    return words
