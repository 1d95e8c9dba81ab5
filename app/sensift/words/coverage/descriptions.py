"""What an entry says about a sense, and the parsing of those texts into lemmas of the corpus."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from sensift.corpus.tokens import split_words
from sensift.review.entry import Entry
from sensift.review.outline import Sense
from sensift.search.vocabulary_index import VocabularyIndex

BRACKETED_TEXT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
PLACEHOLDERS = re.compile(
    r"\b(?:quelque chose|quelqu['’]un|qq?(?:ch|n|c)|some(?:one|body|thing)(?:['’]s)?|one['’]s|sb|sth|"
    r"jd[mns]?|jemand(?:e[mns])?|etw(?:as)?|algo|alguien|qualcuno|qualcosa|iemand|iets)\b\.?",
    re.IGNORECASE,
)
ITEM_SEPARATOR = re.compile(r"[,;/:.]| or ")
MAX_TEXT_WORDS = 60  # of one text; further words are ignored
MAX_EXAMPLES = 20  # of one sense


@dataclass(frozen=True)
class SenseDescription:
    citation_form: str = ""  # it counts only if it has the headword and another word
    definition: str = ""
    equivalents: tuple[tuple[str, str], ...] = ()  # (language tag, text); the tag is "" if unknown
    examples: tuple[str, ...] = ()


class ParsedWord(NamedTuple):
    form: str  # in lower case
    lemmas: tuple[int, ...]  # its readings, the commonest first; empty if the corpus lacks it


def describe_sense(entry: Entry, sense: Sense) -> SenseDescription:
    """Describe a sense of `entry`. Its name and gloss may be a citation form, a definition or equivalents."""
    text = f"{sense.name}; {sense.gloss}"
    chosen = entry.get_chosen_equivalents(sense.key)
    equivalents = [(tag, equivalent) for tag, texts in chosen.items() for equivalent in texts]
    items = [item.strip() for item in ITEM_SEPARATOR.split(BRACKETED_TEXT.sub(" ", text))]
    other_items = [item for item in items if item and all(item != each for _, each in equivalents)]
    return SenseDescription(
        citation_form=sense.name,
        definition="; ".join(other_items),
        equivalents=tuple(equivalents or [("", item) for item in other_items]),
        examples=sense.examples,
    )


def parse_words(index: VocabularyIndex, text: str) -> list[ParsedWord]:
    """Return the words of `text`, without punctuation, bracketed text and placeholders such as *qqn*."""
    text = PLACEHOLDERS.sub(" ", BRACKETED_TEXT.sub(" ", text))
    words = []
    for form in split_words(text, index.language)[:MAX_TEXT_WORDS]:
        if any(map(str.isalpha, form)):
            readings = [lemma for lemma, _ in index.count_readings(form).most_common()]
            words.append(ParsedWord(form.lower(), tuple(dict.fromkeys(readings + index.find_lemmas(form)))))
    return words


def parse_equivalent(index: VocabularyIndex, text: str) -> list[ParsedWord]:
    """Return the words of an equivalent, without the marker of an English infinitive."""
    return parse_words(index, text.strip().removeprefix("to ") if index.language.startswith("en") else text)
