"""The translations of a word's uses, with each token's link to the source words around the headword."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensift.core.ragged import RaggedArray
from sensift.corpus.languages import get_base_language
from sensift.corpus.model import MAX_ROW_TOKENS, Corpus, Vocabulary
from sensift.patterns.function_words import FUNCTION_WORDS
from sensift.patterns.word_roles import LanguageProfile, SyntacticRole

SOURCE_REACH_TOKENS = 4  # on either side of the headword
# A token's `link` is a column of the source window, of shape `(uses, 2 * SOURCE_REACH_TOKENS)`, or one of:
HEAD_LINK = 2 * SOURCE_REACH_TOKENS
DISTANT_LINK = HEAD_LINK + 1
NO_LINK = HEAD_LINK + 2
MAX_PARTICLE_SHARE = 0.01  # of the corpus's tokens; it excludes *and*
TARGET_TOKEN = np.dtype([("type", np.int32), ("link", np.int8)])


@dataclass(frozen=True)
class WordTables:
    """Lookup tables over the lemmas of one language."""

    language: str
    vocabulary: Vocabulary
    profile: LanguageProfile

    @cached_property
    def is_auxiliary(self) -> np.ndarray:
        """True for the language's `FunctionWords.excluded`: auxiliaries, pronouns and the like."""
        function_words = FUNCTION_WORDS.get(get_base_language(self.language))
        words = set(function_words.excluded.split()) if function_words else set()
        return np.array([lemma.lower() in words for lemma in self.vocabulary.lemmas], bool)

    @cached_property
    def is_lexical(self) -> np.ndarray:
        """True for the lemmas that distinguish phrases. Particles and light verbs do; articles do not."""
        role = self.profile.role
        is_content = np.isin(role, (SyntacticRole.CONTENT, SyntacticRole.COMPOUND))
        is_particle = (role == SyntacticRole.GRAMMATICAL) & (self.profile.share <= MAX_PARTICLE_SHARE)
        return np.asarray((is_content | is_particle) & ~self.is_auxiliary)


def collect_target_sentences(
    excerpt: Corpus, languages: Sequence[str], rows: np.ndarray, head_tokens: RaggedArray, min_fit: float
) -> RaggedArray:
    """Return per use the `TARGET_TOKEN`s of its translation; none if the row's fit is below `min_fit`.

    `languages` is `(source, target)`. `rows` index `excerpt`, and `head_tokens` are positions in those rows.
    """
    source, target = languages
    alignment = excerpt.alignments[source, target]
    sentences = excerpt.sides[target].tokens.take_rows(rows)
    links = alignment.links.take_rows(rows)
    uses = links.get_row_indices().astype(np.int64)
    sources = links.values["source"].astype(np.int64)
    before = head_tokens.values[head_tokens.offsets[:-1]][uses] - sources
    after = sources - head_tokens.values[head_tokens.offsets[1:] - 1][uses]
    distances = np.maximum(before, after)
    columns = np.where(before > 0, SOURCE_REACH_TOKENS - before, SOURCE_REACH_TOKENS - 1 + after)
    columns[(distances <= 0) | (distances > SOURCE_REACH_TOKENS)] = DISTANT_LINK
    head_keys = head_tokens.get_row_indices().astype(np.int64) * MAX_ROW_TOKENS + head_tokens.values
    is_head = np.isin(uses * MAX_ROW_TOKENS + sources, head_keys)
    columns[is_head] = HEAD_LINK

    # A token with several links keeps the one that is nearest to the headword.
    order = np.argsort(np.where(is_head, -1, np.maximum(distances, 0)), kind="stable")
    indices, firsts = np.unique((sentences.offsets[uses] + links.values["target"])[order], return_index=True)
    tokens = np.empty(len(sentences.values), TARGET_TOKEN)
    tokens["type"] = sentences.values
    tokens["link"] = NO_LINK
    tokens["link"][indices] = columns[order[firsts]]
    is_aligned = alignment.fit[rows] >= min_fit
    offsets = np.append(0, np.cumsum(sentences.lengths * is_aligned))
    return RaggedArray(tokens[is_aligned[sentences.get_row_indices()]], offsets)
