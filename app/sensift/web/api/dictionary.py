"""The dictionary attached to a corpus, its revised version, and copying senses between corpora."""

from pathlib import PurePosixPath
from typing import IO

from fastapi import APIRouter, Response, UploadFile

from sensift.dictionary.attachment import (
    DictionarySummary,
    attach_dictionary,
    load_dictionary,
    summarise_dictionary,
)
from sensift.dictionary.sense_copying import copy_senses
from sensift.discovery.verdict_requests import apply_action_once
from sensift.export.registry import ExportFormat
from sensift.export.write_back.revision import build_revised_dictionary
from sensift.formats.input_file import InputFile
from sensift.store.corpora import open_corpus
from sensift.web.api.export import build_download
from sensift.web.api.review import ActionKeyDep
from sensift.web.api.words import serialize_review_state
from sensift.web.dependencies import WORD_PATH, AuthorDep, CorpusDep, WordAnalysisDep
from sensift.web.schemas.base import RequestModel
from sensift.web.schemas.review import ActionResultResponse
from sensift.web.uploads import save_temporary_upload

router = APIRouter(prefix="/api", tags=["Entries"])

DICTIONARY_PATH = "/corpora/{name}/dictionary"
# The file is the user's own markup, so a browser must not render it.
MEDIA_TYPE = "application/octet-stream"


class CopySensesRequest(RequestModel):
    corpus: str


@router.get(DICTIONARY_PATH)
def get_dictionary(corpus: CorpusDep) -> DictionarySummary:
    """The name, format, languages and size of the attached dictionary."""
    return summarise_dictionary(corpus, load_dictionary(corpus))


@router.post(DICTIONARY_PATH)
def import_dictionary(corpus: CorpusDep, file: UploadFile) -> DictionarySummary:
    """Attach a dictionary. It replaces an earlier one, and no work is lost."""
    with save_temporary_upload(file) as path:
        dictionary = attach_dictionary(corpus, InputFile(path, file.filename or "dictionary"))
    return summarise_dictionary(corpus, dictionary)


@router.get(
    f"{DICTIONARY_PATH}/export", response_class=Response, responses={200: {"content": {MEDIA_TYPE: {}}}}
)
def export_dictionary(corpus: CorpusDep) -> Response:
    """The attached dictionary in its own format, with the accepted changes."""
    revised = build_revised_dictionary(corpus)
    path = PurePosixPath(revised.file_name)

    def write_content(file: IO[bytes]) -> None:
        file.write(revised.content)

    return build_download(path.stem, ExportFormat("", "", path.suffix, MEDIA_TYPE), write_content)


@router.post(f"{WORD_PATH}/copy-senses")
def copy_word_senses(
    word: WordAnalysisDep, body: CopySensesRequest, author: AuthorDep, action_key: ActionKeyDep
) -> ActionResultResponse:
    """Add the senses that the headword has in another corpus, with their equivalents and examples."""
    source_corpus = open_corpus(word.corpus.store, body.corpus)
    entry, summary = apply_action_once(
        word.entry, action_key, lambda: copy_senses(word.entry, source_corpus, author)
    )
    return ActionResultResponse(summary=summary, **dict(serialize_review_state(word.with_entry(entry))))
