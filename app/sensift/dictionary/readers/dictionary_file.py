"""Reading a whole dictionary file in any supported format."""

import hashlib
from collections import Counter
from dataclasses import dataclass

from lxml import etree

from sensift.dictionary.model import SOURCE_KEY_PREFIX, DictionaryFormat, SourceDictionary, SourceEntry
from sensift.dictionary.readers.nvh import is_nvh, parse_nvh
from sensift.dictionary.readers.table_entries import TableEntryReader
from sensift.dictionary.readers.xml_entries import XmlEntryReader
from sensift.errors import InputError
from sensift.formats.input_file import InputFile, strip_compression_suffix
from sensift.formats.readers import delimited, spreadsheet
from sensift.formats.text_files import open_bytes
from sensift.formats.xml_stream import Element, get_local_name

MAX_DICTIONARY_BYTES = 100 * 10**6  # after decompression


@dataclass
class DictionaryDocument:
    """A parsed file. `reader` maps the entries of `dictionary` to their elements or rows."""

    dictionary: SourceDictionary
    content: bytes  # decompressed
    reader: XmlEntryReader | TableEntryReader
    sheet_name: str = ""


def read_dictionary(file: InputFile) -> SourceDictionary:
    """Read TEI, LIFT, DMLex, Lexonomy XML, NVH, CSV or a spreadsheet, compressed or not."""
    return read_document(file).dictionary


def is_dictionary_file(file: InputFile) -> bool:
    """Return whether `file` is in a dictionary format, rather than the printed text of one entry."""
    return bool(
        file.head_markup
        or file.suffix in (".nvh", ".csv", ".tsv")
        or spreadsheet.recognises(file)
        or is_nvh(file.head_lines)
    )


def read_document(file: InputFile) -> DictionaryDocument:
    with open_bytes(file.path, file.name) as stream:
        content = stream.read(MAX_DICTIONARY_BYTES + 1)
    if len(content) > MAX_DICTIONARY_BYTES:
        raise InputError(f"{file.name} is larger than the limit of {MAX_DICTIONARY_BYTES // 10**6} MB.")
    reader: XmlEntryReader | TableEntryReader
    format: DictionaryFormat
    sheet_name = ""
    if spreadsheet.recognises(file):
        format = "spreadsheet"
        sheets = spreadsheet.read_sheets(file)
        sheet_name = max(sheets, key=lambda name: len(sheets[name]), default="")
        reader = TableEntryReader(sheets.get(sheet_name, []), file.name)
    elif file.head_markup:
        root = _parse_xml(content, file.name)
        format = _detect_xml_format(root)
        reader = XmlEntryReader(root, format)
    elif file.suffix == ".nvh" or is_nvh(file.head_lines):
        format = "nvh"
        reader = XmlEntryReader(parse_nvh(list(file.iter_lines()), file.name), format)
    else:
        format = "csv"
        reader = TableEntryReader(list(delimited.iter_records(file)), file.name)
    entries = reader.read_entries()
    if not entries:
        raise InputError(
            f"{file.name} has no entry with a headword. "
            "Is it a dictionary in TEI, LIFT, DMLex, Lexonomy XML or NVH, or a table?"
        )
    _assign_sense_keys(entries)
    dictionary = SourceDictionary(strip_compression_suffix(file.name).name, format, entries)
    return DictionaryDocument(dictionary, content, reader, sheet_name)


def _parse_xml(content: bytes, file_name: str) -> Element:
    """Parse `content` with its comments and whitespace. No external entity or DTD is loaded."""
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, strip_cdata=False, collect_ids=False
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file_name} is not well-formed XML: {error.msg}.") from error


def _detect_xml_format(root: Element) -> DictionaryFormat:
    if get_local_name(root) == "lift":
        return "lift"
    if "dmlex" in root.tag or get_local_name(root) == "lexicographicResource":
        return "dmlex"
    return "tei" if "tei-c.org" in root.tag or root.find(".//{*}orth") is not None else "lexonomy"


def _assign_sense_keys(entries: list[SourceEntry]) -> None:
    """Set keys that do not depend on positions, so that they survive edits elsewhere in the file."""
    occurrence_counts: Counter[str] = Counter()
    for entry in entries:
        for sense in entry.list_all_senses():
            texts = [sense.citation_form, sense.indicator, sense.definition, *sense.list_equivalents()]
            identity = "\n".join([entry.headword, *([sense.identifier] if sense.identifier else texts)])
            occurrence_counts[identity] += 1
            digest = hashlib.sha256(f"{identity}\n{occurrence_counts[identity]}".encode()).hexdigest()
            sense.key = SOURCE_KEY_PREFIX + digest[:16]
