"""A word's sketch: its collocates by grammatical relation."""

from fastapi import APIRouter

from sensift.discovery.sketch_rows import SketchRow, build_sketch_rows
from sensift.web.dependencies import WORD_PATH, OptionalText, PageSize, WordAnalysisDep
from sensift.web.schemas.sketch import (
    CollocateResponse,
    CollocateSenseResponse,
    CollocateSuperclusterResponse,
    CollocationTranslationResponse,
    SketchRelationResponse,
    SketchResponse,
)
from sensift.words.sketch import is_parsed, select_relations

router = APIRouter(prefix=f"/api{WORD_PATH}", tags=["Words"])


def _serialize_row(row: SketchRow) -> CollocateResponse:
    return CollocateResponse(
        lemma=row.collocate.lemma,
        pattern=row.collocate.label,
        uses=len(row.collocate.uses),
        log_dice=round(row.collocate.log_dice, 2),
        translations=list(map(CollocationTranslationResponse.model_validate, row.translations)),
        senses=[
            CollocateSenseResponse(key=sense.key, number=sense.number, name=sense.name, uses=count)
            for sense, count in row.sense_counts
        ],
        superclusters=[
            CollocateSuperclusterResponse(number=number, uses=count)
            for number, count in row.supercluster_counts
        ],
    )


@router.get("/sketch")
def get_sketch(word: WordAnalysisDep, relation: OptionalText = None, size: PageSize = 20) -> SketchResponse:
    """The first `size` collocates of each relation by logDice. A collocate's `pattern` selects its uses."""
    relations = select_relations(word, relation)
    row_lists = build_sketch_rows(word, relations, size, word.plan.languages)
    return SketchResponse(
        signature=word.signature,
        parsed=is_parsed(word),
        relations=[
            SketchRelationResponse(
                name=item.name,
                uses=item.use_count,
                total=len(item.collocates),
                collocates=list(map(_serialize_row, rows)),
            )
            for item, rows in zip(relations, row_lists, strict=True)
        ],
    )
