"""The sentence pairs that an import report shows as examples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sensift.store.corpora import StoredCorpus


def read_example_texts(corpus: StoredCorpus, report: Mapping[str, Any]) -> dict[int, dict[str, str]]:
    """Return the texts by language of each example row (from 1) in `report`."""
    rows = sorted(
        {row_range["example"] for row_range in report["misaligned"]}
        | {row for summary in report["alignment"] for row in summary["examples"]}
    )
    if not rows:
        return {}
    sides = corpus.read_rows(np.array(rows) - 1).sides
    return {row: {tag: side.texts[index] for tag, side in sides.items()} for index, row in enumerate(rows)}
