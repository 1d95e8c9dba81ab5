"""Export downloads, and restoring the review work from a JSON export."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import StreamingResponse

from sensift.errors import InputError
from sensift.export.contents import ExportContents, collect_export_contents
from sensift.export.factored import write_factored_corpus
from sensift.export.formats import write_export
from sensift.export.registry import EXPORT_FORMATS, FACTORED_FORMAT, ExportFormat
from sensift.review.archive import RestoreResult, restore_archive
from sensift.store.corpora import StoredCorpus
from sensift.web.dependencies import WORD_PATH, AuthorDep, CorpusDep, OptionsDep
from sensift.web.middleware.access_control import REQUIRE_ADMINISTRATOR
from sensift.web.uploads import save_temporary_upload
from sensift.web.urls import PathSegment
from sensift.words.options import Options

router = APIRouter(prefix="/api", tags=["Exports"])

FormatName = Literal[*EXPORT_FORMATS]  # type: ignore[valid-type]
CorpusFormatName = Literal[*EXPORT_FORMATS, "factored"]  # type: ignore[valid-type]
DOWNLOAD_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"content": {format.media_type: {} for format in (*EXPORT_FORMATS.values(), FACTORED_FORMAT)}}
}
UNSAFE_FILE_NAME_CHARACTERS = re.compile(r"[^\w-]+")
DOWNLOAD_CHUNK_BYTES = 1 << 20


def build_download(title: str, export_format: ExportFormat, write: Callable[[IO[bytes]], None]) -> Response:
    """Write the whole file before sending it, so that a failure gives an error, not a truncated file."""
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())
        write(file)
        size = file.seek(0, os.SEEK_END)
        cleanup = stack.pop_all()

    def iter_chunks() -> Iterator[bytes]:
        with cleanup:
            file.seek(0)
            yield from iter(lambda: file.read(DOWNLOAD_CHUNK_BYTES), b"")

    file_name = quote(UNSAFE_FILE_NAME_CHARACTERS.sub("-", title).strip("-")[:100] + export_format.suffix)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{file_name}",
        "Content-Length": str(size),
        "Cache-Control": "no-store",
    }
    return StreamingResponse(iter_chunks(), headers=headers, media_type=export_format.media_type)


def _download_words(contents: ExportContents, format: str) -> Response:
    return build_download(contents.title, EXPORT_FORMATS[format], partial(write_export, contents, format))


def _download_factored(corpus: StoredCorpus, options: Options) -> Response:
    if len(options.languages) > 1:
        raise InputError("A factored export is one pair of languages. Name one in “languages”.")

    def write_archive(file: IO[bytes]) -> None:
        with TemporaryDirectory() as directory:
            path = Path(directory, "corpus.zip")
            write_factored_corpus(corpus, path, source=options.language, target="".join(options.languages))
            with path.open("rb") as archive:
                shutil.copyfileobj(archive, file)

    return build_download("-".join([corpus.name, *options.languages]), FACTORED_FORMAT, write_archive)


@router.get(f"{WORD_PATH}/export", response_class=Response, responses=DOWNLOAD_RESPONSES)
def export_word(
    corpus: CorpusDep, query: PathSegment, options: OptionsDep, format: FormatName = "json"
) -> Response:
    """One word: its uses with their clusters and annotations (csv, xlsx, json), or its entry."""
    return _download_words(collect_export_contents(corpus, query, options), format)


@router.get("/corpora/{name}/export", response_class=Response, responses=DOWNLOAD_RESPONSES)
def export_corpus(corpus: CorpusDep, options: OptionsDep, format: CorpusFormatName = "json") -> Response:
    """Every word that has an entry. The JSON format holds all the review work, and can be restored.

    `factored` is the corpus itself for Moses, with the one language of `languages` as its target.
    """
    if format == "factored":
        return _download_factored(corpus, options)
    return _download_words(collect_export_contents(corpus, None, options), format)


# Restored actions keep their author names, so an editor could use this route to impersonate another user.
@router.post("/corpora/{name}/work", dependencies=[REQUIRE_ADMINISTRATOR])
def restore_work(corpus: CorpusDep, file: UploadFile, author: AuthorDep) -> list[RestoreResult]:
    """Merge the review work in a JSON export into the corpus. Repeating the request changes nothing."""
    with save_temporary_upload(file) as path:
        return restore_archive(corpus, path, file.filename or "The file", author)
