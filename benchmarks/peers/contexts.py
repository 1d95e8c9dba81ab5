"""Baseline using only scikit-learn, for one lemma. Usage: contexts.py TABLE K LSA|PB1|PB3|SC1|SC2."""

import csv
import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.cluster import AgglomerativeClustering, BisectingKMeans, KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

path = sys.argv[1]
k = int(sys.argv[2])
preset = sys.argv[3]
with Path(path).open(encoding="utf-8") as file:
    rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
texts = [f"{row['left']} {row['target']} {row['right']}".lower() for row in rows]
targets = {row["target"].lower() for row in rows}


def extract_pairs(text):
    words = [word if word not in ENGLISH_STOP_WORDS else "" for word in re.findall(r"[^\W\d]+", text)]
    ordered_pairs = [(a, b) for index, a in enumerate(words) for b in words[index + 1 : index + 5] if a and b]
    return ordered_pairs if preset == "PB3" else ordered_pairs + [(b, a) for a, b in ordered_pairs]


def find_significant_pairs():
    counts = Counter(pair for text in texts for pair in extract_pairs(text))
    firsts = Counter()
    seconds = Counter()
    for (a, b), count in counts.items():
        firsts[a] += count
        seconds[b] += count
    frequent_pairs = [pair for pair, count in counts.items() if count >= 2]
    joint_counts, a, b = np.array(
        [(counts[pair], firsts[pair[0]], seconds[pair[1]]) for pair in frequent_pairs]
    ).T
    n = counts.total()
    cells = (joint_counts, a - joint_counts, b - joint_counts, n - a - b + joint_counts, n)
    margins = (a, n - a, b, n - b)
    scores = 2 * (sum(xlogy(x, x) for x in cells) - sum(xlogy(x, x) for x in margins))
    return {pair: score for pair, score in zip(frequent_pairs, scores, strict=True) if score >= 3.841}


def reduce_with_svd(matrix):
    return TruncatedSVD(matrix.shape[1] // 50, random_state=0).fit_transform(matrix)


if preset == "LSA":
    vectors = reduce_with_svd(
        CountVectorizer(stop_words=[*ENGLISH_STOP_WORDS, *targets], min_df=2).fit_transform(texts)
    )
elif preset.startswith("PB"):
    selected_pairs = [pair for pair in find_significant_pairs() if preset == "PB3" or pair[0] in targets]
    vectors = CountVectorizer(analyzer=extract_pairs, vocabulary=selected_pairs).transform(texts)
else:
    scores = find_significant_pairs()
    words = {word: word_id for word_id, word in enumerate(sorted({a for a, _ in scores}))}
    matrix = csr_array((list(scores.values()), np.array([(words[a], words[b]) for a, b in scores]).T))
    vectors = CountVectorizer(vocabulary=words).transform(texts) @ reduce_with_svd(matrix)

vectors = normalize(vectors)
if preset == "LSA":
    labels = KMeans(k, n_init=4, random_state=0).fit_predict(vectors)
elif preset == "SC1":
    labels = BisectingKMeans(k, n_init=4, random_state=0).fit_predict(vectors)
else:
    similarities = vectors @ vectors.T
    distances = 1 - (similarities if preset == "SC2" else similarities.toarray())
    labels = AgglomerativeClustering(k, metric="precomputed", linkage="average").fit_predict(distances)
for row, label in zip(rows, labels, strict=True):
    print(json.dumps({"id": row["id"], "cluster": int(label)}))
