"""Conversion of language codes, language names and file names to BCP 47 tags."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from string import ascii_lowercase

import langcodes

from sensift.errors import InputError

PLACEHOLDER_LANGUAGE = "xx"  # what translation tools write for a language without a code
RTL_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
EXTRA_COMMON_LANGUAGES = "en-GB", "en-US", "fr-CA", "grc", "hbo", "pt-BR", "pt-PT", "yue", "zh-CN", "zh-TW"
COMMON_REGIONAL_TAGS = "de-CH", "en-CA", "es-AR", "fr-BE", "fr-CA", "fr-CH", "nl-BE", "pt-PT", "zh-TW"

# ISO 639-3 has a language for almost any three letters. In file names and headers these mean something else.
NON_LANGUAGE_CODE_PATTERN = re.compile(
    "all|and|any|bak|bpe|csv|dat|dev|doc|ids|key|lem|log|low|mis|mul|new|num|old|org|pos|raw|row|seg|src|tab"
    "|tag|tgt|the|tmp|tok|trg|trn|tst|txt|und|url|val|zxx"
)
FILE_SUFFIX_PATTERN = re.compile(
    r"(\.(gz|xz|bz2|zst|txt|text|conllu?|u?sfm|vert|vrt|xml|docx|csv|tsv|tab|xlsx|tok|raw|clean|true|lc|tc|utf-?8))+$",
    re.IGNORECASE,
)


@lru_cache(4096)
def parse_language_code(code: str) -> str | None:
    """Return the standard tag for a code such as `deu` or `EN_us`, keeping its region; None if invalid."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}", code):
        return None
    if NON_LANGUAGE_CODE_PATTERN.match(code.lower()) or not langcodes.tag_is_valid(code):
        return None
    return langcodes.standardize_tag(code, macro=True)


@lru_cache(4096)
def parse_language_name(name: str) -> str | None:
    """Return the tag for a name such as `German`, `Deutsch` or `French (Canada)`, or None."""
    # Imported lazily to keep start-up fast.
    from language_data.names import code_to_names, name_to_code, normalize_name

    match = re.fullmatch(r"(.*?)\s*\((.+)\)", name, re.DOTALL)
    language, region = match.groups() if match else (name, None)
    code = name_to_code("language", language, "und") if language else None
    # The library also accepts any text that merely begins with a name.
    if not code or normalize_name(language) not in map(normalize_name, code_to_names(code).values()):
        return None
    if region and (territory := name_to_code("territory", region, "und") or region):
        return parse_language_code(f"{code}-{territory}") or parse_language_code(code)
    return parse_language_code(code)


def find_language(text: str) -> str | None:
    """Return the tag for a code or a name, keeping its region; None if `text` is neither."""
    text = text.strip()
    return parse_language_code(text) or (parse_language_name(text) if 1 < len(text) < 60 else None)


def strip_default_region(tag: str) -> str:
    """Reduce `de-DE` to `de`. Informative regions (`fr-CA`, `en-US`, `pt-PT`) are kept."""
    language, _, region = tag.partition("-")
    return language if region.lower() == language and _maximize_tag(tag) == _maximize_tag(language) else tag


def parse_language(text: str) -> str:
    """Return the normalised tag (`deu`, `DE_de` and `German` give `de`), or raise `InputError`."""
    if text.strip().lower() == PLACEHOLDER_LANGUAGE:
        return PLACEHOLDER_LANGUAGE
    if tag := find_language(text):
        return strip_default_region(tag)
    raise InputError(f"“{text}” is not a known language. Give a code such as fr, deu or pt-BR, or a name.")


@cache
def list_common_languages() -> list[str]:
    """Return the tags with a two-letter code and `EXTRA_COMMON_LANGUAGES`, sorted by name."""
    codes = [*map("".join, product(ascii_lowercase, repeat=2)), *EXTRA_COMMON_LANGUAGES]
    return sorted({tag for code in codes if (tag := parse_language_code(code))}, key=get_language_name)


def get_base_language(tag: str) -> str:
    return tag.partition("-")[0]


@cache
def _maximize_tag(tag: str) -> str:
    return str(langcodes.get(tag).maximize())


def is_same_language(first: str, second: str) -> bool:
    """Compare tags after adding likely subtags: `en` equals `en-US`, but not `en-GB`."""
    return _maximize_tag(first) == _maximize_tag(second)


@cache
def get_language_name(tag: str) -> str:
    return langcodes.get(tag).display_name()


@cache
def get_script(tag: str) -> str:
    return "Grek" if tag == "grc" else langcodes.get(tag).maximize().script or "Latn"


def is_rtl(tag: str) -> bool:
    return get_script(tag) in RTL_SCRIPTS


def match_language_tags(requested: str, available: Iterable[str]) -> list[str]:
    """Return `requested` if it is in `available`, or else the compatible tags of its language."""
    same_base_tags = [tag for tag in available if get_base_language(tag) == get_base_language(requested)]
    return [tag for tag in same_base_tags if tag == requested] or [
        tag
        for tag in same_base_tags
        if "-" not in requested or "-" not in tag or is_same_language(tag, requested)
    ]


def resolve_language(requested: str, available: Iterable[str]) -> str:
    """Return the tag in `available` for a code or name. `fr` matches `fr-CA` if that is the only French."""
    available = list(available)
    if (exact := find_language(requested) or requested) in available:
        return exact
    tag = parse_language(requested)
    matches = match_language_tags(tag, available)
    if len(matches) > 1:
        raise InputError(f"{get_language_name(tag)} is here as {' and '.join(matches)}. Name one of them.")
    if not matches:
        raise InputError(f"There is no {get_language_name(tag)} ({tag}) here, only {', '.join(available)}.")
    return matches[0]


def parse_filename_language(name: str) -> str | None:
    """Return the explicit language of a path (`ep.fr.xz`, `news.fra-CA.txt`, `French/ep.txt`), or None."""
    *directories, file = name.split("/")
    parts = FILE_SUFFIX_PATTERN.sub("", file).split(".")
    guessed_tags = guess_filename_languages(name)
    if regional := re.search(r"[-_ ]([a-z]{2}[-_][A-Z]{2})$", parts[-1]):
        parts.append(regional[1])
    # The file name takes precedence: the directory `French` may contain `zola_english.txt`.
    directories = [
        directory for directory in directories if not guessed_tags or find_language(directory) in guessed_tags
    ]
    # Except as the final suffix, three letters are more often a word than a rare language code.
    for index, part in enumerate([*parts[::-1], *directories[::-1][:2]]):
        if (tag := find_language(part)) and not _is_language_pair(part):
            is_suffix = index == 0 and len(parts) > 1
            if is_suffix or len(get_base_language(tag)) == 2 or tag == "grc":
                return tag
    return None


def _is_language_pair(part: str) -> bool:
    """Return whether `part` is a language pair (`en-fr`) rather than one tag (`fr-CA`, `sv_se`, `fr-ca`)."""
    first, _, second = part.replace("_", "-").partition("-")
    if not second.islower() or not parse_language_code(second) or not (tag := parse_language_code(part)):
        return False
    return not is_same_language(tag, first) and tag not in COMMON_REGIONAL_TAGS


def guess_filename_languages(name: str) -> list[str]:
    """Return the common languages suggested by a file name: `ru-en.tsv`, `enfr.txt`, `fr_pud`."""
    words = re.findall(r"[^\W\d_]+", FILE_SUFFIX_PATTERN.sub("", name.rpartition("/")[2]))
    word_parts = [
        [word[:2], word[2:]]
        if len(word) == 4 and parse_language_code(word[:2]) and parse_language_code(word[2:])
        else [word]
        for word in words
    ]
    tags = (find_language(word) for pair in word_parts for word in pair)
    return list(dict.fromkeys(tag for tag in tags if tag and (len(tag) == 2 or tag == "grc")))
