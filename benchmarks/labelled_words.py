"""The words of both gold sets, with their features and labels, for fitting the default method."""

import csv
import lzma
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sensift.senses.word_features import WordFeatures
from sensift.store.corpora import StoredCorpus
from sensift.words.analysis import plan_analysis, read_word_features
from sensift.words.options import Options

FOLD_COUNT = 4
UNLABELLED = -1
OTHER_WORD = -2  # a homograph of the headword


@dataclass(frozen=True, eq=False)
class LabelledWord:
    corpus_name: str
    options: Options
    query: str
    features: WordFeatures
    locations: list[dict[str, int]]  # per use: `row`, `token` and `start`, as `analyse --json` prints them
    senses: np.ndarray  # (uses,) a sense index, UNLABELLED or OTHER_WORD
    is_expression: np.ndarray | None  # (senses,); None where the gold set does not mark expressions

    @property
    def fold(self) -> int:
        return zlib.crc32(self.query.encode()) % FOLD_COUNT

    @property
    def sense_sizes(self) -> np.ndarray:
        return np.bincount(self.senses[self.senses >= 0])


def read_gold_table(path: Path) -> list[dict[str, str]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_labelled_words(data_directory: Path, corpus: StoredCorpus, options: Options) -> list[LabelledWord]:
    """Return the labelled words of `corpus`, which is `nt11` or one of the Europarl corpora."""
    gold_directory = data_directory / "gold"
    if corpus.name == "nt11":
        gold_uses = read_gold_table(gold_directory / "nt11-senses.tsv.xz")
        position_key = "token"
        kinds = None
    else:
        gold_uses = read_gold_table(gold_directory / "europarl-lexicon" / "uses.tsv.xz")
        position_key = "start"
        inventory = read_gold_table(gold_directory / "europarl-lexicon" / "senses.tsv")
        kinds = {(sense["lemma"], sense["sense"]): sense["kind"] for sense in inventory}
    labels_by_lemma: dict[str, dict[tuple[int, int], str]] = defaultdict(dict)
    for use in gold_uses:
        if use.get("corpus", corpus.name) == corpus.name:
            labels_by_lemma[use["lemma"]][int(use["row"]), int(use[position_key])] = use["sense"]

    words = []
    for lemma, labels in labels_by_lemma.items():
        plan, _ = plan_analysis(corpus, lemma, options)
        matches, features = read_word_features(plan)
        locations = _locate_uses(corpus, matches.rows, matches.first_tokens)
        use_labels = [labels.get((location["row"], location[position_key])) for location in locations]
        names = sorted({label for label in use_labels if label not in (None, "other-word")})
        indices = {None: UNLABELLED, "other-word": OTHER_WORD} | {
            name: index for index, name in enumerate(names)
        }
        words.append(
            LabelledWord(
                corpus_name=corpus.name,
                options=options,
                query=lemma,
                features=features,
                locations=locations,
                senses=np.array([indices[label] for label in use_labels]),
                is_expression=kinds and np.array([kinds[lemma, name] == "expression" for name in names]),
            )
        )
    return words


def _locate_uses(corpus: StoredCorpus, rows: np.ndarray, tokens: np.ndarray) -> list[dict[str, int]]:
    distinct_rows, excerpt_rows = np.unique(rows, return_inverse=True)
    source = corpus.sources[0]
    side = corpus.read_rows(distinct_rows, [source]).sides[source]
    return [
        {"row": row + 1, "token": token + 1, "start": side.get_token_spans(excerpt_row)[token][0]}
        for row, token, excerpt_row in zip(rows.tolist(), tokens.tolist(), excerpt_rows.tolist(), strict=True)
    ]
