"""Tokenisation. Each distinct whitespace-delimited chunk is segmented and lemmatised once."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from icu4py.breakers import SentenceBreaker, WordBreaker

from sensift.core.ragged import PackedStrings, RaggedArray, lengths_to_offsets
from sensift.corpus.lemmas import lemmatise_tokens
from sensift.corpus.model import Side
from sensift.corpus.morphology.apostrophes import is_apostrophe_letter, separate_quotation_marks
from sensift.corpus.morphology.arabic import split_arabic
from sensift.corpus.morphology.clitics import ELIDED_FORMS, expand_contraction, normalize_form, split_clitics
from sensift.corpus.morphology.lemma_dictionary import MAX_FORM_LENGTH, LemmaDictionary, get_lemma_dictionary
from sensift.corpus.rows import AnnotatedToken, Segment, TaggedText
from sensift.corpus.spelling import (
    APOSTROPHES,
    CATALAN_GEMINATE_PATTERN,
    HYPHENS,
    INVISIBLE_MARKS,
    SPLIT_AM_PATTERN,
    compose_am_vowels,
)

ROW_BATCH_SIZE = 20_000  # bounds the memory of the index arrays
# For each mark that ICU would break a word at, an equivalent that it keeps inside the word.
WORD_BREAK_TABLE = str.maketrans(dict.fromkeys("´`′᾽᾿", "'"))
HYPHEN_OR_APOSTROPHE_PATTERN = re.compile(f"[{HYPHENS}{APOSTROPHES}]")
# A full stop after a lone capital or a title does not end the sentence. ICU knows few of these.
ABBREVIATION_PATTERN = re.compile(
    r"(?:^|[\s(])(?:[A-ZА-Я]|MM|Mme|Mlle|Mrs?|Ms|Dra?|Prof|Sra?|Sig|St|Nr|Hr|cf|vgl)\.\s*$"
)


def tokenise(language: str, segments: Iterable[Segment]) -> Side:
    """Tokenise and lemmatise one language of a corpus. A `TaggedText` keeps its own tokens."""
    texts, tokens, words = split_tokens(language, segments)
    return Side(language, texts, *lemmatise_tokens(tokens, words, get_lemma_dictionary(language)))


def split_tokens(
    language: str, segments: Iterable[Segment]
) -> tuple[PackedStrings, RaggedArray, list[AnnotatedToken]]:
    """Return the texts of `segments`, their tokens, and the distinct words that the tokens index."""
    chunks: dict[str | AnnotatedToken, int] = defaultdict(count().__next__)
    chunk_ids = array("i")
    lengths = array("i")
    dictionary = get_lemma_dictionary(language)

    def index_chunks() -> Iterator[str]:
        for segment in segments:
            text, row = (
                segment[:2]
                if isinstance(segment, TaggedText)
                else (segment, _split_chunks(segment, dictionary))
            )
            chunk_ids.extend(map(chunks.__getitem__, row))
            lengths.append(len(row))
            yield text

    texts = PackedStrings.from_strings(index_chunks())
    words: dict[AnnotatedToken, int] = defaultdict(count().__next__)
    word_ids_by_chunk = []
    for chunk in chunks:
        chunk_tokens = [chunk] if isinstance(chunk, AnnotatedToken) else _tokenise_chunk(chunk, dictionary)
        word_ids_by_chunk.append([words[word] for word in chunk_tokens])
    chunk_words = RaggedArray.from_rows(word_ids_by_chunk)
    word_ids_by_chunk.clear()
    chunks.clear()
    tokens = _expand_chunks(
        RaggedArray(np.frombuffer(chunk_ids, np.int32), lengths_to_offsets(np.array(lengths))), chunk_words
    )
    return texts, tokens, list(words)


def split_words(text: str, language: str) -> list[str]:
    """Return the forms that `tokenise` produces for `text`, except the empty forms of contractions."""
    dictionary = get_lemma_dictionary(language)
    return [
        word.form
        for chunk in _split_chunks(text, dictionary)
        for word in _tokenise_chunk(chunk, dictionary)
        if word.form
    ]


def split_sentences(text: str, language: str) -> list[str]:
    """Split the paragraph `text` into sentences."""
    sentences: list[list[str]] = []
    for piece in SentenceBreaker(text, f"{language.partition('-')[0]}@ss=standard"):
        if sentences and ABBREVIATION_PATTERN.search(sentences[-1][-1]):
            sentences[-1].append(piece)
        elif sentences and (closing := re.match(r"»(?:\s+|$)", piece)):  # French spaces its quotation marks
            sentences[-1].append(closing[0])
            sentences += [[piece[closing.end() :]]] if piece[closing.end() :] else []
        else:
            sentences.append([piece])
    return [sentence for pieces in sentences if (sentence := "".join(pieces).strip())]


def _expand_chunks(rows: RaggedArray, chunk_words: RaggedArray) -> RaggedArray:
    """Replace each chunk ID in `rows` with that chunk's word IDs from `chunk_words`."""
    batches = [RaggedArray.from_rows([])]
    for batch_start in range(0, len(rows), ROW_BATCH_SIZE):
        offsets = rows.offsets[batch_start : batch_start + ROW_BATCH_SIZE + 1]
        words = chunk_words.take_rows(rows.values[offsets[0] : offsets[-1]])
        batches.append(RaggedArray(words.values, words.offsets[offsets - offsets[0]]))
    return RaggedArray.concatenate(batches)


def _split_chunks(text: str, dictionary: LemmaDictionary) -> list[str]:
    return (text if dictionary.exists else separate_quotation_marks(text)).split()


def _tokenise_chunk(chunk: str, dictionary: LemmaDictionary) -> list[AnnotatedToken]:
    language = dictionary.language
    words = []
    for form in _segment_chunk(chunk, dictionary):
        if language == "ar" and "\u0621" <= form[0] <= "\u06cc" and form[0].isalpha():
            words += split_arabic(form, dictionary)
        elif 1 < len(form) <= MAX_FORM_LENGTH and HYPHEN_OR_APOSTROPHE_PATTERN.search(form):
            for word in split_clitics(form, language):
                words += _split_compound(word, dictionary)
        else:
            words += expand_contraction(AnnotatedToken(form), language)
    return words


def _segment_chunk(chunk: str, dictionary: LemmaDictionary) -> list[str]:
    """Segment with ICU, then rejoin hyphenated words and attach the apostrophes that belong to a word."""
    if chunk.isalpha() and max(chunk) < "\u0e00":  # the scripts without spaces begin at Thai
        return [chunk]
    language = dictionary.language
    forms: list[list[str]] = []
    for piece in _break_words(chunk, language):
        previous = forms[-1][-1] if forms else ""
        if len(forms) > 1 and piece[0].isalpha() and _is_word_connector(forms[-2][-1], forms[-1][0]):
            connector = forms.pop()
            forms[-1] += [*connector, piece]
        elif (
            piece in APOSTROPHES and normalize_form(previous + piece) in ELIDED_FORMS.get(language, ())
        ) or (previous and not dictionary.exists and is_apostrophe_letter(previous, piece, language)):
            forms[-1].append(piece)
        else:
            forms.append([piece])
    stripped_forms = ("".join(pieces).strip(INVISIBLE_MARKS) for pieces in forms)
    return [part for form in stripped_forms if form for part in _split_joined_sentences(form)]


def _break_words(chunk: str, language: str) -> Iterator[str]:
    """Yield the pieces of `chunk` between the word boundaries that ICU finds in its standard encoding."""
    if chunk.isascii() and "`" not in chunk:
        yield from WordBreaker(chunk, language)
        return
    standard = chunk.translate(WORD_BREAK_TABLE)
    if language == "ca":
        standard = CATALAN_GEMINATE_PATTERN.sub("·", standard)
    # ICU's Thai and Lao dictionaries have the vowel AM as one character.
    merged_offsets = {match.end() - 1 for match in SPLIT_AM_PATTERN.finditer(standard)}
    offsets = [offset for offset in range(len(chunk) + 1) if offset not in merged_offsets]
    start = 0
    for piece in WordBreaker(compose_am_vowels(standard), language):
        yield chunk[offsets[start] : offsets[start + len(piece)]]
        start += len(piece)


def _split_joined_sentences(form: str) -> list[str]:
    """Split at a sentence boundary with a missing space (*payer.Il*), which ICU treats as one word."""
    before, after = re.split("[.:]", form, maxsplit=1) if "." in form or ":" in form else (form, "")
    if len(before) > 1 and before[-1].islower() and after[:1].isupper():
        return [before, form[len(before)], after]
    return [form]


def _is_word_connector(before: str, mark: str) -> bool:
    return mark in HYPHENS and before[-1].isalpha()


def _split_compound(word: AnnotatedToken, dictionary: LemmaDictionary) -> list[AnnotatedToken]:
    """Split a hyphenated word unless the dictionary lists it."""
    parts = re.split(f"([{HYPHENS}])", word.form)
    if (
        word.lemma
        or len(parts) == 1
        or dictionary.look_up_lemma(word.form)
        or dictionary.look_up_lemma(normalize_form(word.form))
    ):
        return expand_contraction(word, dictionary.language)
    pieces = (piece for part in parts if part for piece in split_clitics(part, dictionary.language))
    return [word for piece in pieces for word in expand_contraction(piece, dictionary.language)]
