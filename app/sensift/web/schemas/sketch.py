"""Response models of a word sketch."""

from sensift.web.schemas.base import ResponseModel


class CollocationTranslationResponse(ResponseModel):
    language: str
    headword: str
    collocate: str


class CollocateSenseResponse(ResponseModel):
    key: str
    number: str
    name: str
    uses: int


class CollocateSuperclusterResponse(ResponseModel):
    number: int
    uses: int


class CollocateResponse(ResponseModel):
    lemma: str
    pattern: str
    uses: int
    log_dice: float
    translations: list[CollocationTranslationResponse]
    senses: list[CollocateSenseResponse]
    superclusters: list[CollocateSuperclusterResponse]


class SketchRelationResponse(ResponseModel):
    name: str
    uses: int
    total: int
    collocates: list[CollocateResponse]


class SketchResponse(ResponseModel):
    signature: str
    parsed: bool
    relations: list[SketchRelationResponse]
