"""A word's dictionary entry, and the revision of an existing entry."""

from fastapi import APIRouter, UploadFile

from sensift.dictionary.article import Article, build_article
from sensift.dictionary.entry_revision import (
    add_draft_senses,
    find_attestations,
    parse_entry_file,
    parse_entry_text,
)
from sensift.dictionary.readers.drafts import ParsedEntry
from sensift.discovery.word_breakdown import list_misfit_use_ids
from sensift.formats.input_file import InputFile
from sensift.web.dependencies import WORD_PATH, AuthorDep, FormField, WordAnalysisDep
from sensift.web.schemas.review import AttestationResponse, EntryAttestationResponse
from sensift.web.uploads import save_temporary_upload
from sensift.words.analysis import WordAnalysis

router = APIRouter(prefix=f"/api{WORD_PATH}", tags=["Entries"])


def parse_submitted_entry(word: WordAnalysis, text: str, file: UploadFile | None) -> ParsedEntry:
    """Parse `file` if one was uploaded, or else `text`."""
    if not (file and file.filename):
        return parse_entry_text(word, text)
    with save_temporary_upload(file) as path:
        return parse_entry_file(word, InputFile(path, file.filename))


@router.get("/entry")
def get_entry(word: WordAnalysisDep) -> Article:
    """The senses and subentries, each with its frequency, equivalents, patterns and examples."""
    return build_article(word.entry, word)


@router.get("/revise")
def get_attestations(word: WordAnalysisDep) -> EntryAttestationResponse:
    """Whether the corpus attests each sense, and the uses that fit no sense."""
    attestations = [
        AttestationResponse(
            sense=attestation.sense,
            given=attestation.given,
            suggested=attestation.suggested,
            closest=[word.format_use_id(use) for use in attestation.closest],
            attested=attestation.attested,
        )
        for attestation in find_attestations(word)
    ]
    return EntryAttestationResponse(senses=attestations, misfits=list_misfit_use_ids(word))


@router.post("/revise")
def import_entry(
    word: WordAnalysisDep,
    author: AuthorDep,
    text: FormField = "",
    file: UploadFile | None = None,
    preview: bool = False,
) -> EntryAttestationResponse | ParsedEntry:
    """Add the senses of an entry, given as text or as a file. With `preview`, only parse it."""
    parsed_entry = parse_submitted_entry(word, text, file)
    if preview:
        return parsed_entry
    return get_attestations(word.with_entry(add_draft_senses(word, parsed_entry.senses, author)))
