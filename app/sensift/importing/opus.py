"""Searching OPUS and downloading a corpus's language pairs."""

import hashlib
import re
import time
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from platformdirs import user_data_path

from sensift import config
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.corpus.languages import get_base_language, get_language_name
from sensift.errors import InputError, NotFoundError, SensiftError
from sensift.formats.archives import ARCHIVE_ERRORS, IGNORED_PATH_PATTERN
from sensift.importing.loading import MAX_ROWS
from sensift.importing.opus_codes import match_opus_codes, parse_opus_language

DEFAULT_API_URL = "https://opus.nlpl.eu/opusapi/"
TIMEOUT_SECONDS = 30  # per network operation
RETRY_DELAYS_SECONDS = (0, 1, 3, 10)  # the sequence restarts whenever the download advances
MAX_DOWNLOAD_BYTES = 20 * 10**9
MAX_LANGUAGES = 40
CONCURRENT_QUERY_COUNT = 4
COMPRESSED_BYTES_PER_ROW = 100  # estimates the rows of a download that OPUS has not counted
# Enough rows to show a word's senses, and few enough to import on a laptop.
MIN_SUITABLE_ROWS = 10_000
MAX_SUITABLE_ROWS = 3_000_000
# Corpora that are not translated running text: pairs mined from the web, titles and software messages.
UNSUITABLE_CORPUS_PATTERN = re.compile(
    r"ccmatrix|ccaligned|nllb|paracrawl|wikimatrix|hplt|macocu|xlent|wikititles"
    r"|^(gnome|kde|ubuntu|php|openoffice|mozilla|translatewiki)",
    re.IGNORECASE,
)


class OpusError(SensiftError):
    """OPUS is unreachable or returned an invalid response."""


@dataclass(frozen=True)
class OpusDownload:
    """The Moses zip file that pairs the source language with `language`."""

    language: str
    url: str
    size: int  # bytes, as OPUS estimates it
    rows: int  # 0 if unknown
    source_code: str  # the codes of OPUS, which are the suffixes of the text files
    target_code: str


@dataclass(frozen=True)
class OpusCorpus:
    corpus: str
    version: str
    downloads: list[OpusDownload]
    missing: list[str]  # requested languages that the corpus lacks

    @property
    def size(self) -> int:
        return sum(download.size for download in self.downloads)

    @property
    def rows(self) -> int:
        return max(download.rows for download in self.downloads)

    @property
    def languages(self) -> list[str]:
        return [download.language for download in self.downloads]

    @property
    def estimated_rows(self) -> int:
        return max(download.rows or download.size // COMPRESSED_BYTES_PER_ROW for download in self.downloads)

    @property
    def is_over_limit(self) -> bool:
        return self.estimated_rows > MAX_ROWS or self.size > MAX_DOWNLOAD_BYTES

    @property
    def is_running_text(self) -> bool:
        return not UNSUITABLE_CORPUS_PATTERN.search(self.corpus)

    def check_limits(self, row_limit: int = 0) -> None:
        """Raise `InputError` unless the first `row_limit` rows (0 for all) can be downloaded and imported."""
        if self.size > MAX_DOWNLOAD_BYTES:
            raise InputError(
                f"{self.corpus} is over the limit of {MAX_DOWNLOAD_BYTES // 10**9} GB. "
                "Choose another corpus, or fewer languages."
            )
        if self.estimated_rows > MAX_ROWS and not 0 < row_limit <= MAX_ROWS:
            raise InputError(
                f"{self.corpus} has about {self.estimated_rows:,} rows, over the limit of {MAX_ROWS:,}. "
                "Choose another corpus, or read only its first rows.",
                cli_hint="Add --first N.",
            )

    def record(self) -> dict[str, Any]:
        return {
            key: getattr(self, key) for key in ("corpus", "version", "languages", "missing", "rows", "size")
        }


def search_corpora(source: str, languages: Sequence[str]) -> list[OpusCorpus]:
    """Return the corpora that pair `source` with any of `languages`.

    Those that suit a dictionary best are first.
    """
    source = parse_opus_language(source)
    targets = [tag for tag in dict.fromkeys(map(parse_opus_language, languages)) if tag != source]
    if not 0 < len(targets) <= MAX_LANGUAGES:
        raise InputError(f"Name 1 to {MAX_LANGUAGES} languages of translation.", "Use --languages en,de,es.")
    pairs_by_corpus: dict[str, dict[str, tuple[str, OpusDownload]]] = {}
    for corpus, version, download in _list_downloads(source, targets):
        pairs_by_corpus.setdefault(corpus, {}).setdefault(download.language, (version, download))
    corpora = [
        OpusCorpus(
            corpus,
            ", ".join(dict.fromkeys(version for version, _ in pairs.values())),
            [download for _, download in pairs.values()],
            [tag for tag in targets if tag not in pairs],
        )
        for corpus, pairs in pairs_by_corpus.items()
    ]
    return sorted(corpora, key=_rank_corpus)


def _rank_corpus(candidate: OpusCorpus) -> tuple[object, ...]:
    """Return a sort key that prefers running text with every language and up to `MAX_SUITABLE_ROWS` rows."""
    rows = candidate.estimated_rows
    return (
        candidate.is_over_limit,
        candidate.corpus != "Europarl",
        len(candidate.missing),
        rows < MIN_SUITABLE_ROWS,
        not candidate.is_running_text,
        rows if rows > MAX_SUITABLE_ROWS else -rows,
        candidate.corpus,
    )


def _list_downloads(source: str, targets: list[str]) -> list[tuple[str, str, OpusDownload]]:
    """Return (corpus, version, download) for all matching codes, exact codes and most rows first."""
    with _create_client() as client, ThreadPoolExecutor(CONCURRENT_QUERY_COUNT) as pool:
        all_codes = _query_api(
            client, {"languages": "True"}, lambda reply: list(map(str, reply["languages"]))
        )
        codes = match_opus_codes([source, *targets], all_codes)
        queries = []
        for source_code in codes[source]:
            # Regional codes multiply the queries, so ask which of them are paired with this one.
            parameters = {"languages": "True", "source": source_code}
            paired_codes = _query_api(client, parameters, lambda reply: set(reply["languages"]))
            queries += [
                pool.submit(_query_language_pair, client, source_code, target_code, target)
                for target in targets
                for target_code in codes[target]
                if target_code in paired_codes and target_code != source_code
            ]
        records = [record for query in queries for record in query.result()]

    def rank_record(record: tuple[str, str, OpusDownload]) -> tuple[int, ...]:
        download = record[2]
        exact_count = codes[source][download.source_code] + codes[download.language][download.target_code]
        return targets.index(download.language), -exact_count, -download.rows

    return sorted(records, key=rank_record)


def find_opus_corpus(corpus: str, source: str, languages: Sequence[str]) -> OpusCorpus:
    corpora = search_corpora(source, languages)
    if opus_corpus := next(
        (opus_corpus for opus_corpus in corpora if opus_corpus.corpus.casefold() == corpus.casefold()), None
    ):
        return opus_corpus
    hint = (
        f"It has {', '.join(candidate.corpus for candidate in corpora[:15])}."
        if corpora
        else "Try other languages."
    )
    pairing = f"{get_language_name(parse_opus_language(source))} with {', '.join(languages)}"
    raise NotFoundError(f"OPUS has no corpus {corpus} that pairs {pairing}. {hint}")


def _create_client() -> httpx.Client:
    return httpx.Client(
        timeout=TIMEOUT_SECONDS, follow_redirects=True, headers={"Accept-Encoding": "identity"}
    )


def _query_language_pair(
    client: httpx.Client, source_code: str, target_code: str, language: str
) -> list[tuple[str, str, OpusDownload]]:
    def parse_reply(reply: Any) -> list[tuple[str, str, OpusDownload]]:
        return [
            (
                str(record["corpus"]),
                str(record["version"]),
                OpusDownload(
                    language=language,
                    url=str(record["url"]),
                    size=int(float(record.get("size") or 0) * 1024),
                    rows=int(record.get("alignment_pairs") or 0),
                    source_code=source_code,
                    target_code=target_code,
                ),
            )
            for record in reply["corpora"]
            if record["preprocessing"] == "moses" and record["target"] and record["source"]
        ]

    parameters = {"source": source_code, "target": target_code, "preprocessing": "moses", "version": "latest"}
    return _query_api(client, parameters, parse_reply)


def _query_api[Result](
    client: httpx.Client, parameters: dict[str, str], parse_reply: Callable[[Any], Result]
) -> Result:
    if (api_url := config.get_opus_url() or DEFAULT_API_URL) == "off":
        raise OpusError("OPUS is switched off here (SENSIFT_OPUS_URL).")
    try:
        return parse_reply(client.get(api_url, params=parameters).raise_for_status().json())
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise OpusError(
            f"OPUS does not answer at {api_url} ({_describe_error(error)}). Try again later."
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise OpusError(f"The answer from {api_url} is not a list of OPUS corpora.") from error


def _describe_error(error: Exception) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"{error.response.status_code} {error.response.reason_phrase}"
    return str(error) or type(error).__name__


def get_download_directory(opus_corpus: OpusCorpus) -> Path:
    """Return the directory that keeps downloads until their import, so a retry can resume."""
    digest = hashlib.sha256(" ".join(download.url for download in opus_corpus.downloads).encode()).hexdigest()
    return user_data_path("sensift", appauthor=False) / "downloads" / digest[:16]


def download_corpus(
    opus_corpus: OpusCorpus, source: str, progress: ProgressCallback = ignore_progress
) -> list[Path]:
    directory = get_download_directory(opus_corpus)
    paths = []
    completed_bytes = 0
    directory.mkdir(parents=True, exist_ok=True)
    with _create_client() as client:
        for download in opus_corpus.downloads:
            paths.append(
                directory / f"{get_base_language(parse_opus_language(source))}+{download.language}.zip"
            )
            if not paths[-1].exists():
                _download_file(client, download, paths[-1], completed_bytes, opus_corpus.size, progress)
            completed_bytes += download.size
    return paths


def map_text_files(opus_corpus: OpusCorpus, source: str, paths: Sequence[Path]) -> dict[str, str]:
    """Return the requested tag of each text file in the downloads `paths`, as `ImportOptions.corrections`."""
    corrections: dict[str, str] = {}
    for download, path in zip(opus_corpus.downloads, paths, strict=True):
        tags = {download.source_code: parse_opus_language(source), download.target_code: download.language}
        with zipfile.ZipFile(path) as archive:
            corrections |= {
                f"{path.name}/{name}": tags[code]
                for name in archive.namelist()
                if (code := name.rpartition(".")[2]) in tags and not IGNORED_PATH_PATTERN.search(name)
            }
    return corrections


def _download_file(
    client: httpx.Client,
    download: OpusDownload,
    path: Path,
    completed_bytes: int,
    total_bytes: int,
    progress: ProgressCallback,
) -> None:
    """Download to `path` through a `.part` file, resuming with HTTP range requests."""
    partial_path = path.with_suffix(".part")
    partial_path.touch()
    failure_count = 0
    max_size = partial_path.stat().st_size
    while True:
        try:
            offset = partial_path.stat().st_size
            headers = {"Range": f"bytes={offset}-"} if offset else {}
            with client.stream("GET", download.url, headers=headers) as response:
                if (
                    response.status_code != httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE
                ):  # 416: already complete
                    response.raise_for_status()
                    mode = "ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb"
                    with partial_path.open(mode) as file:
                        for block in response.iter_bytes():
                            file.write(block)
                            progress(
                                "Downloading", min((completed_bytes + file.tell()) / (total_bytes + 1), 1)
                            )
                            if file.tell() > MAX_DOWNLOAD_BYTES:
                                raise OpusError(f"{download.url} is far larger than OPUS announced.")
            if _is_valid_zip(partial_path):
                partial_path.replace(path)
                return
            partial_path.write_bytes(b"")
            cause = "the response is not a complete zip file"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = _describe_error(error)
        if (size := partial_path.stat().st_size) > max_size:
            failure_count = 0
            max_size = size
        if failure_count == len(RETRY_DELAYS_SECONDS):
            raise OpusError(f"The download of {download.url} broke off ({cause}). Try again: it will resume.")
        time.sleep(RETRY_DELAYS_SECONDS[failure_count])
        failure_count += 1


def _is_valid_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except ARCHIVE_ERRORS:
        return False
